"""How charts are drawn. Nothing here changes a number."""

import re
from dataclasses import dataclass, field

from polscale_core.errors import PolScaleError

CHART_WIDTHS = 400, 4000
CHART_HEIGHTS = 240, 8000
USUAL_WIDTH = 860
DPI = 300
PIXELS_PER_INCH = 120  # In print, the charts' 12-pixel type is then 7 points, as journals ask.
MM_PER_PIXEL = 25.4 / PIXELS_PER_INCH
COLUMN_WIDTHS = {"one-column": 402, "two-columns": 826}  # 85 mm and 175 mm.


@dataclass(frozen=True)
class ChartEdit:
    """A size that is not given follows from the content. A `preset` takes the place of the width.

    A `bare` chart has no title and no note, for a journal that prints its own caption.
    """

    title: str = ""
    width: int | None = None
    height: int | None = None
    preset: str = ""
    bare: bool = False

    @property
    def drawn_width(self) -> int:
        return COLUMN_WIDTHS.get(self.preset) or self.width or USUAL_WIDTH

    @property
    def dpi(self) -> int | None:
        """An image is made for print, unless its size was asked for in pixels."""
        return DPI if self.preset or not (self.width or self.height) else None

    def __post_init__(self) -> None:
        if self.preset and self.preset not in COLUMN_WIDTHS:
            raise PolScaleError(f"No size is called {self.preset}. Choose {' or '.join(COLUMN_WIDTHS)}.")
        for size, (least, most) in ((self.width, CHART_WIDTHS), (self.height, CHART_HEIGHTS)):
            if size is not None and not least <= size <= most:
                raise PolScaleError(f"A chart cannot be {size} pixels. Choose from {least} to {most}.")


def chart_id(key: str, subject: str) -> str:
    """A title belongs to one kind of chart of one subject, such as the scale of the economic dimension."""
    return f"{key}:{subject}"


@dataclass(frozen=True)
class Look:
    """`charts` is keyed by `chart_id`. Each side that is `compared` has texts' ids, or groups such as "party=SPD"."""

    colour_by: str = ""
    group_rows: bool = False
    colours: dict[str, str] = field(default_factory=dict)
    links: int = 2
    series: tuple[str, ...] = ()
    charts: dict[str, ChartEdit] = field(default_factory=dict)
    greyscale: bool = False
    compared: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())

    def __post_init__(self) -> None:
        if self.links < 1 or not all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in self.colours.values()):
            raise PolScaleError("Links must be 1 or more, and colours written like #0072B2.")
