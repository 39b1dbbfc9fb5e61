"""Names and numbers as people type them in cells."""

import re
import unicodedata
from collections.abc import Callable

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.text.normal import folded, tidy

MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "none", ".", "..", "-", "–", "—"])


def unified(column: pd.Series) -> pd.Series:
    """`column` with each name in its commonest spelling."""
    spellings: dict[str, str] = {}
    for value, _ in sorted(column.value_counts().items(), key=lambda item: (-item[1], tidy(item[0]))):
        spellings.setdefault(folded(value), tidy(value))
    return mapped(column, lambda value: spellings[folded(value)])


def without_placeholders(column: pd.Series) -> pd.Series:
    """Blank where a program wrote "#N/A", "nan" or "-" for a missing name. People mean NA, NAT and None."""
    return mapped(column, lambda value: "" if value.lower() in MISSING - {"na", "nat", "none"} else value)


def mapped(column: pd.Series, function: Callable[[str], str]) -> pd.Series:
    """Like `Series.map`, but without making a Python string for each row."""
    codes, distinct = column.factorize()
    results = pd.array(list(map(function, distinct)), dtype="str")
    return pd.Series(results.take(codes, allow_fill=True), column.index)


def parse_numbers(column: pd.Series) -> pd.Series:
    """The numbers in a column of strings, with NaN for blanks.

    The whole column decides whether a comma or a point marks decimals. Where it does not, 1.234 has decimals
    and 1,234 raises PolScaleError, as does anything that is not a number.
    """
    where = f' in the column "{column.name}"' if column.name is not None else ""
    cells = ["" if pd.isna(cell) else unicodedata.normalize("NFKC", tidy(str(cell))) for cell in column]
    bare = [re.sub(r"(?<=\d)[ '’](?=\d{3})|^'", "", re.sub("[−–‒－] ?(?=.)", "-", cell)) for cell in cells]
    points, commas = ([_number(cell, mark) for cell in bare] for mark in ".,")
    readings = list(zip(cells, points, commas, strict=True))
    if wrong := [cell for cell, point, comma in readings if point is None and comma is None]:
        raise PolScaleError(f'"{wrong[0]}"{where} is not a number. Correct it, or leave the cell empty.')
    doubtful = [cell for cell, point, comma in readings if "," in cell and None not in (point, comma)]
    if doubtful and (None in points) == (None in commas):
        raise PolScaleError(
            f'The comma in "{doubtful[0]}"{where} could mark decimals or thousands. '
            "Write decimals with a point, and thousands without a mark."
        )
    is_comma = None in points and None not in commas
    numbers = [comma if is_comma or point is None else point for _, point, comma in readings]
    return pd.Series(numbers, column.index, float, column.name)


def _number(cell: str, decimal: str) -> float | None:
    if cell.lower() in MISSING:
        return float("nan")
    thousands = "," if decimal == "." else "."
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+|\d+)"
    if not re.fullmatch(rf"[-+]?(?:{whole}[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][-+]?\d{{1,2}})?", cell):
        return None
    return float(cell.replace(thousands, "").replace(decimal, "."))
