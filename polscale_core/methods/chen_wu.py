"""Off-topic block elimination and the weighted correlation coefficient of Chen and Wu (2010).

The coefficient needs only four sums over the blocks for each pair of people. They are kept for each group of
articles, so a new alpha or a bootstrap sample costs nothing that grows with the corpus, and a new threshold
costs one pass over the pairs that share a block.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


def cosine_to_centroid(counts: sparse.csr_array) -> np.ndarray:
    """How on-topic each row of a blocks-by-people matrix is; 0 for a block that names nobody."""
    centroid = counts.sum(axis=0)
    lengths = np.sqrt(counts.power(2).sum(axis=1)) * np.linalg.norm(centroid)
    return ratio(counts @ centroid, lengths).round(12)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Division by something that is not negative, in which x / 0 is 0."""
    return above / np.where(below > 0, below, np.inf)


@dataclass(frozen=True)
class PairSums:
    """For each group of articles: its number of blocks, and sums over the blocks that name both i and j."""

    blocks: np.ndarray
    together: np.ndarray  # Σ 1
    values: np.ndarray  # Σ u_i
    squares: np.ndarray  # Σ u_i²
    products: np.ndarray  # Σ u_i u_j

    def weighted(self, weights: np.ndarray) -> "PairSums":
        """The totals in each sample; `weights` says how often each sample has each group."""
        return PairSums(*(resampled(weights, sums) for sums in vars(self).values()))


def resampled(weights: np.ndarray, by_group: np.ndarray) -> np.ndarray:
    return np.tensordot(weights, by_group.astype(weights.dtype, copy=False), axes=1)


class Pairs:
    """Every pair of people in every block of a blocks-by-people matrix."""

    def __init__(self, values: sparse.csr_array, group: np.ndarray, groups: int) -> None:
        blocks, people = values.shape
        sizes = np.diff(values.indptr)
        starts = np.r_[0, np.cumsum(sizes**2)]
        block = np.repeat(np.arange(blocks), sizes**2)
        one, other = values.indptr[block] + np.divmod(np.arange(len(block)) - starts[block], sizes[block])
        cells = ((group[block] * people + values.indices[one]) * people + values.indices[other]).astype(
            np.int32
        )
        own = values.data[one]
        self._group, self._shape = group, (groups, people, people)
        self._terms = [
            sparse.csc_array((term, cells, starts.astype(np.int32)), shape=(groups * people**2, blocks))
            for term in (np.ones(len(own)), own, own**2, own * values.data[other])
        ]

    def sums(self, kept: np.ndarray) -> PairSums:
        blocks = np.bincount(self._group, kept, self._shape[0])
        return PairSums(blocks, *((term @ kept.astype(float)).reshape(self._shape) for term in self._terms))


def weighted_correlation(sums: PairSums, alpha: float) -> np.ndarray:
    """Σ w d_i d_j / √(Σ w d_i² · Σ w d_j²) in each sample, or 0 where that is 0 / 0.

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
