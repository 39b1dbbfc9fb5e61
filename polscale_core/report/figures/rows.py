"""Charts with one labelled row for each text or person. They grow taller, or their type smaller, to fit."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import group_marks, symbols
from polscale_core.report.figures.style import (
    FONT_SIZE,
    LINE_HEIGHT,
    MIN_FONT_SIZE,
    Canvas,
    axis_title,
    between_ends,
    legend_name,
    plain,
    translucent,
    widest_line,
    wrapped,
)

MAX_LABELLED_ROWS = 300
MAX_SILENT = 30
BOTTOM = 60


def dot_plot(
    table: pd.DataFrame,
    canvas: Canvas,
    *,
    ends: tuple[str, ...],
    grouped: bool = False,
    span: tuple[float, ...] = (),
) -> go.Figure:
    """`table` has `label`, `position`, `flag` and `group`, and may have `low`, `high` and an inner `margin`.

    Texts with no position are listed at the bottom. `span` fixes the ends of the axis.
    """
    silent, table = table["label"][table["position"].isna()], table.dropna(subset="position")
    table = table.sort_values(["group", "position"] if grouped else "position", kind="stable")
    headings = table["group"].ne(table["group"].shift()) & grouped
    table = table.assign(row=np.arange(len(table)) + headings.cumsum())
    ticks = {
        each.row: row_label(f"{each.label} †" if each.flag else each.label, canvas)
        for each in table.itertuples()
    }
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
        marker = mark | {"symbol": symbols(mark, part["flag"] != ""), "size": 4 if crowded else 9}
        notes = hover_notes(part)
        trace = {"type": "scatter", "mode": "markers", "x": part["position"], "y": part["row"]}
        trace |= {"legendgroup": legend_name(group)}
        traces += [
            trace | {"error_x": bars, "marker": {"opacity": 0}, "hoverinfo": "skip", "showlegend": False}
            for bars in _intervals(part, mark["color"], 0.2 if crowded else 1.5)
        ]
        traces.append(
            trace | {"marker": marker, "name": legend_name(group), "hovertext": notes, "hoverinfo": "text"}
        )
    figure = row_chart(traces, ticks, table["group"], canvas, between_ends(ends))
    if span:
        figure.update_xaxes(
            range=[span[0] - 0.15, span[1] + 0.15],
            tick0=span[0],
            dtick=min(1, np.ptp(span) / 4),
            zeroline=False,
        )
    return figure


def _intervals(table: pd.DataFrame, colour: str, thickness: float) -> list[dict[str, Any]]:
    """The line from `low` to `high`. It turns thin and pale where a thick one shows the `margin` inside it."""
    if "high" not in table:
        return []
    style = {"color": colour, "width": 0, "thickness": thickness}
    whole = {"array": table["high"] - table["position"], "arrayminus": table["position"] - table["low"]}
    if "margin" not in table:
        return [whole | style]
    inner = {side: np.minimum(length, table["margin"]) for side, length in whole.items()}  # The scale ends.
    return [
        whole | style | {"color": translucent(colour, 0.55), "thickness": thickness * 2 / 3},
        inner | style | {"thickness": thickness * 2},
    ]


def hover_notes(table: pd.DataFrame) -> list[str]:
    return [f"{plain(row.label)}: {row.position:.2f}<br>{plain(row.flag)}" for row in table.itertuples()]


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
    above: float = 0,
) -> go.Figure:
    """`ticks` has the label of each row, from the top. `groups` are those in the legend.

    With room `above` the rows, the axis is up there.
    """
    legend = canvas.legend_room(groups)
    top, bottom = canvas.top + above, (LINE_HEIGHT if above else BOTTOM) + legend.below
    tallest = LINE_HEIGHT * max(label.count("<br>") + 1 for label in ticks.values())
    roomy = (
        max(row_height, tallest + (10 if len(ticks) <= 30 else 1)) * len(ticks)
        if len(ticks) <= MAX_LABELLED_ROWS
        else 570
    )
    height = canvas.height or top + bottom + max(roomy, legend.beside)
    font = FONT_SIZE * min(1, (height - top - bottom) / len(ticks) / (tallest - 2))
    y_axis: dict[str, Any] = {"range": [len(ticks) - 0.4, -0.6], "zeroline": False, "automargin": True}
    if font < MIN_FONT_SIZE:
        left = 64.0
        y_axis |= {"title": {"text": "Rank (hover for names)"}}
    else:
        # Plotly would find the margin itself, but only by drawing everything twice.
        left = 24 + widest_line(ticks.values()) * font / FONT_SIZE
        y_axis |= {"tickvals": list(ticks), "ticktext": list(ticks.values()), "ticklabelstandoff": 6}
        y_axis |= {"tickfont": {"size": font}}
    return canvas.figure(
        traces,
        height,
        margin={"t": top, "b": bottom, "l": left, "r": legend.right},
        showlegend=groups.nunique() > 1,
        barmode="overlay",
        xaxis={
            "title": axis_title(title, canvas.width - left - legend.right),
            "side": "top" if above else "bottom",
        },
        yaxis=y_axis,
    )
