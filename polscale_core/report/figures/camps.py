"""Charts of people and outlets by camp."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.plurals import counted
from polscale_core.report.figures.palette import group_marks
from polscale_core.report.figures.points import labelled_points
from polscale_core.report.figures.rows import row_chart, row_label
from polscale_core.report.figures.style import Canvas, legend_name, plain, wrapped

UNCLEAR, NO_CAMP = "Unclear", "No camp"
_GREYS: dict[str, dict[str, Any]] = {
    UNCLEAR: {"color": "#CFCFCF"},
    NO_CAMP: {"color": "white", "line": {"color": "#8C8C8C", "width": 1}},
}


def loading_bars(table: pd.DataFrame, canvas: Canvas, *, camps: tuple[str, ...]) -> go.Figure:
    """The table of a split. Those with no camp stand apart, and so does each camp if there are over two."""
    outside = table["camp"] == ""
    table = table.assign(
        section=np.where(outside, NO_CAMP, table["camp"] if len(camps) > 2 else ""),
        group=np.select([outside, table["unclear"]], [NO_CAMP, UNCLEAR], table["camp"]),
    ).iloc[np.argsort(outside.to_numpy(), kind="stable")]
    opens = table["section"].ne(table["section"].shift()) & (table["section"] != "")
    table["row"] = np.arange(len(table)) + opens.cumsum()
    ticks = {row: row_label(name, canvas) for row, name in zip(table["row"], table["name"], strict=True)}
    ticks |= {
        row - 1: f"<b>{row_label(name, canvas)}</b>"
        for row, name in table[opens][["row", "section"]].to_numpy()
    }
    traces = []
    for group, marker in _markers(camps, canvas).items():
        part = table[table["group"] == group]
        notes = [
            f"{plain(row.name)}<br>stability {row.stability:.0%}<br>{plain(row.reason)}"
            for row in part.itertuples()
        ]
        traces += [_bars(group, marker, part["loading"], part["row"], notes)] if len(part) else []
    figure = row_chart(traces, ticks, table["group"], canvas, "Strength of the tie to the camp")
    return _with_quick_labels(figure) if figure.layout.yaxis.ticktext else figure


def _with_quick_labels(figure: go.Figure) -> go.Figure:
    """The names as a trace of text, which a browser redraws four times as fast as ticks."""
    axis = figure.layout.yaxis
    figure.add_scatter(
        x=np.zeros(len(axis.tickvals)),
        y=axis.tickvals,
        xaxis="x2",
        mode="text",
        text=[f"{label}&nbsp;&nbsp;" for label in axis.ticktext],
        textfont=axis.tickfont.to_plotly_json(),
        textposition="middle left",
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )
    edge = {"overlaying": "x", "range": [0, 1], "fixedrange": True, "visible": False}
    return figure.update_layout(xaxis2=edge, yaxis={"showticklabels": False, "showgrid": False})


def people_map(table: pd.DataFrame, canvas: Canvas, *, camps: tuple[str, ...]) -> go.Figure:
    """`table` has `name`, `camp`, `unclear`, `x` and `y`. The unclear are hollow, and grey too without a camp."""
    colours = {camp: mark["color"] for camp, mark in group_marks(camps, canvas.colours).items()}
    palette = replace(canvas.colours, chosen={NO_CAMP: "#8C8C8C"} | colours)
    table = table.assign(
        label=table["name"], group=table["camp"].replace("", NO_CAMP), hollow=table["unclear"]
    )
    titles = ("Main division (first eigenvector)", "Next division (second eigenvector)")
    return labelled_points(table, replace(canvas, colours=palette), titles=titles)


def share_bars(table: pd.DataFrame, canvas: Canvas, *, camps: tuple[str, ...]) -> go.Figure:
    """`table` has `outlet`, `articles`, `camp` and `share`. Each outlet is one bar, divided between the camps."""
    rows, outlets = pd.factorize(table["outlet"] + " (" + table["articles"].map("{:,}".format) + ")")
    markers, traces = _markers(camps, canvas), []
    for camp in camps:
        chosen = (table["camp"] == camp).to_numpy()
        shares = [f"{share:.0%}" for share in table["share"][chosen]]
        traces.append(
            _bars(camp, markers[camp], table["share"][chosen], rows[chosen], shares) | {"text": shares}
        )
    ticks = {row: row_label(outlet, canvas) for row, outlet in enumerate(outlets)}
    figure = row_chart(traces, ticks, table["camp"], canvas, "Share of the mentions of the camps' members")
    return figure.update_layout(barmode="stack", xaxis_tickformat=".0%", legend_traceorder="normal")


def camp_dots(table: pd.DataFrame, canvas: Canvas, *, camps: tuple[str, ...], column: str) -> go.Figure:
    """A dot for each person in each period or outlet: its area is their share of the mentions there."""
    table = table.sort_values("changed", ascending=False, kind="stable")
    table = table.assign(
        row=pd.factorize(table["name"])[0],
        x=pd.factorize(table[column])[0],
        group=table["camp"].replace("", UNCLEAR),
    )
    names = table.drop_duplicates("name")
    ticks = {
        row.row: row_label(f"{row.name} †" if row.changed else row.name, canvas) for row in names.itertuples()
    }
    marks, traces = group_marks(camps, canvas.colours) | {UNCLEAR: _GREYS[UNCLEAR]}, []
    for group, part in table[table["mentions"] > 0].groupby("group"):
        sizes = 5 + 17 * np.sqrt(part["share"] / table["share"].max())
        notes = [
            f"{plain(row.name)}: {counted(row.mentions, 'mention')} ({row.share:.0%})"
            for row in part.itertuples()
        ]
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": part["x"],
            "y": part["row"],
            "name": legend_name(str(group)),
        }
        traces.append(
            trace
            | {
                "marker": marks[str(group)] | {"size": sizes, "opacity": 1},
                "hovertext": notes,
                "hoverinfo": "text",
            }
        )
    parts = list(table[column].unique())
    labels = [wrapped(part, max(canvas.width * 0.5 / len(parts), 84)) for part in parts]
    figure = row_chart(traces, ticks, table["group"], canvas, "")
    return figure.update_xaxes(
        tickvals=list(range(len(parts))),
        ticktext=labels,
        range=[-0.5, len(parts) - 0.5],
        zeroline=False,
        automargin=True,
    )


def _markers(camps: tuple[str, ...], canvas: Canvas) -> dict[str, Any]:
    marks = group_marks(camps, canvas.colours)
    return {camp: {"color": marks[camp]["color"]} for camp in camps} | {
        name: grey for name, grey in _GREYS.items() if name not in camps
    }


def _bars(name: str, marker: dict[str, Any], lengths: Any, rows: Any, notes: list[str]) -> dict[str, Any]:
    trace = {"type": "bar", "orientation": "h", "x": lengths, "y": rows, "width": 0.7, "marker": marker}
    return trace | {"name": legend_name(name), "hovertext": notes, "hoverinfo": "text"}
