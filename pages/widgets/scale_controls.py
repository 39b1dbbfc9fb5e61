"""What to measure, and how."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets import session, sources
from pages.widgets.vector_controls import vector_controls
from polscale_core.choices import DIMENSIONS, MEASURES, METHODS
from polscale_core.readers import Upload, read_table
from polscale_core.settings.dimensions import Dimension, dimension_from_table

SCALE = "settings.scale"
OWN = "own"
CHOICES = {name: title for name, title in DIMENSIONS.items() if name != "auto"}
CHOICES |= {OWN: "Your own", "auto": DIMENSIONS["auto"]}
MEASURE_HINTS = [
    "Aggregation: quick",
    "Alignment: minutes for long texts",
    "Sentence meanings: best across languages",
]


def what_to_measure(labels: list[str]) -> bool:
    """Returns whether there is enough to scale with."""
    settings = session.study().settings.scale
    if settings.method == "wordscores":
        return _reference_scores(labels)
    if settings.method == "wordfish":
        st.caption(
            "Wordfish finds the main difference in word use. Go back to other dimensions under Advanced."
        )
        return True
    writing = st.session_state.get("writing", False)
    chosen = OWN if writing or isinstance(settings.dimension, Dimension) else settings.dimension
    options = {"options": list(CHOICES), "format_func": CHOICES.get, "required": True}
    session.bound(st.segmented_control, "What to measure", "dimension", chosen, _choose, **options)
    with st.container():
        if chosen != "auto":
            _statements(None if writing else settings.poles, own=chosen == OWN)
    return not writing


def _choose(choice: str | Dimension) -> None:
    dimension = session.study().settings.own_dimension if choice == OWN else choice
    st.session_state["writing"] = dimension is None
    if isinstance(dimension, Dimension):
        session.change("settings.own_dimension", dimension)
    if dimension is not None:
        session.change_fields(SCALE, dimension=dimension, as_published=False, pivots=None, flip=False)


def _statements(poles: Dimension | None, *, own: bool) -> None:
    label = "Your statements" if own else "See or edit the statements that define this dimension"
    with st.expander(label, expanded=poles is None):
        st.caption(
            "Write what someone at each pole would say: one statement on each line, in any language, five or "
            "more for each pole. Use each side's own words; a denial of the other side's words attracts that side."
        )
        with st.form(f"statements-{hash(poles)}", border=False):
            title = st.text_input(
                "Name of the dimension", (poles.title + " (edited)" * (not own)) if poles else ""
            )
            given: dict[str, Any] = {}
            for pole, place in zip(("low", "high"), st.columns(2), strict=True):
                end = place.text_input(
                    f"The {pole} end reads", getattr(poles, f"{pole}_end", ""), placeholder="more …"
                )
                lines = "\n".join(getattr(poles, pole, ()))
                given |= {pole: place.text_area(f"Statements for the {pole} end", lines, height=200)}
                given |= {f"{pole}_end": end.strip()} if end.strip() else {}
            if st.form_submit_button("Measure with these statements", type="primary"):
                _choose(Dimension(**given, title=title.strip() or Dimension.title))
                st.rerun()

        def receive(files: tuple[Upload, ...]) -> None:
            _choose(dimension_from_table(read_table(files[0]), files[0].name))

        sources.uploader("Or upload a table with the columns low and high", "statements", receive)


def _reference_scores(labels: list[str]) -> bool:
    scores = dict(session.study().scale_settings.reference_scores)
    ready = len(set(scores.values())) >= 2
    with st.expander("Reference scores", expanded=not ready), st.form("references", border=False):
        st.caption(
            "Score at least two texts whose positions you know, such as −1 and 1. Leave the others empty."
        )
        table = pd.DataFrame({"text": labels, "score": pd.Series([*map(scores.get, labels)], dtype=float)})
        given = st.data_editor(
            table, disabled=["text"], hide_index=True, key=f"references-{hash((*labels, *scores.items()))}"
        )
        if st.form_submit_button("Score the texts", type="primary"):
            session.change(
                f"{SCALE}.reference_scores", tuple(given.dropna().itertuples(index=False, name=None))
            )
            st.rerun()
    return ready


def sidebar(labels: list[str]) -> None:
    settings = session.study().scale_settings
    unsupervised = settings.method == "semantic" and settings.poles is None

    def set_measure(measure: str) -> None:
        session.change_fields(
            SCALE, measure=measure, as_published=settings.as_published and measure != "passage"
        )

    options = {"options": list(MEASURES), "format_func": MEASURES.get, "captions": MEASURE_HINTS}
    session.bound(st.radio, "How to compare texts", "measure", settings.measure, set_measure, **options)
    st.caption(
        "This sets both the scale and the graph."
        if unsupervised
        else "This sets the graph only, not the scale."
    )
    session.setting(st.toggle, "Flip the axis", f"{SCALE}.flip")
    if unsupervised:
        hint = "The exact method of Glavaš et al. (2017). On mixed languages it mostly finds the language."
        session.setting(
            st.toggle,
            "As published",
            f"{SCALE}.as_published",
            help=hint,
            disabled=settings.measure == "passage",
        )
        _pivots(labels, settings.pivots)


def _pivots(labels: list[str], pivots: tuple[str, str] | None) -> None:
    half = [label for label in st.session_state.get("pivots", []) if label in labels]

    def apply(chosen: list[str]) -> None:
        session.change(f"{SCALE}.pivots", tuple(chosen) if len(chosen) == 2 else None)

    options = {"options": labels, "max_selections": 2, "placeholder": "The two least alike"}
    shown = list(pivots) if pivots else half * (len(half) == 1)
    hint = "Choose two texts to pin at −1 and +1."
    session.bound(
        st.multiselect, "Texts at the two ends (pivots)", "pivots", shown, apply, help=hint, **options
    )


def advanced(languages: list[str]) -> None:
    settings = session.study().settings.scale

    def set_method(method: str) -> None:
        st.session_state["writing"] = False
        fresh = replace(settings, method=method, dimension=None, as_published=False, pivots=None, flip=False)
        session.change(SCALE, fresh)

    with st.expander("Advanced"):
        hint = "Wordfish and Wordscores count words, so they scale each language apart."
        options = {"options": list(METHODS), "format_func": METHODS.get, "help": hint}
        session.bound(st.radio, "Method", "method", settings.method, set_method, **options)
        vector_controls(languages)
