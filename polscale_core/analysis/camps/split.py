"""Split the people in the news into two camps."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from polscale_core.analysis.camps.cast import Cast, cast_of
from polscale_core.analysis.camps.cues import cues_of, hints_of
from polscale_core.analysis.camps.placing import Placement, place
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.people.finding import mentions_in
from polscale_core.settings.names import DEFAULTS, NameSettings

FEWEST_ARTICLES = 4
STABLE = 0.8
"""A person is unclear if fewer than this share of the bootstrap samples put them on the same side."""


@dataclass(frozen=True, eq=False)
class NameSplit:
    table: pd.DataFrame
    """name, camp, loading, mentions, stability, unclear, blocks_kept and blocks_total, by falling loading."""
    camps: tuple[str, str]
    """The names of the camps with positive and with negative loadings."""
    correlation: pd.DataFrame = field(repr=False)
    """The weighted correlations over the kept blocks, in the table's order."""
    blocks_kept: int
    blocks_total: int
    two_camps: bool
    """False if the way that people are named together could be chance."""
    notices: tuple[Notice, ...]
    settings: NameSettings
    cast: Cast = field(repr=False)
    placement: Placement = field(repr=False)


def split_names(corpus: Corpus, settings: NameSettings = DEFAULTS) -> NameSplit:
    """Place the most mentioned people of `corpus`, which has a text for each article.

    Raises PolScaleError for fewer than four distinct articles or two people, for a threshold that drops every
    block, and for camp words that occur near nobody.
    """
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
        remedy = (
            "Spell the listed names as the articles do"
            if settings.listed_only
            else "Check the articles' language, or give a list of names"
        )
        raise PolScaleError(f"{found} found in the articles. {remedy}.")
    cast = cast_of(mentions, min(settings.top, len(mentions.people)))
    placement = place(cast, settings)
    loadings, side = placement.loadings, np.sign(placement.loadings)
    names = np.array([person.name for person in mentions.people[: cast.people]], object)

    stability = (placement.samples * side > 0).mean(axis=0)
    two_camps = cues_of(cast).has_groups and side.min() < 0 < side.max()
    guided = bool(settings.camps) and not settings.as_published
    unclear = (stability < STABLE) | (not two_camps and not guided)
    first, second = [camp.name for camp in settings.camps] or [
        _led_by(names, side == sign, unclear) or unled
        for sign, unled in ((1, "First camp"), (-1, "Second camp"))
    ]
    present = placement.blocks.counts.sign().T
    table = pd.DataFrame(
        {
            "name": names,
            "camp": np.select([side > 0, side < 0], [first, second], ""),
            "loading": loadings,
            "mentions": np.bincount(mentions.person)[: cast.people],
            "stability": stability,
            "unclear": unclear,
            "blocks_kept": (present @ placement.blocks.kept).astype(int),
            "blocks_total": present.sum(axis=1).astype(int),
        }
    )
    order = np.argsort(-loadings, kind="stable")
    return NameSplit(
        table=table.iloc[order].reset_index(drop=True),
        camps=(first, second),
        correlation=pd.DataFrame(placement.correlation[np.ix_(order, order)], names[order], names[order]),
        blocks_kept=int(placement.blocks.kept.sum()),
        blocks_total=len(placement.blocks.kept),
        two_camps=bool(two_camps),
        notices=tuple(_notices(table, cast, settings, two_camps=bool(two_camps))),
        settings=settings,
        cast=cast,
        placement=placement,
    )


def _led_by(names: np.ndarray, members: np.ndarray, unclear: np.ndarray) -> str:
    leaders = [*names[members & ~unclear], *names[members]]
    return f"{leaders[0]} camp" if leaders else ""


def _notices(table: pd.DataFrame, cast: Cast, settings: NameSettings, *, two_camps: bool) -> list[Notice]:
    notices = []
    if not two_camps:
        basis = (
            "rests on the camp words alone"
            if settings.camps and not settings.as_published
            else "should not be relied on"
        )
        notices.append(
            Notice("Camps", f"These articles show no two-camp structure beyond chance, so the split {basis}.")
        )
    elif table["unclear"].mean() > 0.5:
        remedy = "Try other camp words" if settings.camps else "Give camp words, or try the next axis"
        notices.append(
            Notice("Camps", f"Most people change sides when the articles are resampled. {remedy}.")
        )
    if unplaced := ", ".join(table["name"][table["camp"] == ""]):
        notices.append(Notice("No camp", f"No kept block links these people to the others: {unplaced}."))
    if settings.camps and (unused := ", ".join(hints_of(cast, settings.camps).unused)):
        notices.append(Notice("Camp words", f"These do not occur in the articles: {unused}."))
    mentioned = {person.name for person in cast.mentions.people}
    if absent := ", ".join(
        edit.name for edit in settings.edits if edit.include and edit.name not in mentioned
    ):
        notices.append(Notice("Names", f"These do not occur in the articles: {absent}."))
    return notices
