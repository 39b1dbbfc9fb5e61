"""The trained part of the built-in dimensions: from vectors to relevance and side, and from sides to scores.

Every result has a column for each of BUILT_IN_NAMES. training/dimensions.py makes the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.methods.arrays import unit
from polscale_core.models.conversion import LARGE, Model
from polscale_core.models.encoder import encode
from polscale_core.places import ASSETS

SHIPPED = ASSETS / "dimensions"
WEIGHTS_FILE, TUNING_FILE = "weights.npz", "tuning.safetensors"
COUNT = len(BUILT_IN_NAMES)
TEMPERATURE = 0.06
STATEMENTS_SHARE = 0.55
ABSTENTION = 2.0
EMPHASIS = np.array([{"left-right": 0.5, "social": 0}.get(name, 0.25) for name in BUILT_IN_NAMES])
PASSAGES_PER_BLOCK = 2000


@dataclass(frozen=True, eq=False)
class Heads:
    """`skimmer`, `reader` and `denier` are networks with one hidden layer, whose last rows are their biases.
    The `encoder` was tuned together with the reader.

    `whitening` damps the directions of topics and removes those of names. `statements` are the whitened
    statements of all poles, and `poles` averages them into low and high. `calibration` has a row each for the
    slope, the intercept and the method's standard error.
    """

    encoder: Model
    skimmer_inner: np.ndarray
    skimmer_outer: np.ndarray
    reader_inner: np.ndarray
    reader_outer: np.ndarray
    denier_inner: np.ndarray
    denier_outer: np.ndarray
    whitening: np.ndarray
    statements: np.ndarray
    poles: np.ndarray
    calibration: np.ndarray

    @classmethod
    def load(cls, folder: Path) -> "Heads":
        encoder = replace(LARGE, tuning=folder / TUNING_FILE)
        with np.load(folder / WEIGHTS_FILE) as arrays:
            return cls(encoder, **{name: array.astype(np.float32) for name, array in arrays.items()})

    def vectors(self, passages: Sequence[str]) -> np.ndarray:
        return unit(encode(passages, model=self.encoder))

    def skim(self, word_sums: np.ndarray) -> np.ndarray:
        """A first guess at relevance, from the sum of each passage's word vectors."""
        return run_network(unit(word_sums), self.skimmer_inner, self.skimmer_outer)

    def read(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Relevance (0 to 1), side (−1 to 1) and emphasis, from the passages' `vectors`.

        Emphasis is 1 or more: a passage that is much like the statements says more about its author.
        """
        blocks = np.array_split(vectors, len(vectors) // PASSAGES_PER_BLOCK + 1)
        relevance, side, emphasis = np.concatenate([self._read(block) for block in blocks], axis=1)
        return relevance, side, emphasis

    def _read(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        vectors = whitened(vectors, self.whitening)
        outputs = run_network(vectors, self.reader_inner, self.reader_outer)
        relevance, own, echo = np.split(outputs, [COUNT, -1], axis=1)
        low, high = np.split(likeness(vectors, self.statements) @ self.poles, 2, axis=1)
        # A passage that rebuts or reports a view resembles the statement of it, so likeness misleads there.
        share = STATEMENTS_SHARE * (1 - echo)
        side = (1 - share) * (2 * own - 1) + share * (high - low) / (high + low + ABSTENTION)
        # The encoder marks a plain denial well, but keeps it near what it denies. So that side is turned round.
        mentioned, denial = np.split(
            run_network(vectors, self.denier_inner, self.denier_outer), [COUNT], axis=1
        )
        side = (1 - denial) * side - denial * (2 * mentioned - 1)
        return relevance, side, (1 + high + low) ** (EMPHASIS * (1 - denial))


@cache
def shipped_heads() -> Heads:
    return Heads.load(SHIPPED)


def whitened(vectors: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    return unit(_affine(vectors, whitening))


def likeness(vectors: np.ndarray, statements: np.ndarray) -> np.ndarray:
    return np.exp(vectors @ statements.T / TEMPERATURE)


def _affine(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return rows @ weights[:-1] + weights[-1]


def run_network(rows: np.ndarray, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    logits = _affine(np.maximum(_affine(rows, inner), 0), outer)
    return (1 + np.tanh(logits / 2)) / 2
