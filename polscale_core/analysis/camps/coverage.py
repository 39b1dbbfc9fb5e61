"""Camps over time and by outlet: who gets the coverage, and who changed sides."""

import numpy as np
import pandas as pd

from polscale_core.analysis.camps.cast import Cast
from polscale_core.analysis.camps.outsiders import standing_of
from polscale_core.analysis.camps.placing import pulls_in
from polscale_core.analysis.camps.split import NameSplit
from polscale_core.methods.chen_wu import ratio
from polscale_core.progress import Step
from polscale_core.text.normal import name_key

OUTLET_COLUMNS = (
    "outlet",
    "source",
    "sourcename",
    "newspaper",
    "publication",
    "publisher",
    "medium",
    "media",
    "site",
    "quelle",
    "fuente",
)
MOST_PERIODS, MOST_OUTLETS, FEWEST_IN_PART = 4, 8, 20
FEWEST_ABOUT, SURE = 5, 0.95
"""A person's camp in a period or an outlet needs this many articles, and this share of their halves to agree."""
MOST_DISSENT = 0.1
"""To cross to another camp, no kind of evidence may pull back by more than this share of the whole."""
_MOST_DATES = 90


def mentions_over_time(split: NameSplit) -> pd.DataFrame:
    """date, camp and mentions, by day, week, month or year as the span requires. Empty without dates."""
    sides, dates = split.side_of_mentions, _dates(split)[split.cast.wording.article]
    usable = dates.notna() & (sides >= 0)
    if not usable.any():
        return pd.DataFrame(
            {"date": pd.to_datetime([]), "camp": pd.array([], str), "mentions": np.zeros(0, int)}
        )
    days = (dates[usable].max() - dates[usable].min()).days
    units = [("M", 30)] if _are_months(dates) else [("D", 1), ("W", 7), ("M", 30)]
    unit = next((unit for unit, length in units if days <= _MOST_DATES * length), "Y")
    periods = dates[usable].to_period(unit)
    span, frames = pd.period_range(periods.min(), periods.max()), []
    for side, camp in enumerate(split.camps):
        counts = periods[sides[usable] == side].value_counts().reindex(span, fill_value=0)
        frames.append(pd.DataFrame({"date": span.start_time, "camp": camp, "mentions": counts.to_numpy()}))
    return pd.concat(frames, ignore_index=True)


def mentions_by_outlet(split: NameSplit) -> pd.DataFrame:
    """outlet, articles, camp, mentions and share (of the outlet's mentions of members). Empty without outlets."""
    outlets, sides = _outlets(split), split.side_of_mentions
    of_mention = outlets.to_numpy()[split.cast.wording.article]
    rows = []
    for outlet, articles in outlets[outlets != ""].value_counts().items():
        counts = np.bincount(sides[(of_mention == outlet) & (sides >= 0)], minlength=len(split.camps))
        by_camp = zip(split.camps, counts, strict=True) if counts.any() else ()
        rows += [(outlet, articles, camp, count, count / counts.sum()) for camp, count in by_camp]
    return pd.DataFrame(rows, columns=["outlet", "articles", "camp", "mentions", "share"])


