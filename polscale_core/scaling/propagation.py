"""From similarities to positions (Glavaš, Nanni & Ponzetto 2017, section 2.3). One linear solve: O(n³)."""

import numpy as np

from polscale_core.errors import PolScaleError

Pivots = tuple[int, int]
POLES = np.array([-1.0, 1.0])


def graph_weights(similarity: np.ndarray) -> np.ndarray:
    """Similarities rescaled so that the least similar two texts have 0 and the most similar two have 1."""
    between = similarity[~np.eye(len(similarity), dtype=bool)]
    if np.ptp(between) < 1e-7:
        raise PolScaleError(
            "The texts are all equally similar, so they have no order. Add texts that differ."
        )
    weights = (similarity - between.min()) / np.ptp(between)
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
        return rescale_pivots(weights, positions, ends, published=published), ends
    if not published:
        # Left at ±1, the pivots would squeeze all other texts into the middle.
        others = np.delete(positions, ends)
        gap = max(np.ptp(others), 1e-6) / len(others)
        positions = rescale_pivots(weights, positions, ends, published=False)
        positions[ends[0]] = min(positions[ends[0]], others.min() - gap)
        positions[ends[1]] = max(positions[ends[1]], others.max() + gap)
    return positions, ends


def stretch(positions: np.ndarray) -> np.ndarray:
    """Positions spread over [−1, 1], keeping the proportions between them."""
    if np.ptp(positions) < 1e-10:
        raise PolScaleError("The texts all land on one point, so they have no order. Add texts that differ.")
    return 2 * (positions - positions.min()) / np.ptp(positions) - 1
