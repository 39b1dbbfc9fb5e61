"""Place later texts on a fitted scale.

A fitted text has shaped the scale, so its chance wording helps to put it where it is. A new text with the same views
has no such help, and lands nearer the centre. Cross-validation measures that pull, so that it can be undone.
"""

from dataclasses import dataclass

import numpy as np

from polscale_core.methods.arrays import membership, unit

FOLDS = 8
MIN_SLOPE = 0.2


@dataclass(frozen=True)
class Pull:
    """The line on which unseen words land, against their text's position.

    A scale is not `general` if so little of it is left there that stretching would only magnify noise.
    """

    slope: float = 1.0
    intercept: float = 0.0
    general: bool = True

    @classmethod
    def of(cls, positions: np.ndarray, landed: np.ndarray) -> "Pull":
        known = np.isfinite(landed)
        if len(set(positions[known])) < 2:
            return cls(general=False)
        slope, intercept = np.polyfit(positions[known], landed[known], 1)
        return cls(slope, intercept) if slope >= MIN_SLOPE else cls(general=False)

    def undone(self, landed: np.ndarray) -> np.ndarray:
        return (landed - self.intercept) / self.slope


def folds(run_text: np.ndarray) -> np.ndarray:
    """For each run, which of its text's consecutive stretches it is in. `run_text` is sorted."""
    place = np.arange(len(run_text)) - np.searchsorted(run_text, run_text)
    return place * FOLDS // np.bincount(run_text)[run_text]


def by_regression(
    runs: np.ndarray, run_text: np.ndarray, languages: np.ndarray, positions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Where each text lands if it is taken for new, the standard error, and whether the scale is general.

    A text's vector is the sum of its `runs`, at length one. The `positions` are regressed on those vectors and on
    `languages` (texts by languages); a text whose position is NaN has no say.
    """
    by_text, is_known = membership(run_text, len(positions)), np.isfinite(positions)
    sums = by_text @ runs
    parts = runs / np.maximum(np.linalg.norm(sums, axis=1), 1e-12)[run_text, None]
    shares = np.vecdot(parts, unit(sums)[run_text])

    def terms(teaching: np.ndarray) -> np.ndarray:
        """What each run adds to its text's position, under the regression on the `teaching` runs."""
        direction, offsets = _regression(
            parts[teaching], shares[teaching], run_text[teaching], languages, positions
        )
        return parts @ direction + shares * offsets[run_text]

    fold, unseen = folds(run_text), np.zeros(len(runs))
    for number in range(FOLDS):
        if (teaching := is_known[run_text] & (fold != number)).any():
            unseen[fold == number] = terms(teaching)[fold == number]
    held_out = by_text @ unseen
    pull = Pull.of(positions[is_known], held_out[is_known])
    added, sizes = terms(is_known[run_text]), np.bincount(run_text)
    landed = by_text @ added
    variance = by_text @ (added - shares * landed[run_text]) ** 2 * sizes / np.maximum(sizes - 1, 1)
    variance /= pull.slope**2
    # What chance does not explain of the held-out misses is the part of the scale that is not a straight line.
    misfit = np.mean(((pull.undone(held_out) - positions) ** 2 - variance)[is_known])
    return pull.undone(landed), np.sqrt(variance + max(misfit, 0)), pull.general


def _regression(
    parts: np.ndarray, shares: np.ndarray, run_text: np.ndarray, languages: np.ndarray, positions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The direction, and each text's offset for its languages.

    The ridge is the scatter of runs within their texts, which is mostly their subjects: new texts will have others.
    """
    texts, place = np.unique(run_text, return_inverse=True)
    by_text = membership(place, len(texts))
    mass = np.maximum(by_text @ shares, 1e-6)[:, None]
    vectors = by_text @ parts / mass
    scatter = (parts - shares[:, None] * vectors[place]) / mass[place]
    noise = by_text @ np.vecdot(scatter, scatter)
    root_weight = (noise + np.median(noise) + 1e-12)[:, None] ** -0.5
    scatter *= root_weight[place]

    observed = np.column_stack([vectors, positions[texts]])
    middle = observed.mean(axis=0)
    expected = middle + languages @ np.linalg.lstsq(languages[texts], observed - middle)[0]
    centred = (observed - expected[texts]) * root_weight
    design, target = centred[:, :-1], centred[:, -1]
    within = scatter.T @ scatter
    ridge = within + (np.trace(within) / len(within) + 1e-6) * np.eye(len(within))
    direction = np.linalg.solve(design.T @ design + ridge, design.T @ target)
    return direction, expected[:, -1] - expected[:, :-1] @ direction
