"""Read a sample of each text, and estimate its mean side from that: sampling with unequal chances.

Passages that look relevant get a greater chance of being read, and then a smaller weight.
"""

import numpy as np

PRIOR_PASSAGES = 2.0  # A few passages that agree may do so by luck, so the usual scatter is added to theirs.
USUAL_SCATTER = 0.35


def chances(sizes: np.ndarray, expected: float) -> np.ndarray:
    """Chances in proportion to the positive `sizes`, but at most one, that sum to `expected` if they can."""
    if len(sizes) <= expected:
        return np.ones(len(sizes))
    ordered = np.sort(sizes)[::-1]
    # With the k largest certain, the rest share what is left. The right k gives the greatest factor.
    factors = (expected - np.arange(len(sizes))) / np.cumsum(ordered[::-1])[::-1]
    return np.minimum(1, factors.max() * sizes)


def clustered_means(
    values: np.ndarray, weights: np.ndarray, texts: np.ndarray, stretches: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's weighted mean of `values`, drawn toward zero by its `prior` weight, and the standard error.

    Neighbouring passages share a subject, so the error is the greater of two: with passages as the
    independent draws, and with `stretches` of the text as the draws. The second is the jackknife's, because an
    issue may fill only a few stretches, and these then draw the mean toward themselves.
    """
    size, width = len(prior), stretches.max(initial=0) + 1

    def total(each: np.ndarray) -> np.ndarray:
        return np.bincount(texts, each, size)

    def by_stretch(each: np.ndarray) -> np.ndarray:
        return np.bincount(texts * width + stretches, each, size * width).reshape(size, width)

    weight = total(weights) + prior
    mean = total(weights * values) / weight
    residuals = weights * (values - mean[texts])
    left_out = by_stretch(residuals) / (1 - by_stretch(weights) / weight[:, None])
    squares = np.maximum(total(residuals**2), (left_out**2).sum(axis=1))
    typical = (total(weights**2) + 1) / (total(weights) + 1)
    return mean, np.sqrt(squares + PRIOR_PASSAGES * (USUAL_SCATTER * typical) ** 2) / weight
