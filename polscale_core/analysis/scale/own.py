"""Scale texts on the analyst's own dimension: find the passages on the issue, judge their sides, and pool them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from polscale_core.analysis.scale.fit import SAYS_NOTHING, Fit
from polscale_core.analysis.scale.poles import pole_warnings
from polscale_core.analysis.scale.reading import NO_SIDE, Reading, taught
from polscale_core.analysis.scale.search import best_of_each, quick_search, search, with_words
from polscale_core.choices import KEYWORDS
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.methods.arrays import unit
from polscale_core.methods.sides import in_context, mean_sides
from polscale_core.models import judge
from polscale_core.models.encoder import encode
from polscale_core.settings.corrections import Correction
from polscale_core.settings.dimensions import Dimension
from polscale_core.text.index import Index

JUDGED_IN_ALL = 1000
JUDGED_PER_TEXT = 8, 60
SEARCHED_PER_JUDGED = 4
FIRST_MATCHES = 16
MIN_CLOSENESS = 0.25
MIN_SPREAD = 0.15  # Where all texts agree, their small differences must not be stretched over the whole axis.
TAKES_NO_SIDE = "takes no clear side"


@dataclass(frozen=True)
class Poles:
    low: tuple[str, ...]
    high: tuple[str, ...]

    def read(self, passages: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each passage is judged beside the nearest statement of each pole."""
        vectors, pairs, cosine = unit(encode(passages)), [], np.zeros(len(passages))
        for statements in (self.low, self.high):
            cosines = vectors @ unit(encode(statements)).T
            nearest, cosine = cosines.argmax(axis=1), np.maximum(cosine, cosines.max(axis=1))
            pairs += [(passage, statements[place]) for passage, place in zip(passages, nearest, strict=True)]
        relevance, support = (values.reshape(2, -1) for values in judge.judge(pairs))
        side = (relevance[1] * support[1] - relevance[0] * support[0]) / relevance.sum(axis=0)
        return vectors, relevance.mean(axis=0) * expit((cosine - 0.38) / 0.04), side


def own_dimension(index: Index, dimension: Dimension, corrections: Sequence[Correction]) -> Fit:
    reading = own_reading(index, dimension, corrections)
    counts, size = reading.counts, index.text_count
    text, side = index.passage_text[reading.rows[counts]], reading.side[counts]
    mean, error = mean_sides(text, reading.relevance[counts], side, size)
    fitted = mean[index.fitted & np.isfinite(mean)]
    if not len(fitted):
        raise PolScaleError(
            f"No text discusses this issue ({dimension.title}), so there is no scale. If they should, reword the "
            "statements, add keywords or lower the relevance."
        )
    centre, spread, margin = fitted.mean(), max(fitted.std(), MIN_SPREAD), 1.96 * error
    has_side = np.bincount(text, np.abs(side) >= NO_SIDE, size) > 0
    return Fit(
        position=(mean - centre) / spread,
        margin=margin / spread,
        flags=np.select([np.isnan(mean), ~has_side], [SAYS_NOTHING, TAKES_NO_SIDE], ""),
        ends=(dimension.low_end, dimension.high_end),
        passage_pull=pd.Series(reading.relevance[counts] * side, reading.rows[counts]),
        reading=reading,
        columns={
            "score": mean,
            "score_low": (mean - margin).clip(-1, 1),
            "score_high": (mean + margin).clip(-1, 1),
            "passages": np.bincount(text, minlength=size),
        },
        score_range=(-1, 1),
        notes=(*pole_warnings(dimension), *_notes(dimension, side)),
        said=_said(index, dimension),
    )


def own_reading(index: Index, dimension: Dimension, corrections: Sequence[Correction] = ()) -> Reading:
    poles = Poles(dimension.low, dimension.high)
    reading = replace(_first_reading(index, poles), threshold=dimension.relevance)
    also, never = with_words(index, dimension.also_words), with_words(index, dimension.never_words)
    if dimension.only_words:
        never |= ~with_words(index, dimension.only_words)
    reading = reading.including(index, _best_of(index, np.flatnonzero(also & ~never), poles), poles.read)
    reading = taught(index, reading, corrections, poles.read)
    cases = [reading.is_corrected, never[reading.rows], also[reading.rows]]
    relevance = in_context(index.passage_text[reading.rows], reading.relevance)
    return replace(reading, relevance=np.select(cases, [reading.relevance, 0, 1], relevance))


def _quota(index: Index) -> int:
    return int(np.clip(JUDGED_IN_ALL // index.fitted_count, *JUDGED_PER_TEXT))


@remembered(8)
def _first_reading(index: Index, poles: Poles) -> Reading:
    found = search(index, poles.low + poles.high, SEARCHED_PER_JUDGED * _quota(index))
    scores = np.where(found.closeness >= MIN_CLOSENESS, found.closeness, np.nan)
    rows = found.rows[best_of_each(index.passage_text[found.rows], scores, _quota(index))]
    return Reading(rows, *poles.read(index.quoted(rows)))


def _best_of(index: Index, rows: np.ndarray, poles: Poles) -> np.ndarray:
    return rows


def _notes(dimension: Dimension, sides: np.ndarray) -> tuple[str, ...]:
    ends = {dimension.low_end: sides <= -NO_SIDE, dimension.high_end: sides >= NO_SIDE}
    return tuple(
        f"No passage speaks for one pole ({end}), so the texts differ only in how firmly they take the other."
        for end, speaks in ends.items()
        if not speaks.any()
    )


def _said(index: Index, dimension: Dimension) -> tuple[str, ...]:
    rules = {rule.lower(): getattr(dimension, name) for name, rule in KEYWORDS.items()}
    return (
        f"Each text was searched for its {_quota(index)} passages nearest to the statements. An entailment model "
        f"({judge.MODEL}, revision {judge.REVISION}, tuned by PolScale on model-labelled passages) judged the "
        f"relevance and side of each, and those with a relevance of {dimension.relevance:g} or more counted.",
        *(f"The analyst's rule was: {rule} {' or '.join(words)}." for rule, words in rules.items() if words),
        "A score is the mean side of a text's passages, from −1 to 1, and a position is the score standardised over "
        "the texts that have one. Intervals are 95% intervals of that mean.",
    )


def first_matches(index: Index, dimension: Dimension) -> pd.DataFrame:
    """A quick look while the poles are being written: a few passages on the issue, with their text and side."""
    poles = Poles(dimension.low, dimension.high)
    rows = quick_search(index, poles.low + poles.high, FIRST_MATCHES)
    _, relevance, side = poles.read(passages := index.quoted(rows))
    table = pd.DataFrame({"text": index.passage_text[rows], "passage": passages, "side": side})
    table = table[(relevance >= dimension.relevance) & (np.abs(side) >= NO_SIDE)]
    return table.drop_duplicates("passage").sort_values("side", key=np.abs, ascending=False)
