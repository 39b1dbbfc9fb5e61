"""For the analyst who teaches a dimension: what counts now, what to label next, and how well the model has learned."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.reading import Reading
from polscale_core.analysis.scale.result import Scale
from polscale_core.errors import PolScaleError
from polscale_core.methods.teaching import most_helpful
from polscale_core.plurals import counted

LABELS_FOR_AGREEMENT = 20
CANDIDATES = 600


@dataclass(frozen=True)
class Agreement:
    """The share of the analyst's labels that the model gives, when taught by all the others, with its 95%
    interval, and the share that it gave untaught.
    """

    labels: int
    share: float
    low: float
    high: float
    untaught: float

    def __str__(self) -> str:
        return (
            f"Taught by the other labels, the model agrees with {self.share:.0%} of the {self.labels} labels "
            f"(leave-one-out; 95% interval {self.low:.0%} to {self.high:.0%}). Untaught, it agrees with "
            f"{self.untaught:.0%}."
        )


def agreement(scale: Scale) -> Agreement | None:
    """None until there are 20 corrections."""
    lessons = _reading(scale).lessons
    if lessons is None or len(table := lessons.table) < LABELS_FOR_AGREEMENT:
        return None
    from scipy.stats import binomtest

    taught, untaught = (int((table[column] == table["verdict"]).sum()) for column in ("left_out", "untaught"))
    low, high = binomtest(taught, len(table)).proportion_ci(method="wilson")
    return Agreement(len(table), taught / len(table), float(low), float(high), untaught / len(table))


def teaching_said(scale: Scale) -> list[str]:
    """For the methods paragraph."""
    if scale.fit.reading is None or (lessons := scale.fit.reading.lessons) is None:
        return []
    table, found = lessons.table, agreement(scale)
    said = (
        f"The analyst labelled {counted(len(table), 'passage')}, correcting the model on "
        f"{(table['verdict'] != table['untaught']).sum()}. The labels replaced its judgement of those passages, "
        "and moved that of similar ones by Gaussian process regression."
    )
    return [said, str(found)] if found else [said]


def counted_passages(scale: Scale) -> pd.DataFrame:
    """Every passage that counts toward a position, with its `side` from −1 (the low pole) to 1."""
    reading = _reading(scale)
    table = _described(scale, np.flatnonzero(reading.counts))
    return table.loc[
        (table["relevance"] * table["side"].abs()).sort_values(ascending=False, kind="stable").index
    ].sort_values("label", kind="stable", ignore_index=True)


def passages_to_label(scale: Scale, *, count: int = 10) -> pd.DataFrame:
    """The passages whose labels would help most: doubtful ones that are like many other doubtful ones."""
    reading = _reading(scale)
    doubt = _doubt(reading) * ~reading.is_corrected
    places = np.argsort(-doubt, kind="stable")[: min(CANDIDATES, np.count_nonzero(doubt))]
    labelled = reading.lessons.vectors if reading.lessons else reading.vectors[:0]
    chosen = most_helpful(reading.vectors[places], doubt[places], labelled, count)
    return _described(scale, places[chosen]).drop_duplicates("passage", ignore_index=True)


def _doubt(reading: Reading) -> np.ndarray:
    """The chance that a passage's relevance or its side is wrong."""
    relevance = reading.relevance
    return np.minimum(relevance, 1 - relevance) + relevance * reading.counts * (1 - np.abs(reading.side)) / 2


def _described(scale: Scale, places: np.ndarray) -> pd.DataFrame:
    reading, index = _reading(scale), scale.index
    rows = reading.rows[places]
    texts = pd.DataFrame({"text": scale.rows, "label": scale.table["label"]})
    table = pd.DataFrame(
        {
            "text": index.passage_text[rows],
            "passage": pd.array(index.quoted(rows), "str"),
            "verdict": reading.verdicts(reading.relevance, reading.side)[places],
            "side": reading.side[places],
            "relevance": reading.relevance[places],
            "source": pd.array([index.passage_parts[row].source for row in rows], "str"),
        }
    )
    return table.merge(texts)[["label", *table.columns[1:]]]


def _reading(scale: Scale) -> Reading:
    if scale.fit.reading is None:
        raise PolScaleError(
            "Only a built-in dimension or one of your own judges single passages. Choose one."
        )
    return scale.fit.reading
