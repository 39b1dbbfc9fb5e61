"""CSV and its relatives, streamed."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import IO

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, column_key
from polscale_core.readers.contents import Table
from polscale_core.readers.decoding import decoded
from polscale_core.readers.headers import GridRow, table_from_grid
from polscale_core.readers.sources import Source

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES, _SAMPLE_ROWS = 2000, 40
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARACTERS))


def lines_of(stream: IO[bytes]) -> Iterator[str]:
    text = decoded(stream)
    while line := text.readline(limits.MAX_TEXT_CHARACTERS):
        if len(line) == limits.MAX_TEXT_CHARACTERS:
            raise PolScaleError(f"A line has over {limits.MAX_TEXT_CHARACTERS:,} characters. Split it.")
        yield line


def check_length(source: Source) -> None:
    """Count the rows first if there could be too many, as that is ten times as fast as reading them."""
    start = source.start(limits.MB)
    if start.count(b"\n") * source.size > len(start) * limits.MAX_ROWS / 2:
        separator = max(_SEPARATORS, key=lambda mark: start.partition(b"\n")[0].count(mark.encode()))
        with source.open() as stream:
            rows = filter(any, csv.reader(lines_of(stream), delimiter=separator))
            count = sum(1 for _ in islice(rows, _SAMPLE_ROWS, _SAMPLE_ROWS + limits.MAX_ROWS + 1))
        limits.check_rows(source.name, count)


def read_delimited(name: str, stream: IO[bytes], expected: Collection[str] = ()) -> Table:
    lines = lines_of(stream)
    first = list(islice(lines, _SAMPLE_LINES))
    if first and (declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', first[0], re.I)):
        separator, first = declared[1], first[1:]
    else:
        separator = _separator(first, KNOWN_NAMES | set(map(column_key, expected)))
    return table_from_grid(name, _rows(chain(first, lines), separator), expected)


def _separator(lines: list[str], names: Collection[str]) -> str:
    """The one that gives a header with known names, and rows of equal length."""
    heads = [re.split(f"[{_SEPARATORS}]", line[:1000]) for line in lines[:15] if line.strip()]
    naming = [cells for cells in heads if any(column_key(cell) in names for cell in cells)]
    if (
        naming
        and naming[0] is heads[0]
        and len(heads[0]) == 1
        and not any(sum(column_key(cell) in names for cell in cells) > 1 for cells in naming)
    ):
        return _NO_SEPARATOR  # One column, whatever commas its cells have.

    def merit(separator: str) -> tuple[float, int]:
        rows = list(
            islice(
                (row for _, row in _rows(iter(lines), separator) if row and isinstance(row, list)),
                _SAMPLE_ROWS,
            )
        )
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            return 0, 0
        width, count = widths.most_common(1)[0]
        named = any(
            len(cells) > 1
            and max(map(len, cells)) < 80
            and sum(column_key(cell) in names for cell in cells) >= (1 if len(cells) == width else 2)
            for cells in rows[:15]
        )
        # Rows under a title count from the first that has the usual length.
        start = next(place for place, cells in enumerate(rows) if len(cells) == width)
        share = (count / len(rows) + count / (len(rows) - start)) / 2 if count > 1 else 1 / len(rows)
        return named + share, -start

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[0] > 0.65 else _NO_SEPARATOR


def _rows(lines: Iterator[str], separator: str) -> Iterator[GridRow]:
    """Parse the lines. A stray quotation mark costs at most its own row."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    # In prose, a space follows a comma or a semicolon, or else it is inside a number.
    divide = re.compile(
        r"\t" if separator == "\t" else rf"(?!(?<=\d),\d{{3}} ){re.escape(separator)}(?! )"
    ).split
    number = width = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                if len(taken) > 1 and _are_rows(
                    rows := [divide(line.rstrip("\n")) for line in taken if line.strip()], width
                ):
                    yield from enumerate((list(map(_unquoted, row)) for row in rows), number + 1)
                    number += len(rows)
                else:
                    number, width = number + 1, max(len(cells), width)
                    yield number, cells
                taken.clear()
            return
        except csv.Error:
            number += 1
            line = taken[0].rstrip("\n")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            if '\\"' in line:  # R and databases put a backslash before a quotation mark.
                cells = next(csv.reader([line], delimiter=separator, escapechar="\\"))
            else:
                cells = divide(line) if len(divide(line)) == width else line.split(separator)
                cells = list(map(_unquoted, cells))
            if len(cells) == width or not width:
                yield number, cells
            else:
                yield number, "A quotation mark is not closed, or not doubled inside a cell. Correct it."


def _are_rows(lines: list[list[str]], width: int) -> bool:
    """Whether the lines of a quoted cell are rows: many programs don't quote, and a speech can open with a mark."""
    return all(width / 2 < len(cells) <= width for cells in lines) and sum(map(len, lines)) >= width + len(
        lines
    )


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1] if bare.count('"') == 2 and bare[0] == bare[-1] == '"' else cell
