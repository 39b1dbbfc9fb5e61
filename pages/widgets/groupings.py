"""Views that need the rows pooled in their own way: by period, or by speaker."""

import streamlit as st

from pages.widgets import exhibits, session, sources
from polscale_core.report import member_exhibits, time_exhibits
from polscale_core.report.exhibit import Shown

PERIODS = ("month", "quarter", "year")
UNDONE = "This pools the rows anew for every view. Undo takes it back."


def rows_have(*facts: str) -> bool:
    texts = sources.PARTIES.work.corpus.texts
    return any(all(fact in part.facts for fact in facts) for text in texts for part in text.parts)


def _pool_by(*columns: str) -> None:
    """Two countries stay apart, as their parties may share a name."""
    countries = {
        part.facts.get("country") for text in sources.PARTIES.work.corpus.texts for part in text.parts
    }
    was_apart = len(countries) > 1 and "country" in sources.PARTIES.work.texts.preview.group_by
    pooled = (columns[0], "country", *columns[1:]) if was_apart else columns
    sources.PARTIES.update_texts(lambda texts: texts.reading(group_by=pooled))


def speakers(shown: Shown) -> None:
    if "members" not in shown.results:
        st.info("To see each party's members, every speaker must be a text of their own.")
        st.button(
            "Place each speaker", type="primary", on_click=_pool_by, args=("speaker", "party"), help=UNDONE
        )
        return
    for make in (member_exhibits.members, member_exhibits.furthest, member_exhibits.party_means):
        exhibits.show(shown, make(shown))


def over_time(shown: Shown) -> None:
    has_speeches = rows_have("party", "date", "speaker")
    if has_speeches:
        _period()
    if (exhibit := time_exhibits.over_time(shown)) is None:
        st.info(
            "Choose a period in which the speeches fall at least twice."
            if has_speeches
            else "This view needs a party with texts from two dates. On the Texts page, pool a table by party and "
            "month, quarter or year, add metadata with party and year, or put the year in each label."
        )
        return
    series = sorted(set(time_exhibits.timeline(shown.results["scale"])["series"]))

    def choose(names: list[str]) -> None:
        session.change("parties.look.series", tuple(names))

    chosen = [name for name in shown.look.series if name in series]
    session.bound(
        st.multiselect, "Parties to show", "series", chosen, choose, options=series, placeholder="All"
    )
    exhibits.show(shown, exhibit)


def _period() -> None:
    pooled = sources.PARTIES.work.texts.options.group_by or ()
    session.bound(
        st.segmented_control,
        "Follow each party by",
        "period",
        next((period for period in PERIODS if period in pooled), None),
        _follow_by,
        options=PERIODS,
        format_func=str.capitalize,
        help=UNDONE,
    )


def _follow_by(period: str | None) -> None:
    """A table's own months or quarters are numbers, which need their year."""
    is_own = period != "year" and period in sources.PARTIES.work.texts.preview.values
    _pool_by("party", *(["year"] if is_own else []), *filter(None, [period]))
