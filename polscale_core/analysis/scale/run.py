"""From a corpus to a scale: choose the usable texts, run the method, and label the result."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.anchoring import anchored
from polscale_core.analysis.scale.built_in import built_in_dimension
from polscale_core.analysis.scale.columns import COMPUTED_COLUMNS, flipped
from polscale_core.analysis.scale.counting import by_wordfish, by_wordscores
from polscale_core.analysis.scale.debates import by_wordshoal
from polscale_core.analysis.scale.fit import NOT_GENERAL, TOO_LITTLE, Fit
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.sample import BUDGET
from polscale_core.analysis.scale.unsupervised import unsupervised
from polscale_core.corpus import Corpus, Notice, Text
from polscale_core.errors import PolScaleError
from polscale_core.limits import MAX_SCALED_TEXTS
from polscale_core.memory import remembered
from polscale_core.methods.bootstrap import NORMAL_95
from polscale_core.models.encoder import UNREADABLE_LANGUAGES, pieces_of
from polscale_core.models.heads import shipped_heads
from polscale_core.models.word_space import WordSpace, word_space
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import (
    Axis,
    Named,
    ScaleSettings,
    Unsupervised,
    Wordfish,
    Wordscores,
    Wordshoal,
)
from polscale_core.text.index import Index, index_corpus
from polscale_core.text.language import LANGUAGE_NAMES

MIN_TEXTS = 4
MIN_PASSAGES = 4
MIN_COVERAGE = 0.1
TOO_SHORT = "too short to judge"
UNREADABLE = (
    "the language model cannot read {}. Wordfish can, and so can 'Let the texts decide' with your own word "
    "vectors. If that is not its language, correct it."
)
VECTORS_UNUSED = "Your word vectors do not cover every text, so the graph uses the built-in ones."


def scale_texts(corpus: Corpus, settings: ScaleSettings | None = None, *, budget: int = BUDGET) -> Scale:
    """Place the texts of `corpus` on one scale. A built-in dimension reads at most about `budget` passages.

    Raises PolScaleError if too few texts are usable (a built-in dimension needs one, and the other methods
    four), if none says anything on the dimension, or if the settings name a missing text.
    """
    settings = settings or ScaleSettings()
    texts, notices = sorted(corpus.texts, key=lambda text: text.batch), []
    index, rows = indexed(texts, settings)
    if settings.vectors and not isinstance(settings.axis, Unsupervised) and _misses_texts(index, settings):
        # Here the vectors shape only the graph, so they must not cost a text its position.
        settings, notices = replace(settings, vectors=None), [Notice("Method", VECTORS_UNUSED)]
    if reasons := _unusable(index, settings):
        notices[:0] = [
            Notice(t.label, reasons[row], True) for t, row in zip(texts, rows, strict=True) if row in reasons
        ]
        texts = [text for text, row in zip(texts, rows, strict=True) if row not in reasons]
        index, rows = indexed(texts, settings, notices)
    axis = _by_row(settings.axis, {text.label: int(row) for text, row in zip(texts, rows, strict=True)})
    space = word_space(index, settings.vectors) if settings.vectors else None
    fit = _fit(index, axis, space, settings.intervals, settings.seed, budget)

    if isinstance(axis, Named) and np.isnan(fit.position[index.fitted]).all():
        raise PolScaleError(f"The texts say nothing on this ({axis.title}), so there is no scale.")

    table = _table(texts, rows, index, fit, settings)
    table = flipped(table, fit.score_range) if settings.flip else table
    table, placing_notices = anchored(table, corpus, settings, fit.score_range)
    notices += placing_notices
    # That a text says nothing on a named dimension is a result, so its row stays.
    unplaced = table[table["position"].isna() & (not isinstance(axis, Named))]
    notices += [Notice(row.label, f"{row.flag}.", True) for row in unplaced.itertuples()]
    notices += [Notice("Method", note) for note in fit.notes]
    if settings.corrections and not isinstance(axis, Named):
        notices.append(Notice("Method", "The corrections were not used: only a named dimension takes them."))
    if settings.reference_scores and not isinstance(axis, Wordscores):
        notices.append(Notice("Method", "The reference scores were not used: only Wordscores takes them."))
    table = table.drop(unplaced.index).sort_values(["position", "label"])
    label_at = {row: text.label for text, row in zip(texts[::-1], rows[::-1], strict=True)}
    pivots = settings.pivots or (fit.pivots and (label_at[fit.pivots[0]], label_at[fit.pivots[1]]))

    def turned(pair: tuple[str, str]) -> tuple[str, str]:
        return (pair[1], pair[0]) if settings.flip else pair

    return Scale(
        table=table.reset_index(drop=True),
        corpus=corpus,
        settings=settings,
        ends=turned(fit.ends),
        pivots=turned(pivots) if pivots else None,
        method_notices=tuple(notices),
        rows=rows[table.index],
        index=index,
        fit=fit,
    )


def indexed(
    texts: list[Text], settings: ScaleSettings, skipped: list[Notice] | None = None
) -> tuple[Index, np.ndarray]:
    """The index of the distinct texts, and each text's row in it.

    Rows follow the batch and the content's digest, so neither the order nor the names of the files can change a number.
    """
    distinct = {text.digest: text for text in reversed(texts)}
    needed = 1 if isinstance(settings.axis, Named) and settings.axis.is_built_in else MIN_TEXTS
    if (fitted := sum(text.batch == 0 for text in distinct.values())) < needed:
        cause = f" {skipped[0]}" if skipped else " Empty texts and duplicates do not count. Add more texts."
        wanted = f"{needed} distinct usable texts" if needed > 1 else "usable texts"
        raise PolScaleError(f"This scale needs {wanted}; there are {fitted}.{cause}")
    if len(distinct) > MAX_SCALED_TEXTS:
        raise PolScaleError(
            f"There are {len(distinct):,} texts, and the limit is {MAX_SCALED_TEXTS:,}. "
            "Pool them by party or speaker, or filter them."
        )
    ordered = sorted(distinct.values(), key=lambda text: (text.batch, text.digest))
    nameless, row_of = (
        Corpus(tuple(t.nameless for t in ordered)),
        {t.digest: row for row, t in enumerate(ordered)},
    )
    index = index_corpus(nameless, pieces_of, settings.word_lists, isinstance(settings.axis, Wordshoal))
    return index, np.array([row_of[text.digest] for text in texts])


def _unusable(index: Index, settings: ScaleSettings) -> dict[int, str]:
    reasons, axis = {}, settings.axis
    if isinstance(axis, Named) or (
        isinstance(axis, Unsupervised) and (axis.measure == "passage" or not settings.vectors)
    ):
        for row, language in enumerate(index.text_language):
            if language in UNREADABLE_LANGUAGES:
                reasons[row] = UNREADABLE.format(LANGUAGE_NAMES[language])
    if settings.vectors:
        for row, share in enumerate(_coverage(index, settings)):
            if share < MIN_COVERAGE:
                reasons[row] = f"the word vectors know only {share:.0%} of its words. Check its language."
    return reasons | dict.fromkeys(np.flatnonzero(index.lengths == 0).tolist(), "it has no words.")


def _misses_texts(index: Index, settings: ScaleSettings) -> bool:
    return bool((_coverage(index, settings)[index.lengths > 0] < MIN_COVERAGE).any())


def _coverage(index: Index, settings: ScaleSettings) -> np.ndarray:
    return index.counts @ word_space(index, settings.vectors).known / np.maximum(index.lengths, 1)


def _by_row(axis: Axis[str], row_of: dict[str, int]) -> Axis[int]:
    """The axis with rows in place of labels, so that its fit outlives a change of label."""

    def row(label: str) -> int:
        if label not in row_of:
            raise PolScaleError(f"No usable text is called '{label}'. Choose from the texts' labels.")
        return row_of[label]

    if isinstance(axis, Wordscores):
        return Wordscores(tuple((row(label), score) for label, score in axis.references))
    if not isinstance(axis, Unsupervised):
        return axis
    pivots = (row(axis.pivots[0]), row(axis.pivots[1])) if axis.pivots else None
    if pivots and pivots[0] == pivots[1]:
        raise PolScaleError("The two pivots are copies of one text. Choose two different texts.")
    return Unsupervised(axis.measure, axis.as_published, pivots)


@remembered(24)
def _fit(
    index: Index, axis: Axis[int], space: WordSpace | None, intervals: bool, seed: int, budget: int
) -> Fit:
    match axis:
        case Named(dimension=Dimension() as dimension):
            from polscale_core.analysis.scale.own import own_dimension

            return own_dimension(index, dimension, axis.corrections)
        case Named(dimension=name):
            return built_in_dimension(index, str(name), shipped_heads(), axis.corrections, budget)
        case Unsupervised():
            return unsupervised(index, space or word_space(index), axis, intervals=intervals, seed=seed)
        case Wordfish():
            return by_wordfish(index, intervals=intervals, seed=seed)
        case Wordshoal():
            return by_wordshoal(index, intervals=intervals, seed=seed)
        case Wordscores():
            return by_wordscores(index, axis.references, intervals=intervals, seed=seed)


def _table(
    texts: list[Text], rows: np.ndarray, index: Index, fit: Fit, settings: ScaleSettings
) -> pd.DataFrame:
    position = fit.position
    short = (np.bincount(index.passage_text) < MIN_PASSAGES) & np.isfinite(position)
    # Resampling next to no evidence gives a narrow interval, when in truth the text could be anywhere.
    anywhere = NORMAL_95 * np.nanstd(position[index.fitted])
    is_guess = short | np.isin(fit.flags, [TOO_LITTLE, NOT_GENERAL])
    margin = np.where(is_guess, np.maximum(fit.margin, anywhere), fit.margin)
    labels, flags = [text.label for text in texts], []
    first_label: dict[int, str] = {}
    for label, row in zip(labels, rows, strict=True):
        original = first_label.setdefault(row, label)
        marks = (
            fit.flags[row],
            TOO_SHORT if short[row] else "",
            f"duplicate of {original}" if original != label else "",
        )
        flags.append("; ".join(filter(None, marks)))
    columns = {"label": labels, "language": index.text_language[rows], "position": position[rows]}
    if settings.intervals:
        columns |= {"low": (position - margin)[rows], "high": (position + margin)[rows]}
    columns |= {name: values[rows] for name, values in fit.columns.items()}
    if not settings.intervals:
        columns = {name: values for name, values in columns.items() if not name.startswith("score_")}
    columns |= {"flag": flags, "words": index.lengths[rows]}
    if fit.standard_error is not None:
        columns["se"] = fit.standard_error[rows]
    if settings.vectors:
        columns["coverage"] = _coverage(index, settings)[rows]
    metadata = pd.DataFrame([text.metadata for text in texts]).fillna("")
    metadata = metadata.drop(columns=["label", "language"], errors="ignore")
    return pd.DataFrame(columns).join(
        metadata.rename(columns=lambda c: f"{c} (metadata)" if c in COMPUTED_COLUMNS else c)
    )
