"""How well one set of positions agrees with another. Each metric works along the last axis."""

from collections.abc import Callable, Sequence

import numpy as np

Metric = Callable[[np.ndarray, np.ndarray], np.ndarray]
RESAMPLES = 1000
CELLS_PER_BLOCK = 4_000_000


def pearson(found: np.ndarray, known: np.ndarray) -> np.ndarray:
    """0 where either side is constant."""
    found, known = (values - values.mean(axis=-1, keepdims=True) for values in (found, known))
    size = np.sqrt((found**2).sum(axis=-1) * (known**2).sum(axis=-1))
    return (found * known).sum(axis=-1) / np.maximum(size, 1e-20)


def spearman(found: np.ndarray, known: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata

    return pearson(rankdata(found, axis=-1), rankdata(known, axis=-1))


def pairwise_accuracy(found: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of the pairs that the known positions order, the share in the same order. A tie counts half."""
    found, known = np.broadcast_arrays(found, known)
    if found.ndim > 1 and found.size * found.shape[-1] > CELLS_PER_BLOCK:
        from scipy.stats import kendalltau

        # Kendall's τ-b has the same numerator, and takes n log n.
        agreement = np.nan_to_num(kendalltau(found, known, axis=-1, method="asymptotic").statistic)
        return 0.5 + agreement * np.sqrt(_untied(found) / np.maximum(_untied(known), 1)) / 2
    found_order, known_order = (np.sign(v[..., None] - v[..., None, :]) for v in (found, known))
    ordered = np.abs(known_order).sum(axis=(-1, -2))
    return 0.5 + (found_order * known_order).sum(axis=(-1, -2)) / np.maximum(ordered, 1) / 2


def _untied(values: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata

    return (rankdata(values, "min", axis=-1) - 1).sum(axis=-1)


METRICS: dict[str, Metric] = {
    "pairwise_accuracy": pairwise_accuracy,
    "pearson": pearson,
    "spearman": spearman,
}


def interval(metric: Metric, found: np.ndarray, known: np.ndarray, *, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval over resamples of the texts."""
    picks = np.random.default_rng(seed).integers(len(found), size=(RESAMPLES, len(found)))
    picks = picks[np.ptp(known[picks], axis=1) > 0]
    low, high = np.quantile(metric(found[picks], known[picks]), [0.025, 0.975])
    return float(low), float(high)


def turned(found: np.ndarray, known: np.ndarray, axes: Sequence[np.ndarray]) -> np.ndarray:
    """`found` with each of `axes`, which lists the places of its texts, reversed where that fits better."""
    found = found.copy()
    for axis in axes:
        found[..., axis] *= np.where(pearson(found[..., axis], known[axis]) < 0, -1, 1)[..., None]
    return found


def random_baseline(
    metric: Metric, found: np.ndarray, known: np.ndarray, axes: Sequence[np.ndarray] = ()
) -> np.ndarray:
    """The metric for shuffled positions. Each of `axes` is shuffled apart, and gets the help of turning to fit."""
    random, shuffled = np.random.default_rng(0), np.tile(found, (RESAMPLES, 1))
    for axis in axes or [np.arange(len(found))]:
        shuffled[:, axis] = random.permuted(shuffled[:, axis], axis=1)
    return metric(turned(shuffled, known, axes), known)


def shuffling_test(metric: Metric, first: np.ndarray, second: np.ndarray, known: np.ndarray) -> float:
    """Yeh's (2000) two-sided p-value for a difference between two oriented scales, swapping text by text."""
    first, second = ((values - values.mean()) / max(values.std(), 1e-12) for values in (first, second))
    swap = np.random.default_rng(0).random((RESAMPLES, len(known))) < 0.5
    gaps = metric(np.where(swap, second, first), known) - metric(np.where(swap, first, second), known)
    observed = abs(metric(first, known) - metric(second, known))
    return float((1 + (np.abs(gaps) >= observed - 1e-12).sum()) / (1 + RESAMPLES))
