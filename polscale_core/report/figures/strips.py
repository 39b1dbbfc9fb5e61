"""Charts with many points in each labelled row."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import GREY_SCALE, group_marks, symbols
from polscale_core.report.figures.rows import hover_notes, row_chart, row_label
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
    text_width,
    widest_line,
    wrapped,
)

STRIP_HEIGHT, BUBBLE, HEADING_SIZE = 56, 28, 10
GOLDEN_RATIO = (1 + 5**0.5) / 2


def member_plot(table: pd.DataFrame, canvas: Canvas, *, ends: tuple[str, ...]) -> go.Figure:
    """`table` has `label`, `position`, `flag`, `words`, `group`, the group's `mean` and `least_distance`."""
    means = table.groupby("group")["mean"].first().sort_values()
    table = table.sort_values("position")
    # Steps of the golden ratio keep neighbours apart, without chance.
    spread = ((0.5 + table.groupby("group").cumcount() * GOLDEN_RATIO) % 1 - 0.5) * 0.6
    table = table.assign(row=means.index.get_indexer(table["group"]) + spread)
    marks, traces = group_marks(means.index, canvas.colours), []
    for group, part in table.groupby("group"):
        # In greyscale the rows tell the groups apart, and pale greys would be lost in print.
        mark = {"color": INK, "symbol": "circle"} if canvas.colours.greyscale else marks[group]
        sizes = 4 + 9 * np.sqrt(part["words"] / table["words"].max())
        marker = mark | {"size": sizes, "opacity": 0.65, "symbol": symbols(mark, part["flag"] != "")}
        traces.append(
            {"type": "scatter", "mode": "markers", "x": part["position"], "y": part["row"], "marker": marker}
            | {"name": legend_name(group), "hovertext": hover_notes(part), "hoverinfo": "text"}
        )
    bar = {"symbol": "line-ns", "size": 28, "line": {"color": INK, "width": 3}}
    traces.append(
        {"type": "scatter", "mode": "markers", "x": means, "y": np.arange(len(means)), "marker": bar}
        | {"hovertemplate": "Mean: %{x:.2f}<extra></extra>"}
    )
    ticks = {row: row_label(group, canvas) for row, group in enumerate(means.index)}
    figure = row_chart(traces, ticks, pd.Series([""]), canvas, between_ends(ends), row_height=STRIP_HEIGHT)
    if figure.layout.height - canvas.top > STRIP_HEIGHT * (len(means) + 1):
        _name_the_furthest(figure, table)
    return figure


def _name_the_furthest(figure: go.Figure, table: pd.DataFrame) -> None:
    """One name over each row. It runs toward the middle of the plot, and is left out if it would not fit."""
    width = figure.layout.width - figure.layout.margin.l - figure.layout.margin.r
    table = table.assign(
        share=(table["position"] - table["position"].min()) / (np.ptp(table["position"]) or 1)
    )
    apart = table[table["least_distance"] > 0].sort_values("least_distance")
    for member in apart.drop_duplicates("group", keep="last").itertuples():
        name = member.label.replace(f" {member.group}", "", 1)
        if text_width(name) * HEADING_SIZE / FONT_SIZE < width * max(member.share, 1 - member.share):
            figure.add_annotation(
                {"text": plain(name), "font": {"size": HEADING_SIZE}, "x": member.position, "y": member.row},
                xanchor="right" if member.share > 0.5 else "left",
                ax=0,
                ay=round(member.row) - 0.48,
                ayref="y",
                arrowwidth=0.6,
                arrowcolor=MUTED,
                borderpad=0,
            )


def bubble_grid(cells: pd.DataFrame, labels: list[str], canvas: Canvas) -> go.Figure:
    """A row for each of `labels`. `cells` has `label`, `column`, `value`, `shade` (0 to 1) and `size` (a share)."""
    columns = list(dict.fromkeys(cells["column"]))
    ticks = {row: row_label(label, canvas) for row, label in enumerate(labels)}
    across = (canvas.width - widest_line(ticks.values()) - 48) / len(columns)
    shrunk = HEADING_SIZE / FONT_SIZE
    upright = across < shrunk * max(map(text_width, " ".join(columns).split()))
    headings = [plain(name) if upright else wrapped(name, across / shrunk) for name in columns]
    lines = max(name.count("<br>") + 1 for name in headings)
    above = shrunk * widest_line(headings) if upright else LINE_HEIGHT * lines
    figure = row_chart(
        [], ticks, pd.Series([""]), canvas, "", row_height=int(min(BUBBLE + 4, across)), above=above
    )
    down = (figure.layout.height - figure.layout.margin.t - figure.layout.margin.b) / len(labels)
    widest = max(1, min(BUBBLE, across * 0.42, down))
    x, y = (
        cells["column"].map(columns.index),
        cells["label"].map({label: row for row, label in enumerate(labels)}),
    )
    marker = {"size": widest * np.sqrt(cells["size"] / (cells["size"].max() or 1)) * cells["value"].notna()}
    marker |= {"color": cells["shade"], "cmin": 0.1, "cmax": 0.9, "line": {"color": MUTED, "width": 0.6}}
    marker["colorscale"] = GREY_SCALE if canvas.colours.greyscale else DIVERGING
    notes = [
        f"{plain(cell.label)}<br>{plain(cell.column)}: {cell.size:.0%} of the text"
        for cell in cells.itertuples()
    ]
    figure.add_scatter(x=x - 0.25, y=y, mode="markers", marker=marker, hovertext=notes, hoverinfo="text")
    if widest >= MIN_FONT_SIZE:
        numbers = cells["value"].map(lambda value: "–" if pd.isna(value) else f"{value:.1f}")
        font = {"size": min(FONT_SIZE, widest * 0.7)}
        figure.add_scatter(x=x + 0.2, y=y, mode="text", text=numbers, textfont=font, hoverinfo="skip")
    axis = {"tickvals": list(range(len(columns))), "ticktext": headings, "tickfont": {"size": HEADING_SIZE}}
    axis |= {
        "range": [-0.5, len(columns) - 0.5],
        "tickangle": -90 if upright else 0,
        "showgrid": False,
        "zeroline": False,
    }
    return figure.update_xaxes(axis).update_yaxes(showgrid=False)
