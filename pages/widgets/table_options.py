"""How tables are read: which column is which, and how rows are pooled and filtered."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import feedback, session, sources
from polscale_core.readers import Preview, read_records

ROLES = ("text", "party", "speaker", "date", "language")
DATE_ORDERS = {None: "Work it out", True: "1 February", False: "2 January"}


def table_options(job: sources.Job) -> None:
    preview = _preview(job)
    if not preview.tables:
        return
    options = job.collection.options

    def option(
        widget: Any, label: str, name: str, value: Any, convert: Any = lambda value: value, **more: Any
    ) -> None:
        def apply(new: Any) -> None:
            session.change_fields(
                job.field, options=replace(job.collection.options, **{name: convert(new)}), found=None
            )

        session.bound(widget, label, f"{job.field}-{name}-{label}", value, apply, **more)

    with st.expander("Columns, pooling and filters", expanded=True):
        first = preview.tables[0]
        others = f" (and {len(preview.tables) - 1} more tables)" * (len(preview.tables) > 1)
        st.caption(f"The first rows of {feedback.plain(first.name)}{others}. Correct any wrong guess below.")
        st.dataframe(first.rows.head(4), hide_index=True)
        names = list(dict.fromkeys(column for table in preview.tables for column in table.columns))
        for role, place in zip(ROLES, st.columns(len(ROLES)), strict=True):
            guess = next((table.roles[role] for table in preview.tables if role in table.roles), "")
            choices = names if role == "text" and guess else ["", *names]
            shown = {"options": choices, "format_func": lambda name: name or "(none)"}
            option(place.selectbox, f"{role.title()} column", f"{role}_column", guess, **shown)

        pooling, filtering, dates = st.columns([2, 2, 1])
        groups = list(dict.fromkeys((*preview.columns, *preview.group_by)))
        hint = "Rows with the same values become one text, such as a party in one year."
        shown = {"options": groups, "help": hint, "placeholder": "Each row is a text"}
        option(pooling.multiselect, "Pool rows by", "group_by", list(preview.group_by), tuple, **shown)
        filters = dict(options.filters)
        usable = list(dict.fromkeys((*preview.values, *filters)))
        column = filtering.selectbox("Filter by", usable, index=None, placeholder="Choose a column")
        shown = {"options": list(DATE_ORDERS.values())}
        orders = {label: order for order, label in DATE_ORDERS.items()}
        option(
            dates.selectbox, "01/02/2024 is", "day_first", DATE_ORDERS[options.day_first], orders.get, **shown
        )
        for name in dict.fromkeys(filter(None, (*filters, column))):
            kept = list(filters.get(name, ()))
            values = list(dict.fromkeys((*preview.values.get(name, ()), *kept)))
            convert = partial(_with_filter, filters, name)
            label = f"Keep only these values of {feedback.plain(name)}"
            option(st.multiselect, label, "filters", kept, convert, options=values, placeholder="All")


def _with_filter(filters: dict[str, Any], column: str, kept: list[str]) -> tuple[tuple[str, Any], ...]:
    return tuple((name, values) for name, values in (filters | {column: tuple(kept)}).items() if values)


def _preview(job: sources.Job) -> Preview:
    """Remembered, because it reads the tables again."""
    given, slot = job.collection, f"preview-{job.field}"
    key = given.uploads, given.metadata, given.options
    if st.session_state.get(slot, (None,))[0] != key:
        with feedback.working(slot):
            preview = read_records(
                given.uploads, given.options, metadata=given.metadata, articles=job.articles
            ).preview(given.options)
        st.session_state[slot] = key, preview
    return st.session_state[slot][1]
