"""Split the people in the news into camps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from polscale_core.analysis.camps.cast import Cast, cast_of
from polscale_core.analysis.camps.cues import has_groups, hints_of
from polscale_core.analysis.camps.placing import Placement, place, pulls_in, repeated
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.methods.chen_wu import ratio
from polscale_core.people.finding import mentions_in
from polscale_core.settings.names import DEFAULTS, MOST_CAMPS, NameSettings

FEWEST_ARTICLES = 4
STABLE = 0.8
"""A member is unclear if fewer than this share of the halves of the articles put them in the same camp."""
DISSENT = 0.3
"""So is one for whom this share of the evidence, kind by kind, points to another camp."""
FURTHER_AXIS = 0.5
"""An axis marks a further group if it has this share of the first one's strength in articles that it has not seen."""


@dataclass(frozen=True, eq=False)
class NameSplit:
    table: pd.DataFrame
    """name, camp, loading, mentions, stability, unclear, blocks_kept, blocks_total and reason.

    `reason` says why `camp` is empty, or why a member is unclear.
    """
    camps: tuple[str, ...]
    """Of two camps, the first has the positive loadings."""
    correlation: pd.DataFrame = field(repr=False)
    """The weighted correlations over the kept blocks, in the table's order."""
    map: pd.DataFrame = field(repr=False)
    """name, camp, and x and y from the first two eigenvectors."""
    blocks_kept: int
    blocks_total: int
    two_camps: bool
    """False if the way that people are named together could be chance."""
    groups: int
    """How many groups the articles show, whatever number was asked for."""
    notices: tuple[Notice, ...]
    settings: NameSettings
    cast: Cast = field(repr=False)
    placement: Placement = field(repr=False)

    @property
    def side_of_mentions(self) -> np.ndarray:
        """The number of the camp of the person in each mention, or -1."""
        return np.append(self.placement.sides, -1)[self.cast.person]


def split_names(corpus: Corpus, settings: NameSettings = DEFAULTS) -> NameSplit:
    """Place the most mentioned people of `corpus`, which has a text for each article.

    Raises PolScaleError for fewer than four distinct articles or two people, for a threshold that drops every
    block, and for camp words that occur near nobody.
    """
    cast = _cast(corpus, settings)
    placement = place(cast, settings)
    samples, strengths = repeated(cast, settings, placement)
    sides, leans = placement.sides, placement.scores.argmax(axis=1)
    stability = ((samples.argmax(axis=2) == leans) & samples.any(axis=2)).mean(axis=0) * placement.scores.any(
        axis=1
    )
    has_camps = has_groups(cast) and len(set(sides) - {-1}) > 1
    doubts = {
        "The articles show no camps beyond chance": np.full(
            cast.size, not has_camps and not settings.is_guided
        ),
        "Few signs of belonging to a camp": placement.doubtful,
        "Changes camp between halves of the articles": stability < STABLE,
        "The kinds of evidence disagree": (_dissent(cast, settings, placement) > DISSENT)
        & (not settings.as_published),
    }
    reasons = np.where(sides < 0, placement.reasons, np.select(list(doubts.values()), list(doubts), ""))
    camps = tuple(camp.name for camp in settings.camps) or tuple(
        _led_by(cast.names[sides == side], reasons[sides == side]) or f"Camp {side + 1}"
        for side in range(settings.count)
    )
    present, loadings = placement.blocks.counts.sign().T, _loadings(placement.scores)
    table = pd.DataFrame(
        {
            "name": cast.names,
            "camp": np.array([*camps, ""])[sides],
            "loading": loadings,
            "mentions": [person.mentions for person in cast.people],
            "stability": stability,
            "unclear": reasons != "",
            "blocks_kept": (present @ placement.blocks.kept).astype(int),
            "blocks_total": present.sum(axis=1).astype(int),
            "reason": reasons,
        }
    )
    order = np.lexsort((-loadings, leans))
    correlation = placement.blocks.correlation(settings.alpha, cast.whole)[0][np.ix_(order, order)]
    x, y = (axis * np.sign(axis @ placement.scores[:, 0] or 1) for axis in placement.axes.T[:2])
    further = np.cumprod(strengths[1 : MOST_CAMPS - 1] > FURTHER_AXIS * abs(strengths[0])).sum()
    groups = 1 + has_camps * int(1 + further * (not settings.as_published))
    return NameSplit(
        table=table.iloc[order].reset_index(drop=True),
        camps=camps,
        correlation=pd.DataFrame(correlation, cast.names[order], cast.names[order]),
        map=table[["name", "camp"]].assign(x=x, y=y),
        blocks_kept=int(placement.blocks.kept.sum()),
        blocks_total=len(placement.blocks.kept),
        two_camps=has_camps,
        groups=groups,
        notices=(*_structure_notices(table, settings, groups), *_input_notices(cast, settings)),
        settings=settings,
        cast=cast,
        placement=placement,
    )


