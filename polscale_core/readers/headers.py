"""Find a table's header among title rows, remarks and empty rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, tee

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, column_key
from polscale_core.readers.contents import Row, Table
from polscale_core.text.normal import tidy

GridRow = tuple[int, list[str] | str]
_HEADER_WITHIN = 40
_LONGEST_NAME = 80
_BLANK = " \t\n\xa0\ufeff\x1a`"


def table_from_grid(grid: Iterable[GridRow], expected: Collection[str] = (), name: str = "") -> Table:
    """If names are `expected` and no row has one of them, the table has no header."""
    ahead, rest = tee(row for row in grid if any(cell and cell.strip(_BLANK) for cell in row[1]))
    first = list(islice(((n, cells) for n, cells in ahead if isinstance(cells, list)), _HEADER_WITHIN))
    if not first:
        raise PolScaleError("The table is empty. Check that it was saved with its rows.")
    width = max(len(cells) for _, cells in first)
    limits.check_width(width)
    place, is_header = _header_place([cells for _, cells in first], set(map(column_key, expected)))
    header = first[place][1] if is_header else [""] * width
    body = first[place + is_header :]
    if body and all(len(cells) == len(header) + 1 and cells[0].isdigit() and cells[-1] for _, cells in body):
        header = ["", *header]  # R writes no name above its row numbers.
    names, start = distinct_names(header), first[place][0] + is_header

    def rows() -> Iterator[Row]:
        for number, cells in rest:
            if isinstance(cells, str):
                yield number, cells
            elif number < start or cells == header:  # Tables that were pasted together repeat it.
                continue
            elif len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
                yield number, "More cells than the header. Put quotes around cells with separators."
            else:
                yield number, dict(zip(names, cells, strict=False))

    return Table(rows(), "row", names, name)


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
    filled = [[cell.strip() for cell in row if cell.strip()] or [""] for row in rows]
    widths = Counter(map(len, filled))
    commonest = max(widths, key=lambda width: (widths[width] * width**2, width))
    wide = [
        place for place, cells in enumerate(filled) if len(cells) >= max(commonest * 0.7, min(commonest, 2))
    ]
    start = next((place for place in wide if not _is_remark(filled[place])), wide[0])

    names, width, headers = expected or KNOWN_NAMES, len(filled[start]), {}
    for place, cells in enumerate(filled[: start + 6]):
        known = len({column_key(cell[:_LONGEST_NAME]) for cell in cells} & names)
        # One column name can occur by chance, in a title above the table or in a row of it.
        is_wide = len(cells) > 1 if place < start else expected or width == 1 or len(cells) > width
        is_likely = place == start or (is_wide and not _is_remark(cells) and not any(map(_is_data, cells)))
        if known > 1 or (known and is_likely):
            headers[place] = known, len(cells)
    if headers:
        return max(headers, key=headers.__getitem__), True
    return start, not expected and not any(map(_is_data, filled[start]))


def _is_remark(cells: list[str]) -> bool:
    return cells[0].endswith(":") or cells[0].startswith("# ")


def _is_data(cell: str) -> bool:
    """A sentence, a date or a number with decimals."""
    is_number = re.fullmatch(r"-?\d+[-/.,]\d[\d\W]*", cell)
    return len(cell) > _LONGEST_NAME or cell.count(" ") > 6 or bool(is_number)
