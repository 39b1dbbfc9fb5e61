"""Colours and symbols that a group keeps in every chart, safe for colour-blind readers and for greyscale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

# Okabe and Ito's palette, without its yellow, which is too faint on white. Symbols tell further groups apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")
MAX_GROUPS = len(COLOURS) * len(SYMBOLS)
# The two counts have no common factor, so shade and symbol both change from one group to the next.
GREYS = ("#000000", "#8C8C8C", "#4D4D4D", "#B0B0B0")
GREY_SYMBOLS = (*SYMBOLS, "cross", "x", "star", "hourglass")
GREY_SCALE = [[0, "#FFFFFF"], [1, "#000000"]]


@dataclass(frozen=True)
class Palette:
    """`chosen` has the analyst's colours. `places` has each group's place among all the groups of its kind."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, int] = field(default_factory=dict)
    greyscale: bool = False


def group_marks(groups: Iterable[str], palette: Palette) -> dict[str, dict[str, str]]:
    """The marker colour and symbol of each group. One with no place of its own takes the first that is free."""
    names = sorted(set(groups))
    owners = {palette.places[name]: name for name in reversed(names) if name in palette.places}
    places = {name: place for place, name in owners.items()}
    free = (place for place in count() if place not in owners)
    return {name: _mark(name, places[name] if name in places else next(free), palette) for name in names}


def symbols(mark: Mapping[str, str], hollow: Iterable[bool]) -> list[str]:
    return [f"{mark['symbol']}-open" if is_hollow else mark["symbol"] for is_hollow in hollow]


def _mark(group: str, place: int, palette: Palette) -> dict[str, str]:
    if palette.greyscale:
        return {"color": GREYS[place % len(GREYS)], "symbol": GREY_SYMBOLS[place % len(GREY_SYMBOLS)]}
    return {
        "color": palette.chosen.get(group, COLOURS[place % len(COLOURS)]),
        "symbol": SYMBOLS[place // len(COLOURS) % len(SYMBOLS)],
    }
