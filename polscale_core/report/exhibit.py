"""One result as the page, the report and the ZIP all show it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.style import Canvas
from polscale_core.results import Results
from polscale_core.settings.look import ChartEdit, Look, chart_id

HOVER = " Names that do not fit show on hover."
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


@dataclass(frozen=True, eq=False)
class Shown:
    """Results with the look of their `job`. Titles are kept for the `subject`, such as a dimension."""

    results: Results
    look: Look
    job: str = ""
    subject: str = ""

    def chart_edit(self, key: str) -> ChartEdit:
        return self.look.charts.get(chart_id(key, self.subject), ChartEdit())

    def figure(self, exhibit: Exhibit) -> go.Figure | None:
        edit = self.chart_edit(exhibit.key)
        canvas = Canvas(edit.title or exhibit.title, edit.width, edit.height, self.look.colours)
        return exhibit.draw(canvas) if exhibit.draw else None


Maker = Callable[[Shown], Exhibit | None]
"""Gives None where the results have nothing of its kind."""
