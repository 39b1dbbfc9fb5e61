"""The evidence about a corpus's leading people, and the loadings that it gives for any slider positions.

Whatever does not depend on a slider is computed once.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from polscale_core.analysis.camps import sides
from polscale_core.analysis.camps.blocks import Blocks, article_groups, blocks_of
from polscale_core.errors import PolScaleError
from polscale_core.methods.chen_wu import ratio, resampled, weighted_correlation
from polscale_core.people.mentions import Mentions
from polscale_core.people.wording import JOINED, OPPOSED, UNMARKED, wording_of
from polscale_core.settings.names import Camp, NameSettings

SAMPLES = 40
MOST_LABELS = 300
LINK_WEIGHT = 2
PROMINENCE = 0.25
# About the least spread that each kind of evidence has in a real corpus.
_CORRELATION_SPREAD, _LINK_SPREAD, _LABEL_SPREAD = 0.02, 0.04, 0.1
_MEMBER = 3.0
_LEAST_Z_SCORE, _LEAST_ASSOCIATION = 2, 0.02


@dataclass(frozen=True)
class Hints:
    """What the camp words say about each person."""

    closeness: np.ndarray  # Groups of articles by people by camps.
    members: np.ndarray  # 1 or -1 for a known member, else 0.
    unused: tuple[str, ...]


@dataclass(frozen=True)
class Placement:
    blocks: Blocks
    kept: np.ndarray
    correlation: np.ndarray
    affinity: np.ndarray
    loadings: np.ndarray
    samples: np.ndarray


class Cast:
    """The `people` most mentioned people of a corpus."""

    def __init__(self, mentions: Mentions, people: int) -> None:
        self.mentions, self.people, self.wording = mentions, people, wording_of(mentions)
        group, self.groups = article_groups(mentions.articles)
        self.hints = lru_cache(maxsize=4)(self._hints)
        self._group = group[self.wording.article]
        draws = np.random.default_rng(0).multinomial(
            self.groups, np.full(self.groups, 1 / self.groups), SAMPLES
        )
        # Single precision is enough for the bootstrap, and twice as fast.
        self._weights = (np.ones((1, self.groups)), draws.astype(np.float32))

    def place(self, settings: NameSettings, *, bootstrap: bool = True) -> Placement:
        blocks = blocks_of(self.mentions, self.people, settings.block, as_published=settings.as_published)
        if blocks.cosine.max() < settings.beta:
            raise PolScaleError(
                f"The off-topic threshold of {settings.beta:g} drops every block. "
                f"Lower it to {np.floor(blocks.cosine.max() * 100) / 100:g} or less."
            )
        if settings.axis > self.people:
            raise PolScaleError(f"{self.people} people have no axis {settings.axis}. Choose an earlier one.")
        weights, kept = self._weights[: 1 + bootstrap], blocks.kept(settings.beta)
        affinities = correlations = _correlations(blocks, settings, weights)
        if settings.as_published:
            weight = (blocks.counts.T @ kept > 0).astype(float)
        else:
            affinities, weight = self._combined(correlations, blocks, settings, weights)
        matrices = [affinity * np.outer(weight, weight).astype(affinity.dtype) for affinity in affinities]
        loadings, *samples = self._loadings(matrices, weight, settings)
        loadings = ratio(loadings[0], np.linalg.norm(loadings, axis=1)).round(10) + 0.0
        drawn = samples[0] if samples else np.empty((0, self.people))
        return Placement(blocks, kept, correlations[0][0], affinities[0][0], loadings, drawn)

    def _combined(
        self,
        correlations: list[np.ndarray],
        blocks: Blocks,
        settings: NameSettings,
        weights: tuple[np.ndarray, ...],
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """The sum of all the evidence about each pair, and the say that each person has in the axis."""
        articles = blocks_of(self.mentions, self.people, "article", as_published=False)
        wider = correlations if articles is blocks else _correlations(articles, settings, weights)
        affinities = [
            sides.standardised(near, _CORRELATION_SPREAD)
            + sides.standardised(far, _CORRELATION_SPREAD)
            + words
            for near, far, words in zip(correlations, wider, self._worded, strict=False)
        ]
        # Weighing people by their on-topic mentions keeps the axis from following a side story.
        weight = (1 + articles.counts.T @ (articles.cosine >= settings.beta)) ** PROMINENCE
        in_company = articles.counts.T @ (np.diff(articles.counts.indptr) > 1) > 0
        known = in_company | self._labels.any(axis=(0, 2))
        if settings.camps:
            hints = self.hints(settings.camps)
            known |= hints.closeness.any(axis=(0, 2)) | (hints.members != 0)
        return affinities, known * weight / weight.mean()

    def _loadings(
        self, matrices: list[np.ndarray], weight: np.ndarray, settings: NameSettings
    ) -> list[np.ndarray]:
        """Loadings in the whole corpus and then, if there is a second matrix, in the bootstrap samples."""
        whole, *drawn = matrices
        basis = sides.eigenvectors(whole[0])
        seeds = []
        if settings.camps:
            hints = self.hints(settings.camps)
            for weights in self._weights[: len(matrices)]:
                from_words = sides.camp_seeds(resampled(weights, hints.closeness))
                seeds.append(
                    (np.where(hints.members, _MEMBER * hints.members, from_words) * weight).astype(
                        weights.dtype
                    )
                )
        if seeds and not settings.as_published:
            spread = [
                sides.spread_seeds(matrix, sides.resampled_axis(matrix, basis, 1)[1], seed)
                for matrix, seed in zip(matrices, seeds, strict=True)
            ]
            # A known member stays in their camp, whatever company they keep.
            return [
                np.where(hints.members * each < 0, seed, each)
                for each, seed in zip(spread, seeds, strict=True)
            ]
        axis = (basis[:, settings.axis - 1] * whole[0].any(axis=1)).round(10)
        lean = axis @ seeds[0][0] if seeds else 0
        axis *= np.sign(lean or axis[np.argmax(axis != 0)])
        samples = [sides.resampled_axis(matrix, basis, settings.axis)[0] for matrix in drawn]
        return [axis[None], *(sample * np.sign(sample @ axis)[:, None] for sample in samples)]

    def _hints(self, camps: tuple[Camp, ...]) -> Hints:
        person, chosen = self.mentions.person, self.mentions.person < self.people
        closeness = np.zeros((self.groups, self.people, 2))
        members, unused = np.zeros(self.people), []
        for side, camp in enumerate(camps):
            words = []
            for word in camp.words:
                member = self.mentions.number_of(word)
                if member is not None and member < self.people:
                    members[member] = 1 - 2 * side
                elif self.wording.places(word):
                    words.append(word)
                else:
                    unused.append(word)
            np.add.at(
                closeness[:, :, side],
                (self._group[chosen], person[chosen]),
                self.wording.closeness(words)[chosen],
            )
        if not members.any() and not closeness.any():
            raise PolScaleError(
                "No camp word stands near a person's name. Use words or names as the articles spell them."
            )
        return Hints(closeness, members, tuple(unused))

    @cached_property
    def has_groups(self) -> bool:
        """Whether people keep company in a way that shuffling their mentions would not give."""
        chosen = np.flatnonzero(self.mentions.person < self.people)
        one, other = chosen[:-1], chosen[1:]
        follows = (self.wording.article[one] == self.wording.article[other]) & (
            self.mentions.person[one] != self.mentions.person[other]
        )
        linked, kinds = self.wording.links
        attack = np.isin(one, linked[kinds == OPPOSED]) & (other == one + 1)
        ties, attacks = (
            self._pairs(one[which], other[which]) for which in (follows & ~attack, follows & attack)
        )
        z_score, size = sides.association(ties, attacks)
        return z_score > _LEAST_Z_SCORE and size > _LEAST_ASSOCIATION

    @cached_property
    def links(self) -> list[np.ndarray]:
        """How often each pair is joined, opposed or neither, in each group of articles."""
        linked, kinds = self.wording.links
        chosen = np.maximum(self.mentions.person[linked], self.mentions.person[linked + 1]) < self.people
        firsts = [linked[chosen & (kinds == kind)] for kind in (JOINED, OPPOSED, UNMARKED)]
        return [self._pairs(first, first + 1) for first in firsts]

    @cached_property
    def _labels(self) -> np.ndarray:
        """Groups of articles by people by the labels that at least two of them share."""
        mention, label, names = self.wording.labels
        chosen = self.mentions.person[mention] < self.people
        mention, label = mention[chosen], label[chosen]
        bearers = np.bincount(
            np.unique(label * self.people + self.mentions.person[mention]) // self.people,
            minlength=len(names),
        )
        shared = np.argsort(-bearers, kind="stable")[: min(MOST_LABELS, (bearers > 1).sum())]
        column = np.full(len(names), len(shared))
        column[shared] = np.arange(len(shared))
        counts = np.zeros((self.groups, self.people, len(shared) + 1), np.float32)
        np.add.at(counts, (self._group[mention], self.mentions.person[mention], column[label]), 1)
        return counts[:, :, :-1]

    @cached_property
    def _worded(self) -> list[np.ndarray]:
        """The evidence of links and labels, in the whole corpus and in the samples."""
        return [
            LINK_WEIGHT
            * sides.standardised(
                sides.link_balance(*(resampled(weights, kind) for kind in self.links)), _LINK_SPREAD
            )
            + sides.standardised(sides.label_similarity(resampled(weights, self._labels)), _LABEL_SPREAD)
            for weights in self._weights
        ]

    def _pairs(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        counts = np.zeros((self.groups, self.people, self.people))
        np.add.at(counts, (self._group[one], self.mentions.person[one], self.mentions.person[other]), 1)
        return counts + counts.mT


def _correlations(
    blocks: Blocks, settings: NameSettings, weights: tuple[np.ndarray, ...]
) -> list[np.ndarray]:
    sums = blocks.pairs.sums(blocks.kept(settings.beta))
    return [weighted_correlation(sums.weighted(each), settings.alpha) for each in weights]


cast_of = lru_cache(maxsize=6)(Cast)
