"""Scatter plots and lines whose labels never overlap: a label with no free side shows on hover only."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import group_marks, symbols
from polscale_core.report.figures.style import (
    LINE_HEIGHT,
    Canvas,
    axis_title,
    legend_name,
    lines_of,
    plain,
    text_width,
    translucent,
)

LEFT, BOTTOM = 64, 56
PLOT_HEIGHT, CROWDED_HEIGHT = 470, 690
MARKER = 10
LABEL_WIDTH = 150
MAX_LABELS = 250
SIDES = {
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top center": (0, 1),
    "bottom center": (0, -1),
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}


def labelled_points(
    table: pd.DataFrame,
    canvas: Canvas,
    *,
    titles: tuple[str, str] | None,
    behind: list[dict[str, Any]] | None = None,
    marker: dict[str, Any] | None = None,
    label_room: float = 0,
    plot_height: int = 0,
) -> go.Figure:
    """`table` has `x`, `y`, `label` and `group`, and may have `x_margin`, `y_margin`, `hollow` and `hover`.

    Earlier rows get their labels first. With no `titles` the axes are hidden. `label_room` pixels stay free
    on the right.
    """
    legend = canvas.legend_room(table["group"])
    right = 130 if marker and "colorbar" in marker else legend.right
    left, bottom = (LEFT, BOTTOM + legend.below) if titles else (20, 20 + legend.below)
    plot_height = min(
        plot_height or (PLOT_HEIGHT if len(table) <= 30 else CROWDED_HEIGHT), canvas.width - left
    )
    height = canvas.height or canvas.top + bottom + max(plot_height, legend.beside)
    size = np.array([canvas.width - left - right, height - canvas.top - bottom])
    ranges = np.array([_range(table, "x", 0.12), _range(table, "y", 0.05)])
    ranges[0, 1] += np.ptp(ranges[0]) * label_room / max(size[0] - label_room, size[0] / 2)
    pixels = (table[["x", "y"]].to_numpy(float) - ranges[:, 0]) / np.ptp(ranges, axis=1) * size
    # A name beside its point would be struck through by that point's interval.
    crossed = [axis for axis, name in enumerate(("y_margin", "x_margin")) if name in table]
    order = sorted(SIDES, key=lambda side: any(SIDES[side][axis] == 0 for axis in crossed))
    text, sides = place_labels(list(table["label"]), pixels, size, order)
    table = table.assign(text=text, side=sides)
    traces = list(behind or [])
    for group, mark in group_marks(table["group"], canvas.colours).items():
        part = table[table["group"] == group]
        style: dict[str, Any] = mark | {"size": MARKER if len(table) <= MAX_LABELS else 5} | (marker or {})
        if "hollow" in part and part["hollow"].any():
            style["symbol"] = symbols(mark, part["hollow"])
        trace = {"type": "scatter", "mode": "markers+text", "x": part["x"], "y": part["y"], "marker": style}
        trace |= {"text": part["text"], "textposition": part["side"], "name": legend_name(group)}
        trace |= {"hovertext": part.get("hover", part["label"]).map(plain), "hoverinfo": "text"}
        for axis in "xy":
            if f"{axis}_margin" in part:
                colour = translucent(mark["color"], 0.45 if len(table) <= 100 else 0.3)
                trace[f"error_{axis}"] = {
                    "array": part[f"{axis}_margin"],
                    "color": colour,
                    "width": 0,
                    "thickness": 1.2,
                }
        traces.append(trace)
    axes = [
        {"range": list(limits), "visible": bool(titles), "title": axis_title(title, length)}
        for limits, title, length in zip(ranges, titles or ("", ""), size, strict=True)
    ]
    margin = {"t": canvas.top, "b": bottom, "l": left, "r": right, "autoexpand": False}
    return canvas.figure(
        traces, height, margin=margin, showlegend=table["group"].nunique() > 1, xaxis=axes[0], yaxis=axes[1]
    )


def line(x: Any, y: Any, colour: str, width: float = 1.5) -> dict[str, Any]:
    """A trace to draw behind the points."""
    style = {"color": colour, "width": width}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": style,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def lines_over_time(table: pd.DataFrame, canvas: Canvas, *, y_title: str) -> go.Figure:
    """As `labelled_points`, with `x` in years and `when` in words. Each `series` is joined, and named once."""
    dates = table.groupby("x")["when"].first()
    # Series stand a little apart, or their intervals would lie on one another.
    places, names = pd.factorize(table["series"], sort=True)
    step = min(np.diff(dates.index).min() * 0.4 / len(names), np.ptp(dates.index) / 150)
    table = table.assign(x=table["x"] + step * (places - (len(names) - 1) / 2)).sort_values(
        "x", ascending=False
    )
    marks = group_marks(table["group"], canvas.colours)
    joins = [line(p["x"], p["y"], marks[p["group"].iloc[0]]["color"]) for _, p in table.groupby("series")]
    named = table.assign(label=table["series"].mask(table["series"].duplicated(), ""), hover=table["label"])
    room = min(max(map(text_width, names)), LABEL_WIDTH) - 20
    figure = labelled_points(
        named, canvas, titles=("", y_title), behind=joins, label_room=room, plot_height=PLOT_HEIGHT
    )
    margin, ticks = figure.layout.margin, [dates.index[0]]
    years_per_pixel = np.ptp(figure.layout.xaxis.range) / (canvas.width - margin.l - margin.r)
    for year in dates.index:
        if year - ticks[-1] > (max(map(text_width, dates)) + 6) * years_per_pixel:
            ticks.append(year)
    return figure.update_xaxes(tickvals=ticks, ticktext=list(dates[ticks]), tickangle=0, showgrid=False)


def counts_over_time(table: pd.DataFrame, canvas: Canvas, *, y_title: str) -> go.Figure:
    """A line for each column of `table`, whose index holds dates."""
    traces = [
        line(table.index, table[name], mark["color"], 2)
        | {"name": legend_name(name), "showlegend": True, "hoverinfo": "x+y"}
        | {"mode": "lines+markers", "marker": mark | {"size": 5}}
        for name, mark in group_marks(table.columns, canvas.colours).items()
    ]
    legend = canvas.legend_room(table.columns)
    margin = {"t": canvas.top, "b": BOTTOM + legend.below, "l": LEFT, "r": legend.right}
    y_axis = {"title": {"text": y_title}, "rangemode": "tozero"}
    return canvas.figure(traces, canvas.height or 400 + legend.below, margin=margin, yaxis=y_axis)


def place_labels(
    labels: list[str], centres: np.ndarray, size: np.ndarray, order: list[str]
) -> tuple[list[str], list[str]]:
    """Each label's text and side: the first in `order` that is inside the plot and clear of points and labels."""
    texts, sides = [""] * len(labels), ["middle right"] * len(labels)
    offsets = np.array([SIDES[side] for side in order])
    boxes = np.column_stack([centres, np.full((len(labels), 2), MARKER / 2 - 1)])
    for number in [number for number, label in enumerate(labels) if label][:MAX_LABELS]:
        lines = lines_of(labels[number], LABEL_WIDTH)
        half = np.array([max(map(text_width, lines)), LINE_HEIGHT * len(lines)]) / 2
        spots = centres[number] + offsets * (half + np.array([MARKER / 2 + 2, MARKER / 2]))
        inside = ((spots >= half) & (spots <= size - half)).all(axis=1)
        touches = (np.abs(spots[:, None] - boxes[:, :2]) < half + boxes[:, 2:]).all(axis=2).any(axis=1)
        if len(free := np.flatnonzero(inside & ~touches)):
            texts[number], sides[number] = "<br>".join(map(plain, lines)), order[free[0]]
            boxes = np.vstack([boxes, [*spots[free[0]], *half + 1]])
    return texts, sides


def _range(table: pd.DataFrame, axis: str, padding: float) -> tuple[float, float]:
    values, margin = table[axis], table.get(f"{axis}_margin", 0)
    room = (np.ptp(values) or 1) * padding
    return min(values.min() - room, (values - margin).min()), max(
        values.max() + room, (values + margin).max()
    )
