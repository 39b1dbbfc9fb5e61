"""Alignment similarity (Glavaš, Nanni & Ponzetto 2017, section 2.2), exactly, in bounded memory.

The paper pairs the two most similar tokens, removes them, and repeats. Working on distinct words with their
counts gives the same pairs. Sorting all pairs of words would be slow, so each round sorts only those above a
cut-off. That uses up most words, and the next round looks at the few that are left.
"""

from itertools import combinations

import numpy as np
from scipy import sparse

from polscale_core.progress import Step

CELLS_PER_BLOCK = 16_000_000
PAIRS_PER_WORD = 6
SAMPLED_ROWS = 48


def alignment_similarity(counts: sparse.csr_array, unit_vectors: np.ndarray) -> np.ndarray:
    """The mean cosine of greedily paired tokens, for each two rows of `counts` (texts by words)."""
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
