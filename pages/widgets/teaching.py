"""Quoted passages with buttons that correct them, and the view in which the analyst teaches a dimension."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import exhibits, session, sources
from pages.widgets.feedback import plain
from pages.widgets.session import SCALE
from polscale_core.analysis.scale.built_in import QUOTABLE
from polscale_core.analysis.scale.lessons import LABELS_FOR_AGREEMENT
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.corpus import short_id
from polscale_core.jobs.teaching import correction_of
from polscale_core.plurals import counted
from polscale_core.readers import Upload, read_table
from polscale_core.report.exhibit import Shown
from polscale_core.settings.corrections import (
    HIGH,
    LOW,
    NEITHER,
    OFF_TOPIC,
    Correction,
    corrections_from_table,
    corrections_table,
)

PER_PAGE = 5
SHOWN_LABELS = 10


def can_teach(shown: Shown) -> bool:
    return "counted-passages" in shown.results


def _given(shown: Shown) -> tuple[Correction, ...]:
    return tuple(session.at(SCALE).corrections.get(shown.subject, ()))


def _names(shown: Shown) -> dict[str, str]:
    """Each verdict in the words of the dimension. A flip swaps the ends of the chart, not the poles."""
    ends = shown.results.summary.ends
    low, high = ends[::-1] if shown.subject in session.at(SCALE).flipped else ends
    names = {LOW: low, HIGH: high, NEITHER: "no side", OFF_TOPIC: "off topic"}
    return {verdict: name[:1].upper() + name[1:] for verdict, name in names.items()}


def _correct(axis: str, row: Mapping[str, Any], verdict: str) -> None:
    correction = correction_of(
        session.study().parties.corpus, row["label"], row["source"], row["passage"], verdict
    )
    session.update(SCALE, lambda now: now.correcting(axis, [correction]))


def _withdraw(axis: str, passages: list[str]) -> None:
    session.update(SCALE, lambda now: now.withdrawing(axis, passages))


def _button(label: str, place: str, passage: str, action: partial[None], **style: Any) -> None:
    """Its key names the passage, so that a late or double click never lands on the one that takes its place."""
    key = f"{place}-{short_id(passage)}"
    st.button(plain(label), key=key, on_click=session.held(key, partial(session.guarded, action)), **style)


def passages(shown: Shown, label: str) -> None:
    """All that count for one text, the most telling first."""
    table, names, axis = shown.results["counted-passages"], _names(shown), shown.subject
    table = table[table["label"] == label]
    st.caption(
        f"{counted(len(table), 'passage')} of this text on the issue. Correct one, and the scale follows, "
        "along with similar passages in every text."
        if len(table)
        else "No passage of this text counts: it says nothing on this."
    )
    table = table.drop_duplicates("passage")
    pages = st.session_state.setdefault("passage-pages", {})
    limit, given = PER_PAGE * pages.get((axis, label), 1), {each.passage for each in _given(shown)}

    def quote(verdict: str) -> None:
        rows = table[table["verdict"] == verdict].head(limit).to_dict("records")
        if not rows:
            st.caption("None.")
        for row in rows:
            with st.container(border=True, gap=None):
                st.text(row["passage"])
                mark = "your label" if row["passage"] in given else f"relevance {row['relevance']:.2f}"
                if axis in BUILT_IN_NAMES and abs(row["relevance"] * row["side"]) < QUOTABLE:
                    mark += " · unsure"
                st.caption(plain(f"{row['source']} · {mark}"))
                if verdict == NEITHER:
                    choices = {names[LOW]: LOW, names[HIGH]: HIGH}
                else:
                    choices = {"Wrong side": LOW if verdict == HIGH else HIGH}
                with st.container(horizontal=True, gap="medium"):
                    for name, chosen in (choices | {"Off topic": OFF_TOPIC, "Confirm": verdict}).items():
                        action = partial(_correct, axis, row, chosen)
                        _button(name, f"correct-{chosen}", row["passage"], action, type="tertiary")

    order = (HIGH, LOW) if axis in session.at(SCALE).flipped else (LOW, HIGH)
    sizes = table["verdict"].value_counts()
    for verdict, place in zip(order, st.columns(2), strict=True):
        with place:
            st.markdown(f"**{plain(names[verdict])}** ({sizes.get(verdict, 0)})")
            quote(verdict)
    if NEITHER in sizes:
        with st.expander(f"On the issue, with no side ({sizes[NEITHER]})", key="no-side"):
            quote(NEITHER)
    if (sizes > limit).any():
        st.button("Show more", on_click=pages.update, args=({(axis, label): 3 * limit // PER_PAGE},))


def view(shown: Shown) -> None:
    names, axis, given = _names(shown), shown.subject, _given(shown)
    skipped = st.session_state.setdefault("skipped-passages", set())
    waiting = shown.results["passages-to-label"].to_dict("records")
    row = next((row for row in waiting if short_id(row["passage"]) not in skipped), None)
    if row is None:
        st.info("No other passage is worth your time now.")
        if waiting:
            st.button("Show the skipped ones again", on_click=skipped.clear)
    else:
        st.caption("Which side does this passage take? It is the one whose label would help most.")
        with st.container(border=True, key="to-label", width=760):
            st.text(row["passage"])
            with st.container(horizontal=True):
                for verdict, name in names.items():
                    _button(name, f"label-{verdict}", row["passage"], partial(_correct, axis, row, verdict))
                skip = partial(skipped.add, short_id(row["passage"]))
                _button("Skip", "skip", row["passage"], skip, type="tertiary")
    if agreement := shown.results.summary.facts.get("agreement"):
        st.success(plain(agreement))
        st.caption(
            "Stop when this no longer rises. You are asked about the doubtful passages, so the others tend to do better."
        )
    else:
        st.caption(
            f"{counted(len(given), 'label')} so far. "
            f"From {LABELS_FOR_AGREEMENT}, you will see how well the model agrees with you."
        )
    _labels(axis, given, names)


def _labels(axis: str, given: tuple[Correction, ...], names: dict[str, str]) -> None:
    def receive(files: tuple[Upload, ...]) -> None:
        found = corrections_from_table(read_table(files[0]), files[0].name)
        session.update(SCALE, lambda now: now.correcting(axis, found))

    with st.expander("Your labels"):
        recent = given[::-1]
        if len(given) > SHOWN_LABELS and not st.toggle(f"Show all {len(given):,}", key="all-labels"):
            recent = recent[:SHOWN_LABELS]
        for each in recent:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{names[each.verdict]}: {each.passage}", width="stretch")
                withdraw = partial(_withdraw, axis, [each.passage])
                _button("Remove", "remove", each.passage, withdraw, type="tertiary")
        if given:
            with st.container(horizontal=True, gap="medium"):
                exhibits.csv(corrections_table(given), "corrections", "Labels as CSV")
                withdraw = partial(_withdraw, axis, [each.passage for each in given])
                _button("Remove all", "remove-all", axis, withdraw, type="tertiary")
        sources.uploader(
            "Add labels from a table with the columns passage and verdict", "corrections", receive
        )
