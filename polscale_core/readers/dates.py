"""Dates as people and programs write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from typing import Any

import pandas as pd

from polscale_core.readers.columns import find_column
from polscale_core.readers.contents import listed
from polscale_core.readers.values import MISSING, mapped
from polscale_core.text.language import likeliest_languages
from polscale_core.text.normal import tidy

_CODES = "en de fr es it pt nl da sv nb fi pl cs sk hu ro el ru uk tr ca hr sl sr bg et lv lt"
_LANGUAGES = _CODES.split()
_STRICT: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
PERIODS = {
    "month": lambda day: day[:7],
    "quarter": lambda day: day and f"{day[:4]} Q{(int(day[5:7]) + 2) // 3}",
}
_TIME = re.compile(r"(?:T|,? +(?:at |à |um )?)\d\d?[:h]\d\d.*?(?=(?: \d{4})?$)")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)[.日일]?|(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?"
)
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_MONTH_NAME = re.compile(r"(?=.*\d\d)(?=.*[^\W\d]{3}).{,49}")
_YEAR = r"(?P<year>(?:1[6-9]|20)\d\d)"
_YEAR_ONLY = re.compile(rf"{_YEAR}(?:[.,]0+|[-/]\d\d)?")
_MONTH_ONLY = (
    re.compile(rf"{_YEAR}(?: ?[-/mM年년] ?|(?=\d\d))(?P<month>0?[1-9]|1[0-2])(?:[月월]|\.0)?"),
    re.compile(rf"(?P<month>0?[1-9]|1[0-2])[-/.] ?{_YEAR}"),
)
_NO_DAY = re.compile(r"(?!.*[^\W\d]{3}\W.*[^\W\d]{3})\D*\d{4}\D*")  # One word, so not "Jan-Mar 2020".
_BARE_NUMBER = re.compile(r"-?\d{1,6}(?:[.,]\d+)?")
_DAYS = re.compile(r"([1-9]\d{4})(?:[.,]\d+)?")
_SECONDS = re.compile(r"(1\d{9}|[3-9]\d{8})(?:\d{3})?(?:\.\d+)?")  # Or milliseconds.
_EXCEL, _STATA, _UNIX = date(1899, 12, 30), date(1960, 1, 1), date(1970, 1, 1)


def with_dates(frame: pd.DataFrame, day_first: bool | None, sample: str) -> tuple[pd.DataFrame, list[str]]:
    """`frame` with any "date" as yyyy-mm-dd or yyyy-mm and a "year" beside it, and what was wrong.

    A `sample` of the texts suggests the language of month names.
    """
    added, faults = {}, []
    if "date" in frame:
        days = {value: _TIME.sub("", tidy(value)).lstrip("'") for value in frame["date"].dropna().unique()}
        readings = _readings(sorted(set(days.values())), day_first, sample)
        dates = {value: readings[day] for value, day in days.items()}
        added["date"] = mapped(frame["date"], lambda value: dates[value] if len(dates[value]) > 4 else "")
        added["year"] = mapped(frame["date"], lambda value: dates[value][:4])
        if swapped := [day for day in readings if len(readings[day]) == 4 and _YEAR_LAST.fullmatch(day)]:
            faults.append(
                f"{swapped[0]} could have the day or the month first, so only the year of such dates is used. "
                "Say which comes first, or write them as yyyy-mm-dd."
            )
        if stamps := [day for day in readings if readings[day] and _SECONDS.fullmatch(day)]:
            faults.append(
                f"{stamps[0]} was read as Unix time, which gives {readings[stamps[0]]}. If it is a clock time from "
                "Stata or SAS, which count from 1960, such dates are ten years late: write them as yyyy-mm-dd."
            )
        unread = [each for each in dates if not dates[each] and each.lower() not in MISSING]
        if counts := [each for each in unread if _BARE_NUMBER.fullmatch(each) or _SECONDS.fullmatch(each)]:
            faults.append(
                f"no date was taken from the {listed('number', counts)}: Excel counts from 1900, Stata from "
                "1960 and R from 1970, and the column does not show which is meant. Write yyyy-mm-dd."
            )
        if unread := [f'"{each[:40]}"' for each in sorted(set(unread) - set(counts))]:
            faults.append(f"no date was found in the {listed('value', unread)}. Write yyyy-mm-dd.")
    if "year" in frame:
        years = mapped(frame["year"], _year)
        added["year"] = years.where(years.fillna("") != "", added.get("year", years))
    return frame.assign(**added), faults


def with_periods(records: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """A month or a quarter follows from the date, unless the table has its own."""
    for name, period in PERIODS.items():
        if "date" in records and find_column(name, wanted) and not find_column(name, list(records)):
            records = records.assign(**{name: mapped(records["date"], period)})
    return records


def _year(value: str) -> str:
    """A session such as 2019/20 stays as it is."""
    return "" if value.lower() in MISSING else re.sub(r"[.,]0+$|-\d\d-\d\d.*", "", tidy(value))


def _readings(days: list[str], day_first: bool | None, sample: str) -> dict[str, str]:
    """Each day as yyyy-mm-dd, yyyy-mm, yyyy or as "".

    Where day and month could be swapped it gets only its year, unless `day_first` or another shows the order.
    """
    numeric = {day: match for day in days if (match := _YEAR_LAST.fullmatch(day))}
    shown = {int(m[1]) > 12 for m in numeric.values() if (int(m[1]) > 12) != (int(m[3]) > 12)}
    if day_first is None and len(shown) == 1:
        day_first = shown.pop()
    named = [day for day in days if day not in numeric and _MONTH_NAME.fullmatch(day)]
    languages = _month_languages(named[:: len(named) // 12 + 1], sample) if named else []
    readings = {day: _numeric(match, day_first) for day, match in numeric.items()}
    readings |= {day: _date(day, languages) for day in days if day not in numeric} | _counted(days)
    # In a column of sessions, 2011/12 is not December.
    pairs = [day for day in days if re.fullmatch(r"\d{4}[-/]\d\d", day)]
    is_lone_month = len(pairs) == 1 and "-" in pairs[0]
    if not is_lone_month and all(int(day[5:]) == (int(day[:4]) + 1) % 100 for day in pairs):
        readings |= {day: day[:4] for day in pairs}
    # Among numbers that are mostly no dates, a count such as 1826 looks like a year by chance.
    bare = list(filter(_BARE_NUMBER.fullmatch, days))
    if sum(not readings[day] for day in bare) > len(bare) / 2:
        readings |= dict.fromkeys(bare, "")
    return readings


def _counted(values: list[str]) -> dict[str, str]:
    """The dates of Excel's days and Unix seconds, where the largest in the column shows that they are such."""
    horizon = date.today() + timedelta(days=366)
    days = {value: timedelta(days=int(m[1])) for value in values if (m := _DAYS.fullmatch(value))}
    days = {value: span for value, span in days.items() if _EXCEL + span < horizon}
    seconds = {value: timedelta(seconds=int(m[1])) for value in values if (m := _SECONDS.fullmatch(value))}
    dates: dict[str, str] = {}
    if any(_STATA + span > horizon for span in days.values()):  # Too large for Stata, and so for R.
        dates |= {value: str(_EXCEL + span) for value, span in days.items()}
    if all(_UNIX + span < horizon for span in seconds.values()):
        dates |= {value: str(_UNIX + span) for value, span in seconds.items()}
    return dates