def sides_over_time(split: NameSplit) -> pd.DataFrame:
    """name, period, mentions, share, camp, stability and changed, in up to four periods of about equal size.

    A person is placed by one period's articles alone, against the camps that the others have overall. `camp`
    is empty where that is not sure, and `changed` marks those who are surely in different camps. `share` is of
    the period's mentions. The table is empty unless there are two periods.
    """
    dates = _dates(split)
    count = min(MOST_PERIODS, dates.notna().sum() // FEWEST_IN_PART)
    period = np.ceil(pd.Series(dates).rank(method="max", pct=True).to_numpy() * count)
    parts = [period == number for number in np.unique(period[dates.notna()])]
    form = "%Y-%m" if _are_months(dates) else "%Y-%m-%d"
    return _sides_in(
        split,
        "period",
        {f"{dates[part].min():{form}} to {dates[part].max():{form}}": part for part in parts},
    )


def sides_by_outlet(split: NameSplit) -> pd.DataFrame:
    """As `sides_over_time`, for the outlets that have the most articles."""
    outlets = _outlets(split)
    sizes = outlets[outlets != ""].value_counts().head(MOST_OUTLETS)
    return _sides_in(
        split,
        "outlet",
        {str(name): (outlets == name).to_numpy() for name in sizes.index[sizes >= FEWEST_IN_PART]},
    )


def _sides_in(split: NameSplit, column: str, parts: dict[str, np.ndarray]) -> pd.DataFrame:
    if len(parts) < 2:
        return pd.DataFrame(columns=["name", column, "mentions", "share", "camp", "stability", "changed"])
    step, frames = Step(f"Placing people in each {column}", len(parts)), []
    for label, articles in parts.items():
        frames.append(_placed(split, split.cast.within(articles)))
        frames[-1].insert(1, column, label)
        step.advance()
    table = pd.concat(frames, ignore_index=True)
    camps_held = table[table["camp"] != ""].groupby("name")["camp"].nunique()
    return table.assign(changed=table["name"].map(camps_held) > 1)


def _placed(split: NameSplit, cast: Cast) -> pd.DataFrame:
    chosen = (cast.group[cast.wording.article] >= 0) & (cast.person >= 0)
    mentions = np.bincount(cast.person[chosen], minlength=cast.size)
    articles = cast.articles_with(chosen)
    pulls = np.array(list(pulls_in(cast, split.settings, split.placement, cast.whole).values()))
    whole = pulls.sum(axis=0)
    halves = sum(pulls_in(cast, split.settings, split.placement, cast.halves).values())
    sides = np.argmax(whole, axis=2)[0]
    stability = ((np.argmax(halves, axis=2) == sides) & np.any(halves, axis=2)).mean(axis=0) * (articles > 0)
    # Someone who changed sides may have no camp overall, but then not for being described as an outsider.
    standing = standing_of(split.cast, split.settings.camps)
    is_outsider = split.placement.doubtful & (standing.outside_role + standing.other_label > 0)
    is_sure = (stability >= SURE) & (articles >= FEWEST_ABOUT) & ~is_outsider
    # Among so many people and parts, a few would seem to cross by chance, so crossing takes more.
    lead = np.ptp(whole, axis=2)[0]
    is_strong = (stability == 1) & (articles >= 2 * FEWEST_ABOUT) & (lead >= np.median(lead) / 2)
    toward = pulls[:, 0, np.arange(cast.size), sides]
    is_strong &= toward.min(axis=0) > -MOST_DISSENT * toward.sum(axis=0)
    is_sure &= is_strong | (sides == split.placement.scores.argmax(axis=1))
    camps = np.where(is_sure, np.array(split.camps)[sides], "")
    shares = ratio(mentions, mentions.sum())
    return pd.DataFrame(
        {"name": cast.names, "mentions": mentions, "share": shares, "camp": camps, "stability": stability}
    )


def _dates(split: NameSplit) -> pd.DatetimeIndex:
    written = [text.metadata.get("date", "")[:10] for text in split.cast.mentions.articles.texts]
    return pd.to_datetime(written, format="ISO8601", errors="coerce")


def _are_months(dates: pd.DatetimeIndex) -> bool:
    """A date that names only its month stands on the first."""
    return bool((dates.dropna().day == 1).all())


def _outlets(split: NameSplit) -> pd.Series:
    """Each article's outlet, or ""."""
    columns = [
        {name_key(name): value for name, value in text.metadata.items()}
        for text in split.cast.mentions.articles.texts
    ]
    return pd.Series(
        [next((each[name] for name in OUTLET_COLUMNS if each.get(name)), "") for each in columns], dtype=str
    )
