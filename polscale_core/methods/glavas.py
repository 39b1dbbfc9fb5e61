"""Glavaš, Nanni & Ponzetto (2017), "Unsupervised Cross-Lingual Scaling of Political Texts", in the paper's order.

2.1 joins the word vectors of several languages, 2.2 compares texts by aggregation or by alignment, and 2.3 turns the
similarities into positions with one linear solve.
"""

from itertools import combinations

import numpy as np
from scipy import sparse

from polscale_core.errors import PolScaleError
from polscale_core.methods.arrays import unit
from polscale_core.progress import Step

Pivots = tuple[int, int]
POLES = np.array([-1.0, 1.0])
CELLS_PER_BLOCK = 16_000_000
PAIRS_PER_WORD = 6
SAMPLED_ROWS = 48


def translation_matrix(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """M = S⁺T, the least-squares solution of S·M = T. The two spaces may differ in dimension."""
    return np.linalg.lstsq(source.astype(float), target.astype(float))[0].astype(np.float32)


def translation_ranks(translated: np.ndarray, candidates: np.ndarray, right: list[list[int]]) -> np.ndarray:
    """For each translated word, the rank (from 1) of its best right answer among the candidates."""
    cosines = unit(translated) @ unit(candidates).T
    return np.array(
        [1 + (row > row[answers].max()).sum() for row, answers in zip(cosines, right, strict=True)]
    )


def aggregation_similarity(sums: np.ndarray) -> np.ndarray:
    """The cosine of each two rows, where a row is the sum of a text's word vectors."""
    directions = unit(sums.astype(float))
    return directions @ directions.T


def alignment_similarity(counts: sparse.csr_array, unit_vectors: np.ndarray) -> np.ndarray:
    """The mean cosine of greedily paired tokens, for each two rows of `counts` (texts by words).

    The paper pairs the two most similar tokens, removes them, and repeats. Distinct words with their counts give the
    same pairs. Each round sorts only the pairs above a cut-off, which uses up most words.
    """
    size = counts.shape[0]
    distinct = np.diff(counts.indptr).astype(float)
    step = Step("Aligning words", (distinct.sum() ** 2 - distinct @ distinct) / 2)
    similarity = np.eye(size)
    for i, j in combinations(range(size), 2):
        first, second = counts[[i, j]].toarray().astype(np.int64)
        similarity[i, j] = similarity[j, i] = _align(first, second, unit_vectors)
        step.advance(distinct[i] * distinct[j])
    return similarity


def _align(first: np.ndarray, second: np.ndarray, unit_vectors: np.ndarray) -> float:
    pairs = min(first.sum(), second.sum())
    identical = np.minimum(first, second)
    first, second, total = first - identical, second - identical, float(identical.sum())
    while first.any() and second.any():
        rows, columns = np.flatnonzero(first), np.flatnonzero(second)
        left, right = first[rows].tolist(), second[columns].tolist()
        for i, j, cosine in zip(*_best_pairs(unit_vectors[rows], unit_vectors[columns]), strict=True):
            if left[i] and right[j]:
                paired = min(left[i], right[j])
                left[i] -= paired
                right[j] -= paired
                total += paired * cosine
        first[rows], second[columns] = left, right
    return total / pairs


def _best_pairs(left: np.ndarray, right: np.ndarray) -> tuple[list[int], list[int], list[float]]:
    """Row, column and cosine of every pair above a cut-off that at least one pair passes, best first."""
    sample = (left[:: max(len(left) // SAMPLED_ROWS, 1)] @ right.T).ravel()
    share = PAIRS_PER_WORD * (1 / len(left) + 1 / len(right))
    rank = max(len(sample) - 1 - int(share * len(sample)), 0)
    cut_off = np.partition(sample, rank)[rank] - 1e-5  # The margin absorbs rounding between the products.
    height = max(CELLS_PER_BLOCK // len(right), 1)
    cells, values = [], []
    for top in range(0, len(left), height):
        block = (left[top : top + height] @ right.T).ravel()
        passing = np.flatnonzero(block >= cut_off)
        cells.append(passing + top * len(right))
        values.append(block[passing])
    cosines = np.concatenate(values)
    order = np.argsort(-cosines)
    rows, columns = np.divmod(np.concatenate(cells)[order], len(right))
    return rows.tolist(), columns.tolist(), cosines[order].tolist()


def graph_weights(similarity: np.ndarray) -> np.ndarray:
    """Similarities rescaled so that the least similar two texts have 0 and the most similar two have 1."""
    between = similarity[~np.eye(len(similarity), dtype=bool)]
    if np.ptp(between) < 1e-7:
        raise PolScaleError(
            "The texts are all equally similar, so they have no order. Add texts that differ."
        )
    weights = np.clip((similarity - between.min()) / np.ptp(between), 0, 1)
    np.fill_diagonal(weights, 1)
    return weights


def least_similar_pair(weights: np.ndarray) -> Pivots:
    low, high = sorted(divmod(int(weights.argmin()), len(weights)))
    return low, high


def harmonic_function(weights: np.ndarray, pivots: Pivots) -> np.ndarray:
    """f_u = −L_uu⁻¹ L_ul y_l: each other text lies at the weighted mean of its neighbours."""
    others = np.delete(np.arange(len(weights)), pivots)
    laplacian = np.diag(weights.sum(axis=1) + 1e-12) - weights  # The ridge holds a text with no edges at 0.
    positions = np.empty(len(weights))
    positions[list(pivots)] = POLES
    pull = -laplacian[np.ix_(others, np.array(pivots))] @ POLES
    positions[others] = np.linalg.solve(laplacian[np.ix_(others, others)], pull)
    return positions


def rescale_pivots(
    weights: np.ndarray, positions: np.ndarray, pivots: Pivots, *, published: bool
) -> np.ndarray:
    """Move the pivots from ±1 to where their neighbours put them.

    As published, that is the weighted mean of the other texts, which can never be an end of the scale. By
    default a pivot lands where an exact copy of it would: it feels the pull of both poles too.
    """
    edges = weights[list(pivots)].copy()
    if published:
        edges[:, list(pivots)] = 0
    moved = positions.copy()
    moved[list(pivots)] = edges @ positions / np.maximum(edges.sum(axis=1), 1e-12)
    return moved


def propagate(
    similarity: np.ndarray, *, pivots: Pivots | None = None, published: bool = False
) -> tuple[np.ndarray, Pivots]:
    """Positions before the final stretch, and the pivots. Chosen pivots stay at the two ends."""
    weights = graph_weights(similarity)
    ends = pivots or least_similar_pair(weights)
    positions = harmonic_function(weights, ends)
    if pivots is None:
        positions = rescale_pivots(weights, positions, ends, published=published)
    elif not published:
        # Left at ±1, the pivots would squeeze all other texts into the middle.
        others = np.delete(positions, ends)
        gap = max(np.ptp(others), 1e-6) / len(others)
        positions = rescale_pivots(weights, positions, ends, published=False)
        positions[ends[0]] = min(positions[ends[0]], others.min() - gap)
        positions[ends[1]] = max(positions[ends[1]], others.max() + gap)
    return positions, ends


def stretch(positions: np.ndarray) -> np.ndarray:
    """Positions spread over [−1, 1]."""
    lowest, spread = positions.min(), np.ptp(positions)
    if spread < 1e-10:
        raise PolScaleError("The texts all land on one point, so they have no order. Add texts that differ.")
    return 2 * (positions - lowest) / spread - 1
