"""Charts with many points in each labelled row."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import GREY_SCALE, group_marks
from polscale_core.report.figures.rows import row_chart, row_label
from polscale_core.report.figures.style import (
    DIVERGING,
    FONT_SIZE,
    INK,
    LINE_HEIGHT,
    MIN_FONT_SIZE,
    MUTED,
    Canvas,
    between_ends,
    legend_name,
    plain,
    wrapped,
)

STRIP_HEIGHT, BUBBLE, HEADING_SIZE = 56, 28, 10
GOLDEN_RATIO = (1 + 5**0.5) / 2


def member_plot(table: pd.DataFrame, canvas: Canvas, *, ends: tuple[str, ...]) -> go.Figure:
    """`table` has `label`, `position`, `flag`, `words`, `group` and the group's `mean`."""
    means = table.groupby("group")["mean"].first().sort_values()
    marks, traces = group_marks(means.index, canvas.colours), []
    for row, group in enumerate(means.index):
        part = table[table["group"] == group].sort_values("position")
        # Steps of the golden ratio keep neighbours apart, without chance.
        spread = ((0.5 + np.arange(len(part)) * GOLDEN_RATIO) % 1 - 0.5) * 0.6
        marker = marks[group] | {
            "size": 4 + 9 * np.sqrt(part["words"] / table["words"].max()),
            "opacity": 0.65,
        }
        marker["symbol"] = np.where(part["flag"] != "", f"{marker['symbol']}-open", marker["symbol"])
        notes = [
            f"{plain(each.label)}: {each.position:.2f}<br>{plain(each.flag)}" for each in part.itertuples()
        ]
        traces.append(
            {"type": "scatter", "mode": "markers", "x": part["position"], "y": row + spread, "marker": marker}
            | {"name": legend_name(group), "hovertext": notes, "hoverinfo": "text"}
        )
    bar = {"symbol": "line-ns", "size": 28, "line": {"color": INK, "width": 3}}
    traces.append(
        {"type": "scatter", "mode": "markers", "x": means, "y": np.arange(len(means)), "marker": bar}
        | {"hovertemplate": "Mean: %{x:.2f}<extra></extra>"}
    )
    ticks = {row: row_label(group, canvas) for row, group in enumerate(means.index)}
    return row_chart(traces, ticks, pd.Series([""]), canvas, between_ends(ends), row_height=STRIP_HEIGHT)


def bubble_grid(cells: pd.DataFrame, labels: list[str], canvas: Canvas, *, meaning: str) -> go.Figure:
    """A row for each of `labels`. `cells` has `label`, `column`, `value`, `shade` (0 to 1) and `size` (a share)."""
    columns = list(dict.fromkeys(cells["column"]))
    ticks = {row: row_label(label, canvas) for row, label in enumerate(labels)}
    figure = row_chart([], ticks, pd.Series([""]), canvas, f"Area shows {meaning}", row_height=BUBBLE + 4)
    margin = figure.layout.margin
    across = (canvas.width - margin.l - margin.r) / len(columns)
    headings = [wrapped(column, across * FONT_SIZE / HEADING_SIZE) for column in columns]
    room = LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in headings)
    figure.update_layout(margin={"t": margin.t + room, "b": margin.b - room})
    widest = min(BUBBLE, across / 2, (figure.layout.height - margin.t - margin.b) / len(labels))

    x, y = (
        cells["column"].map(columns.index),
        cells["label"].map({label: row for row, label in enumerate(labels)}),
    )
    marker = {"size": widest * np.sqrt(cells["size"] / (cells["size"].max() or 1)) * cells["value"].notna()}
    marker |= {"color": cells["shade"], "cmin": 0.1, "cmax": 0.9, "line": {"color": MUTED, "width": 0.6}}
    marker["colorscale"] = GREY_SCALE if canvas.colours.greyscale else DIVERGING
    notes = [
        f"{plain(cell.label)}<br>{plain(cell.column)}: {meaning} {cell.size:.0%}"
        for cell in cells.itertuples()
    ]
    figure.add_scatter(x=x - 0.2, y=y, mode="markers", marker=marker, hovertext=notes, hoverinfo="text")
    if widest >= MIN_FONT_SIZE:
        numbers = cells["value"].map(lambda value: "–" if pd.isna(value) else f"{value:.1f}")
        font = {"size": min(FONT_SIZE, widest * 0.7)}
        figure.add_scatter(x=x + 0.2, y=y, mode="text", text=numbers, textfont=font, hoverinfo="skip")
    axis = {"tickvals": list(range(len(columns))), "ticktext": headings, "tickfont": {"size": HEADING_SIZE}}
    axis |= {
        "range": [-0.5, len(columns) - 0.5],
        "side": "top",
        "tickangle": 0,
        "showgrid": False,
        "zeroline": False,
    }
    return figure.update_xaxes(axis | {"title": None}).update_yaxes(showgrid=False)
