"""Keep the numbers of a scale as they were, while later texts are placed on it.

Each method fits on the first batch alone, so the old positions come out again. But another version or processor
may compute them a little differently, and a bootstrap draws anew. So the old numbers are restored exactly, and
the new ones are put in their units.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.columns import flipped, stretched
from polscale_core.corpus import Corpus, Notice, Text, short_id
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.results import MEASURES
from polscale_core.settings.anchors import Anchors
from polscale_core.settings.scale import ScaleSettings

FIXED = "Fixed scale"
ANCHORED = [column for measure, others in MEASURES.items() for column in (measure, *others)]
MIN_LINKS = 3
REFITTED = "The fitted texts or the settings have changed since texts were placed, so the numbers are not the old ones."
SAME, TOO_DIFFERENT = 0.01, 0.35  # The scatter between old and recomputed positions, in standard deviations.


def anchors_of(table: pd.DataFrame, texts: Sequence[Text], settings: ScaleSettings) -> Anchors:
    digests = {text.label: text.digest for text in texts}
    numbers = table.set_index("label").filter(ANCHORED).dropna()
    rows = {digests[label]: tuple(values) for label, *values in numbers.itertuples()}
    return Anchors(_basis(texts, settings), settings.flip, tuple(numbers), tuple(rows.items()))


def _basis(texts: Sequence[Text], settings: ScaleSettings) -> str:
    """All that decides the fitted texts' numbers, but for labels, the flip and where a file of vectors lies."""
    digests = {text.label: text.digest for text in texts}
    references = settings.reference_scores if settings.method == "wordscores" else ()
    unlabelled = replace(
        settings,
        pivots=settings.pivots and (digests[settings.pivots[0]], digests[settings.pivots[1]]),
        reference_scores=tuple(sorted((digests[label], score) for label, score in references)),
    )
    lists = settings.word_lists
    fitted = sorted({text.digest for text in texts if text.batch == 0})
    resampling = settings.intervals, settings.seed
    return short_id(unlabelled.axis, sorted(lists.stop_words), sorted(lists.phrases), resampling, fitted)


def anchored(
    table: pd.DataFrame, corpus: Corpus, settings: ScaleSettings, score_range: tuple[int, int] | None
) -> tuple[pd.DataFrame, list[Notice]]:
    """`table` with its anchors, and a column that tells the fitted texts from the later ones."""
    by_label = {text.label: text for text in corpus.texts}
    texts = [by_label[label] for label in table["label"]]
    notices = []
    if (is_later := np.array([text.batch > 0 for text in texts])).any():
        table = table.assign(placement=np.where(is_later, "placed later", "fitted"))
        message = f"The scale is fitted on {counted((~is_later).sum(), 'text')}. Placed on it later, with no say in it:"
        notices.append(Notice(FIXED, f"{message} {counted(is_later.sum(), 'text')}."))
    if (anchors := settings.anchors) is None:
        return table, notices
    if anchors.basis != _basis(corpus.texts, settings):
        return table, [*notices, Notice("Fitted anew", REFITTED)]
    old = pd.DataFrame.from_dict(dict(anchors.rows), orient="index", columns=list(anchors.columns))
    old = old.reindex([text.digest for text in texts]).set_axis(table.index)
    if anchors.flipped != settings.flip:
        old = flipped(old, score_range)
    scatters = []
    for measure in old.columns.intersection(table.columns).intersection(list(MEASURES)):
        both = old[measure].notna() & table[measure].notna()
        then, now = old[measure][both].to_numpy(), table[measure][both].to_numpy()
        if len(then) and not np.allclose(then, now, atol=SAME * then.std()):
            slope = np.polyfit(now, then, 1)[0] if len(set(now)) >= MIN_LINKS else 1
            table = stretched(table, measure, slope, np.mean(then - slope * now))
            scatters.append(np.std(then - slope * now) / (then.std() or 1))
    table.update(old)
    return table, notices + ([_link_notice(max(scatters))] if scatters else [])


def _link_notice(scatter: float) -> Notice:
    cause = (
        f"Computed again, the old positions differ by {scatter:.2f} standard deviations, as can happen when "
        "another version of PolScale made them"
    )
    if scatter > TOO_DIFFERENT:
        raise PolScaleError(
            f"{cause}. That is too much to place texts on the old scale. Fit it anew on all texts."
        )
    return Notice(
        FIXED,
        f"{cause}. They were kept. The new ones are in their units, with that much more doubt.",
    )