def _numeric(match: re.Match[str], day_first: bool | None) -> str:
    first, second, year = int(match[1]), int(match[3]), _in_full(int(match[4]))
    readings = [_iso(year, second, first), _iso(year, first, second)]
    if len(possible := set(readings) - {""}) < 2:
        return "".join(possible)
    # No country writes the month first with points.
    return str(year) if day_first is None and match[2] != "." else readings[day_first is False]


def _date(value: str, languages: list[str]) -> str:
    if match := _YEAR_FIRST.fullmatch(value):
        return _iso(*(int(number) for number in match.groups() if number))
    if match := next(filter(None, (form.fullmatch(value) for form in _MONTH_ONLY)), None):
        return f"{match['year']}-{match['month']:0>2}"
    if match := _YEAR_ONLY.fullmatch(value):
        return match["year"]
    if not languages or len(value) >= 50 or _BARE_NUMBER.fullmatch(value) or _SECONDS.fullmatch(value):
        return ""
    if day := next(filter(None, (_with_month_name(value, code) for code in languages)), None):
        written = _iso(day.year if str(day.year) in value else _in_full(day.year % 100), day.month, day.day)
        return written[:7] if _NO_DAY.fullmatch(value) else written
    return year[0] if (year := re.search(r"\b(?:1[6-9]|20)\d\d\b", value)) else ""


def _in_full(year: int) -> int:
    """A year that was written with two digits is not in the future."""
    return year if year > 99 else date.today().year - (date.today().year - year) % 100


def _iso(year: int, month: int, day: int) -> str:
    try:
        return str(date(year, month, day))
    except ValueError:
        return ""


def _month_languages(days: list[str], sample: str) -> list[str]:
    """First a language that reads every day: "listopada" is October in Croatian, November in Polish."""
    codes = [code for code in likeliest_languages(sample)[:2] if code in _LANGUAGES] + _LANGUAGES
    fitting = (code for code in codes if all(_with_month_name(day, code) for day in days))
    return list(dict.fromkeys([*islice(fitting, 1), *codes]))


def _with_month_name(value: str, language: str) -> date | None:
    import dateparser

    with suppress(ValueError, OverflowError):
        # Strict parsing needs a day, and the 28th cannot be taken for a month.
        whole = f"28 {value}" if _NO_DAY.fullmatch(value) else value
        return dateparser.parse(whole, languages=[language], settings=_STRICT)
    return None
