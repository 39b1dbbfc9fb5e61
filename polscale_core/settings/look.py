"""How charts are drawn. Nothing here changes a number."""

import re
from dataclasses import dataclass, field

from polscale_core.errors import PolScaleError

CHART_WIDTHS = 480, 2400
CHART_HEIGHTS = 300, 8000


@dataclass(frozen=True)
class ChartEdit:
    title: str = ""
    width: int = 860
    height: int | None = None

    def __post_init__(self) -> None:
        for size, (least, most) in ((self.width, CHART_WIDTHS), (self.height, CHART_HEIGHTS)):
            if size is not None and not least <= size <= most:
                raise PolScaleError(f"A chart cannot be {size} pixels. Choose from {least} to {most}.")


def chart_id(key: str, subject: str) -> str:
    """A title belongs to one kind of chart of one subject, such as the scale of the economic dimension."""
    return f"{key}:{subject}"


@dataclass(frozen=True)
class Look:
    """`charts` is keyed by `chart_id`."""

    colour_by: str = ""
    group_rows: bool = False
    colours: dict[str, str] = field(default_factory=dict)
    links: int = 2
    series: tuple[str, ...] = ()
    charts: dict[str, ChartEdit] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.links < 1 or not all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in self.colours.values()):
            raise PolScaleError("Links must be 1 or more, and colours written like #0072B2.")
