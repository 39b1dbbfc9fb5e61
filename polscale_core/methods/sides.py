"""From the sides that a text's passages take to its position, and the doubt about it."""

from dataclasses import dataclass

import numpy as np

from polscale_core.methods.arrays import group_means

PRIOR_WEIGHT = 1.0  # Of a passage on neither side, which every text starts with.
PRIOR_PASSAGES = 3.0  # How many passages' worth of the usual scatter is added to a text's own.
MIN_SCATTER = 0.4
RIDGE = 2.0
MIN_SIGNAL = 0.01  # Where the texts hardly differ, their wording must not be blown up.
WORDING_WEIGHT = 1.5
PASSAGES_FOR_HALF_WEIGHT = 50


@dataclass(frozen=True, eq=False)
class Wording:
    """A direction among the passages' vectors, along which the texts of one side differ from the other's."""

    direction: np.ndarray
    centre: float

    def settled(self, vectors: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """The more doubtful a side, the more it gives way to the wording."""
        return (sides + (1 - np.abs(sides)) * (vectors @ self.direction - self.centre)).clip(-1, 1)


def wording_of_sides(
    vectors: np.ndarray, texts: np.ndarray, languages: np.ndarray, weights: np.ndarray, sides: np.ndarray
) -> Wording:
    """A ridge regression of each passage's text's mean side on the passage's vector, within languages.

    One judgement is noisy, but a text's mean is less so, and the words that go with it recur in other texts.
    Only passages on the issue are given, so what is learned is about that issue, not about ideology at large.
    """
    size, width = vectors.shape
    if len(set(texts)) < 2:
        return Wording(np.zeros(width), 0.0)
    targets = mean_sides(texts, weights, sides, texts.max() + 1)[0][texts]
    means = group_means(vectors, languages)
    within, between = vectors - means, means - vectors.mean(axis=0)
    # The second term keeps the direction blind to the differences between languages.
    scatter = (within.T * weights) @ within + between.T @ between * size
    ridge = scatter + RIDGE * np.eye(width)
    direction = np.linalg.solve(ridge, (within.T * weights) @ (targets - group_means(targets, languages)))
    trust = WORDING_WEIGHT * size / (size + PASSAGES_FOR_HALF_WEIGHT)
    direction *= trust * sides.std() / max((within @ direction).std(), MIN_SIGNAL)
    return Wording(direction, float((vectors @ direction).mean()))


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
