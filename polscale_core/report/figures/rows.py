"""Charts with one labelled row for each text or person. They grow taller, or their type smaller, to fit."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import group_marks
from polscale_core.report.figures.style import (
    FONT_SIZE,
    LINE_HEIGHT,
    MIN_FONT_SIZE,
    Canvas,
    axis_title,
    between_ends,
    legend_name,
    plain,
    text_width,
    wrapped,
)

MAX_LABELLED_ROWS = 300
MAX_SILENT = 30
BOTTOM = 76


def dot_plot(
    table: pd.DataFrame,
    canvas: Canvas,
    *,
    ends: tuple[str, ...],
    grouped: bool = False,
    span: tuple[float, ...] = (),
) -> go.Figure:
    """`table` has `label`, `position`, `flag` and `group`, and may have `low` and `high`.

    Texts with no position are listed at the bottom. `span` fixes the ends of the axis.
    """
    silent, table = table["label"][table["position"].isna()], table.dropna(subset="position")
    table = table.sort_values(["group", "position"] if grouped else "position", kind="stable")
    headings = table["group"].ne(table["group"].shift()) & grouped
    table = table.assign(row=np.arange(len(table)) + headings.cumsum())
    flagged = table["flag"] != ""
    labels = [
        row_label(f"{name} †" if marked else name, canvas)
        for name, marked in zip(table["label"], flagged, strict=True)
    ]
    ticks = dict(zip(table["row"], labels, strict=True))
    ticks |= {
        row - 1: f"<b>{row_label(group, canvas)}</b>"
        for row, group in table[headings][["row", "group"]].values
    }
    if len(silent):
        listed = [f"<b>{row_label('Says nothing on this', canvas)}</b>"]
        listed += [row_label(name, canvas) for name in silent[:MAX_SILENT]]
        listed += [f"and {len(silent) - MAX_SILENT} more"] if len(silent) > MAX_SILENT else []
        ticks |= dict(enumerate(listed, len(ticks)))
    crowded, traces = len(table) > MAX_LABELLED_ROWS, []
    for group, mark in group_marks(table["group"], canvas.colours).items():
        part = table[table["group"] == group]
        symbols = np.where(part["flag"] != "", f"{mark['symbol']}-open", mark["symbol"])
        marker = mark | {"symbol": symbols if flagged.any() else mark["symbol"], "size": 4 if crowded else 9}
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": part["position"],
            "y": part["row"],
            "marker": marker,
        }
        notes = [f"{plain(row.label)}: {row.position:.2f}<br>{plain(row.flag)}" for row in part.itertuples()]
        trace |= {"name": legend_name(group), "hovertext": notes, "hoverinfo": "text"}
        if "high" in part:
            bars = {"array": part["high"] - part["position"], "color": mark["color"], "width": 0}
            bars["arrayminus"] = part["position"] - part["low"]
            trace["error_x"] = bars | {"thickness": 0.2 if crowded else 1.5}
        traces.append(trace)
    footnote = "<br><sub>† hollow: flagged, so read with care</sub>" if flagged.any() else ""
    figure = row_chart(traces, ticks, table["group"], canvas, between_ends(ends) + footnote)
    if span:
        figure.update_xaxes(range=[span[0] - 0.15, span[1] + 0.15], tick0=span[0], dtick=1, zeroline=False)
    return figure


def row_label(text: str, canvas: Canvas) -> str:
    return wrapped(text, canvas.width * (0.42 if canvas.is_narrow else 0.3))


def row_chart(
    traces: list[dict[str, Any]],
    ticks: dict[int, str],
    groups: pd.Series,
    canvas: Canvas,
    title: str,
    *,
    row_height: int = 0,
) -> go.Figure:
    """`ticks` has the label of each row, from the top. `groups` are those in the legend."""
    legend = canvas.legend_room(groups)
    bottom = BOTTOM + legend.below
    tallest = LINE_HEIGHT * max(label.count("<br>") + 1 for label in ticks.values())
    roomy = (
        max(row_height, tallest + (10 if len(ticks) <= 30 else 1)) * len(ticks)
        if len(ticks) <= MAX_LABELLED_ROWS
        else 570
    )
    height = canvas.height or canvas.top + bottom + max(roomy, legend.beside)
    font = FONT_SIZE * min(1, (height - canvas.top - bottom) / len(ticks) / (tallest - 2))
    y_axis: dict[str, Any] = {"range": [len(ticks) - 0.4, -0.6], "zeroline": False, "automargin": True}
    if font < MIN_FONT_SIZE:
        left = 64.0
        y_axis |= {"title": {"text": "Rank (hover for names)"}}
    else:
        # Plotly would find the margin itself, but only by drawing everything twice.
        widest = max(text_width(line) for label in ticks.values() for line in label.split("<br>"))
        left = 24 + widest * font / FONT_SIZE
        y_axis |= {"tickvals": list(ticks), "ticktext": list(ticks.values()), "ticklabelstandoff": 6}
        y_axis |= {"tickfont": {"size": font}}
    return canvas.figure(
        traces,
        height,
        margin={"t": canvas.top, "b": bottom, "l": left, "r": legend.right},
        showlegend=groups.nunique() > 1,
        barmode="overlay",
        xaxis={"title": axis_title(title, canvas.width - left - legend.right)},
        yaxis=y_axis,
    )
