"""What a model made of each passage on one dimension, and how the analyst's corrections change that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polscale_core.methods.teaching import expected_errors, left_out_errors
from polscale_core.settings.corrections import (
    HIGH,
    LOW,
    NEITHER,
    OFF_TOPIC,
    Correction,
    corrections_table,
)
from polscale_core.text.index import Index

NO_SIDE = 0.15
SIDES = {LOW: -1.0, HIGH: 1.0, NEITHER: 0.0}

Reader = Callable[[Sequence[str]], tuple[np.ndarray, np.ndarray, np.ndarray]]
"""A model: from passages to their unit vectors, their relevance and their side."""


@dataclass(frozen=True, eq=False)
class Lessons:
    """The corrected passages. `table` has the analyst's `verdict`, the model's when `untaught`, and the model's
    when taught by all other corrections (`left_out`). `rows` are their places in the index, where they have any.
    """

    table: pd.DataFrame
    vectors: np.ndarray
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Reading:
    """The sorted `rows` of an index that were read. `relevance` runs from 0 to 1, and `side` from −1 to 1."""

    rows: np.ndarray
    vectors: np.ndarray = field(repr=False)
    relevance: np.ndarray
    side: np.ndarray
    threshold: float = 0.5
    lessons: Lessons | None = None

    @property
    def counts(self) -> np.ndarray:
        """Which passages are taken to be on the issue."""
        return self.relevance >= self.threshold

    @property
    def is_corrected(self) -> np.ndarray:
        return np.isin(self.rows, self.lessons.rows if self.lessons else [])

    def verdicts(self, relevance: np.ndarray, side: np.ndarray) -> np.ndarray:
        cases = [relevance < self.threshold, side <= -NO_SIDE, side >= NO_SIDE]
        return np.select(cases, [OFF_TOPIC, LOW, HIGH], NEITHER)

    def including(self, index: Index, rows: np.ndarray, read: Reader) -> "Reading":
        """This reading, with those of `rows` that it lacks."""
        if not len(rows := np.setdiff1d(rows, self.rows)):
            return self
        old, new = (self.rows, self.vectors, self.relevance, self.side), (rows, *read(index.quoted(rows)))
        order = np.argsort(np.r_[self.rows, rows])
        rows, vectors, relevance, side = (np.concatenate(pair)[order] for pair in zip(old, new, strict=True))
        return replace(self, rows=rows, vectors=vectors, relevance=relevance, side=side)


def taught(index: Index, reading: Reading, corrections: Sequence[Correction], read: Reader) -> Reading:
    """A corrected passage gets its verdict, wherever it stands, and passages like it move the same way."""
    if not corrections:
        return reading
    table = corrections_table(corrections)
    lesson_of = pc.index_in(index.passages, pa.array(table["passage"], pa.string())).fill_null(-1).to_numpy()
    quoted = np.flatnonzero(lesson_of >= 0)
    reading = reading.including(index, quoted, read)
    places = np.searchsorted(reading.rows, quoted)
    vectors, *untaught = read(list(table["passage"]))

    on_topic = (table["verdict"] != OFF_TOPIC).to_numpy()
    wanted = on_topic.astype(float), table["verdict"].map(SIDES).to_numpy(float)
    moved, left_out = [], []
    for values, model, labels in zip((reading.relevance, reading.side), untaught, wanted, strict=True):
        known = np.isfinite(labels)  # A passage that is off topic teaches nothing about sides.
        errors = (labels - model)[known]
        moved.append(values + expected_errors(reading.vectors, vectors[known], errors))
        moved[-1][places] = np.nan_to_num(labels)[lesson_of[quoted]]
        left_out.append(model.astype(float))
        left_out[-1][known] += left_out_errors(vectors[known], errors)
    table = table.assign(untaught=reading.verdicts(*untaught), left_out=reading.verdicts(*left_out))
    return replace(
        reading,
        relevance=moved[0].clip(0, 1),
        side=moved[1].clip(-1, 1),
        lessons=Lessons(table, vectors, quoted),
    )
