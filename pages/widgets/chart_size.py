"""A chart's title, and the size of its images."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets import session
from polscale_core.report.exhibit import Exhibit, Shown
from polscale_core.settings.look import (
    CHART_HEIGHTS,
    CHART_WIDTHS,
    COLUMN_WIDTHS,
    MM_PER_PIXEL,
    ChartEdit,
    chart_id,
)

PRESETS = {"": "Any size"} | {
    name: f"{name.replace('-', ' ').capitalize()}, {width * MM_PER_PIXEL:.0f} mm"
    for name, width in COLUMN_WIDTHS.items()
}


def title_and_size(shown: Shown, exhibit: Exhibit, image: Mapping[str, float]) -> None:
    chart, edit = chart_id(exhibit.key, shown.subject), shown.chart_edit(exhibit.key)

    def change(**fields: Any) -> None:
        session.update(
            f"{shown.job}.look.charts",
            lambda charts: charts | {chart: replace(charts.get(chart, ChartEdit()), **fields)},
        )

    def field(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
        key, value = f"{chart}-{name}", getattr(edit, name)
        session.bound(widget, label, key, value, lambda given: change(**{name: given}), **options)

    def length(name: str, limits: tuple[int, int]) -> None:
        unit, pixels = ("mm", 1 / MM_PER_PIXEL) if edit.preset else ("pixels", 1)
        value = getattr(edit, name)
        session.bound(
            st.number_input,
            f"{name.capitalize()} in {unit}",
            f"{chart}-{name}-{unit}",
            value and round(value / pixels),
            lambda given: change(**{name: given and min(round(given * pixels), limits[1])}),
            min_value=round(limits[0] / pixels),
            max_value=round(limits[1] / pixels),
            step=10,
            placeholder="Automatic",
        )

    with st.popover("Title and size", type="tertiary", icon=":material/edit:"):
        field(st.text_input, "Title", "title", placeholder=exhibit.title, max_chars=200, disabled=edit.bare)
        field(st.checkbox, "No title or note: I write my own caption", "bare")
        field(st.radio, "Size", "preset", options=list(PRESETS), format_func=PRESETS.get)
        if not edit.preset:
            length("width", CHART_WIDTHS)
        length("height", CHART_HEIGHTS)
        width, height = (int(image[side] * image["scale"]) for side in ("width", "height"))
        dpi = f", at {25.4 * image['scale'] / MM_PER_PIXEL:.0f} dpi" if edit.dpi else ""
        st.caption(f"The PNG is {width:,} by {height:,} pixels{dpi}.")
        st.button(
            "Reset the size",
            key=f"{chart}-reset",
            on_click=session.held(f"{chart}-reset", lambda: change(width=None, height=None, preset="")),
            disabled=not (edit.width or edit.height or edit.preset),
        )
