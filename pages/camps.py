"""The people in the news, split into two camps, and the evidence for it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, look_controls, name_controls, session, sources
from pages.widgets.router import route
from polscale_core.analysis.camps import NameSplit, passages_about, split_names
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.report import name_exhibits
from polscale_core.study.known import known_camps

SOURCE = ["article", "date"]
QUOTED = 12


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
            split = split_names(corpus, session.study().settings.names)
    except PolScaleError as error:
        feedback.error(str(error))
        feedback.notices(corpus.notices)
        name_controls.people_editor(corpus)  # A list of names is often the remedy.
        return
    with suggestions:
        name_controls.suggestions(split)
    with colours, st.expander("Colours"):
        look_controls.colour_pickers(split.camps)
    feedback.notices(split.notices)
    feedback.notices(corpus.notices)
    exhibits.views(VIEWS, "camps-view", split)


def _camps(split: NameSplit) -> None:
    st.markdown(name_exhibits.kept_sentence(split))
    exhibit = name_exhibits.camps(split)
    exhibits.show(exhibit)
    words, table = name_exhibits.camp_words(split).table, split.table
    for camp, place in zip(split.camps, st.columns(2, border=True), strict=True):
        members = table[table["camp"] == camp].sort_values("mentions", ascending=False)
        place.markdown(f"**{feedback.plain(camp)}**")
        place.caption(
            feedback.plain(f"Typical words: {', '.join(words['word'][words['camp'] == camp]) or 'none'}")
        )
        lines = (
            f"{row.name}{' (unclear)' * row.unclear}: {row.blocks_kept} of {row.blocks_total} blocks kept"
            for row in members.itertuples()
        )
        place.text("\n".join(lines))


def _person(split: NameSplit) -> None:
    table = split.table.sort_values("mentions", ascending=False).set_index("name")
    name = st.selectbox("Person", table.index, key="person", persist_state="session")
    person = table.loc[name]
    st.text(
        f"{person['camp'] or 'No camp'}; on that side in {person['stability']:.0%} of resamples. "
        f"{person['mentions']:,} mentions; {person['blocks_kept']} of {person['blocks_total']} blocks kept."
    )
    exhibits.show(name_exhibits.relations(split, name))
    st.markdown("**Passages**")
    exhibits.quotations(passages_about(split, name, QUOTED), source=SOURCE)
    everything = partial(passages_about, split, name, int(person["mentions"]))
    exhibits.download("CSV of all passages", lambda: csv_bytes(everything()), "person-passages.csv")


def _passages(split: NameSplit) -> None:
    typical = name_exhibits.camp_passages(split)
    st.caption(typical.reading)
    exhibits.quotations_by(typical, "camp", split.camps, source=SOURCE)
    exhibits.download("CSV", partial(csv_bytes, typical.table), "camp-passages.csv")
    exhibits.show(name_exhibits.camp_words(split))
    exhibits.show(name_exhibits.dropped(split))


def _heat_map(split: NameSplit) -> None:
    for exhibit in filter(None, (name_exhibits.affinities(split), name_exhibits.correlations(split))):
        exhibits.show(exhibit)


def _over_time(split: NameSplit) -> None:
    if exhibit := name_exhibits.over_time(split):
        exhibits.show(exhibit)
    else:
        st.info("This view needs articles from several dates. Upload a table with a date column.")


def _robustness(split: NameSplit) -> None:
    hint = "A table with the columns name and camp."
    receive = partial(session.change, "known_camps")
    sources.side_table(
        "Known camps, to measure accuracy", "known-camps", session.study().known_camps, receive, hint
    )
    if (known := known_camps(session.study())) is not None:
        exhibits.show(name_exhibits.accuracy(split, known))
    for exhibit in name_exhibits.slider_maps(split, known):
        exhibits.show(exhibit)


def _people(split: NameSplit) -> None:
    name_controls.people_editor(session.study().news.corpus)


VIEWS: dict[str, Callable[[NameSplit], None]] = {
    "Camps": _camps,
    "One person": _person,
    "Passages": _passages,
    "Heat map": _heat_map,
    "Over time": _over_time,
    "Does it hold?": _robustness,
    "Edit names": _people,
}

if __name__ == "__main__":
    route()
