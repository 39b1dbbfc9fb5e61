"""What the wording says about the people who are placed. No slider but their number changes it."""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.cast import Cast
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.methods import affinity
from polscale_core.people.wording import JOINED, OPPOSED
from polscale_core.settings.names import Camp

MOST_LABELS = 200
IN_SENTENCE = 0.3
"""What a camp word adds in a name's sentence, if no other camp's is there. In its description it counts 1."""
_LEAST_Z_SCORE, _LEAST_ASSOCIATION = 2, 0.02


@dataclass(frozen=True, eq=False)
class Cues:
    """Counts for each group of articles."""

    links: np.ndarray
    """How often two people follow one another in a sentence."""
    balance: np.ndarray
    """How much more often they are joined there than opposed."""
    joined: np.ndarray
    """How often they are joined, over all the groups."""
    labels: np.ndarray
    """How many articles give each person each of the labels that some of them share."""
    described: np.ndarray
    """The same for every word of the descriptions, over all the groups."""


@dataclass(frozen=True, eq=False)
class Hints:
    """What the camp words say about each person."""

    closeness: np.ndarray
    """By group of articles, person and camp."""
    described: np.ndarray
    """For each mention, whether a camp word is in its description."""
    members: np.ndarray
    """The camp of each person whom the analyst named as a member, or -1."""
    unused: tuple[str, ...]


@remembered(6)
def cues_of(cast: Cast) -> Cues:
    linked, kinds = cast.wording.links
    labels = cast.wording.labels
    mention, label = labels.uses[:, cast.person[labels.uses[0]] >= 0]
    counts = np.zeros((cast.size, len(labels.spellings)))
    np.add.at(counts, (cast.person[mention], label), 1)
    counts *= counts > 1  # One article's word may be an accident.
    bearers = (counts > 0).sum(axis=0) * labels.is_affiliation
    shared = np.argsort(-bearers, kind="stable")[: min(MOST_LABELS, (bearers > 1).sum())]
    column = np.full(len(bearers), -1)
    column[shared] = np.arange(len(shared))
    return Cues(
        links=cast.pairs(linked, linked + 1),
        balance=cast.pairs(linked, linked + 1, kinds),
        joined=cast.pairs(linked, linked + 1, kinds == JOINED).sum(axis=0),
        labels=cast.tally(mention, column[label], len(shared)) * (counts[:, shared] > 0),
        described=counts,
    )


@remembered(4)
def hints_of(cast: Cast, camps: tuple[Camp, ...]) -> Hints:
    members, unused, beside = np.full(cast.size, -1), [], []
    for side, camp in enumerate(camps):
        places: list[int] = []
        for word in camp.words:
            if (member := cast.number_of(word)) is not None:
                members[member] = side
            elif found := cast.wording.places(word):
                places += found
            else:
                unused.append(word)
        beside.append(cast.wording.beside(places))
    described, in_sentence = np.stack(beside, axis=2)
    alone = in_sentence & (in_sentence.sum(axis=1, keepdims=True) == 1)
    values = described + IN_SENTENCE * alone
    mention, sides = np.nonzero(values)
    return Hints(
        cast.tally(mention, sides, len(camps), values[mention, sides]),
        described.any(axis=1),
        members,
        tuple(unused),
    )


def require_hints(hints: Hints) -> None:
    if hints.members.max() < 0 and not hints.closeness.any():
        raise PolScaleError(
            "No camp word stands near a person's name. Use words or names as the articles spell them."
        )


@remembered(6)
def has_groups(cast: Cast) -> bool:
    """Whether people keep company in a way that shuffling their mentions would not give."""
    chosen = np.flatnonzero(cast.person >= 0)
    one, other = chosen[:-1], chosen[1:]
    follows = (cast.wording.article[one] == cast.wording.article[other]) & (
        cast.person[one] != cast.person[other]
    )
    linked, kinds = cast.wording.links
    attack = np.isin(one, linked[kinds == OPPOSED]) & (other == one + 1)
    ties, attacks = (cast.pairs(one[which], other[which]) for which in (follows & ~attack, follows & attack))
    z_score, size = affinity.association(ties, attacks)
    return z_score > _LEAST_Z_SCORE and size > _LEAST_ASSOCIATION
