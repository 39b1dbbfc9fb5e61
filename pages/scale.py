"""The party scale, the evidence for it, and the similarity graph."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, look_controls, scale_controls, session, sources
from pages.widgets.router import route
from polscale_core.analysis.scale.anticipation import anticipate
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.choices import DIMENSIONS
from polscale_core.files import csv_bytes, graphml_bytes
from polscale_core.models.own_vectors import translation_quality
from polscale_core.report import scale_exhibits
from polscale_core.study.model import Look

MAX_LINKS = 10
WORTH_A_WARNING = 0.3


def show() -> None:
    if sources.needs_texts(sources.PARTIES):
        return
    corpus = sources.corpus(sources.PARTIES)
    labels = [text.label for text in corpus.texts]
    with st.sidebar:
        with st.container():  # These controls come and go; the expanders below close if they move.
            scale_controls.sidebar(labels)
        colours = st.container()
        scale_controls.advanced(sorted({text.language for text in corpus.texts}))
    with st.container():
        ready = scale_controls.what_to_measure(labels)
    sources.summary(sources.PARTIES, corpus)
    feedback.notices(corpus.notices)
    if not ready:
        return
    with feedback.working("scale"):
        scale = scale_texts(corpus, session.study().scale_settings)
    feedback.notices(scale.notices[len(corpus.notices) :])
    with colours:
        look_controls.group_controls(scale)
    exhibits.views(VIEWS, "scale-view", scale, session.study().settings.look)
    anticipate(corpus, scale)


def _positions(scale: Scale, look: Look) -> None:
    exhibits.show(scale_exhibits.positions(scale, look))
    confounds = scale_exhibits.confounds(scale)
    shares = confounds.table.set_index("factor")["adjusted_r2"]
    for factor in ("language", "length"):
        if shares.get(factor, 0) > WORTH_A_WARNING:
            st.warning(f"The texts' {factor} explains {shares[factor]:.0%} of this axis. Read it with care.")
    exhibits.show(confounds)


def _evidence(scale: Scale, look: Look) -> None:
    label = st.selectbox("Text", sorted(scale.table["label"]), key="explained", persist_state="session")
    exhibit = scale_exhibits.passages(scale, label)
    st.caption(exhibit.reading)
    exhibits.quotations_by(exhibit, "toward", scale.ends, source=["source"])
    exhibits.download(
        "CSV for all texts", lambda: csv_bytes(scale_exhibits.passages(scale).table), "passages.csv"
    )
    words = scale_exhibits.words(scale)
    st.markdown(f"**{words.title}**")
    st.caption(words.reading)
    for end, place in zip(scale.ends, st.columns(2), strict=True):
        for language, part in words.table[words.table["toward"] == end].groupby("language"):
            place.text(f"{language}: {', '.join(part['word'])}")
    exhibits.download("CSV", partial(csv_bytes, words.table), "marking-words.csv")
    if weights := scale_exhibits.word_weights(scale):
        exhibits.show(weights)


def _graph(scale: Scale, look: Look) -> None:
    session.setting(
        st.slider,
        "Links for each text",
        "settings.look.links",
        min_value=1,
        max_value=max(MAX_LINKS, look.links),
        width=360,
    )
    graph = scale_exhibits.similarity_graph(scale, look)
    graphml = partial(graphml_bytes, scale.table, graph.table)
    exhibits.show(graph, more=partial(exhibits.download, "GraphML", graphml, "graph.graphml"))


def _heat_map(scale: Scale, look: Look) -> None:
    exhibits.show(scale_exhibits.similarity_map(scale))


def _two_dimensions(scale: Scale, look: Look) -> None:
    names = {name: title for name, title in DIMENSIONS.items() if name != "auto"} | {"": "The current scale"}

    if look.plane is None:  # From now on, the report has this view too.
        session.change("settings.look.plane", ("economic", "social"))
        look = session.study().settings.look
    plane = look.plane or ()

    def choose(axis: int, name: str) -> None:
        session.change("settings.look.plane", (*plane[:axis], name, *plane[axis + 1 :]))

    for axis, (label, place) in enumerate(zip(("Across", "Up"), st.columns(3), strict=False)):
        options = {"options": list(names), "format_func": names.get}
        session.bound(place.selectbox, label, f"plane-{axis}", plane[axis], partial(choose, axis), **options)
    exhibits.show(scale_exhibits.two_dimensions(session.study().parties.corpus, scale.settings, look))


def _over_time(scale: Scale, look: Look) -> None:
    if (exhibit := scale_exhibits.over_time(scale, look)) is None:
        st.info(
            "This view needs a party with texts from two dates. On the Texts page, pool a table by party and "
            "year, add metadata with those columns, or put the year in each label."
        )
        return
    series = sorted(set(scale_exhibits.timeline(scale)["series"]))

    def choose(names: list[str]) -> None:
        session.change("settings.look.series", tuple(names))

    chosen = [name for name in look.series if name in series]
    session.bound(
        st.multiselect, "Parties to show", "series", chosen, choose, options=series, placeholder="All"
    )
    exhibits.show(exhibit)


def _numbers(scale: Scale, look: Look) -> None:
    st.caption(
        "Low and high bound the 95% interval."
        + " Coverage is the share of words with a vector." * ("coverage" in scale.table)
    )
    exhibits.table(scale.table)
    exhibits.download("CSV", partial(csv_bytes, scale.table), "scale.csv")
    if (own := scale.settings.vectors) and len(own.files) > 1:
        exhibits.show(scale_exhibits.translations(translation_quality(own)))


VIEWS: dict[str, Callable[[Scale, Look], None]] = {
    "Scale": _positions,
    "Why is it there?": _evidence,
    "Similarity graph": _graph,
    "Heat map": _heat_map,
    "Two dimensions": _two_dimensions,
    "Over time": _over_time,
    "Table": _numbers,
}

if __name__ == "__main__":
    route()
