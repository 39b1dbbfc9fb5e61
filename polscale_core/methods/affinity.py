"""Our extension of Chen & Wu: several kinds of evidence about pairs of people, and a camp for each person.

Arrays about pairs start with an axis of samples of the articles.
"""

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans
from scipy.special import softmax

from polscale_core.methods.chen_wu import cosine_to_centroid, ratio

PROMINENCE = 0.25
FEWEST_KEPT = 5
SEED_GAIN, SEED_PRIOR, ROUNDS = 1.5, 3, 8
_BASIS = 16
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


def link_balance(balance: np.ndarray, total: np.ndarray) -> np.ndarray:
    """How much friendlier than usual the links between two people are, shrunk when there are few."""
    usual = ratio(balance.sum(axis=(1, 2), keepdims=True), total.sum(axis=(1, 2), keepdims=True))
    return (balance - usual * total) / (total + 3)


def label_similarity(counts: np.ndarray) -> np.ndarray:
    """Cosines of the roots of people's label counts, shrunk when they have few."""
    profiles = np.sqrt(ratio(counts, counts.sum(axis=2, keepdims=True) + 2))
    return profiles @ profiles.mT


def pooled(evidence: np.ndarray, similarity: np.ndarray, say: np.ndarray, strength: float) -> np.ndarray:
    """Half the evidence about each pair of people, and half that about the people who have their labels.

    A party's members then lean together, yet a party can split. Two parties are free to be allies, which they
    would not be if unlike labels counted as evidence against a pair.
    """
    itself, say = np.eye(len(say), dtype=evidence.dtype), say.astype(evidence.dtype)
    shares = itself + strength * similarity**2 * (say * (1 - itself))
    shares /= shares.sum(axis=2, keepdims=True)
    of_parties = shares @ evidence @ shares.mT * (1 - itself)
    # Averaging shrinks the evidence, so it is scaled back, but no pair beyond the strongest before.
    own, averaged = (np.sqrt((each * each) @ say**2 @ say**2) for each in (evidence, of_parties))
    most = np.abs(evidence).max(axis=(1, 2), keepdims=True)
    return (evidence + np.clip(of_parties * ratio(own, averaged)[:, None, None], -most, most)) / 2


def leading_axes(samples: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Each sample's first eigenvectors, sought among the leading eigenvectors of the whole, which is far faster."""
    basis = basis[:, :_BASIS].astype(samples.dtype)
    return basis @ np.linalg.eigh(basis.T @ samples @ basis)[1][..., ::-1]


def camps_along(axes: np.ndarray) -> np.ndarray:
    """A score for each person and camp, from one eigenvector fewer than there are camps.

    Beyond two camps this is spectral clustering: k-means of the people's directions (Ng, Jordan & Weiss 2001).
    """
    count = axes.shape[1] + 1
    if count == 2:
        return np.column_stack([axes, -axes])
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    centres = kmeans(ratio(axes, np.sqrt(lengths * lengths.max())), count, rng=0)[0]
    directions = ratio(centres, np.linalg.norm(centres, axis=1, keepdims=True))
    return np.pad(axes @ directions.T, ((0, 0), (0, count - len(centres))))


def camp_seeds(closeness: np.ndarray) -> np.ndarray:
    """Each person's lean to each camp, given how much they are seen with its words. Rarer words count for more."""
    totals = closeness.sum(axis=1, keepdims=True)
    balanced = closeness * np.sqrt(ratio(totals.mean(axis=2, keepdims=True), totals))
    return SEED_GAIN * _centred(balanced) / (balanced.sum(axis=2, keepdims=True) + SEED_PRIOR)


def beliefs(scores: np.ndarray) -> np.ndarray:
    """Scores that level off, so that nobody pulls harder than a certain member. With two camps this is tanh."""
    return _centred(softmax(scores, axis=-1))


def spread_seeds(influence: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The x in x = seeds + influence · beliefs(x): the mean field of a Potts model."""
    scores = seeds
    for _ in range(ROUNDS):
        scores = seeds + influence @ beliefs(scores)
    return scores


def _centred(by_camp: np.ndarray) -> np.ndarray:
    return 2 * (by_camp - by_camp.mean(axis=-1, keepdims=True))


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
