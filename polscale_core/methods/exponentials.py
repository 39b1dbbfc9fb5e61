"""Σ_j w_j exp(x_i y_j) for every i, without an exponential for every pair.

Around the nearest point g of a grid, exp(x y) = exp(g y) Σ_k (x − g)^k y^k / k!. So the longer of the two lists
can be replaced by a short grid. The relative error of each term is under 10⁻⁹.
"""

import numpy as np

MAX_LOG = 300
TERMS = 8
FACTORIALS = np.cumprod([1.0, *range(1, TERMS)])[:, None]
GRID_STEP = 0.5  # In the exponent.
CELLS_PER_BLOCK = 60_000
FEW_CELLS = 200_000


def exponential_sums(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row of `weights`, which has a weight for each y, a row with a sum for each x."""
    if len(x) * len(y) <= FEW_CELLS:
        return _exact(x, y, weights)
    long, short = (x, y) if len(x) > len(y) else (y, x)
    step = GRID_STEP / max(np.abs(short).max(), 1e-9)
    nearest = np.rint(long / step).astype(int)
    points = nearest - nearest.min()
    is_used = np.bincount(points) > 0
    grid, place = (np.flatnonzero(is_used) + nearest.min()) * step, (np.cumsum(is_used) - 1)[points]
    gaps, short_powers = _powers(long - nearest * step), _powers(short) / FACTORIALS
    if long is x:
        on_grid = _exact(grid, y, weights[:, None] * short_powers)
        return np.einsum("wki,ki->wi", on_grid.take(place, axis=2), gaps)
    gathered = np.array([[np.bincount(place, row * gap) for gap in gaps] for row in weights])
    return np.einsum("wki,ki->wi", _exact(x, grid, gathered), short_powers)


def _powers(values: np.ndarray) -> np.ndarray:
    powers = np.ones((TERMS, len(values)))
    for k in range(1, TERMS):
        np.multiply(powers[k - 1], values, out=powers[k])
    return powers


def _exact(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    blocks = np.array_split(x, len(x) * len(y) // CELLS_PER_BLOCK + 1)
    sums = [weights @ np.exp(np.clip(np.outer(y, block), -MAX_LOG, MAX_LOG)) for block in blocks]
    return np.concatenate(sums, axis=-1)
