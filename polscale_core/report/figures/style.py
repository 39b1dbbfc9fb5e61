"""One look for every chart: white paper, as it will be printed, and colours safe for colour-blind readers."""

import html
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

INK, MUTED, FAINT = "#1F2933", "#66727F", "#E4E7EB"
# Okabe and Ito's palette, without its yellow, which is too faint on white. Symbols tell further groups apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")
MAX_GROUPS = len(PALETTE) * len(SYMBOLS)
# Purple and green, because red and blue mean opposite sides in different countries.
DIVERGING = [[0, "#762A83"], [0.5, "#F4F4F4"], [1, "#1B7837"]]
FONT_SIZE, LINE_HEIGHT = 12, 16
LEGEND_TEXT_WIDTH = 170
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d"],
    "toImageButtonOptions": {"scale": 3},
}


@dataclass(frozen=True)
class Canvas:
    """A chart's title and size in pixels, and the analyst's colours. With no height, the content decides."""

    title: str
    width: int
    height: int | None
    colours: Mapping[str, str]

    @property
    def top(self) -> int:
        return 26 + 24 * len(self._title_lines)

    @property
    def _title_lines(self) -> list[str]:
        return lines_of(self.title, (self.width - 40) * FONT_SIZE / 19)

    def figure(self, traces: list[dict[str, Any]], height: float, **layout: Any) -> go.Figure:
        axis = {"gridcolor": FAINT, "zerolinecolor": MUTED, "zerolinewidth": 1, "linecolor": FAINT}
        title = "<br>".join(f"<b>{plain(line)}</b>" for line in self._title_lines)
        base = {
            "template": {"layout": {"xaxis": axis, "yaxis": axis}},
            "title": {"text": title, "font": {"size": 17}, "x": 20 / self.width, "yanchor": "top"}
            | {"y": 1 - 26 / height if len(self._title_lines) > 1 else 1 - 16 / height},
            "width": self.width,
            "height": int(height),
            "font": {"family": "Arial, Helvetica, sans-serif", "size": FONT_SIZE, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "hovermode": "closest",
            "legend": {"x": 1.01, "y": 1, "itemsizing": "constant"},
        }
        return go.Figure(traces, base | layout)


def group_marks(groups: Iterable[str], colours: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The marker colour and symbol of each group."""
    return {
        group: {
            "color": colours.get(group, PALETTE[number % len(PALETTE)]),
            "symbol": SYMBOLS[number // len(PALETTE) % len(SYMBOLS)],
        }
        for number, group in enumerate(sorted(set(groups)))
    }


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
    return wrapped(group or "(none)", LEGEND_TEXT_WIDTH)


def legend_room(groups: Iterable[str]) -> tuple[int, int]:
    """The width and height that the legend of `groups` needs. A single group has none."""
    names = set(groups)
    if len(names) < 2:
        return 24, 0
    width = min(max(text_width(name or "(none)") for name in names), LEGEND_TEXT_WIDTH)
    return int(width) + 70, sum(
        4 + LINE_HEIGHT * len(lines_of(name, LEGEND_TEXT_WIDTH)) for name in names
    ) + 20


def between_ends(ends: tuple[str, ...]) -> str:
    return f"← {plain(ends[0])}{'&nbsp;' * 12}{plain(ends[1])} →"


def chart_html(figure: go.Figure, *, whole_page: bool = True) -> str:
    """A page that works offline, or the chart alone for a page that has Plotly already."""
    return str(figure.to_html(include_plotlyjs=whole_page, full_html=whole_page, config=CONFIG))
