"""What the wording says about the leading people, counted for each group of articles. No slider changes it."""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.cast import Cast
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.methods import affinity
from polscale_core.methods.chen_wu import resampled
from polscale_core.people.wording import JOINED, OPPOSED, UNMARKED
from polscale_core.settings.names import Camp

MOST_LABELS = 300
_LEAST_Z_SCORE, _LEAST_ASSOCIATION = 2, 0.02


@dataclass(frozen=True, eq=False)
class Cues:
    links: tuple[np.ndarray, ...]
    labelled: np.ndarray
    """Whether each person shares a label with another."""
    affinities: tuple[np.ndarray, ...]
    """The evidence of links and labels, in the whole corpus and in the samples."""
    has_groups: bool


@dataclass(frozen=True)
class Hints:
    """What the camp words say about each person."""

    closeness: np.ndarray  # Groups of articles by people by camps.
    members: np.ndarray  # 1 or -1 for a known member, else 0.
    unused: tuple[str, ...]


@remembered(6)
def cues_of(cast: Cast) -> Cues:
    links, labels = tuple(_links(cast)), _labels(cast)
    affinities = tuple(
        affinity.from_wording([resampled(weights, kind) for kind in links], resampled(weights, labels))
        for weights in cast.weights
    )
    return Cues(links, labels.sum(axis=(0, 2)) > 0, affinities, has_groups(cast))


@remembered(4)
def hints_of(cast: Cast, camps: tuple[Camp, ...]) -> Hints:
    person, chosen = cast.mentions.person, cast.mentions.person < cast.people
    closeness = np.zeros((cast.groups, cast.people, 2))
    members, unused = np.zeros(cast.people), []
    for side, camp in enumerate(camps):
        words = []
        for word in camp.words:
            member = cast.mentions.number_of(word)
            if member is not None and member < cast.people:
                members[member] = 1 - 2 * side
            elif cast.wording.places(word):
                words.append(word)
            else:
                unused.append(word)
        np.add.at(
            closeness[:, :, side],
            (cast.group[cast.wording.article][chosen], person[chosen]),
            cast.wording.closeness(words)[chosen],
        )
    if not members.any() and not closeness.any():
        raise PolScaleError(
            "No camp word stands near a person's name. Use words or names as the articles spell them."
        )
    return Hints(closeness, members, tuple(unused))


def has_groups(cast: Cast) -> bool:
    """Whether people keep company in a way that shuffling their mentions would not give."""
    chosen = np.flatnonzero(cast.mentions.person < cast.people)
    one, other = chosen[:-1], chosen[1:]
    follows = (cast.wording.article[one] == cast.wording.article[other]) & (
        cast.mentions.person[one] != cast.mentions.person[other]
    )
    linked, kinds = cast.wording.links
    attack = np.isin(one, linked[kinds == OPPOSED]) & (other == one + 1)
    ties, attacks = (
        _pairs(cast, one[which], other[which]) for which in (follows & ~attack, follows & attack)
    )
    z_score, size = affinity.association(ties, attacks)
    return z_score > _LEAST_Z_SCORE and size > _LEAST_ASSOCIATION


def _links(cast: Cast) -> list[np.ndarray]:
    """How often each pair is joined, opposed or neither, in each group of articles."""
    linked, kinds = cast.wording.links
    chosen = np.maximum(cast.mentions.person[linked], cast.mentions.person[linked + 1]) < cast.people
    firsts = [linked[chosen & (kinds == kind)] for kind in (JOINED, OPPOSED, UNMARKED)]
    return [_pairs(cast, first, first + 1) for first in firsts]


def _labels(cast: Cast) -> np.ndarray:
    """Groups of articles by people by the labels that at least two of them share."""
    mention, label, names = cast.wording.labels
    chosen = cast.mentions.person[mention] < cast.people
    mention, label = mention[chosen], label[chosen]
    bearers = np.bincount(
        np.unique(label * cast.people + cast.mentions.person[mention]) // cast.people,
        minlength=len(names),
    )
    shared = np.argsort(-bearers, kind="stable")[: min(MOST_LABELS, (bearers > 1).sum())]
    column = np.full(len(names), len(shared))
    column[shared] = np.arange(len(shared))
    counts = np.zeros((cast.groups, cast.people, len(shared) + 1), np.float32)
    np.add.at(
        counts, (cast.group[cast.wording.article][mention], cast.mentions.person[mention], column[label]), 1
    )
    return counts[:, :, :-1]


def _pairs(cast: Cast, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    counts = np.zeros((cast.groups, cast.people, cast.people))
    np.add.at(
        counts,
        (cast.group[cast.wording.article][one], cast.mentions.person[one], cast.mentions.person[other]),
        1,
    )
    return counts + counts.mT
