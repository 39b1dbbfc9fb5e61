"""The 95% margin of the difference between two groups' mean positions."""

import numpy as np

from polscale_core.methods.arrays import unit
from polscale_core.methods.bootstrap import NORMAL_95


def contrast_margin(
    positions: np.ndarray, margins: np.ndarray, in_first: np.ndarray, draws: np.ndarray | None = None
) -> float:
    """The larger of what the texts' own margins imply, and what the scatter within the groups does.

    `draws` is texts by resamples, less the full fit. Texts that are fitted together err together, and it says how.
    """
    weighted = margins * np.where(in_first, 1 / in_first.sum(), -1 / (~in_first).sum())
    patterns = np.zeros((len(margins), 1)) if draws is None else unit(draws)
    measured = np.hypot(np.linalg.norm(weighted @ patterns), np.linalg.norm(weighted[~patterns.any(axis=1)]))
    return float(measured if len(positions) == 2 else max(measured, _welch(positions, margins, in_first)))


def _welch(positions: np.ndarray, margins: np.ndarray, in_first: np.ndarray) -> float:
    """Welch's interval. A text that stands alone brings its own margin in place of a scatter."""
    from scipy.special import stdtrit

    variance = doubt = 0.0
    for side in (in_first, ~in_first):
        if (size := side.sum()) == 1:
            variance += (margins[side][0] / NORMAL_95) ** 2
        else:
            of_mean = positions[side].var(ddof=1) / size
            variance, doubt = variance + of_mean, doubt + of_mean**2 / (size - 1)
    return float((stdtrit(variance**2 / doubt, 0.975) if doubt else NORMAL_95) * np.sqrt(variance))
