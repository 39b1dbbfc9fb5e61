"""Who belongs to no camp, and why.

The signs for and against are weighed as in a logistic regression. benchmarks/names_weights.py fits the weights.
"""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.camps.cast import Cast
from polscale_core.analysis.camps.cues import cues_of, hints_of
from polscale_core.memory import remembered
from polscale_core.methods.affinity import label_similarity
from polscale_core.methods.chen_wu import ratio
from polscale_core.people.networks import COUNTRY, OBSERVER, OFFICE, PARTY
from polscale_core.people.wording import Labels
from polscale_core.settings.names import Camp, NameSettings

SIGNS = ("tie", "joined", "described alike", "camp word", "office", "outside role", "other label")
# The weights of the signs, and the sums above which someone is doubtful and is left out. Without camp words
# the camps are less sure, so more are doubtful and fewer are left out.
WITH_WORDS = (-1.7, -0.4, -0.6, -3.5, -2.1, 2.5, 1.9), 1.5, 2.6
WITHOUT_WORDS = (-0.4, -0.5, -1.2, 0.0, -1.9, 3.2, 1.1), 0.5, 3.0
_OFTEN = 0.05  # The share of a person's articles from which a word describes them.
_ROLES = {
    COUNTRY: "Described by another country or region",
    PARTY: "Described as of another party",
    OBSERVER: "Described as an observer",
}


@dataclass(frozen=True, eq=False)
class Standing:
    """What each person's descriptions say about their taking part. The numbers are from 0 to 1."""

    office: np.ndarray
    """A political office at home."""
    outside_role: np.ndarray
    """Another country, another party, or the role of an observer."""
    other_label: np.ndarray
    """A name, such as an employer's, that no insider is described with."""
    alike: np.ndarray
    """For each pair of people, how far the same words describe them."""
    reasons: np.ndarray
    """What to say if the person is left out."""


def outsiders(
    cast: Cast, settings: NameSettings, scores: np.ndarray, say: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each person: why they are in no camp, or "" for a member; and whether they may be in none."""
    if settings.as_published:
        return np.where(scores.any(axis=1), "", "Named in no kept block"), np.zeros(cast.size, bool)
    weights, doubtful, outside = WITH_WORDS if settings.camps else WITHOUT_WORDS
    sums = signs_of(cast, settings, scores, say) @ weights
    if settings.camps:
        sums[hints_of(cast, settings.camps).members >= 0] = -np.inf
    reasons = np.where(sums > outside, standing_of(cast, settings.camps).reasons, "")
    return np.where(scores.any(axis=1), reasons, "Nothing links them to the others"), sums > doubtful


def signs_of(cast: Cast, settings: NameSettings, scores: np.ndarray, say: np.ndarray) -> np.ndarray:
    """A row for each person, and a column for each of `SIGNS`."""
    standing, lead, sides = standing_of(cast, settings.camps), np.ptp(scores, axis=1), scores.argmax(axis=1)
    tie = ratio(lead, lead.mean())
    # The others in each person's camp, the sure and prominent ones counting most.
    weight = np.tanh(tie) * say**2
    fellows = (sides[:, None] == sides) * (1 - np.eye(cast.size)) * weight
    joined = np.log1p((cues_of(cast).joined * fellows).sum(axis=1))
    alike = ratio((standing.alike * fellows).sum(axis=1), weight.sum())
    worded = hints_of(cast, settings.camps).closeness.sum(axis=(0, 2)) if settings.camps else 0
    worded = np.sqrt(worded / _articles_about(cast))
    # The signs of a member are relative, since some news has few offices or camp words for anyone.
    member = np.array([np.sqrt(tie), joined, np.sqrt(ratio(alike, alike.mean())), worded, standing.office])
    member -= member.mean(axis=1, keepdims=True)
    return np.column_stack([*member, standing.outside_role, standing.other_label])


@remembered(6)
def _articles_about(cast: Cast) -> np.ndarray:
    """With a few added, so that a rate from few articles is low."""
    return cast.articles_with(cast.person >= 0) + 3


@remembered(6)
def standing_of(cast: Cast, camps: tuple[Camp, ...]) -> Standing:
    labels, counts = cast.wording.labels, cues_of(cast).described
    articles = _articles_about(cast)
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
    alike = label_similarity(counts[None])[0]
    return Standing(office, outside_role, other_label, alike, _reasons(labels, marks))


def _reasons(labels: Labels, marks: np.ndarray) -> np.ndarray:
    # A role explains more than the name of an employer does.
    weights = np.where(np.isin(labels.kinds, list(_ROLES)), 3, labels.is_affiliation)
    reasons = np.full(len(marks), "Too little ties them to a camp", object)
    for person, telling in enumerate((marks > _OFTEN) * marks * weights):
        if telling.any():
            word = telling.argmax()
            role = _ROLES.get(labels.kinds[word], "Described by other words than the camps are")
            reasons[person] = f"{role} ({labels.spellings[word]})"
    return reasons.astype(str)
