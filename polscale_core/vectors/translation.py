"""The translation matrix (Glavaš, Nanni & Ponzetto 2017, section 2.1), and its test."""

import numpy as np

from polscale_core.arrays import unit


def translation_matrix(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """M = S⁺T, the least-squares solution of S·M = T. The two spaces may differ in dimension."""
    return np.linalg.lstsq(source.astype(float), target.astype(float))[0].astype(np.float32)


def translation_ranks(translated: np.ndarray, candidates: np.ndarray, right: list[list[int]]) -> np.ndarray:
    """For each translated word, the rank (from 1) of its best right answer among the candidates."""
    cosines = unit(translated) @ unit(candidates).T
    return np.array(
        [1 + (row > row[answers].max()).sum() for row, answers in zip(cosines, right, strict=True)]
    )


def mutual_neighbours(source: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `source` and `target` that are each other's nearest, by cosine."""
    cosines = unit(source - source.mean(axis=0)) @ unit(target - target.mean(axis=0)).T
    nearest = cosines.argmax(axis=1)
    mutual = np.flatnonzero(cosines.max(axis=1) >= cosines.max(axis=0)[nearest])
    return mutual, nearest[mutual]
