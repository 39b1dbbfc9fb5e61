"""The numbers in a scale's table: a position or a score, each with its interval."""

import numpy as np
import pandas as pd

# The two ends of each measure's interval, and its measure of chance.
MEASURES = {"position": ("low", "high", "se"), "score": ("score_low", "score_high", "score_margin")}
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


def chance_margin(table: pd.DataFrame, measure: str) -> pd.Series:
    """Half of each text's 95% interval for chance alone, or 0 without intervals.

    A built-in score's own interval is wider, as it includes the method's error. Another's may be cut off at one end.
    """
    if measure == "score" and "score_margin" in table:
        return table["score_margin"]
    (low, high, _), values = MEASURES[measure], table[measure]
    return np.maximum(table.get(high, values) - values, values - table.get(low, values))
