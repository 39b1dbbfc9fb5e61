"""The numbers in a scale's table: a position or a score, each with its interval."""

import pandas as pd

from polscale_core.results import MEASURES

COMPUTED_COLUMNS = frozenset(
    {"label", "flag", "words", "coverage", "salience", "passages"}.union(MEASURES, *MEASURES.values())
)


def stretched(table: pd.DataFrame, measure: str, slope: float, intercept: float) -> pd.DataFrame:
    low, high, spread = MEASURES[measure]
    moved = table.filter([measure, low, high]) * slope + intercept
    if slope < 0:
        moved = moved.rename(columns={low: high, high: low})
    return table.assign(**moved, **table.filter([spread]) * abs(slope))


def flipped(table: pd.DataFrame, score_range: tuple[int, int] | None) -> pd.DataFrame:
    return stretched(stretched(table, "position", -1, 0), "score", -1, sum(score_range or ()))
