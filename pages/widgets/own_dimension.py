"""Write the poles of a dimension, see what they match, and choose which passages count."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.session import SCALE
from polscale_core.analysis.scale.poles import pole_warnings
from polscale_core.choices import DIMENSIONS, KEYWORDS
from polscale_core.corpus import Corpus, short_id
from polscale_core.errors import PolScaleError
from polscale_core.jobs.teaching import preview
from polscale_core.readers import Upload, read_table
from polscale_core.report.exhibit import Shown
from polscale_core.settings.dimensions import Dimension, dimension_from_table
from polscale_core.study.scale_choices import ScaleChoices

SHOWN_MATCHES = 3


def statements(corpus: Corpus, axis: str, poles: Dimension | None, *, is_own: bool) -> None:
    """`poles` is None for a new dimension."""
    label = "Your statements" if is_own else "See this dimension's statements, or edit them into your own"
    with st.expander(label, expanded=poles is None):
        st.caption(
            "Write what someone at each pole would say, in any language: one plain sentence on each line. "
            "One for each pole is enough, and three to five cover an issue better. Name concrete policies."
        )
        _editor(corpus, axis, poles, is_own)

        def receive(files: tuple[Upload, ...]) -> None:
            _write(dimension_from_table(read_table(files[0]), files[0].name))

        sources.uploader("Or upload a table with the columns low and high", "statements", receive)
        if is_own and poles:
            st.button(
                "Delete this dimension", on_click=session.update, args=(SCALE, lambda now: now.without(axis))
            )
    if is_own and poles:
        _relevance(axis, poles)


def _write(dimension: Dimension, instead_of: str = "") -> None:
    st.session_state["writing"] = False
    session.update(SCALE, lambda choices: choices.writing(dimension, instead_of))


def _editor(corpus: Corpus, axis: str, poles: Dimension | None, is_own: bool) -> None:
    # New statements, as after Undo, need new widgets. A move of the slider must not lose what is being typed.
    wording = poles and (poles.title, poles.low, poles.high, poles.low_end, poles.high_end)
    key = short_id(axis, wording)
    title = poles.title if poles else ""
    title = st.text_input(
        "Name of the dimension", title if is_own else f"{title} (edited)", key=f"name-{key}"
    )
    given: dict[str, Any] = {"title": title.strip() or Dimension.title}
    for pole, place in zip(("low", "high"), st.columns(2), strict=True):
        end = getattr(poles, f"{pole}_end", "")
        end = place.text_input(f"The {pole} end reads", end, key=f"{pole}-end-{key}", placeholder="more …")
        given[f"{pole}_end"] = end.strip() or getattr(Dimension, f"{pole}_end")
        lines = "\n".join(getattr(poles, pole, ()))
        # assets/dashboard.js sends what is typed under these keys at each pause.
        given[pole] = place.text_area(f"Statements for the {pole} end", lines, 140, key=f"pole-{pole}-{key}")

    def written() -> Dimension:
        return replace(poles, **given) if poles else Dimension(**given)

    if st.button("Measure with these statements", type="primary"):
        session.guarded(lambda: _write(written(), axis))
        st.rerun()
    with st.container():
        if any(map(str.isalpha, given["low"])) and any(map(str.isalpha, given["high"])):
            try:
                draft = written()
                if poles is None or (draft.low, draft.high) != (poles.low, poles.high):
                    with feedback.working("scale"):
                        _first_matches(corpus, draft)
            except PolScaleError as error:
                st.warning(feedback.plain(error))


def _first_matches(corpus: Corpus, draft: Dimension) -> None:
    for warning in pole_warnings(draft):
        st.warning(feedback.plain(warning))
    matches = preview(corpus, draft)
    if matches.empty:
        st.warning(
            "At a first look, these statements match nothing in the texts. Measuring searches further."
        )
        return
    for pole, sign, place in zip(("low", "high"), (-1, 1), st.columns(2), strict=True):
        with place:
            st.markdown(f"**First matches for the {pole} end**")
            exhibits.quotations(matches[sign * matches["side"] > 0].head(SHOWN_MATCHES), source=["label"])


def _relevance(axis: str, poles: Dimension) -> None:
    def change(name: str, value: Any) -> None:
        def changed(now: ScaleChoices) -> ScaleChoices:
            return now.writing(replace(now.own[axis], **{name: value}), axis) if axis in now.own else now

        session.update(SCALE, changed)

    with st.expander("Which passages count"):
        session.bound(
            st.slider,
            "Relevance that a passage needs",
            "relevance",
            float(poles.relevance),
            partial(change, "relevance"),
            min_value=min(0.05, poles.relevance),
            max_value=1.0,
            step=0.05,
            width=420,
            help="Lower counts more passages. At 1, only your keywords and your labels count.",
        )
        for (name, label), place in zip(KEYWORDS.items(), st.columns(3), strict=True):
            session.bound(
                place.text_input, label, name, ", ".join(getattr(poles, name)), partial(change, name)
            )
        st.caption("Put commas between keywords, and give them in each language. “asyl” also finds “asylum”.")


def library_offer(shown: Shown) -> None:
    if (issue := shown.results.summary.facts.get("covered_by")) in DIMENSIONS:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "A built-in dimension covers this issue, and gives scores on the expert survey's scale.",
                width="content",
            )
            st.button(f"Use {DIMENSIONS[issue]}", on_click=session.change, args=(f"{SCALE}.axis", issue))
