"""Let the texts decide: the method of Glavaš, Nanni & Ponzetto (2017)."""

import numpy as np

from polscale_core.analysis.scale.fit import Fit, bootstrap_said, direction
from polscale_core.analysis.scale.measures import borrows_passages, resampled_similarities, similarity
from polscale_core.errors import PolScaleError
from polscale_core.methods.bootstrap import margin, resample_count
from polscale_core.methods.glavas import Pivots, graph_weights, propagate, stretch
from polscale_core.models.word_space import WordSpace
from polscale_core.settings.scale import Unsupervised
from polscale_core.text.index import Index

UNLINKED = "it is less like every text on the scale than any two of those are like each other"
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
    measure, published, pivots = axis.measure, axis.as_published, axis.pivots
    if pivots and max(pivots) >= index.fitted_count:
        raise PolScaleError("A pivot was placed on the scale later. Choose texts that it is fitted on.")
    to_fitted = similarity(index, space, measure, published)[:, index.fitted]
    raw, ends = propagate(to_fitted, pivots=pivots, published=published)
    position = stretch(raw, index.fitted_count)
    if pivots is None and direction(position[index.fitted], index.lengths[index.fitted]) < 0:
        position, ends = -position, (ends[1], ends[0])
    unlinked = ~graph_weights(to_fitted).any(axis=1)
    position[unlinked] = np.nan
    notes = [THIN_NOTE] if borrows_passages(index, measure, published) else []
    gaps = np.zeros((1, len(raw)))
    if intervals and measure == "alignment":
        gaps = _deviations(index, space, "aggregation", published, ends, seed)
        notes.append(ALIGNMENT_NOTE)
    elif intervals:
        gaps = _deviations(index, space, measure, published, pivots, seed)
    said = (
        f"Positions come from harmonic propagation between two pivots over the graph of {measure} similarity"
        f"{', exactly as published' if published else ', with PolScale’s rule for the pivots'}.",
        *bootstrap_said(intervals, resample_count(index.fitted_count), seed),
        *notes,
    )
    return Fit(
        position,
        margin(gaps),
        np.where(unlinked, UNLINKED, ""),
        pivots=ends,
        notes=tuple(notes),
        said=said,
        deviations=gaps,
    )


def _deviations(
    index: Index, space: WordSpace, measure: str, published: bool, pivots: Pivots | None, seed: int
) -> np.ndarray:
    """Each resample is turned to face the full fit, but not stretched: that would pin the ends in place."""

    fitted = index.fitted_count

    def centred(matrix: np.ndarray) -> np.ndarray:
        positions = propagate(matrix[:, :fitted], pivots=pivots, published=published)[0]
        return positions - positions[:fitted].mean()

    full = centred(similarity(index, space, measure, published))
    resamples = np.array([*map(centred, resampled_similarities(index, space, measure, published, seed))])
    if pivots is None:
        resamples *= np.where(resamples[:, :fitted] @ full[:fitted] < 0, -1, 1)[:, None]
    return (resamples - full) * 2 / np.ptp(full[:fitted])
