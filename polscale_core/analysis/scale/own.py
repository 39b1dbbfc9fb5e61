"""Scale texts on the analyst's own dimension: find the passages on the issue, judge their sides, and pool them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.fit import SAYS_NOTHING, Fit
from polscale_core.analysis.scale.poles import PoleJudge, ally_of, pole_warnings
from polscale_core.analysis.scale.reading import NO_SIDE, Reader, Reading, taught
from polscale_core.analysis.scale.search import best_of_each, quick_search, search, with_words
from polscale_core.choices import DIMENSIONS, KEYWORDS
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.methods.arrays import spans, unit
from polscale_core.methods.bootstrap import NORMAL_95
from polscale_core.methods.sides import in_context, mean_sides, wording_of_sides
from polscale_core.methods.teaching import expected_errors
from polscale_core.models.encoder import encode
from polscale_core.models.judge import MODEL, REVISION
from polscale_core.settings.corrections import Correction
from polscale_core.settings.dimensions import Dimension
from polscale_core.text.index import Index

JUDGED_IN_ALL = 1000
JUDGED_PER_TEXT = 8, 60
SEARCHED_PER_JUDGED = 4
FIRST_MATCHES = 16
JUDGED_AT_ONCE = 24
ADDED_IN_ALL = 250
MIN_CLOSENESS = 0.3, 0.4
MAX_GAP = 0.2  # A passage this much further from the statements than its text's nearest is not worth judging.
MIN_SPREAD = 0.15  # Where all texts agree, their small differences must not be stretched over the whole axis.
TELLING = 0.25  # A weaker passage counts, but is too often on the wrong side to be quoted for it.
TAKES_NO_SIDE = "takes no clear side"


def own_dimension(index: Index, dimension: Dimension, corrections: Sequence[Correction]) -> Fit:
    reading = own_reading(index, dimension, corrections)
    counts, size = reading.counts, index.text_count
    text, side = index.passage_text[reading.rows[counts]], reading.side[counts]
    mean, error = mean_sides(text, reading.relevance[counts], side, size)
    fitted = mean[index.fitted & np.isfinite(mean)]
    if not len(fitted):
        raise PolScaleError(
            f"No text discusses this issue ({dimension.title}), so there is no scale. If they should, write more "
            "concrete statements, add keywords or lower the relevance."
        )
    centre, spread, margin = fitted.mean(), max(fitted.std(), MIN_SPREAD), NORMAL_95 * error
    has_side = np.bincount(text, np.abs(side) >= NO_SIDE, size) > 0
    pull = pd.Series(reading.relevance[counts] * side, reading.rows[counts])
    return Fit(
        position=(mean - centre) / spread,
        margin=margin / spread,
        flags=np.select([np.isnan(mean), ~has_side], [SAYS_NOTHING, TAKES_NO_SIDE], ""),
        ends=(dimension.low_end, dimension.high_end),
        passage_pull=pull[pull.abs() >= TELLING],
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
    first, judge = _first_reading(index, dimension.low, dimension.high)
    reading = replace(first, threshold=dimension.relevance)
    also, never = with_words(index, dimension.also_words), with_words(index, dimension.never_words)
    if dimension.only_words:
        never |= ~with_words(index, dimension.only_words)
    added = _added_rows(index, first, also & ~never)
    reading = reading.including(
        index, added, judge.read if len(added) <= JUDGED_AT_ONCE else _by_likeness(first)
    )
    reading = taught(index, reading, corrections, judge.read)
    cases = [reading.is_corrected, never[reading.rows], also[reading.rows]]
    relevance = in_context(index.passage_text[reading.rows], reading.relevance * ~never[reading.rows])
    return replace(reading, relevance=np.select(cases, [reading.relevance, 0, 1], relevance))


def _quota(index: Index) -> int:
    return int(np.clip(JUDGED_IN_ALL // index.fitted_count, *JUDGED_PER_TEXT))


@remembered(8)
def _first_reading(index: Index, low: tuple[str, ...], high: tuple[str, ...]) -> tuple[Reading, PoleJudge]:
    found, closeness = search(index, low + high, SEARCHED_PER_JUDGED * _quota(index))
    texts = index.passage_text[found]
    best = pd.Series(closeness).groupby(texts).transform("max").to_numpy()
    is_close = closeness >= np.clip(best - MAX_GAP, *MIN_CLOSENESS)
    rows = found[best_of_each(texts, np.where(is_close, closeness, np.nan), _quota(index))]

    judge, texts = PoleJudge(low, high, ally_of(Dimension(low, high))), index.passage_text[rows]
    vectors, relevance, side = judge.read(index.quoted(rows))
    teaches = index.fitted[texts] & (relevance >= Dimension.relevance)
    wording = wording_of_sides(
        *(each[teaches] for each in (vectors, texts, index.text_language[texts], relevance, side))
    )
    return Reading(rows, vectors, relevance, wording.settled(vectors, side)), replace(judge, wording=wording)


def _added_rows(index: Index, first: Reading, has_keyword: np.ndarray) -> np.ndarray:
    """Of the unread passages with a keyword, a few from each text, evenly spread."""
    rows = np.setdiff1d(np.flatnonzero(has_keyword), first.rows)
    limit = max(ADDED_IN_ALL // index.fitted_count, 1)
    of_texts = (rows[span] for span in spans(index.passage_text[rows], index.text_count))
    return np.concatenate([each[:: -(-len(each) // limit) or 1] for each in of_texts])


def _by_likeness(judged: Reading) -> Reader:
    """The judge would take seconds over many passages. These get the side of the judged ones that they resemble."""
    known, sides = judged.vectors[judged.counts], judged.side[judged.counts]

    def read(passages: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        vectors = unit(encode(passages))
        return vectors, np.zeros(len(vectors)), expected_errors(vectors, known, sides).clip(-1, 1)

    return read


def _notes(dimension: Dimension, sides: np.ndarray) -> tuple[str, ...]:
    ends = {dimension.low_end: sides <= -NO_SIDE, dimension.high_end: sides >= NO_SIDE}
    return tuple(
        f"No passage speaks for one pole ({end}), so the texts differ only in how firmly they take the other."
        for end, speaks in ends.items()
        if not speaks.any()
    )


def _said(index: Index, dimension: Dimension) -> tuple[str, ...]:
    rules = {rule.lower(): getattr(dimension, name) for name, rule in KEYWORDS.items()}
    allies = filter(None, [_first_reading(index, dimension.low, dimension.high)[1].ally])
    return (
        f"Each text was searched for its {_quota(index)} passages nearest to the statements. An entailment model "
        f"({MODEL}, revision {REVISION}, tuned by PolScale on model-labelled passages) judged the "
        f"relevance and side of each, and those with a relevance of {dimension.relevance:g} or more counted. Doubtful "
        "sides were settled by the wording that sets the texts apart on this issue.",
        *(
            f"The model of the built-in dimension {DIMENSIONS[issue]} had an equal say in the sides."
            for issue, _ in allies
        ),
        *(f"The analyst's rule was: {rule} {' or '.join(words)}." for rule, words in rules.items() if words),
        "A score is the mean side of a text's passages, from −1 to 1, and a position is the score standardised over "
        "the texts that have one. Intervals are 95% intervals of that mean.",
    )


def first_matches(index: Index, dimension: Dimension) -> pd.DataFrame:
    """A quick look while the poles are being written: a few passages on the issue, with their text and side."""
    poles = PoleJudge(dimension.low, dimension.high)
    rows = quick_search(index, poles.low + poles.high, FIRST_MATCHES)
    _, relevance, side = poles.read(passages := index.quoted(rows))
    table = pd.DataFrame({"text": index.passage_text[rows], "passage": passages, "side": side})
    table = table[(relevance >= dimension.relevance) & (np.abs(side) >= NO_SIDE)]
    return table.drop_duplicates("passage").sort_values("side", key=np.abs, ascending=False)
