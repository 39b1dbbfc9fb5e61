"""One look for every chart: white paper, as it will be printed, and labels that fit."""

import html
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from polscale_core.report.figures.palette import GREY_SCALE, Palette

INK, MUTED, FAINT = "#282828", "#6E6E6E", "#E6E6E6"
# Purple and green, because red and blue mean opposite sides in different countries.
DIVERGING = [[0, "#762A83"], [0.5, "#F4F4F4"], [1, "#1B7837"]]
FONT_SIZE, NOTE_SIZE, MIN_FONT_SIZE, LINE_HEIGHT = 12, 11, 6, 16
LEGEND_TEXT_WIDTH = 170
NO_GROUP = "(none)"
NARROW = 600
CONFIG = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": ["select2d", "lasso2d"]}


class LegendRoom(NamedTuple):
    """The right margin, the height that the plot needs beside the legend, and the room to keep below it."""

    right: int = 24
    beside: int = 0
    below: int = 0


@dataclass(frozen=True)
class Canvas:
    """A chart's title, size in pixels, colours and the note under its title. With no height, the content decides."""

    title: str
    width: int
    height: int | None
    colours: Palette
    note: str = ""

    @property
    def is_narrow(self) -> bool:
        return self.width < NARROW

    @property
    def top(self) -> int:
        return 26 + (self._title_size + 7) * len(self._title_lines) + LINE_HEIGHT * len(self._note_lines)

    @property
    def _note_lines(self) -> list[str]:
        """A chart that was made low keeps its room for the plot."""
        lines = lines_of(self.note, (self.width - 20) * FONT_SIZE / NOTE_SIZE) if self.note else []
        return [] if self.height and LINE_HEIGHT * len(lines) > self.height / 4 else lines

    @property
    def _title_size(self) -> int:
        return 14 if self.is_narrow else 17

    @property
    def _title_lines(self) -> list[str]:
        return (
            lines_of(self.title, (self.width - 40) * FONT_SIZE / (self._title_size + 2)) if self.title else []
        )

    def legend_room(self, groups: Iterable[str]) -> LegendRoom:
        """A single group has no legend, and a narrow chart has it underneath."""
        names = [lines_of(name or NO_GROUP, LEGEND_TEXT_WIDTH) for name in set(groups)]
        if len(names) < 2:
            return LegendRoom()
        width = int(max(text_width(line) for lines in names for line in lines))
        heights = [4 + LINE_HEIGHT * len(lines) for lines in names]
        if not self.is_narrow:
            return LegendRoom(right=width + 70, beside=sum(heights) + 20)
        across = (self.width - 20) // (width + 50)
        return LegendRoom(below=-(-len(names) // across) * max(heights) + 10)

    def figure(self, traces: list[dict[str, Any]], height: float, **layout: Any) -> go.Figure:
        axis = {"gridcolor": FAINT, "zerolinecolor": MUTED, "zerolinewidth": 1, "linecolor": FAINT}
        title = "<br>".join(f"<b>{plain(line)}</b>" for line in self._title_lines)
        note = {
            "text": "<br>".join(map(plain, self._note_lines)),
            "font": {"size": NOTE_SIZE, "color": MUTED},
        }
        below = {"orientation": "h", "xref": "container", "yref": "container", "yanchor": "bottom"}
        legend = below | {"x": 0.02, "y": 0, "maxheight": 1} if self.is_narrow else {"x": 1.01, "y": 1}
        base = {
            "template": {"layout": {"xaxis": axis, "yaxis": axis}},
            "title": {
                "text": title,
                "font": {"size": self._title_size},
                "x": 20 / self.width,
                "subtitle": note,
            }
            | {"yanchor": "top", "y": 1 - (26 if len(self._title_lines) > 1 else 16) / height},
            "width": self.width,
            "height": int(height),
            "font": {"family": "Arial, Helvetica, sans-serif", "size": FONT_SIZE, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "hovermode": "closest",
            "legend": legend | {"itemsizing": "constant", "tracegroupgap": 0},
        }
        figure = go.Figure(traces, base | layout)
        if self.is_narrow:  # Or Plotly would make room for the legend a second time.
            figure.update_layout(margin_autoexpand=False)
        if self.colours.greyscale:
            figure.update_traces(colorscale=GREY_SCALE, selector={"type": "heatmap"})
            figure.update_traces(marker_colorscale=GREY_SCALE, selector={"type": "scatter"})
        return figure


def plain(text: object) -> str:
    """Plotly reads tags in every label, so users' text is escaped."""
    return html.escape(str(text), quote=False)


def text_width(text: str) -> float:
    """A generous guess, in pixels."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%":
            return 1.0
        return 0.3 if letter in " .,:;'ijl()" else 0.75 if letter.isupper() else 0.58

    return FONT_SIZE * sum(map(ems, text))


def widest_line(labels: Iterable[str]) -> float:
    """Of labels that are `wrapped`."""
    return max(text_width(line) for label in labels for line in label.split("<br>"))


def lines_of(text: str, width: float) -> list[str]:
    """`text` broken into lines of at most `width` pixels, at spaces where it has any."""
    if text_width(text) <= width:
        return [text]
    lines = [""]
    for letter in text:
        if text_width(lines[-1] + letter) > width:
            head, _, tail = lines[-1].rpartition(" ")
            lines[-1:] = [head, tail] if head else [tail, ""]
        lines[-1] += letter
    return lines


def wrapped(text: str, width: float) -> str:
    return "<br>".join(map(plain, lines_of(text, width)))


def legend_name(group: str) -> str:
    return wrapped(group or NO_GROUP, LEGEND_TEXT_WIDTH)


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)


def between_ends(ends: tuple[str, ...]) -> str:
    return f"← {plain(ends[0])}{'&nbsp;' * 12}{plain(ends[1])} →"


def axis_title(markup: str, length: float) -> dict[str, Any]:
    """A title in type small enough for an axis of `length` pixels."""
    width = text_width(html.unescape(markup).replace("\xa0", " "))
    size = np.clip(FONT_SIZE * (length + 48) / max(width, 1), MIN_FONT_SIZE, FONT_SIZE + 1)
    return {"text": markup, "font": {"color": MUTED, "size": size}, "standoff": 10}


def chart_html(figure: go.Figure, name: str = "chart", *, plotly: bool | str = True) -> str:
    """A page with Plotly inside it, or in the file that `plotly` names; or, without it, the chart alone."""
    config = CONFIG | {"toImageButtonOptions": figure.layout.meta or {}}
    return str(figure.to_html(include_plotlyjs=plotly, full_html=bool(plotly), config=config, div_id=name))
