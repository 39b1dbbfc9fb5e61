"""A table as a stream of rows, and the search for its header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, column_key
from polscale_core.readers.values import tidy

Row = tuple[int, list[str]]
"""A row's number as the user's own program shows it, and its cells."""

_HEADER_WITHIN = 40
_LONGEST_NAME = 80


@dataclass
class Table:
    """`rows` can be read once. While it is, `columns` and `left_out` may grow; a row may be short."""

    name: str
    columns: list[str]
    rows: Iterator[Row]
    unit: str = "row"
    left_out: dict[str, list[int]] = field(default_factory=dict)
    """For each reason, the numbers of the rows that could not be used."""

    def peek(self, count: int) -> list[list[str]]:
        first = list(islice(self.rows, count))
        self.rows = chain(first, self.rows)
        return [cells + [""] * (len(self.columns) - len(cells)) for _, cells in first]

    def leave_out(self, number: int, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(number)


def listed(unit: str, numbers: Iterable[object]) -> str:
    """For example "rows 3, 8, 9, 12, 20 and 14 more"."""
    names = list(map(str, numbers))
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    plural = "" if len(names) == 1 else "es" if unit.endswith("ch") else "s"
    return f"{unit}{plural} {', '.join(names[:5])}{more}".strip()


def table_from_grid(name: str, grid: Iterable[Row], expected: Collection[str] = ()) -> Table:
    """Find the header among title rows and empty rows.

    If names are `expected` and no row has one of them, the table has no header.
    """
    rows = (row for row in grid if any(map(str.strip, row[1])))
    first = list(islice(rows, _HEADER_WITHIN))
    if not first:
        raise PolScaleError("The table is empty. Check that it was saved with its rows.")
    width = max(len(cells) for _, cells in first)
    check_width(width)
    place, is_header = _header_place([cells for _, cells in first], set(map(column_key, expected)))
    header = first[place][1] if is_header else [""] * width
    body = first[place + is_header :]
    if body and all(len(cells) == len(header) + 1 and cells[0].isdigit() and cells[-1] for _, cells in body):
        header = ["", *header]  # R writes no name above its row numbers.
    table = Table(name, distinct_names(header), rows)

    def checked() -> Iterator[Row]:
        for number, cells in chain(body, rows):
            if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
                table.leave_out(
                    number, "More cells than the header. Put quotes around cells with separators."
                )
            elif cells != header:  # Tables that were pasted together repeat it.
                yield number, cells[: len(header)]

    table.rows = checked()
    return table


def check_width(width: int) -> None:
    if width > limits.MAX_COLUMNS:
        raise PolScaleError(f"It has over {limits.MAX_COLUMNS:,} columns. Keep only those that you need.")


def distinct_names(header: Iterable[str]) -> list[str]:
    names, seen = [], Counter[str]()
    for index, cell in enumerate(header, 1):
        name = base = tidy(cell) or f"column {index}"
        while seen[column_key(name)]:
            seen[column_key(base)] += 1
            name = f"{base} ({seen[column_key(base)]})"
        seen[column_key(name)] = 1
        names.append(name)
    return names


def _header_place(rows: list[list[str]], expected: set[str]) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    widths = Counter(map(len, filled))
    usual = max(widths, key=lambda width: (widths[width] * width**2, width))
    wide = [
        place
        for place, cells in enumerate(filled)
        if len(cells) >= max(usual - 1, usual * 0.6, min(usual, 2))
        or (usual > 5 and len(cells) >= usual * 0.7)
    ]
    wide = [place for place in wide if not _is_remark(filled[place])] or wide

    def known(place: int) -> int:
        keys = {column_key(cell) for cell in filled[place] if len(cell) <= _LONGEST_NAME}
        return len(keys & (expected or KNOWN_NAMES))

    # Rows of data can be narrower or wider than their header, but a title seldom has a column's name.
    named = [place for place in range(min(wide[0] + 5, len(rows))) if known(place)]
    named = [p for p in named if _could_be_header(filled[p]) or (p == wide[0] and known(p) > 1) or expected]
    named = [
        p for p in named if p in wide or known(p) > 1 or len(rows[p]) == 1 == usual or len(filled[p]) > 1
    ]
    if named and (
        usual == 1
        or expected
        or named[0] <= wide[0]
        or max(map(known, named)) > 1
        or len(filled[named[0]]) > len(filled[wide[0]])
    ):
        return max(named, key=lambda place: (known(place), len(filled[place]))), True
    return wide[0], not expected and all(len(cell) <= _LONGEST_NAME for cell in filled[wide[0]])


def _is_remark(cells: list[str]) -> bool:
    return cells[0].endswith(":") or cells[0].startswith("# ")


def _could_be_header(cells: list[str]) -> bool:
    return not _is_remark(cells) and not any(
        len(cell) > _LONGEST_NAME or re.fullmatch(r"\d+[-/.]\d+[-/.]\d+.*", cell) for cell in cells
    )
