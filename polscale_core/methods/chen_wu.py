"""Bipolar person name identification by principal component analysis (Chen & Wu 2010).

People who are named in the same blocks correlate, and the signs of the correlation matrix's principal
eigenvector split them in two. `counts` is the transpose of the paper's unit-block association matrix A: a
row for each block, and a column for each person. The cost grows with the pairs of people who share a block.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


def bipolarise(counts: sparse.csr_array, *, alpha: float, beta: float, axis: int = 1) -> np.ndarray:
    """The whole method: a loading for each person, whose sign is their side. It is 0 without a kept block."""
    kept = counts[on_topic(counts, beta)]
    named = kept.sum(axis=0) > 0
    return eigenvectors(weighted_correlation(pair_sums(kept), alpha)[0])[:, axis - 1] * named


def on_topic(counts: sparse.csr_array, beta: float) -> np.ndarray:
    """Off-topic block elimination: which blocks stay."""
    return cosine_to_centroid(counts) >= beta


def cosine_to_centroid(counts: sparse.csr_array) -> np.ndarray:
    """How like the average block each block is; 0 for one that names nobody."""
    centroid = counts.sum(axis=0)
    lengths = np.sqrt(counts.power(2).sum(axis=1)) * np.linalg.norm(centroid)
    return ratio(counts @ centroid, lengths).round(12)


@dataclass(frozen=True)
class PairSums:
    """All that the correlation needs: the number of blocks, and sums over co(i, j), those that name both.

    The first axis is for groups of blocks, so that a bootstrap sample is a weighted sum of groups.
    """

    blocks: np.ndarray
    together: np.ndarray  # Σ 1
    values: np.ndarray  # Σ u_i
    squares: np.ndarray  # Σ u_i²
    products: np.ndarray  # Σ u_i u_j

    def weighted(self, weights: np.ndarray) -> "PairSums":
        return PairSums(*(resampled(weights, sums) for sums in vars(self).values()))


def pair_sums(counts: sparse.csr_array, group: np.ndarray | None = None, groups: int = 1) -> PairSums:
    """`group` numbers each block's group. Without it, there is one."""
    blocks, people = counts.shape
    group = np.zeros(blocks, int) if group is None else group
    # With a set of columns for each group, one product gives every group's sums.
    columns = counts.indices + people * np.repeat(group, np.diff(counts.indptr))
    u = sparse.csr_array((counts.data, columns, counts.indptr), (blocks, groups * people)).T.tocsr()
    named = counts.sign()
    products = (u.sign() @ named, u @ named, u.power(2) @ named, u @ counts)
    return PairSums(
        np.bincount(group, minlength=groups),
        *(product.toarray().reshape(groups, people, people) for product in products),
    )


def weighted_correlation(sums: PairSums, alpha: float) -> np.ndarray:
    """Σ w d_i d_j / √(Σ w d_i² · Σ w d_j²) for each entry of the first axis, or 0 where that is 0 / 0.

    d is a value less its mean over the blocks; w is 1 − α in a block that names both people, and α elsewhere.
    """
    blocks = sums.blocks[:, None, None]
    mean = ratio(np.diagonal(sums.values, axis1=1, axis2=2)[:, :, None], blocks)
    squares = np.diagonal(sums.squares, axis1=1, axis2=2)[:, :, None]
    # Every block has the weight α, and those with both people 1 − 2α more.
    extra = 1 - 2 * alpha
    deviations = sums.values - mean * sums.together
    covariance = (1 - alpha) * sums.products - mean.mT * (alpha * blocks * mean + extra * deviations)
    covariance -= extra * mean * sums.values.mT
    variance = alpha * (squares - blocks * mean**2) + extra * (
        sums.squares - mean * (sums.values + deviations)
    )
    variance *= variance > 100 * np.finfo(variance.dtype).eps * squares  # Rounding error is not variance.
    return np.clip(ratio(covariance, np.sqrt(variance * variance.mT)), -1, 1)


def eigenvectors(matrix: np.ndarray) -> np.ndarray:
    """As columns, from the largest algebraic eigenvalue down. A weighted correlation need not be positive."""
    return np.linalg.eigh(matrix)[1][..., ::-1]


def resampled(weights: np.ndarray, by_group: np.ndarray) -> np.ndarray:
    """The totals in each sample; `weights` says how often each sample has each group."""
    return np.tensordot(weights, by_group.astype(weights.dtype, copy=False), axes=1)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Division by something that is not negative, in which x / 0 is 0."""
    return above / np.where(below > 0, below, np.inf)
