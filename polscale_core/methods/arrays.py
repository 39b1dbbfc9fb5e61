"""Small array operations that several methods share."""

import os
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

WORKERS = min(os.cpu_count() or 1, 8)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length one. A zero row stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def membership(groups: np.ndarray, size: int) -> sparse.csr_array:
    """The matrix that sums rows by group."""
    cells = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return sparse.csr_array((np.ones(len(groups), np.float32), cells), (size, len(groups)))


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row of `values`, the mean of the rows in its group."""
    names, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return ((membership(codes, len(names)) @ values).T / sizes).T[codes]


def spans(groups: np.ndarray, size: int) -> list[slice]:
    """The rows of each group, where `groups` is sorted."""
    return [slice(*ends) for ends in pairwise(np.searchsorted(groups, np.arange(size + 1)).tolist())]


def ones_matrix(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """A matrix with a one for each column that each row lists."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))


def mutual_neighbours(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `source` and `target` that are each other's nearest, by cosine."""
    cosines = unit(source - source.mean(axis=0)) @ unit(target - target.mean(axis=0)).T
    nearest = cosines.argmax(axis=1)
    mutual = np.flatnonzero(cosines.max(axis=1) >= cosines.max(axis=0)[nearest])
    return mutual, nearest[mutual]
