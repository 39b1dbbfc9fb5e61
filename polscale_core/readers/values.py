"""Names, numbers and dates as people type them in cells."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Any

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


_TIME = re.compile(
    r"(?:T|,? +(?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|GMT)?(?:[-+]\d\d:?\d\d)?",
    re.I,
)
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[.日]?|(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_YEAR_ONLY = re.compile(r"(?:\d\d?[-/.])?((?:1[6-9]|20)\d\d)(?:[-/]?[01]\d|[.,]0+)?")


def parse_dates(values: Iterable[str], day_first: bool | None) -> tuple[dict[str, str], list[str]]:
    """Each value as yyyy-mm-dd, as yyyy or as "", and the values whose day and month could be swapped.

    Those get only their year, unless `day_first` or another value shows the order.
    """
    days = {value: _TIME.sub("", tidy(value)).lstrip("'") for value in values}
    numeric = {day: match for day in set(days.values()) if (match := _YEAR_LAST.fullmatch(day))}
    if day_first is None:
        shown = {int(m[1]) > 12 for m in numeric.values() if (int(m[1]) > 12) != (int(m[3]) > 12)}
        day_first = shown.pop() if len(shown) == 1 else None

    dates, ambiguous = {}, []
    for day in sorted(set(days.values())):
        if not (match := numeric.get(day)):
            dates[day] = _date(day)
            continue
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        readings = [_iso(year, second, first), _iso(year, first, second)]
        if len(possible := set(readings) - {""}) < 2:
            dates[day] = "".join(possible)
        elif day_first is None and match[2] != ".":  # No country writes the month first with points.
            dates[day] = str(year)
            ambiguous.append(day)
        else:
            dates[day] = readings[day_first is False]
    return {value: dates[day] for value, day in days.items()}, ambiguous


def _date(value: str) -> str:
    if match := _YEAR_FIRST.fullmatch(value):
        return _iso(*(int(number) for number in match.groups() if number))
    if match := _YEAR_ONLY.fullmatch(value):
        return match[1]
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", value):  # A spreadsheet's count of days.
        return str(date(1899, 12, 30) + timedelta(days=int(value[:5])))
    if re.fullmatch(r"1\d{9}(?:\d{3})?", value):  # Unix time, in seconds or milliseconds.
        return str(date(1970, 1, 1) + timedelta(seconds=int(value[:10])))
    if len(value) < 50 and re.search(r"\d\d", value) and re.search(r"[^\W\d]{3}", value):
        with suppress(ValueError, OverflowError):
            if parsed := _month_name_parser().get_date_data(value).date_obj:
                return str(parsed.date())
        if year := re.search(r"\b(?:1[6-9]|20)\d\d\b", value):
            return year[0]
    return ""


def _iso(year: int, month: int, day: int) -> str:
    try:
        return str(date(year, month, day))
    except ValueError:
        return ""


@cache
def _month_name_parser() -> Any:
    from dateparser.date import DateDataParser

    languages = "en de fr es it pt nl da sv nb fi pl cs sk hu ro el ru uk tr ca"
    return DateDataParser(languages.split(), settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
