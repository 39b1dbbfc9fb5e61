"""The people in the news, split into camps, and the evidence for it."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import exhibits, feedback, look_controls, name_controls, session, sources
from pages.widgets.router import route
from polscale_core.analysis.camps import passages_about, split_names
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.jobs import reporting
from polscale_core.plurals import counted
from polscale_core.report import name_exhibits
from polscale_core.report.exhibit import Maker, Shown

SOURCE = ["article", "date"]


def show() -> None:
    if sources.needs_texts(sources.NEWS):
        return
    corpus = sources.corpus(sources.NEWS)
    with st.sidebar:
        name_controls.sidebar()
        colours = st.container()
        name_controls.advanced()
    sources.summary(sources.NEWS, corpus)
    suggestions = name_controls.camp_words()
    try:
        with feedback.working("names"):
            shown = reporting.shown(session.study().news, "camps")
    except PolScaleError as error:
        feedback.error(str(error))
        feedback.notices(corpus.notices)
        name_controls.people_editor(corpus)  # A list of names is often the remedy.
        return
    with suggestions:
        name_controls.suggestions(shown)
    with colours, st.expander("Colours"):
        look_controls.colour_pickers(shown, shown.results.summary.ends)
    feedback.notices(shown.results.summary.notices)
    feedback.notices(corpus.notices)
    exhibits.views(VIEWS, "camps-view", shown)


def _camps(shown: Shown) -> None:
    st.markdown(name_exhibits.kept_sentence(shown))
    exhibit = name_exhibits.camps(shown)
    exhibits.show(shown, exhibit)
    words, table = name_exhibits.camp_words(shown).table, shown.results["names"]
    for camp, place in zip(
        shown.results.summary.ends, st.columns(len(shown.results.summary.ends), border=True), strict=True
    ):
        members = table[table["camp"] == camp].sort_values("mentions", ascending=False)
        place.markdown(f"**{feedback.plain(camp)}**")
        place.caption(
            feedback.plain(f"Typical words: {', '.join(words['word'][words['camp'] == camp]) or 'none'}")
        )
        place.text(_listed(members[~members["unclear"]]) or "Nobody is a clear member.")
        if members["unclear"].any():
            place.caption("Unclear, but leaning this way")
            place.text(_listed(members[members["unclear"]]))
    if outsiders := [f"{row.name}: {row.reason}" for row in table.itertuples() if not row.camp]:
        with st.container(border=True):
            st.markdown("**No camp**")
            st.text("\n".join(outsiders))


def _listed(people: pd.DataFrame) -> str:
    lines = (
        f"{row.name}: {row.blocks_kept:,} of {counted(row.blocks_total, 'block')} kept. {row.reason}"
        for row in people.itertuples()
    )
    return "\n".join(line.rstrip(". ") for line in lines)


def _map(shown: Shown) -> None:
    exhibits.show(shown, name_exhibits.camp_map(shown))


def _person(shown: Shown) -> None:
    table = shown.results["names"].sort_values("mentions", ascending=False).set_index("name")
    name = st.selectbox("Person", table.index, key="person", persist_state="session")
    person = table.loc[name]
    st.text(
        f"{person['camp'] or 'No camp'}. {person['reason'] or 'A clear member'}. Stability {person['stability']:.0%}; "
        f"{counted(person['mentions'], 'mention')}; "
        f"{person['blocks_kept']} of {counted(person['blocks_total'], 'block')} kept."
    )
    exhibits.show(shown, name_exhibits.relations(shown, name))
    st.markdown("**Passages**")
    exhibits.quotations(name_exhibits.about(shown, "person-passages", name), source=SOURCE)
    news = session.study().news
    if not news.stored:
        exhibits.download(
            "CSV of all passages",
            lambda: csv_bytes(
                passages_about(split_names(news.corpus, news.settings), name, int(person["mentions"]))
            ),
            "person-passages.csv",
        )


def _passages(shown: Shown) -> None:
    typical = name_exhibits.camp_passages(shown)
    st.caption(typical.reading)
    exhibits.quotations_by(typical, "camp", shown.results.summary.ends, source=SOURCE)
    exhibits.download("CSV", partial(csv_bytes, typical.table), "camp-passages.csv")
    exhibits.show(shown, name_exhibits.camp_words(shown))
    exhibits.show(shown, name_exhibits.dropped(shown))


def _heat_map(shown: Shown) -> None:
    for exhibit in filter(None, (name_exhibits.affinities(shown), name_exhibits.correlations(shown))):
        exhibits.show(shown, exhibit)


def _views(makers: tuple[Maker, ...], needs: str, column: str, shown: Shown) -> None:
    made = [exhibit for make in makers if (exhibit := make(shown))]
    for exhibit in made:
        exhibits.show(shown, exhibit)
    if not made:
        st.info(f"This view needs {needs}. Upload a table with a {column} column.")


def _robustness(shown: Shown) -> None:
    hint = "A table with the columns name and camp."
    receive = partial(session.change, "news.known")
    sources.side_table(
        "Known camps, to measure accuracy", "known-camps", session.study().news.known, receive, hint
    )
    for make in name_exhibits.ROBUSTNESS:
        exhibits.show(shown, make(shown))


def _people(shown: Shown) -> None:
    name_controls.people_editor(session.study().news.corpus)


VIEWS: dict[str, Callable[[Shown], None]] = {
    "Camps": _camps,
    "Map": _map,
    "One person": _person,
    "Passages": _passages,
    "Heat map": _heat_map,
    "Over time": partial(_views, name_exhibits.OVER_TIME, "articles from several dates", "date"),
    "By outlet": partial(
        _views, name_exhibits.BY_OUTLET, "articles from several outlets", "source or outlet"
    ),
    "Does it hold?": _robustness,
    "Edit names": _people,
}

if __name__ == "__main__":
    route()
