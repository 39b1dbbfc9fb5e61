"""From evidence about pairs of people to a loading for each. Every array starts with an axis of samples."""

import numpy as np

from polscale_core.methods.chen_wu import ratio

SPREAD = 0.8
_BASIS = 24
_STRONGEST = 2  # Standard deviations, so that one inseparable pair cannot become the axis.


def standardised(matrix: np.ndarray, least_spread: float) -> np.ndarray:
    """Without the diagonal and each person's general closeness to everyone, and with unit spread.

    `least_spread` stops thin evidence from being inflated to the weight of the rest.
    """
    people = matrix.shape[-1]
    apart = 1 - np.eye(people, dtype=matrix.dtype)
    matrix = matrix * apart
    if people > 3:  # With fewer, nothing would be left.
        means = matrix.sum(axis=2, keepdims=True) / (people - 1)
        means -= means.mean(axis=1, keepdims=True) / 2
        matrix -= means
        matrix -= means.mT
        matrix *= apart
    spread = np.sqrt(np.einsum("sij,sij->s", matrix, matrix)) / people
    matrix /= np.maximum(spread, least_spread)[:, None, None]
    return np.clip(matrix, -_STRONGEST, _STRONGEST, out=matrix)


def link_balance(joined: np.ndarray, opposed: np.ndarray, unmarked: np.ndarray) -> np.ndarray:
    """How much more often than usual two people are joined rather than opposed, shrunk when it is seldom."""
    balance, total = joined - opposed, joined + opposed + unmarked
    usual = ratio(balance.sum(axis=(1, 2), keepdims=True), total.sum(axis=(1, 2), keepdims=True))
    return (balance - usual * total) / (total + 3)


def label_similarity(counts: np.ndarray) -> np.ndarray:
    """Cosines of the roots of people's label counts."""
    profiles = np.sqrt(ratio(counts, counts.sum(axis=2, keepdims=True)))
    return profiles @ profiles.mT


def eigenvectors(matrix: np.ndarray) -> np.ndarray:
    """As columns, from the largest algebraic eigenvalue down. The matrix need not be positive."""
    return np.linalg.eigh(matrix)[1][..., ::-1]


def resampled_axis(samples: np.ndarray, basis: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """An eigenvector of each sample and its eigenvalue, sought among the leading eigenvectors of the whole.

    One multiplication by the sample then restores each person's own noise.
    """
    basis = basis[:, :_BASIS].astype(samples.dtype)
    moved = samples @ basis
    values, vectors = np.linalg.eigh(basis.T @ moved)
    return (moved @ vectors[:, :, -axis, None])[:, :, 0], values[:, -axis]


def camp_seeds(closeness: np.ndarray) -> np.ndarray:
    """From -1 to 1, given how much each person is seen with each camp's words. Rarer words count for more."""
    totals = closeness.sum(axis=1, keepdims=True)
    balanced = closeness * np.sqrt(ratio(totals.mean(axis=2, keepdims=True), totals))
    return (balanced[:, :, 0] - balanced[:, :, 1]) / (balanced.sum(axis=2) + 2)


def spread_seeds(matrix: np.ndarray, largest: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The x in x = seeds + SPREAD · matrix · x / largest eigenvalue."""
    system = np.eye(matrix.shape[-1], dtype=matrix.dtype) - SPREAD * ratio(matrix, largest[:, None, None])
    return np.linalg.solve(system, seeds[:, :, None])[:, :, 0]


def association(ties: np.ndarray, attacks: np.ndarray) -> tuple[float, float]:
    """How far different articles agree on who is named next to whom: a z-score, and a φ² for the size.

    The arrays count, for each group of articles, how often two people are named one after the other. Only
    products of different groups enter, so one article that repeats a pair shows nothing.
    """
    excess = _excess(ties) - _excess(attacks)
    counts = ties + attacks
    expected = (counts - _excess(counts)).sum(axis=0)
    residuals = ratio(excess, np.sqrt(expected + 1)).reshape(len(excess), -1)
    agreement = residuals @ residuals.T
    np.fill_diagonal(agreement, 0)
    total = agreement.sum()
    return float(ratio(total, np.sqrt(2 * np.sum(agreement**2)))), float(ratio(total, counts.sum()))


def _excess(counts: np.ndarray) -> np.ndarray:
    """Counts less those expected if people followed one another at random."""
    degrees = counts.sum(axis=(0, 2))
    rates = np.sqrt(degrees)
    for _ in range(50):
        rates = np.sqrt(rates * ratio(degrees, rates.sum() - rates))
    expected = np.outer(rates, rates) * (1 - np.eye(len(rates)))
    return counts - counts.sum(axis=(1, 2), keepdims=True) * ratio(expected, expected.sum())