def _cast(corpus: Corpus, settings: NameSettings) -> Cast:
    if (distinct := len({text.digest for text in corpus.texts})) < FEWEST_ARTICLES:
        raise PolScaleError(
            f"Splitting names needs at least {FEWEST_ARTICLES} distinct usable articles, but there "
            f"{'is' if distinct == 1 else 'are'} {distinct}. Add more, with one in each file or row."
        )
    mentions = mentions_in(corpus, settings)
    if len(mentions.people) < 2:
        found = (
            f"Only one person, {mentions.people[0].name}, was"
            if mentions.people
            else "No names of people were"
        )
        remedy = "Check the articles' language, or give a list of names"
        if settings.listed_only:
            remedy = "Spell the listed names as the articles do"
        raise PolScaleError(f"{found} found in the articles. {remedy}.")
    added = {edit for edit in settings.edits if edit.pinned or not (edit.id or settings.listed_only)}
    shown = (
        number
        for number, person in enumerate(mentions.people)
        if number < settings.top or added.intersection(person.parts)
    )
    return cast_of(mentions, tuple(shown))


def _loadings(scores: np.ndarray) -> np.ndarray:
    """With two camps the first one's score, and with more the lead over the next camp. Their squares sum to 1."""
    ranked = np.sort(scores, axis=1)
    loadings = scores[:, 0] if scores.shape[1] == 2 else ranked[:, -1] - ranked[:, -2]
    return ratio(loadings, np.linalg.norm(loadings, axis=0)).round(10) + 0.0


def _dissent(cast: Cast, settings: NameSettings, placement: Placement) -> np.ndarray:
    """The share of the pull on each person, summed within each kind of evidence, that is away from their camp."""
    pulls = pulls_in(cast, settings, placement, cast.whole)
    pulls["blocks"] += pulls.pop("articles", 0)  # Both say who is named together.
    toward = np.array(list(pulls.values()))[:, 0, np.arange(cast.size), placement.scores.argmax(axis=1)]
    return ratio(np.maximum(-toward, 0).sum(axis=0), np.abs(toward).sum(axis=0))


def _led_by(members: np.ndarray, doubts: np.ndarray) -> str:
    leaders = [*members[doubts == ""], *members]
    return f"{leaders[0]} camp" if leaders else ""


def _structure_notices(table: pd.DataFrame, settings: NameSettings, groups: int) -> Iterator[Notice]:
    if groups == 1:
        basis = "rests on the camp words alone" if settings.is_guided else "should not be relied on"
        structure = "two-camp structure" if settings.count == 2 else "camps"
        yield Notice("Camps", f"These articles show no {structure} beyond chance, so the split {basis}.")
    elif table["unclear"][table["camp"] != ""].mean() > 0.5:
        remedy = "Try other camp words" if settings.camps else "Give camp words, or try the next axis"
        if settings.as_published:
            remedy = "Try the next axis, another kind of block, or another off-topic threshold"
        yield Notice("Camps", f"The camp of most people is unclear. {remedy}.")
    if groups > settings.count:
        remedy = "See the map, or ask for more camps"
        yield Notice(
            "Camps",
            f"The people in these articles form more than {settings.count} groups, perhaps {groups}. {remedy}.",
        )
    if settings.as_published and (unplaced := ", ".join(table["name"][table["camp"] == ""])):
        yield Notice(
            "No camp", f"The off-topic threshold drops every block that names these people: {unplaced}."
        )


def _input_notices(cast: Cast, settings: NameSettings) -> Iterator[Notice]:
    if settings.camps and (unused := ", ".join(hints_of(cast, settings.camps).unused)):
        yield Notice("Camp words", f"These do not occur in the articles: {unused}.")
    if cast.wording.problem and not settings.as_published:
        yield Notice(
            "Wording",
            f"Words such as 'accused' were not read, so the camps are less sure. {cast.wording.problem}",
        )
    edited = set(settings.edits)
    if absent := ", ".join(
        each.name for each in cast.mentions.others if each.included and edited.intersection(each.parts)
    ):
        yield Notice("Names", f"These do not occur in the articles: {absent}.")
