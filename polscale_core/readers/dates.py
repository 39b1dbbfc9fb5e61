"""Dates as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Any

import pandas as pd

from polscale_core.readers.failures import listed
from polscale_core.readers.values import MISSING, mapped
from polscale_core.text.language import likeliest_languages
from polscale_core.text.normal import tidy

_CODES = "en de fr es it pt nl da sv nb fi pl cs sk hu ro el ru uk tr ca hr sl sr bg et lv lt"
_LANGUAGES = _CODES.split()
_TIME = re.compile(r"(?:T|,? +(?:at |à |um )?)\d\d?[:h]\d\d.*?(?=(?: \d{4})?$)")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)[.日일]?|(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?"
)
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_MONTH_NAME = re.compile(r"(?=.*\d\d)(?=.*[^\W\d]{3}).{,49}")
_YEAR_ONLY = re.compile(r"(?:\d\d?[-/.])?((?:1[6-9]|20)\d\d)(?:[-/]?[01]\d|[.,]0+)?")


def with_dates(
    frame: pd.DataFrame, column: str, day_first: bool | None, sample: str
) -> tuple[pd.DataFrame, list[str]]:
    """`frame` with any "date" as yyyy-mm-dd and a "year" beside it, and messages about the user's `column`.

    A `sample` of the texts suggests the language of month names.
    """
    added, messages = {}, []
    if "date" in frame:
        dates, ambiguous = _parsed(frame["date"].dropna().unique(), day_first, sample)
        added["date"] = mapped(
            frame["date"], {value: day if len(day) > 4 else "" for value, day in dates.items()}
        )
        added["year"] = mapped(frame["date"], {value: day[:4] for value, day in dates.items()})
        if ambiguous:
            messages.append(
                f'In "{column}", {ambiguous[0]} could have the day or the month first, so only the year of '
                "such dates is used. Say which comes first, or write them as yyyy-mm-dd."
            )
        if unread := [
            f'"{value[:40]}"' for value in dates if not dates[value] and value.lower() not in MISSING
        ]:
            messages.append(
                f'In "{column}", no date was found in the {listed("value", unread)}. Write yyyy-mm-dd.'
            )
    if "year" in frame:
        years = mapped(frame["year"], {value: _year(value) for value in frame["year"].dropna().unique()})
        added["year"] = years.where(years.fillna("") != "", added.get("year", years))
    return frame.assign(**added), messages


def periods(dates: pd.Series) -> dict[str, pd.Series]:
    """The month and the quarter of each standard date, such as "2019-03" and "2019 Q1"."""
    days = [day for day in dates.dropna().unique() if day]
    months = {day: day[:7] for day in days}
    quarters = {day: f"{day[:4]} Q{(int(day[5:7]) + 2) // 3}" for day in days}
    return {"month": mapped(dates, months | {"": ""}), "quarter": mapped(dates, quarters | {"": ""})}


def _year(value: str) -> str:
    """A session such as 2019/20 stays as it is."""
    return "" if value.lower() in MISSING else re.sub(r"[.,]0+$|-\d\d-\d\d.*", "", tidy(value))


def _parsed(values: Iterable[str], day_first: bool | None, sample: str) -> tuple[dict[str, str], list[str]]:
    """Each value as yyyy-mm-dd, as yyyy or as "", and the values whose day and month could be swapped.

    Those get only their year, unless `day_first` or another value shows the order.
    """
    days = {value: _TIME.sub("", tidy(value)).lstrip("'") for value in values}
    numeric = {day: match for day in set(days.values()) if (match := _YEAR_LAST.fullmatch(day))}
    if day_first is None:
        shown = {int(m[1]) > 12 for m in numeric.values() if (int(m[1]) > 12) != (int(m[3]) > 12)}
        day_first = shown.pop() if len(shown) == 1 else None

    named = sorted(filter(_MONTH_NAME.fullmatch, set(days.values()) - set(numeric)))
    languages = _month_languages(named[:: len(named) // 12 + 1], sample) if named else ()
    dates, ambiguous = {}, []
    for day in sorted(set(days.values())):
        if not (match := numeric.get(day)):
            dates[day] = _date(day, languages)
            continue
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        year = year if year > 99 else _past(2000 + year)
        readings = [_iso(year, second, first), _iso(year, first, second)]
        if len(possible := set(readings) - {""}) < 2:
            dates[day] = "".join(possible)
        elif day_first is None and match[2] != ".":  # No country writes the month first with points.
            dates[day] = str(year)
            ambiguous.append(day)
        else:
            dates[day] = readings[day_first is False]
    return {value: dates[day] for value, day in days.items()}, ambiguous


def _date(value: str, languages: tuple[str, ...]) -> str:
    if match := _YEAR_FIRST.fullmatch(value):
        return _iso(*(int(number) for number in match.groups() if number))
    if match := _YEAR_ONLY.fullmatch(value):
        return match[1]
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", value):  # A spreadsheet's count of days.
        return str(date(1899, 12, 30) + timedelta(days=int(value[:5])))
    if re.fullmatch(r"1\d{9}(?:\d{3})?", value):  # Unix time, in seconds or milliseconds.
        return str(date(1970, 1, 1) + timedelta(seconds=int(value[:10])))
    if not languages or len(value) >= 50:
        return ""
    if day := _with_month_name(value, languages):
        return _iso(day.year if str(day.year) in value else _past(2000 + day.year % 100), day.month, day.day)
    return year[0] if (year := re.search(r"\b(?:1[6-9]|20)\d\d\b", value)) else ""


def _past(year: int) -> int:
    """A year that was written with two digits is not in the future."""
    return year if year <= date.today().year else year - 100


def _iso(year: int, month: int, day: int) -> str:
    try:
        return str(date(year, month, day))
    except ValueError:
        return ""


def _month_languages(days: list[str], sample: str) -> tuple[str, ...]:
    """First the language that reads the most days: "listopada" is October in Croatian, November in Polish."""
    likely = [code for code in likeliest_languages(sample)[:2] if code in _LANGUAGES] if sample else []
    counts = {}
    for code in dict.fromkeys([*likely, *_LANGUAGES]):
        counts[code] = sum(bool(_with_month_name(day, (code,))) for day in days)
        if counts[code] == len(days):
            break
    return tuple(dict.fromkeys([max(counts, key=counts.__getitem__), *_LANGUAGES]))


def _with_month_name(value: str, languages: tuple[str, ...]) -> date | None:
    with suppress(ValueError, OverflowError):
        return _parser(languages).get_date_data(value).date_obj
    return None


@cache
def _parser(languages: tuple[str, ...]) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(
        list(languages), try_previous_locales=False, use_given_order=True, settings=settings
    )
