"""A score for each person and camp, as published or from all the evidence."""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.blocks import Blocks, blocks_of
from polscale_core.analysis.camps.cast import Cast
from polscale_core.analysis.camps.cues import cues_of, hints_of, require_hints
from polscale_core.analysis.camps.outsiders import outsiders, standing_of
from polscale_core.errors import PolScaleError
from polscale_core.methods import affinity
from polscale_core.methods.chen_wu import bipolarise, eigenvectors, ratio, resampled
from polscale_core.settings.names import NameSettings

WEIGHTS = {"blocks": 1.0, "articles": 1.0, "links": 2.0}
POOLING = {"no hints": 1.0, "camp words": 0.5}
"""Camp words already say much of what labels do."""
# About the least spread that each kind of evidence has in a real corpus.
_SPREADS = {"blocks": 0.02, "articles": 0.02, "links": 0.04, "labels": 0.1}
_MEMBER = 4.0


@dataclass(frozen=True, eq=False)
class Placement:
    blocks: Blocks
    affinity: np.ndarray
    """All the evidence about each pair of people: positive for allies."""
    say: np.ndarray
    """How much each person counts in placing the others."""
    axes: np.ndarray
    """The eigenvectors of the evidence, as columns."""
    strength: float
    """The largest eigenvalue."""
    scores: np.ndarray
    """By person and camp."""
    reasons: np.ndarray
    """Why each person is in no camp, or "" for a member."""
    doubtful: np.ndarray
    """Whether each person may be in no camp."""

    @property
    def sides(self) -> np.ndarray:
        """The number of each person's camp, or -1."""
        return np.where(self.reasons == "", self.scores.argmax(axis=1), -1)


def place(cast: Cast, settings: NameSettings) -> Placement:
    blocks = blocks_of(cast, settings.block, settings.beta, as_published=settings.as_published)
    _check(cast, blocks, settings)
    say = _say(cast, blocks, settings)
    evidence = _affinity_in(cast, settings, say, cast.whole)[0]
    matrix = evidence * np.outer(say, say)
    axes = eigenvectors(matrix)
    strength = float(axes[:, 0] @ matrix @ axes[:, 0])
    if settings.is_guided:
        scores = _guided(cast, settings, evidence * ratio(say**2, np.array(strength)), cast.whole)[0]
    else:
        chosen = axes[:, _axes_used(settings)]
        if settings.as_published:
            loadings = bipolarise(blocks.counts, alpha=settings.alpha, beta=settings.beta, axis=settings.axis)
            chosen = loadings[:, None]
        along = affinity.camps_along(chosen * matrix.any(axis=1, keepdims=True))
        scores = _in_order(cast, settings, along.round(10))
    return Placement(blocks, evidence, say, axes, strength, scores, *outsiders(cast, settings, scores, say))


