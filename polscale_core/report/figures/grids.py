"""Heat maps."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polscale_core.methods.arrays import membership
from polscale_core.report.figures.style import DIVERGING, LINE_HEIGHT, Canvas, plain, text_width, wrapped

MAX_CELLS_ACROSS = 250
LABEL_WIDTH = 180
COLOUR_BAR = 100


def heat_map(matrix: pd.DataFrame, canvas: Canvas, *, meaning: str) -> go.Figure:
    """A symmetric matrix. Where the labels would overlap they show on hover; a huge one is averaged in blocks."""
    values, labels = matrix.to_numpy(np.float32, copy=True), list(matrix.index)
    if len(labels) > MAX_CELLS_ACROSS:
        block = np.arange(len(labels)) * MAX_CELLS_ACROSS // len(labels)
        means = membership(block, MAX_CELLS_ACROSS) / np.bincount(block)[:, None]
        values = (means @ (means @ values).T).astype(np.float32)
        labels = [f"{labels[first]} and neighbours" for first in np.searchsorted(block, range(len(values)))]
    np.fill_diagonal(values, np.nan)  # A text's perfect match with itself would drown every other colour.
    room = min(max(map(text_width, labels)), LABEL_WIDTH) + 24
    ticks = [wrapped(label, LABEL_WIDTH) for label in labels]
    height = canvas.height or canvas.top + min(canvas.width - COLOUR_BAR, room + 60 * len(labels))
    side = min(canvas.width - COLOUR_BAR, height - canvas.top) - room
    font = 12 * side / len(labels) / (LINE_HEIGHT - 2)
    lines = max(tick.count("<br>") + 1 for tick in ticks)
    if font / lines < 7:  # One long label is cut short, so that it does not hide them all.
        ticks, lines = [re.sub("<br>.*", "…", tick) for tick in ticks], 1
    font = min(12, font / lines)
    names = [plain(label) for label in labels]
    axis = {"type": "category", "tickvals": names, "ticktext": ticks, "showgrid": False, "ticks": ""}
    axis |= {"tickfont": {"size": max(font, 1)}, "showticklabels": font >= 7}
    room = room if font >= 7 else 24
    trace = {
        "type": "heatmap",
        "z": values,
        "x": names,
        "y": names,
        "colorscale": DIVERGING,
        "hoverongaps": False,
    }
    trace |= {"zmid": 0 if np.nanmin(values) < 0 else None, "colorbar": _bar(meaning)}
    return canvas.figure(
        [trace | {"hovertemplate": "%{y}<br>%{x}<br>%{z:.2f}<extra></extra>"}],
        height,
        margin={"t": canvas.top, "b": room, "l": room, "r": COLOUR_BAR},
        xaxis=axis | {"tickangle": -90},
        yaxis=axis | {"autorange": "reversed"},
    )


def share_grid(shares: pd.DataFrame, canvas: Canvas, *, titles: tuple[str, str], meaning: str) -> go.Figure:
    """Shares from one half to one, printed in their cells. An empty cell has no result."""
    trace = {"type": "heatmap", "z": shares.to_numpy(float), "x": shares.columns, "y": shares.index}
    trace |= {"colorscale": [[0, "#FFFFFF"], [1, "#56B4E9"]], "zmin": 0.5, "zmax": 1, "xgap": 2, "ygap": 2}
    trace |= {"text": shares.map(lambda share: "" if pd.isna(share) else f"{share:.0%}").to_numpy()}
    trace |= {
        "texttemplate": "%{text}",
        "hoverinfo": "skip",
        "colorbar": _bar(meaning) | {"tickformat": ".0%"},
    }
    x_axis, y_axis = ({"title": {"text": title}, "type": "category", "showgrid": False} for title in titles)
    margin = {"t": canvas.top, "b": 56, "l": 64, "r": COLOUR_BAR}
    return canvas.figure([trace], canvas.height or 460, margin=margin, xaxis=x_axis, yaxis=y_axis)


def _bar(meaning: str) -> dict[str, object]:
    return {"title": {"text": meaning, "side": "right"}, "thickness": 12, "len": 0.7, "outlinewidth": 0}
