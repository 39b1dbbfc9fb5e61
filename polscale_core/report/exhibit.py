"""One result as the page, the report and the ZIP all show it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd
import plotly.graph_objects as go

from polscale_core.report.figures.palette import Palette
from polscale_core.report.figures.style import Canvas
from polscale_core.results import Results
from polscale_core.settings.look import MM_PER_PIXEL, PIXELS_PER_INCH, ChartEdit, Look, chart_id

MAX_IMAGE_HEIGHT = 16_000  # Browsers draw nothing on a taller canvas.
HOVER = " Names that do not fit show on hover."
_HEADINGS = {
    "adjusted_r2": "share explained",
    "p_auc": "p (AUC)",
    "p_at_1": "P@1",
    "p_at_5": "P@5",
    "p_pairwise_accuracy": "p (pairwise)",
    "p_pearson": "p (Pearson)",
    "p_spearman": "p (Spearman)",
    "random_95": "random, top 5%",
    "salience": "share of the text",
    "se": "standard error",
}
SHARES = ("adjusted_r2", "coverage", "salience")  # Readers see these columns as percentages.


def heading(column: str) -> str:
    """A column's name for readers. CSV files keep the names that programs use."""
    return _HEADINGS.get(column, column.replace("_", " "))


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`key` names its files, and `reading` is a sentence or two on how to read it.

    `note` says what the marks mean. It is drawn in the chart, so that an image can be read without the page.
    """

    key: str
    title: str
    reading: str
    table: pd.DataFrame
    draw: Callable[[Canvas], go.Figure] | None = None
    note: str = ""


@dataclass(frozen=True, eq=False)
class Shown:
    """Results with the look of their `job`. Titles are kept for the `subject`, such as a dimension.

    `places` gives each group the same colour in every chart, whichever others that chart has.
    """

    results: Results
    look: Look
    job: str = ""
    subject: str = ""
    places: Mapping[str, int] = field(default_factory=dict)

    @property
    def palette(self) -> Palette:
        return Palette(self.look.colours, self.places, self.look.greyscale)

    def chart_edit(self, key: str) -> ChartEdit:
        return self.look.charts.get(chart_id(key, self.subject), ChartEdit())

    def reading(self, exhibit: Exhibit) -> str:
        """With the title and the note, where the chart leaves them out."""
        is_bare = self.chart_edit(exhibit.key).bare
        return f"{exhibit.title}. {exhibit.note} {exhibit.reading}" if is_bare else exhibit.reading

    def figure(self, exhibit: Exhibit) -> go.Figure | None:
        if exhibit.draw is None:
            return None
        edit = self.chart_edit(exhibit.key)
        title, note = ("", "") if edit.bare else (edit.title or exhibit.title, exhibit.note)
        figure = exhibit.draw(Canvas(title, edit.drawn_width, edit.height, self.palette, note))
        # A page may stretch the layout's own size, so images are made from this copy.
        image = {"width": figure.layout.width, "height": figure.layout.height, "scale": 1.0}
        if edit.dpi:
            scale = min(edit.dpi / PIXELS_PER_INCH, MAX_IMAGE_HEIGHT / figure.layout.height)
            image |= {"scale": scale, "millimetres_per_pixel": MM_PER_PIXEL}
        return figure.update_layout(meta=image)


Maker = Callable[[Shown], Exhibit | None]
"""Gives None where the results have nothing of its kind."""


def listing(key: str, title: str, reading: str) -> Maker:
    """The maker for a table of the results that is shown as it is."""
    return lambda shown: Exhibit(key, title, reading, shown.results[key]) if key in shown.results else None
