"""An analysis as plain data. Pages and reports show only this, so they look the same for numbers that were stored."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError

# The two ends of each measure's interval, and its measure of chance.
MEASURES = {"position": ("low", "high", "se"), "score": ("score_low", "score_high", "score_margin")}


@dataclass(frozen=True)
class Summary:
    """`ends` names the ends of a scale, or the camps. `facts` holds what else a chart needs, as JSON values."""

    title: str
    methods: str
    ends: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    facts: dict[str, Any] = field(default_factory=dict)


class Results:
    """A summary, and named tables that are made when they are first wanted."""

    def __init__(self, summary: Summary, tables: Mapping[str, Callable[[], pd.DataFrame]]) -> None:
        self.summary = summary
        self._tables = {name: cache(make) for name, make in tables.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._tables

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            raise PolScaleError("This view was not saved with the study. Recompute to see it.")
        return self._tables[name]().copy(deep=False)

    def including(self, tables: Mapping[str, Callable[[], pd.DataFrame]]) -> "Results":
        return Results(self.summary, {**self._tables, **tables})

    def tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Each table that can be made. One that cannot, such as a graph with no model at hand, costs no other."""
        for name in self._tables:
            with suppress(PolScaleError):
                yield name, self[name]


def apart_by_country(names: pd.Series, table: pd.DataFrame) -> pd.Series:
    """A name for each row of `table`, with the country added where several share it, as parties' initials often do."""
    if "country" not in table:
        return names
    is_shared = table["country"].groupby(names).transform("nunique") > 1
    return names.mask(is_shared & (table["country"] != ""), names + " (" + table["country"] + ")")


def measure_of(results: Results, name: str = "scale") -> str:
    """The column that is charted and compared: the score, unless the analysis gave it no range to be shown on."""
    shows_score = "score" in results[name] and results.summary.facts.get("score_range") != []
    return "score" if shows_score else "position"


def chance_margin(table: pd.DataFrame, measure: str) -> pd.Series:
    """Half of each text's 95% interval for chance alone, or 0 without intervals.

    A built-in score's own interval is wider, as it includes the method's error. Another's may be cut off at one end.
    """
    if measure == "score" and "score_margin" in table:
        return table["score_margin"]
    (low, high, _), values = MEASURES[measure], table[measure]
    return np.maximum(table.get(high, values) - values, values - table.get(low, values))
