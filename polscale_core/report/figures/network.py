"""The similarity graph: each text is joined to its nearest few, which shows structure and not a hairball."""

import math

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy import linalg
from scipy.sparse import csgraph

from polscale_core.memory import remembered
from polscale_core.report.figures.points import labelled_points, line
from polscale_core.report.figures.style import DIVERGING, MUTED, Canvas, wrapped

LAYOUT_LINKS = 3


def nearest_edges(similarity: pd.DataFrame, links: int) -> pd.DataFrame:
    """`source`, `target` and `similarity` for each text's `links` most similar others, strongest first."""
    matrix = similarity.to_numpy()
    source, target = np.nonzero(np.triu(_nearest(matrix, links)))
    labels = similarity.index.to_numpy()
    edges = pd.DataFrame(
        {"source": labels[source], "target": labels[target], "similarity": matrix[source, target]}
    )
    return edges.sort_values("similarity", ascending=False, kind="stable", ignore_index=True)


def graph(
    nodes: pd.DataFrame,
    similarity: pd.DataFrame,
    edges: pd.DataFrame,
    canvas: Canvas,
    *,
    ends: tuple[str, ...],
) -> go.Figure:
    """`nodes` has `label`, `position` and `group`. With one group, colour shows the position."""
    ordered = similarity.sort_index().sort_index(axis=1)
    spots = pd.DataFrame(_layout(ordered.to_numpy(np.float32).tobytes()), ordered.index, ["x", "y"])
    lines = []
    for rows, width in zip(np.array_split(np.arange(len(edges)), 3), (2.4, 1.4, 0.7), strict=True):
        source, target = (spots.loc[edges[end].iloc[rows]].to_numpy() for end in ("source", "target"))
        x, y = np.stack([source, target, np.full_like(source, np.nan)], axis=1).reshape(-1, 2).T
        lines.append(line(x, y, "rgba(140, 140, 140, 0.45)", width if len(nodes) <= 250 else width / 3))
    marker = None
    if nodes["group"].nunique() == 1:
        limits = [nodes["position"].min(), nodes["position"].max()]
        bar = {
            "tickvals": limits,
            "ticktext": [wrapped(end, 80) for end in ends],
            "thickness": 12,
            "len": 0.5,
        }
        marker = {"color": nodes["position"], "colorscale": DIVERGING, "colorbar": bar}
        marker["line"] = {"color": MUTED, "width": 0.8}
    return labelled_points(nodes.join(spots, on="label"), canvas, titles=None, behind=lines, marker=marker)


def _nearest(matrix: np.ndarray, links: int) -> np.ndarray:
    others = np.where(np.eye(len(matrix), dtype=bool), -np.inf, matrix)
    links = min(links, len(matrix) - 1)
    joined = np.zeros(matrix.shape, bool)
    np.put_along_axis(joined, np.argpartition(-others, links - 1, axis=1)[:, :links], True, axis=1)
    return joined | joined.T


@remembered(4)
def _layout(similarities: bytes) -> np.ndarray:
    """Stress majorisation on path lengths. It ignores the edge slider, so the texts hold still."""
    cells = np.frombuffer(similarities, np.float32)
    size = math.isqrt(len(cells))
    matrix = cells.reshape(size, size)
    lengths = 1 + 2 * (matrix.max() - matrix) / (np.ptp(matrix) + 1e-9)
    joined = _nearest(matrix, LAYOUT_LINKS) | (csgraph.minimum_spanning_tree(lengths).toarray() > 0)
    wanted = csgraph.shortest_path(lengths * joined, "D", directed=False).astype(np.float32)
    squares = wanted**2 - (wanted**2).mean(axis=0)
    strengths, axes = linalg.eigh(
        (squares.mean(axis=1)[:, None] - squares) / 2, subset_by_index=[size - 2, size - 1]
    )
    jitter = np.random.default_rng(0).normal(0, 0.1, (size, 2))
    spots = ((axes * np.sqrt(np.abs(strengths)))[:, ::-1] + jitter).astype(np.float32)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    for _ in range(100 if size <= 250 else 20):
        gaps = np.hypot(*(axis - axis[:, None] for axis in spots.T))
        push = weights * wanted / np.maximum(gaps, 1e-3)
        spots = ((weights - push) @ spots + push.sum(axis=1)[:, None] * spots) / weights.sum(axis=1)[:, None]
    return spots
