"""What every method returns for the distinct texts of an index."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.reading import Reading

SAYS_NOTHING = "says nothing on this"
NOT_GENERAL = "the scale says little about new texts"
TOO_LITTLE = "too little on this dimension"


@dataclass(frozen=True, eq=False)
class Fit:
    """`position` is NaN for a text that the method cannot place, and its flag says why.

    `said` is the method's own sentences for the methods paragraph: what it did, intervals included.
    `free_axis` is set if the direction is arbitrary. It names each text's axis, as languages may be scaled apart.
    `reading` has the passages behind a named dimension, and `columns` any further numbers for each text.
    With a `score_range`, they include `score`, `score_low` and `score_high`.
    `deviations` is resamples by texts, less `position`, where texts are resampled together and so err together.
    """

    position: np.ndarray
    margin: np.ndarray
    flags: np.ndarray
    ends: tuple[str, str] = ("one end", "the other end")
    pivots: tuple[int, int] | None = None
    standard_error: np.ndarray | None = None
    passage_pull: pd.Series | None = None
    word_weights: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    free_axis: np.ndarray | None = None
    deviations: np.ndarray | None = None
    reading: Reading | None = None
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    score_range: tuple[int, int] | None = None


def bootstrap_said(intervals: bool, draws: int, seed: int) -> tuple[str, ...]:
    sentence = f"Intervals are 95% bootstrap intervals over passages ({draws} resamples, seed {seed})."
    return (sentence,) if intervals else ()


def direction(positions: np.ndarray, lengths: np.ndarray) -> int:
    """+1 or −1 for an axis with no direction of its own: the longest off-centre text goes on the low side."""
    offsets = (positions - positions.mean())[np.argsort(-lengths, kind="stable")]
    return -1 if offsets[np.argmax(np.abs(offsets) > 0.25 * offsets.std())] > 0 else 1
