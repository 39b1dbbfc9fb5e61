"""Let the texts decide: the method of Glavaš, Nanni & Ponzetto (2017)."""

import numpy as np

from polscale_core.analysis.scale.fit import NOT_GENERAL, Fit, bootstrap_said, direction
from polscale_core.analysis.scale.later import stretch_said, with_later
from polscale_core.analysis.scale.measures import (
    borrows_passages,
    language_removal,
    resampled_similarities,
    run_vectors,
    similarity,
)
from polscale_core.errors import PolScaleError
from polscale_core.methods.bootstrap import NORMAL_95, margin, resample_count
from polscale_core.methods.glavas import Pivots, propagate, stretch
from polscale_core.methods.placing import by_regression
from polscale_core.models.word_space import WordSpace
from polscale_core.settings.scale import Unsupervised
from polscale_core.text.index import Index

THIN_NOTE = (
    "Texts in a language with fewer than three texts are compared by whole passages, because single words "
    "cannot tell such a language from its texts' views."
)
ALIGNMENT_NOTE = (
    "Alignment is too slow to resample, so its intervals are approximate: each has the width of that text's "
    "interval under aggregation, with the same pivots."
)


def unsupervised(
    index: Index, space: WordSpace, axis: Unsupervised[int], *, intervals: bool, seed: int
) -> Fit:
    measure, published, pivots, size = axis.measure, axis.as_published, axis.pivots, index.fitted_count
    if pivots and max(pivots) >= size:
        raise PolScaleError("A pivot was placed on the scale later. Choose texts that it is fitted on.")
    among_fitted = similarity(index, space, measure, published)[:size, :size]
    raw, ends = propagate(among_fitted, pivots=pivots, published=published)
    position, gaps = np.full(index.text_count, np.nan), np.zeros((resample_count(size), index.text_count))
    position[:size] = stretch(raw)
    if pivots is None and direction(position[:size], index.lengths[:size]) < 0:
        position, ends = -position, (ends[1], ends[0])
    notes = [THIN_NOTE] if borrows_passages(index, measure, published) else []
    if intervals and measure == "alignment":
        gaps[:, :size] = _deviations(index, space, "aggregation", published, ends, seed)
        notes.append(ALIGNMENT_NOTE)
    elif intervals:
        gaps[:, :size] = _deviations(index, space, measure, published, pivots, seed)
    as_new, error, is_general = _as_new(index, space, axis, position)
    position = with_later(index, position, as_new)
    said = (
        f"Positions come from harmonic propagation between two pivots over the graph of {measure} similarity"
        f"{', exactly as published' if published else ', with PolScale’s rule for the pivots'}.",
        *bootstrap_said(intervals, resample_count(size), seed),
        *notes,
        *stretch_said(index, "a regression of the fitted positions on the texts' vectors"),
    )
    return Fit(
        position,
        np.where(index.fitted, margin(gaps), NORMAL_95 * error),
        np.where(index.fitted | is_general, "", NOT_GENERAL),
        pivots=ends,
        notes=tuple(notes),
        said=said,
        free_axis=None if pivots else np.full(index.text_count, "all"),
        deviations=gaps,
    )


def _deviations(
    index: Index, space: WordSpace, measure: str, published: bool, pivots: Pivots | None, seed: int
) -> np.ndarray:
    """Each resample is turned to face the full fit, but not stretched: that would pin the ends in place."""

    def centred(matrix: np.ndarray) -> np.ndarray:
        positions = propagate(matrix, pivots=pivots, published=published)[0]
        return positions - positions.mean()

    size = index.fitted_count
    full = centred(similarity(index, space, measure, published)[:size, :size])
    resamples = np.array([*map(centred, resampled_similarities(index, space, measure, published, seed))])
    if pivots is None:
        resamples *= np.where(resamples @ full < 0, -1, 1)[:, None]
    return (resamples - full) * 2 / np.ptp(full)


def _as_new(
    index: Index, space: WordSpace, axis: Unsupervised[int], position: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's place if it is taken for new, the standard error, and whether that place means anything."""
    as_new, error = np.full((2, index.text_count), np.nan)
    is_general, removal = np.ones(index.text_count, bool), language_removal(index)
    languages = np.ones((index.text_count, 1)) if axis.as_published else removal.removed_shares
    is_thin = removal.thin_texts & borrows_passages(index, axis.measure, axis.as_published)
    for measure, texts, known in (
        (axis.measure, ~is_thin, np.where(is_thin, np.nan, position)),
        ("passage", is_thin, position),
    ):
        if (texts & ~index.fitted).any():
            runs = list(run_vectors(index, space, measure, axis.as_published))
            run_text = np.repeat(np.arange(len(runs)), [len(each) for each in runs])
            landed, errors, is_general[texts] = by_regression(
                np.concatenate(runs), run_text, languages, known
            )
            as_new[texts], error[texts] = landed[texts], errors[texts]
    return as_new, error, is_general
