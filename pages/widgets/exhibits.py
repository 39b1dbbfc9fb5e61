"""A result on the page: how to read it, the chart or table, and its downloads."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets import session
from pages.widgets.chart_size import title_and_size
from pages.widgets.feedback import plain, working
from polscale_core.files import csv_bytes
from polscale_core.report.exhibit import SHARES, Exhibit, Shown, heading
from polscale_core.report.figures.style import CONFIG, chart_html, text_width

ROWS_IN_VIEW = 30  # A longer table scrolls.
SMALL: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:"}
ON_PAGE = CONFIG | {"modeBarButtonsToRemove": ["select2d", "lasso2d", "toImage"]}


def show(shown: Shown, exhibit: Exhibit | None, *, more: Callable[[], None] | None = None) -> None:
    """`more` adds buttons beside the downloads."""
    if exhibit is None:
        return
    figure, key = shown.figure(exhibit), exhibit.key
    with st.container(key=f"exhibit-{key}"):
        if figure is None:
            st.markdown(f"**{plain(exhibit.title)}**")
        st.caption(plain(shown.reading(exhibit)))
        if figure is None:
            table(exhibit.table)
        else:
            size = {"width": figure.layout.width, "height": figure.layout.height}
            # Names are laid out for this width, so a narrower window scrolls instead of cutting them.
            st.html(f"<style>.st-key-frame-{key} > * {{ min-width: {size['width']}px }}</style>")
            with st.container(key=f"frame-{key}"):
                st.plotly_chart(
                    figure, theme=None, config=ON_PAGE, key=f"chart-{key}", alt=exhibit.title, **size
                )
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            csv(exhibit.table, key)
            if figure is not None:
                for kind in ("png", "svg"):  # assets/dashboard.js acts on these keys.
                    st.button(kind.upper(), key=f"image-{kind}-{key}", **SMALL)
                download("HTML", partial(chart_html, figure), f"{key}.html")
            if more:
                more()
            if figure is not None:
                title_and_size(shown, exhibit, figure.layout.meta)


def views(named: Mapping[str, Callable[..., None]], key: str, *arguments: Any) -> None:
    """A tab for each view. Only the open one is computed."""
    # Streamlit would go back to the first tab after an error, or when another tab comes or goes.
    opened = st.session_state.setdefault(session.OPEN_VIEWS, {})
    st.session_state[key] = opened[key] if opened.get(key) in named else next(iter(named))
    tabs = st.tabs(list(named), key=key, on_change=lambda: opened.update({key: st.session_state[key]}))
    for tab, (name, view) in zip(tabs, named.items(), strict=True):
        if tab.open:
            with tab, working(name):
                view(*arguments)


def table(frame: pd.DataFrame) -> None:
    columns: dict[str, Any] = {name: heading(name) for name in frame}
    for name in frame.filter(regex="^flag"):
        columns[name] = flag_column(frame[name])
    for name in frame.select_dtypes("float"):
        style: dict[str, Any] = {"format": "percent", "step": 0.01} if name in SHARES else {"format": "%.3f"}
        columns[name] = st.column_config.NumberColumn(heading(name), **style)
    height: Any = "content" if len(frame) <= ROWS_IN_VIEW else "auto"
    st.dataframe(frame, hide_index=True, column_config=columns, width="content", height=height)


def flag_column(flags: pd.Series) -> Any:
    """Wide enough for the longest flag: the grid sizes its columns by their first rows alone."""
    width = max(map(text_width, {str(flags.name), *flags.fillna("")})) * 1.15 + 24
    return st.column_config.TextColumn(heading(str(flags.name)), width=int(width))


def download(label: str, content: Callable[[], bytes | str], name: str, **style: Any) -> None:
    st.download_button(
        label,
        session.held(name, content),
        name,
        key=f"download-{name}",
        on_click="ignore",
        **(style or SMALL),
    )


def csv(frame: pd.DataFrame, name: str, label: str = "CSV") -> None:
    download(label, partial(csv_bytes, frame), f"{name}.csv")


def quotations(frame: pd.DataFrame, *, source: list[str]) -> None:
    """The `passage` of each row as plain text, over the columns that say where it is from."""
    if frame.empty:
        st.caption("None.")
    for row in frame.to_dict("records"):
        with st.container(border=True, gap=None):
            st.text(row["passage"])
            st.caption(plain(" · ".join(str(row[column]) for column in source if row[column])))


def quotations_by(exhibit: Exhibit, column: str, sides: tuple[str, ...], *, source: list[str]) -> None:
    for side, place in zip(sides, st.columns(len(sides)), strict=True):
        with place:
            st.markdown(f"**{plain(side)}**")
            quotations(exhibit.table[exhibit.table[column] == side], source=source)
