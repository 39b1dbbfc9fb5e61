"""Views that need the rows pooled in their own way: by period, or by speaker."""

import streamlit as st

from pages.widgets import exhibits, session, sources
from polscale_core.corpus import Corpus
from polscale_core.memory import remembered
from polscale_core.report import member_exhibits, time_exhibits
from polscale_core.report.exhibit import Shown

PERIODS = ("month", "quarter", "year")
UNDONE = "This pools the rows anew for every view. Undo takes it back."


@remembered(2)
def _facts_of(corpus: Corpus) -> frozenset[frozenset[str]]:
    """Which facts the rows have together. A table can have a million rows, so they are not walked on each run."""
    return frozenset(frozenset(part.facts) for text in corpus.texts for part in text.parts)


def rows_have(*facts: str) -> bool:
    return any(known.issuperset(facts) for known in _facts_of(sources.PARTIES.work.corpus))


def _pool_by(*columns: str) -> None:
    """Two countries stay apart, as their parties may share a name."""
    texts = sources.PARTIES.work.texts
    countries = {part.facts.get("country") for text in texts.corpus.texts for part in text.parts}
    was_apart = len(countries) > 1 and "country" in texts.preview.group_by
    pooled = (columns[0], "country", *columns[1:]) if was_apart else columns
    sources.PARTIES.update_texts(lambda now: now.reading(group_by=pooled))


def speakers(shown: Shown) -> None:
    if "members" not in shown.results:
        st.info("To see each party's members, every speaker must be a text of their own.")
        st.button(
            "Place each speaker", type="primary", on_click=_pool_by, args=("speaker", "party"), help=UNDONE
        )
        return
    for make in (member_exhibits.members, member_exhibits.furthest, member_exhibits.party_means):
        exhibits.show(shown, make(shown))
    _way_back()


def _way_back() -> None:
    st.button("Back to whole parties", on_click=_pool_by, args=("party",), help=UNDONE)


def over_time(shown: Shown) -> None:
    has_speeches = rows_have("party", "date", "speaker")
    if has_speeches:
        _period()
    dated = time_exhibits.timeline(shown.results["scale"])
    if dated.empty:
        st.info(
            "Choose a period above. The speeches must span at least two months, quarters or years."
            if has_speeches
            else "This view needs a party with texts from two dates. On the Texts page, pool a table by party and "
            "month, quarter or year, add metadata with party and year, or put the year in each label."
        )
        return
    series = {name: name for name in sorted(set(dated["series"]))}
    session.several("Parties to show", "parties.look.series", series, placeholder="All")
    exhibits.show(shown, time_exhibits.over_time(shown, dated))
    if has_speeches:
        _way_back()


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
