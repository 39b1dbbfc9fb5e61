"""The seeded bootstrap behind every interval."""

import numpy as np

NORMAL_95 = 1.96


def resample_count(texts: int) -> int:
    return 200 if texts <= 500 else 50


def resampled_sums(rows: np.ndarray, draws: int, random: np.random.Generator) -> np.ndarray:
    """`draws` sums of `rows`, each over as many rows as there are, drawn with replacement."""
    size = len(rows)
    picks = random.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
    times = np.bincount(picks.ravel(), minlength=draws * size).reshape(draws, size)
    return times.astype(rows.dtype) @ rows


def margin(deviations: np.ndarray) -> np.ndarray:
    """Half the width of the 95% interval, from resamples (rows) less the full fit."""
    return np.quantile(np.abs(deviations), 0.95, axis=0)
