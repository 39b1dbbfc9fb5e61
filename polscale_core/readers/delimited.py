"""CSV and its relatives, streamed."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import mode

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.columns import KNOWN_NAMES, column_key
from polscale_core.readers.contents import Table
from polscale_core.readers.decoding import decoded
from polscale_core.readers.headers import GridRow, table_from_grid
from polscale_core.readers.sources import Source

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_BLOCK, _SAMPLE_LINES, _SAMPLE_ROWS = 65_536, 2000, 40
_ONE_COLUMN = 0.65  # The share of equally long rows that a separator must beat.
_UNCLOSED = "A quotation mark is not closed, or not doubled inside a cell. Correct it."
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARACTERS))


def lines_of(source: Source) -> Iterator[str]:
    step, longest = Step("Reading a table", source.size), limits.MAX_TEXT_CHARACTERS
    with source.open() as stream:
        text = decoded(stream)
        while block := text.read(_BLOCK):
            if len(rest := text.readline(longest)) == longest:
                raise PolScaleError(f"A line has over {longest:,} characters. Split it.")
            step.advance(len(block) + len(rest))
            *lines, last = block.split("\n")
            yield from [f"{line}\n" for line in lines] + [last + rest]


def check_length(source: Source) -> None:
    """Count the rows first if there could be too many, as that is ten times as fast as reading them."""
    start = source.start(limits.MB)
    if start.count(b"\n") * source.size > len(start) * limits.MAX_ROWS / 2:
        separator = max(_SEPARATORS, key=lambda mark: start.partition(b"\n")[0].count(mark.encode()))
        rows = islice(filter(any, csv.reader(lines_of(source), delimiter=separator)), _SAMPLE_ROWS, None)
        with suppress(csv.Error):  # After a stray quotation mark, they are counted as they are read.
            limits.check_rows(source.name, sum(1 for _ in islice(rows, limits.MAX_ROWS + 1)))


def read_delimited(source: Source, expected: Collection[str] = ()) -> Table:
    lines = lines_of(source)
    first, names = list(islice(lines, _SAMPLE_LINES)), KNOWN_NAMES | set(map(column_key, expected))
    if first and (declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', first[0], re.I)):
        separator, first = declared[1], first[1:]
    else:
        separator = max(_NO_SEPARATOR + _SEPARATORS, key=lambda mark: _merit(mark, first, names))
    return table_from_grid(_rows(chain(first, lines), separator), expected)


def _merit(separator: str, lines: list[str], names: Collection[str]) -> tuple[float, int]:
    """The right separator gives a header with known names, and rows of equal length."""
    parsed = (row for _, row in _rows(iter(lines), separator) if row and isinstance(row, list))
    rows = list(islice(parsed, _SAMPLE_ROWS))
    widths = list(map(len, rows))
    known = [sum(column_key(cell) in names for cell in row) if max(map(len, row)) < 80 else 0 for row in rows]
    if max(widths, default=0) < 2:  # One column, whatever commas its cells have.
        return _ONE_COLUMN + any(known[:1]) if separator == _NO_SEPARATOR else 0, 0
    width = mode(width for width in widths if width > 1)
    named = max(known[:15]) > 1 or (1, width) in zip(known[:15], widths, strict=False)
    # Rows under a title count from the first that has the usual length.
    count, start = widths.count(width), widths.index(width)
    share = (count / len(rows) + count / (len(rows) - start)) / 2 if count > 1 else 1 / len(rows)
    return named + share, -start


def _rows(lines: Iterator[str], separator: str) -> Iterator[GridRow]:
    """Parse the lines. A stray quotation mark costs at most its own row."""
    taken: list[str] = []
    again, mark = deque[str](), re.escape(separator)

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    # In prose, a space follows a comma or a semicolon, or else it is inside a number.
    divide = re.compile(r"\t" if separator == "\t" else rf"(?!(?<=\d),\d{{3}} ){mark}(?! )").split
    number = width = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                rows = [divide(line.rstrip("\n")) for line in taken if line.strip()] if len(taken) > 1 else ()
                if rows and _are_rows(rows, width):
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
            yield number, cells if len(cells) == width or not width else _UNCLOSED


def _are_rows(lines: list[list[str]], width: int) -> bool:
    """Whether the lines of a quoted cell are rows: many programs don't quote, and a speech can open with a mark."""
    widths = list(map(len, lines))
    return width / 2 < min(widths) <= max(widths) <= width and sum(widths) >= width + len(lines)


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1] if bare.count('"') == 2 and bare[0] == bare[-1] == '"' else cell
