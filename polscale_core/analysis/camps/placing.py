"""A loading for each of the leading people, as published or from all the evidence."""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.blocks import Blocks, blocks_of
from polscale_core.analysis.camps.cast import Cast
from polscale_core.analysis.camps.cues import cues_of, hints_of
from polscale_core.errors import PolScaleError
from polscale_core.methods import affinity
from polscale_core.methods.chen_wu import bipolarise, eigenvectors, ratio, resampled
from polscale_core.settings.names import NameSettings

_MEMBER = 3.0


@dataclass(frozen=True)
class Placement:
    blocks: Blocks
    correlation: np.ndarray
    affinity: np.ndarray
    loadings: np.ndarray
    samples: np.ndarray


def place(cast: Cast, settings: NameSettings, *, bootstrap: bool = True) -> Placement:
    blocks = blocks_of(cast, settings.block, settings.beta, as_published=settings.as_published)
    if blocks.cosine.max() < settings.beta:
        raise PolScaleError(
            f"The off-topic threshold of {settings.beta:g} drops every block. "
            f"Lower it to {np.floor(blocks.cosine.max() * 100) / 100:g} or less."
        )
    if settings.axis > cast.people:
        raise PolScaleError(f"{cast.people} people have no axis {settings.axis}. Choose an earlier one.")
    # Each list has the whole corpus and then, with the bootstrap, the samples.
    affinities = correlations = blocks.correlations(settings.alpha, cast.weights[: 1 + bootstrap])
    if settings.as_published:
        say = (blocks.counts.T @ blocks.kept > 0).astype(float)
    else:
        affinities, say = _combined(cast, correlations, settings)
    matrices = [each * np.outer(say, say).astype(each.dtype) for each in affinities]
    if settings.camps and not settings.as_published:
        loadings, *samples = _guided(cast, matrices, say, settings)
    else:
        loadings, *samples = _unguided(cast, blocks, matrices, say, settings)
    loadings = ratio(loadings[0], np.linalg.norm(loadings, axis=1)).round(10) + 0.0
    drawn = samples[0] if samples else np.empty((0, cast.people))
    return Placement(blocks, correlations[0][0], affinities[0][0], loadings, drawn)


def _combined(
    cast: Cast, correlations: list[np.ndarray], settings: NameSettings
) -> tuple[list[np.ndarray], np.ndarray]:
    """The sum of all the evidence about each pair, and the say that each person has in the axis."""
    cues, articles = cues_of(cast), blocks_of(cast, "article", settings.beta, as_published=False)
    wider = articles.correlations(settings.alpha, cast.weights[: len(correlations)])
    affinities = [
        affinity.from_correlation(near) + affinity.from_correlation(far) + words
        for near, far, words in zip(correlations, wider, cues.affinities, strict=False)
    ]
    in_company = articles.counts.T @ (np.diff(articles.counts.indptr) > 1) > 0
    known = in_company | cues.labelled
    if settings.camps:
        hints = hints_of(cast, settings.camps)
        known |= hints.closeness.any(axis=(0, 2)) | (hints.members != 0)
    return affinities, known * affinity.prominence(articles.counts.T @ (articles.cosine >= settings.beta))


def _seeds(cast: Cast, say: np.ndarray, settings: NameSettings, weights: np.ndarray) -> np.ndarray:
    hints = hints_of(cast, settings.camps)
    from_words = affinity.camp_seeds(resampled(weights, hints.closeness))
    return (np.where(hints.members, _MEMBER * hints.members, from_words) * say).astype(weights.dtype)


def _guided(
    cast: Cast, matrices: list[np.ndarray], say: np.ndarray, settings: NameSettings
) -> list[np.ndarray]:
    basis, members, loadings = eigenvectors(matrices[0][0]), hints_of(cast, settings.camps).members, []
    for matrix, weights in zip(matrices, cast.weights, strict=False):
        seeds = _seeds(cast, say, settings, weights)
        spread = affinity.spread_seeds(matrix, affinity.resampled_axis(matrix, basis, 1)[1], seeds)
        # A known member stays in their camp, whatever company they keep.
        loadings.append(np.where(members * spread < 0, seeds, spread))
    return loadings


def _unguided(
    cast: Cast, blocks: Blocks, matrices: list[np.ndarray], say: np.ndarray, settings: NameSettings
) -> list[np.ndarray]:
    whole, *drawn = matrices
    basis = eigenvectors(whole[0])
    if settings.as_published:
        axis = bipolarise(blocks.counts, alpha=settings.alpha, beta=settings.beta, axis=settings.axis)
    else:
        axis = basis[:, settings.axis - 1]
    axis = (axis * whole[0].any(axis=1)).round(10)
    lean = axis @ _seeds(cast, say, settings, cast.weights[0])[0] if settings.camps else 0
    axis *= np.sign(lean or axis[np.argmax(axis != 0)])
    samples = [affinity.resampled_axis(matrix, basis, settings.axis)[0] for matrix in drawn]
    return [axis[None], *(sample * np.sign(sample @ axis)[:, None] for sample in samples)]