def _evidence_in(cast: Cast, settings: NameSettings, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Each kind of evidence about the pairs of people, in each sample of the articles."""
    blocks = blocks_of(cast, settings.block, settings.beta, as_published=settings.as_published)
    kinds = {"blocks": blocks.correlation(settings.alpha, weights)}
    if settings.as_published:
        return kinds
    cues, articles = cues_of(cast), blocks_of(cast, "article", settings.beta, as_published=False)
    kinds["articles"] = articles.correlation(settings.alpha, weights)
    kinds["links"] = affinity.link_balance(resampled(weights, cues.balance), resampled(weights, cues.links))
    return {kind: WEIGHTS[kind] * affinity.standardised(each, _SPREADS[kind]) for kind, each in kinds.items()}


def _labels_in(cast: Cast, weights: np.ndarray) -> np.ndarray:
    return affinity.label_similarity(resampled(weights, cues_of(cast).labels))


def _affinity_in(cast: Cast, settings: NameSettings, say: np.ndarray, weights: np.ndarray) -> np.ndarray:
    evidence = np.asarray(sum(_evidence_in(cast, settings, weights).values()))
    if settings.as_published:
        return evidence
    strength = POOLING["camp words" if settings.camps else "no hints"]
    return affinity.pooled(evidence, _labels_in(cast, weights), say, strength)


def seeds_in(cast: Cast, settings: NameSettings, weights: np.ndarray) -> np.ndarray:
    """What the camp words alone say, by sample, person and camp. A known member is all but certain."""
    hints = hints_of(cast, settings.camps)
    known = _MEMBER * (2 * (hints.members[:, None] == np.arange(len(settings.camps))) - 1)
    return np.where(
        hints.members[:, None] >= 0, known, affinity.camp_seeds(resampled(weights, hints.closeness))
    )


def pulls_in(
    cast: Cast, settings: NameSettings, placement: Placement, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Where each kind of evidence in each sample pulls each person, if everyone else stays in their camp."""
    others = (
        affinity.beliefs(placement.scores) * placement.say[:, None]
        if settings.is_guided
        else placement.scores
    )
    others = ratio(others * (placement.say * (placement.sides >= 0))[:, None], np.array(placement.strength))
    kinds = _evidence_in(cast, settings, weights)
    if not settings.as_published:
        kinds["labels"] = affinity.standardised(_labels_in(cast, weights), _SPREADS["labels"])
    pulls = {kind: matrices @ others for kind, matrices in kinds.items()}
    return pulls | {"camp words": seeds_in(cast, settings, weights)} if settings.is_guided else pulls


def repeated(cast: Cast, settings: NameSettings, placement: Placement) -> tuple[np.ndarray, np.ndarray]:
    """The scores in each half of the articles, and how strong each half's axes are in the other half."""
    say = placement.say.astype(np.float32)
    evidence = _affinity_in(cast, settings, say, cast.halves)
    matrices = evidence * np.outer(say, say)
    axes = affinity.leading_axes(matrices, placement.axes)
    moved = matrices @ axes
    others = axes[np.arange(len(axes)) ^ 1]  # Each half is followed by the other half.
    held_out = (others * (matrices @ others)).sum(axis=1).mean(axis=0)
    if settings.is_guided:
        strengths = (axes * moved).sum(axis=1)[:, :1, None]
        return _guided(cast, settings, evidence * ratio(say**2, strengths), cast.halves), held_out
    # The whole corpus's camps are projected on each half's axes, which names its camps alike.
    used = _axes_used(settings)
    return moved[:, :, used] @ (axes[:, :, used].mT @ placement.scores), held_out


def _check(cast: Cast, blocks: Blocks, settings: NameSettings) -> None:
    if blocks.cosine.max() < settings.beta:
        raise PolScaleError(
            f"The off-topic threshold of {settings.beta:g} drops every block. "
            f"Lower it to {np.floor(blocks.cosine.max() * 100) / 100:g} or less."
        )
    if settings.count > cast.size:
        raise PolScaleError(f"{cast.size} people cannot form {settings.count} camps. Ask for fewer camps.")
    if _axes_used(settings).stop > cast.size:
        raise PolScaleError(f"{cast.size} people have no axis {settings.axis}. Choose an earlier one.")
    if settings.camps:
        require_hints(hints_of(cast, settings.camps))


def _axes_used(settings: NameSettings) -> slice:
    return slice(settings.axis - 1, settings.axis + settings.count - 2)


def _say(cast: Cast, blocks: Blocks, settings: NameSettings) -> np.ndarray:
    """None for someone about whom nothing is known, and little for an outsider, whose story is another."""
    if settings.as_published:
        return (blocks.counts.T @ blocks.kept > 0).astype(float)
    articles = blocks_of(cast, "article", settings.beta, as_published=False)
    in_company = articles.counts.T @ (np.diff(articles.counts.indptr) > 1) > 0
    known = in_company | cues_of(cast).labels.any(axis=(0, 2))
    standing = standing_of(cast, settings.camps)
    belonging = np.exp(-2 * standing.outside_role - standing.other_label)
    return known * belonging * affinity.prominence(articles.counts.T @ (articles.cosine >= settings.beta))


def _guided(cast: Cast, settings: NameSettings, influence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    seeds, members = seeds_in(cast, settings, weights), hints_of(cast, settings.camps).members
    # Nothing pulls at a known member, nor at someone who has no tie to the others.
    is_free = (members < 0) & influence.reshape(-1, cast.size).any(axis=0)
    scores = affinity.spread_seeds(influence * is_free[:, None], seeds)
    return np.where(members[:, None] >= 0, affinity.beliefs(seeds), scores)


def _in_order(cast: Cast, settings: NameSettings, scores: np.ndarray) -> np.ndarray:
    """Camps in the order of the camp words, or else of their most mentioned members."""
    if settings.camps:
        return scores if np.sum(scores * seeds_in(cast, settings, cast.whole)[0]) >= 0 else scores[:, ::-1]
    sides = scores.argmax(axis=1)[scores.any(axis=1)].tolist()
    return scores[:, list(dict.fromkeys([*sides, *range(settings.count)]))]
