"""Our extension of Chen & Wu: several kinds of evidence about pairs of people, and a loading for each person.

Arrays about pairs start with an axis of bootstrap samples.
"""

import numpy as np
from scipy import sparse

from polscale_core.methods.chen_wu import cosine_to_centroid, ratio

SPREAD = 0.8
LINK_WEIGHT = 2
PROMINENCE = 0.25
FEWEST_KEPT = 5
# About the least spread that each kind of evidence has in a real corpus.
_CORRELATION_SPREAD, _LINK_SPREAD, _LABEL_SPREAD = 0.02, 0.04, 0.1
_BASIS = 24
_STRONGEST = 2  # Standard deviations, so that one inseparable pair cannot become the axis.


def on_topic_for_all(counts: sparse.csr_array, beta: float) -> np.ndarray:
    """The on-topic blocks, and each person's best few. The threshold alone silences all but the leaders."""
    cosine, by_person = cosine_to_centroid(counts), counts.tocsc()
    kept = (cosine >= beta) & (cosine > 0)
    for blocks in np.split(by_person.indices, by_person.indptr[1:-1]):
        kept[blocks[np.argsort(-cosine[blocks], kind="stable")[:FEWEST_KEPT]]] = True
    return kept


def root_shares(counts: sparse.csr_array) -> sparse.csr_array:
    """Each block with length 1. With raw counts, long blocks make everyone correlate."""
    values = counts.copy()
    values.data = np.sqrt(values.data / np.repeat(values.sum(axis=1), np.diff(values.indptr)))
    return values


def prominence(mentions: np.ndarray) -> np.ndarray:
    """Each person's say. Weighing by on-topic mentions keeps the axis from following a side story."""
    weight = (1 + mentions) ** PROMINENCE
    return weight / weight.mean()


def from_correlation(correlation: np.ndarray) -> np.ndarray:
    return standardised(correlation, _CORRELATION_SPREAD)


def from_wording(links: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    linked = standardised(link_balance(*links), _LINK_SPREAD)
    return LINK_WEIGHT * linked + standardised(label_similarity(labels), _LABEL_SPREAD)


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
