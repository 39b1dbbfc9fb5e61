"""What to measure, and how."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import feedback, own_dimension, session, word_lists
from pages.widgets.editor import editor
from pages.widgets.session import SCALE
from pages.widgets.vector_controls import vector_controls
from polscale_core.analysis.scale.debates import has_debates
from polscale_core.choices import BUILT_IN_NAMES, DIMENSIONS, ISSUES, MEASURES, METHODS
from polscale_core.corpus import Corpus, numbered
from polscale_core.settings.scale import Named
from polscale_core.study.scale_choices import ScaleChoices

NEW, AN_ISSUE = "new", "issue"
FINDS = {
    "wordfish": "Wordfish finds the main difference in word use.",
    "wordshoal": "Wordshoal finds the divide that comes back from debate to debate.",
}
MEASURE_HINTS = [
    "Aggregation: quick",
    "Alignment: minutes for long texts",
    "Sentence meanings: best across languages",
]


def named_axes(choices: ScaleChoices) -> dict[str, str]:
    """The title of each built-in dimension and each of the analyst's own."""
    titles = {name: title for name, title in DIMENSIONS.items() if name != "auto"}
    return numbered(titles | {key: dimension.title for key, dimension in choices.own.items()})


def what_to_measure(corpus: Corpus) -> bool:
    """Returns whether there is enough to scale with."""
    choices: ScaleChoices = session.at(SCALE)
    writing = st.session_state.get("writing", False)
    named = named_axes(choices)
    titles = {axis: named[axis] for axis in BUILT_IN_NAMES if axis not in ISSUES} | {
        AN_ISSUE: "One issue",
        **{axis: named[axis] for axis in choices.own},
        NEW: "Another of your own" if choices.own else "Your own",
        "auto": DIMENSIONS["auto"],
        **{method: title for method, title in METHODS.items() if method == choices.axis},
    }
    options = {
        "options": list(titles),
        "format_func": lambda axis: feedback.plain(titles[axis]),
        "required": True,
    }
    session.bound(
        st.segmented_control,
        "What to measure",
        "dimension",
        NEW if writing else AN_ISSUE if choices.axis in ISSUES else choices.axis,
        _choose,
        **options,
    )
    with st.container():
        if choices.axis in ISSUES and not writing:
            options |= {"options": list(ISSUES), "format_func": ISSUES.get}
            session.bound(st.pills, "Which issue", "issue", choices.axis, _choose, **options)
    with st.container():
        if writing:
            own_dimension.statements(corpus, NEW, None, is_own=True)
            return False
        if choices.axis == "wordscores":
            return _reference_scores(corpus)
        if choices.axis in FINDS:
            st.caption(FINDS[choices.axis])
        elif isinstance(axis := choices.settings(corpus).axis, Named):
            own_dimension.statements(corpus, choices.axis, axis.poles, is_own=choices.axis in choices.own)
    return True


def _choose(axis: str) -> None:
    st.session_state["writing"] = axis == NEW
    axis = next(iter(ISSUES)) if axis == AN_ISSUE else axis
    if axis != NEW:
        session.update(SCALE, lambda now: replace(now, axis=axis) if axis in (*DIMENSIONS, *now.own) else now)


def _reference_scores(corpus: Corpus) -> bool:
    table = pd.DataFrame({"text": {text.id: text.label for text in corpus.texts}})
    table["score"] = pd.Series(session.at(SCALE).references, dtype=float)
    with st.expander("Reference scores", expanded=True):
        st.caption(
            "Score at least two texts whose positions you know, such as −1 and 1. Leave the others empty."
        )
        editor(
            "references",
            table,
            lambda text_id, _, score: session.change_entry(f"{SCALE}.references", text_id, score),
            disabled=["text"],
            height=min(220, 35 * len(table) + 38),
        )
    return bool(table["score"].nunique() >= 2)


def graph_measure() -> None:
    """The measure and the word vectors sit with the graph, unless they also set the scale."""
    if session.at(SCALE).axis != "auto":
        _measure(horizontal=True)
        with st.expander("Your own word vectors"):
            vector_controls()


def _measure(*, horizontal: bool = False) -> None:
    options = {"options": list(MEASURES), "format_func": MEASURES.get, "captions": MEASURE_HINTS}
    session.setting(st.radio, "How to compare texts", f"{SCALE}.measure", horizontal=horizontal, **options)


def sidebar(corpus: Corpus) -> None:
    choices: ScaleChoices = session.at(SCALE)
    axis = choices.axis

    def flip(on: bool) -> None:
        session.update(SCALE, lambda now: now.flipping(axis, on))

    session.bound(st.toggle, "Flip the axis", "flip", axis in choices.flipped, flip)
    if axis == "auto":
        _measure()
        session.bound(
            st.toggle,
            "As published",
            "published",
            choices.settings(corpus).as_published,
            partial(session.change, f"{SCALE}.as_published"),
            help="The exact method of Glavaš et al. (2017). On mixed languages it mostly finds the language.",
            disabled=choices.measure == "passage",
        )
        session.several(
            "Texts at the two ends (pivots)",
            f"{SCALE}.pivots",
            {text.id: text.label for text in corpus.texts},
            max_selections=2,
            placeholder="The two least alike",
            help="Choose two texts to pin at −1 and +1.",
        )


def advanced(corpus: Corpus) -> None:
    axis = session.at(SCALE).axis

    def set_method(method: str) -> None:
        st.session_state["writing"] = False
        session.change(f"{SCALE}.axis", ScaleChoices.axis if method == "semantic" else method)

    with st.expander("Advanced"):
        hint = "Wordfish and Wordscores count words, so they scale each language apart."
        offered = [name for name in METHODS if name != "wordshoal" or name == axis or has_debates(corpus)]
        options = {"options": offered, "format_func": METHODS.get, "help": hint}
        session.bound(
            st.radio, "Method", "method", axis if axis in METHODS else "semantic", set_method, **options
        )
        if axis == "auto" or axis in METHODS:
            word_lists.controls()
        if axis == "auto":
            st.markdown("**Your own word vectors**")
            vector_controls()
