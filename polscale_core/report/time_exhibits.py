"""A scale over time."""

from functools import partial

import pandas as pd

from polscale_core.report.exhibit import HOVER, Exhibit, Shown
from polscale_core.report.figures import points
from polscale_core.report.figures.palette import MAX_GROUPS
from polscale_core.report.figures.style import between_ends
from polscale_core.report.scale_exhibits import grouped_table, marks_note, unit_note
from polscale_core.results import apart_by_country

_YEAR = r"(?<!\d)(?:1[89]|20)\d\d(?!\d)"
# How many of each a year has, and how one is written.
_PERIODS = {"month": (12, "-{:02.0f}"), "quarter": (4, " Q{:.0f}")}


def timeline(table: pd.DataFrame) -> pd.DataFrame:
    """The dated texts, with `year` as a number, `when` in words, and the `series` (party or speaker) of each."""
    table = table.dropna(subset="position")
    dated = table.assign(series=_series(table), **_dates(table)).dropna(subset="year")
    return dated[dated.groupby("series")["year"].transform("nunique") > 1]


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    return table.get(name, pd.Series("", table.index))


def _dates(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The start of each text's day, month, quarter or year. Without metadata, a year in the label is the date."""
    in_label = pd.to_numeric(table["label"].str.extract(f"({_YEAR})")[0])
    years = pd.to_numeric(_column(table, "year"), errors="coerce").fillna(in_label)
    days = pd.to_datetime(_column(table, "date"), format="ISO8601", errors="coerce")
    written = years.map("{:.0f}".format)
    # A month with one sitting has a date too, but belongs in line with the other months.
    if days.isna().any():
        for period, (count, form) in _PERIODS.items():
            numbers = pd.to_numeric(_column(table, period).str.extract(r"(\d\d?)$")[0])
            if numbers.between(1, count).all():
                return {"year": years + (numbers - 1) / count, "when": written + numbers.map(form.format)}
    return {
        "year": (days.dt.year + (days.dt.day_of_year - 1) / 366).fillna(years),
        "when": _column(table, "date").where(days.notna(), written),
    }


def _series(table: pd.DataFrame) -> pd.Series:
    """A party's text may happen to have one speaker, so speakers make the series only if all texts have one."""
    names = (
        table["label"]
        .str.replace(rf"[\W_]*{_YEAR}(?:-\d\d(?:-\d\d)?| Q\d)?\)?", "", regex=True)
        .str.strip(" _-")
    )
    speakers = _column(table, "speaker")
    given = speakers if (speakers != "").all() else _column(table, "party")
    return apart_by_country(given.replace("", None).fillna(names), table)


def over_time(shown: Shown, dated: pd.DataFrame | None = None) -> Exhibit | None:
    """`dated` is the scale's `timeline`, if the caller has it already."""
    results, summary, look = shown.results, shown.results.summary, shown.look
    dated = timeline(results["scale"]) if dated is None else dated
    if dated["series"].isin(look.series).any():
        dated = dated[dated["series"].isin(look.series)]
    if dated.empty:
        return None
    table = grouped_table(results, look.colour_by).loc[dated.index]
    table = table.assign(
        x=dated["year"],
        when=dated["when"],
        y=table["position"],
        series=dated["series"],
        hollow=table["flag"] != "",
    )
    table["y_margin"] = table["chance"]
    if (table["group"] == "").all() and table["series"].nunique() <= MAX_GROUPS:
        table["group"] = table["series"]
    reading = (
        "All dates share one scale. A move counts only if it is large beside the intervals, and may come from "
        "a change of subject."
    )
    draw = partial(points.lines_over_time, table, y_title=between_ends(summary.ends))
    return Exhibit(
        "over-time",
        f"{summary.title} over time",
        reading + HOVER,
        dated,
        draw,
        unit_note(results) + marks_note(table),
    )
