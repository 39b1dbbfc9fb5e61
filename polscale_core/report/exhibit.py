"""One result as the page, the report and the ZIP all show it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.style import Canvas
from polscale_core.study.model import ChartEdit, Look

_HEADINGS = {
    "adjusted_r2": "share explained (adjusted R²)",
    "p_at_1": "P@1",
    "p_at_5": "P@5",
    "p_pairwise_accuracy": "p (pairwise)",
    "p_pearson": "p (Pearson)",
    "p_spearman": "p (Spearman)",
    "random_95": "random, top 5%",
    "se": "standard error",
}


def heading(column: str) -> str:
    """A column's name for readers. CSV files keep the names that programs use."""
    return _HEADINGS.get(column, column.replace("_", " "))


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`key` names its files, and `reading` is a sentence or two on how to read it."""

    key: str
    title: str
    reading: str
    table: pd.DataFrame
    draw: Callable[[Canvas], go.Figure] | None = None

    def canvas(self, look: Look) -> Canvas:
        edit = look.charts.get(self.key, ChartEdit())
        return Canvas(edit.title or self.title, edit.width, edit.height, look.colours)

    def figure(self, look: Look) -> go.Figure | None:
        return self.draw(self.canvas(look)) if self.draw else None
