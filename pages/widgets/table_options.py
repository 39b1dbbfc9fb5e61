"""How tables are read: which column is which, and how rows are pooled and filtered."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import feedback, session, sources
from polscale_core.plurals import counted

ROLES = ("text", "party", "speaker", "date", "language")
DATE_ORDERS = {None: "Work it out", True: "1 February", False: "2 January"}


def table_options(job: sources.Job) -> None:
    with feedback.working(f"preview-{job.field}"):
        preview = job.work.texts.preview
    options = job.work.texts.options

    def option(
        widget: Any, label: str, name: str, value: Any, convert: Any = lambda value: value, **more: Any
    ) -> None:
        def apply(new: Any) -> None:
            job.update_texts(lambda texts: texts.reading(**{name: convert(new)}))

        session.bound(widget, label, f"{job.field}-{name}-{label}", value, apply, **more)

    if job.work.texts.articles:
        hint = "Otherwise an article that only repeats another counts once, and for one outlet."
        option(st.checkbox, "Keep copies of an article", "keep_copies", options.keep_copies, help=hint)
    if not (preview.columns or preview.tables or options.group_by or options.filters):
        return
    with st.expander("Columns, pooling and filters", expanded=True):
        if preview.tables:
            first, more = preview.tables[0], len(preview.tables) - 1
            others = f" (and {counted(more, 'more table')})" if more else ""
            st.caption(
                f"The first rows of {feedback.plain(first.name)}{others}. Correct any wrong guess below."
            )
            st.dataframe(first.rows.head(4), hide_index=True)
            names = list(dict.fromkeys(column for table in preview.tables for column in table.columns))
            for role, place in zip(ROLES, st.columns(len(ROLES)), strict=True):
                guess = next((table.roles[role] for table in preview.tables if role in table.roles), "")
                # A choice that no longer fits stays in view, so that it can be changed.
                chosen = getattr(options, f"{role}_column") or guess
                choices = dict.fromkeys([*names, chosen] if role == "text" else ["", *names, chosen])
                shown = {"options": list(choices), "format_func": lambda name: name or "(none)"}
                option(place.selectbox, f"{role.title()} column", f"{role}_column", chosen, **shown)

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
            convert = partial(_with_filter, job, name)
            label = f"Keep only these values of {feedback.plain(name)}"
            option(st.multiselect, label, "filters", kept, convert, options=values, placeholder="All")


def _with_filter(job: sources.Job, column: str, kept: list[str]) -> tuple[tuple[str, Any], ...]:
    filters = dict(job.work.texts.options.filters) | {column: tuple(kept)}
    return tuple((name, values) for name, values in filters.items() if values)
