"""The party scale, the evidence for it, and the similarity graph."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets import (
    difference,
    exhibits,
    feedback,
    first_look,
    groupings,
    look_controls,
    own_dimension,
    placing,
    scale_controls,
    session,
    sources,
    teaching,
)
from pages.widgets.router import route
from polscale_core.files import graphml_bytes
from polscale_core.jobs import reporting
from polscale_core.jobs.results import unused_choices
from polscale_core.report import issue_exhibits, scale_exhibits
from polscale_core.report.exhibit import Shown

MAX_LINKS = 10
WORTH_A_WARNING = 0.3
PLANE, FIRST_PLANE = "parties.settings.plane", ("economic", "social")
COLUMNS = {
    "low": "Low and high bound a 95% interval.",
    "score": "A score does not depend on the other texts; a position does.",
    "score_margin": "The score's interval includes the method's error, and its margin (±) is for chance alone.",
    "salience": "Share of the text is how much of it is about this dimension.",
    "coverage": "Coverage is the share of words with a vector.",
}


def show() -> None:
    if sources.needs_texts(sources.PARTIES):
        return
    placing.place_waiting()
    corpus = sources.corpus(sources.PARTIES)
    with st.sidebar:
        with st.container():  # These controls come and go; the expanders below close if they move.
            scale_controls.sidebar(corpus)
        colours = st.container()
        placing.controls()
        scale_controls.advanced(corpus)
    with st.container():
        ready = scale_controls.what_to_measure(corpus)
    sources.summary(sources.PARTIES, corpus)
    feedback.notices(corpus.notices)
    if not ready:
        return
    parties = session.study().parties
    with feedback.working("scale"), first_look.meanwhile(parties):
        shown = reporting.shown(parties, "scale")
    feedback.notices([*unused_choices(parties), *shown.results.summary.notices])
    own_dimension.library_offer(shown)
    with colours:
        look_controls.group_controls(shown)
    applies = {
        "Teach": teaching.can_teach(shown),
        "Speakers": groupings.rows_have("speaker", "party"),
        "Issues": "issues" in shown.results,
    }
    exhibits.views(
        {name: view for name, view in VIEWS.items() if applies.get(name, True)}, "scale-view", shown
    )


def _positions(shown: Shown) -> None:
    exhibits.show(shown, scale_exhibits.positions(shown))
    confounds = scale_exhibits.confounds(shown)
    shares = confounds.table.set_index("factor")["adjusted_r2"]
    for factor in ("language", "length"):
        if shares.get(factor, 0) > WORTH_A_WARNING:
            st.warning(f"The texts' {factor} explains {shares[factor]:.0%} of this axis. Read it with care.")
    st.caption("Next, read the passages behind a dot under “Why is it there?”.")
    with st.expander("Could something else explain this axis?"):
        exhibits.show(shown, confounds)


def _evidence(shown: Shown) -> None:
    ends, passages = shown.results.summary.ends, scale_exhibits.passages(shown)
    label = st.selectbox(
        "Text", sorted(shown.results["scale"]["label"]), key="explained", persist_state="session"
    )
    if teaching.can_teach(shown):
        teaching.passages(shown, label)
    else:
        st.caption(passages.reading)
        of_text = replace(passages, table=passages.table[passages.table["label"] == label])
        exhibits.quotations_by(of_text, "toward", ends, source=["source"])
    exhibits.csv(passages.table, passages.key, "CSV for all texts")
    words = scale_exhibits.words(shown)
    st.markdown(f"**{words.title}**")
    st.caption(words.reading)
    for end, place in zip(ends, st.columns(2), strict=True):
        for language, part in words.table[words.table["toward"] == end].groupby("language"):
            place.text(f"{language}: {', '.join(part['word'])}")
    exhibits.csv(words.table, words.key)
    exhibits.show(shown, scale_exhibits.word_weights(shown))


def _graph(shown: Shown) -> None:
    scale_controls.graph_measure()
    most = max(MAX_LINKS, shown.look.links)
    session.setting(
        st.slider, "Links for each text", "parties.look.links", min_value=1, max_value=most, width=360
    )
    graph = scale_exhibits.similarity_graph(shown)
    graphml = partial(graphml_bytes, shown.results["scale"], graph.table)
    exhibits.show(shown, graph, more=partial(exhibits.download, "GraphML", graphml, "graph.graphml"))


def _heat_map(shown: Shown) -> None:
    scale_controls.graph_measure()
    exhibits.show(shown, scale_exhibits.similarity_map(shown))


def _two_dimensions(_: Shown) -> None:
    if session.at(PLANE) is None and not session.study().parties.stored:
        # From now on, the report has this view too.
        session.update(PLANE, lambda _: FIRST_PLANE, undoable=False)
    parties = session.study().parties
    titles = scale_controls.named_axes(parties.settings) | {"": "The current scale"}
    plane = parties.settings.plane or FIRST_PLANE

    def choose(side: int, axis: str) -> None:
        session.update(PLANE, lambda now: (*(now or plane)[:side], axis, *(now or plane)[side + 1 :]))

    for side, (label, place) in enumerate(zip(("Across", "Up"), st.columns(3), strict=False)):
        options = {"options": list(titles), "format_func": titles.get}
        session.bound(place.selectbox, label, f"plane-{side}", plane[side], partial(choose, side), **options)
    shown = reporting.shown(parties, "plane")
    exhibits.show(shown, scale_exhibits.two_dimensions(shown))


def _issues(shown: Shown) -> None:
    exhibits.show(shown, issue_exhibits.profile(shown))


def _numbers(shown: Shown) -> None:
    table = scale_exhibits.in_order(shown.results)
    st.caption(" ".join(meaning for column, meaning in COLUMNS.items() if column in table))
    exhibits.table(table)
    exhibits.csv(shown.results["scale"], "scale")
    exhibits.show(shown, scale_exhibits.translations(shown))


VIEWS: dict[str, Callable[[Shown], None]] = {
    "Scale": _positions,
    "Why is it there?": _evidence,
    "Is the difference real?": difference.view,
    "Teach": teaching.view,
    "Similarity graph": _graph,
    "Heat map": _heat_map,
    "Two dimensions": _two_dimensions,
    "Over time": groupings.over_time,
    "Speakers": groupings.speakers,
    "Issues": _issues,
    "Table": _numbers,
}

if __name__ == "__main__":
    route()
