"""Names and numbers as people type them in cells."""

import re
import unicodedata

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.text.normal import folded, tidy

MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "none", ".", "..", "-", "–", "—"])


def unified(column: pd.Series) -> pd.Series:
    """`column` with each name in its commonest spelling."""
    counts = column.value_counts()
    spellings: dict[str, str] = {}
    for value, _ in sorted(counts.items(), key=lambda item: (-item[1], tidy(item[0]))):
        spellings.setdefault(folded(value), tidy(value))
    return mapped(column, {value: spellings[folded(value)] for value in counts.index})


def mapped(column: pd.Series, values: dict[str, str]) -> pd.Series:
    """Like `Series.map`, but without making a Python string for each row."""
    codes, distinct = column.factorize()
    results = pd.array([values[value] for value in distinct], dtype="str")
    return pd.Series(results.take(codes, allow_fill=True), column.index)


def parse_numbers(column: pd.Series) -> pd.Series:
    """The numbers in a column of strings, with NaN for blanks.

    The whole column decides whether a comma or a point marks decimals. Where it does not, 1.234 has decimals
    and 1,234 raises PolScaleError, as does anything that is not a number.
    """
    where = f' in the column "{column.name}"' if column.name is not None else ""
    cells = ["" if pd.isna(cell) else unicodedata.normalize("NFKC", tidy(str(cell))) for cell in column]
    bare = [re.sub(r"(?<=\d)[ '’](?=\d{3})|^'", "", re.sub("[−–‒－] ?(?=.)", "-", cell)) for cell in cells]
    readings = {mark: [_number(cell, mark) for cell in bare] for mark in ".,"}
    for cell, point, comma in zip(cells, readings["."], readings[","], strict=True):
        if point is None and comma is None:
            raise PolScaleError(f'"{cell}"{where} is not a number. Correct it, or leave the cell empty.')
    doubtful = [
        cell
        for cell, point, comma in zip(cells, readings["."], readings[","], strict=True)
        if "," in cell and None not in (point, comma)
    ]
    if doubtful and (None in readings["."]) == (None in readings[","]):
        raise PolScaleError(
            f'The comma in "{doubtful[0]}"{where} could mark decimals or thousands. '
            "Write decimals with a point, and thousands without a mark."
        )
    first, second = ",." if None in readings["."] and None not in readings[","] else ".,"
    numbers = [b if a is None else a for a, b in zip(readings[first], readings[second], strict=True)]
    return pd.Series(numbers, column.index, float, column.name)


def _number(cell: str, decimal: str) -> float | None:
    if cell.lower() in MISSING:
        return float("nan")
    thousands = "," if decimal == "." else "."
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+|\d+)"
    if not re.fullmatch(rf"[-+]?(?:{whole}[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][-+]?\d{{1,2}})?", cell):
        return None
    return float(cell.replace(thousands, "").replace(decimal, "."))
