"""From the sides that a text's passages take to its position, and the doubt about it."""

import numpy as np

PRIOR_WEIGHT = 1.0  # Of a passage on neither side, which every text starts with.
PRIOR_PASSAGES = 3.0  # How many passages' worth of the usual scatter is added to a text's own.
MIN_SCATTER = 0.4


def in_context(texts: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    """Every long text has a passage that is relevant by chance. So none counts for much unless one is clear."""
    best = np.zeros(texts.max(initial=0) + 1)
    np.maximum.at(best, texts, relevance)
    return relevance * best[texts] ** 2


def mean_sides(
    texts: np.ndarray, weights: np.ndarray, sides: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `size` texts, the weighted mean of `sides`, drawn toward zero, and its standard error.

    Both are NaN for a text with no passage. A few passages that agree may do so by luck, so the scatter is
    never taken from them alone.
    """

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(texts, values, size)

    weight = np.where(np.bincount(texts, minlength=size), total(weights) + PRIOR_WEIGHT, np.nan)
    mean = total(weights * sides) / weight
    squares = total(weights * (sides - mean[texts]) ** 2)
    scatter = (squares + PRIOR_PASSAGES * MIN_SCATTER) / (total(weights) + PRIOR_PASSAGES)
    return mean, np.sqrt(scatter / weight)
