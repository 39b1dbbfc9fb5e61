"""Who belongs to no camp, and why.

The signs for and against are weighed as in a logistic regression. benchmarks/names_weights.py fits the weights.
"""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.cast import Cast
from polscale_core.analysis.camps.cues import cues_of, hints_of
from polscale_core.memory import remembered
from polscale_core.methods.chen_wu import ratio
from polscale_core.people.networks import COUNTRY, OBSERVER, OFFICE, PARTY
from polscale_core.people.wording import Labels
from polscale_core.settings.names import Camp, NameSettings

SIGNS = ("tie", "camp label", "office", "outside role", "other label")
# The weights of the signs, and the sums above which someone is doubtful and is left out. Without camp words
# the camps are less sure, so fewer are left out.
WITH_WORDS = (-1.3, -1.4, -2.6, 2.2, 2.3), 0.5, 1.2
WITHOUT_WORDS = (-2.2, -0.3, -2.1, 1.8, 1.2), -0.4, 0.9
_OFTEN = 0.05  # The share of a person's articles from which a word describes them.
_ROLES = {
    COUNTRY: "Described as from another country",
    PARTY: "Described as of another party",
    OBSERVER: "Described as an observer",
}


@dataclass(frozen=True, eq=False)
class Standing:
    """What each person's descriptions say about their taking part. The first three are from 0 to 1."""

    office: np.ndarray
    """A political office at home."""
    outside_role: np.ndarray
    """Another country, another party, or the role of an observer."""
    other_label: np.ndarray
    """A name, such as an employer's, that no insider is described with."""
    shared_label: np.ndarray
    """The number of articles with a label that several people share, which stands in for camp words."""
    reasons: list[str]
    """What to say if the person is left out."""


def outsiders(cast: Cast, settings: NameSettings, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each person: why they are in no camp, or "" for a member; and whether they may be in none."""
    if settings.as_published:
        return np.where(scores.any(axis=1), "", "Named in no kept block"), np.zeros(cast.size, bool)
    weights, doubtful, outside = WITH_WORDS if settings.camps else WITHOUT_WORDS
    sums = signs_of(cast, settings, scores) @ weights
    if settings.camps:
        sums[hints_of(cast, settings.camps).members >= 0] = -np.inf
    reasons = np.where(sums > outside, standing_of(cast, settings.camps).reasons, "")
    return np.where(scores.any(axis=1), reasons, "Nothing links them to the others"), sums > doubtful


def signs_of(cast: Cast, settings: NameSettings, scores: np.ndarray) -> np.ndarray:
    """A row for each person, and a column for each of `SIGNS`."""
    standing, tie = standing_of(cast, settings.camps), np.ptp(scores, axis=1)
    labels = standing.shared_label
    if settings.camps:
        labels = hints_of(cast, settings.camps).closeness.sum(axis=0)[
            np.arange(cast.size), scores.argmax(axis=1)
        ]
    relative = np.sqrt(ratio(tie, tie.mean())), np.log1p(labels) - np.log1p(labels).mean()
    return np.column_stack([*relative, standing.office, standing.outside_role, standing.other_label])


@remembered(6)
def standing_of(cast: Cast, camps: tuple[Camp, ...]) -> Standing:
    labels, counts = cast.wording.labels, cues_of(cast).described
    articles = cast.articles_with(cast.person >= 0) + 3
    rates = counts / articles[:, None]
    bearers = (rates > _OFTEN).sum(axis=0) + (labels.kinds == PARTY)  # Two are enough for a party.
    shared = (counts * (labels.is_affiliation & (bearers > 2))).max(axis=1, initial=0)
    with_camp = cast.articles_with(hints_of(cast, camps).described & (cast.person >= 0)) if camps else shared
    is_insider = with_camp / articles > (rates * (labels.kinds == PARTY) / 2).max(axis=1, initial=_OFTEN)
    is_insider[:2] = True  # The story is about them.

    # What is said of insiders, such as the name of their country, marks nobody as an outsider.
    is_mark = (rates[is_insider].max(axis=0) < _OFTEN / 2) | (labels.kinds == OBSERVER)
    marks = rates * ~is_insider[:, None] * is_mark
    foreign, rival, observer = (marks @ (labels.kinds == kind) for kind in _ROLES)
    office = (rates @ (labels.kinds == OFFICE)) * (np.maximum(foreign, rival) < 2 * _OFTEN)
    signs = (
        office,
        np.maximum.reduce([foreign, rival, observer]),
        (marks * labels.is_affiliation).max(axis=1, initial=0),
    )
    office, outside_role, other_label = np.sqrt(np.minimum(signs, 1))
    return Standing(office, outside_role, other_label, shared, [_reason(labels, row) for row in marks])


def _reason(labels: Labels, marks: np.ndarray) -> str:
    # A role explains more than the name of an employer does.
    telling = (
        (marks > _OFTEN) * marks * np.where(np.isin(labels.kinds, list(_ROLES)), 3, labels.is_affiliation)
    )
    if not telling.any():
        return "Too little ties them to a camp"
    word = int(telling.argmax())
    return f"{_ROLES.get(labels.kinds[word], 'Described by other words than the camps are')} ({labels.spellings[word]})"
