"""Which columns of a table hold known positions, and which hold groups."""

import pandas as pd

from polscale_core.analysis.validation import chapel_hill
from polscale_core.analysis.validation.party_names import name_key
from polscale_core.errors import PolScaleError
from polscale_core.readers.values import MISSING, unified

MAX_GROUPS = 20
MIN_GROUP_SIZE = 2
_NOT_POSITIONS = ("year", "id", "country", "partyid")


def position_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold mostly numbers which vary. One bad cell must not hide a column: using it names the cell."""

    def numeric(cells: pd.Series) -> bool:
        numbers = cells.str.fullmatch(r"\W*\d[\d\W]*(?:[eE][-+]?\d+)?")
        return bool(cells[numbers].nunique() > 1 and 2 * numbers.sum() >= (cells.str.len() > 3).sum())

    return [column for column in table if numeric(table[column])]


def group_columns(table: pd.DataFrame) -> list[str]:
    sizes = {column: group_names(table[column]).value_counts() for column in table}
    return [column for column, size in sizes.items() if 2 <= (size >= MIN_GROUP_SIZE).sum() <= MAX_GROUPS]


def group_names(cells: pd.Series) -> pd.Series:
    """A party may be called NA."""
    return unified(cells).mask(cells.str.strip().str.lower().isin(MISSING - {"na"}))


def column_named(table: pd.DataFrame, name: str) -> str:
    for column in table:
        if name_key(column) == name_key(name):
            return str(column)
    raise PolScaleError(
        f"The table has no column '{name}'. Its columns are: {', '.join(table.columns[:40])}."
    )


def usual_column(columns: list[str], dimension: str) -> str | None:
    """The Chapel Hill column for a built-in dimension, or the only column that could be meant."""
    usual = [
        column
        for column in columns
        if name_key(column) == name_key(chapel_hill.USUAL_COLUMNS.get(dimension, ""))
    ]
    candidates = usual or [column for column in columns if name_key(column) not in _NOT_POSITIONS]
    return candidates[0] if len(candidates) == 1 else None
