"""The charts and tables of a name split."""

from functools import partial

import pandas as pd

from polscale_core.analysis import camps as names
from polscale_core.analysis.camps import NameSplit
from polscale_core.report.exhibit import Exhibit
from polscale_core.report.figures import grids, points, rows


def kept_sentence(split: NameSplit) -> str:
    return f"{split.blocks_kept:,} of {split.blocks_total:,} blocks ({split.settings.block}s) were kept as on topic."


def camps(split: NameSplit) -> Exhibit:
    table = split.table
    bars = pd.DataFrame({"label": table["name"], "position": table["loading"]})
    bars["group"] = table["camp"].mask(table["unclear"], "Unclear")
    bars["label"] += (table["camp"] == "").map({True: " (no camp)", False: ""})
    bars["note"] = [
        f"stability {row.stability:.0%}; {row.blocks_kept} of {row.blocks_total} blocks kept"
        for row in table.itertuples()
    ]
    reading = (
        "Bars on one side are one camp, and a longer bar is a stronger tie. Grey people are unclear: they stay "
        f"on their side in under {names.STABLE:.0%} of resamples of the articles. Everyone is pushed to a side, "
        "neutrals too."
    )
    return Exhibit(
        "names", "Two camps in the news", reading, table, partial(rows.diverging_bars, bars, ends=split.camps)
    )


def correlations(split: NameSplit) -> Exhibit:
    reading = "Green pairs are named in the same blocks, and purple pairs apart. People are in the order of the split."
    table = split.correlation.rename_axis("name").reset_index(allow_duplicates=True)
    draw = partial(grids.heat_map, split.correlation, meaning="weighted correlation")
    return Exhibit("correlation", "Who is named together", reading, table, draw)


def affinities(split: NameSplit) -> Exhibit | None:
    """What the default method decomposes. As published, that is the correlations."""
    if split.settings.as_published:
        return None
    people = [person.name for person in split.cast.mentions.people[: split.cast.people]]
    order = split.table["name"].to_list()
    matrix = pd.DataFrame(split.placement.affinity, people, people).loc[order, order]
    reading = (
        "All the evidence behind the split: being named together, wording such as 'X and Y' or 'X accused Y', "
        "and shared labels. Green pairs look like allies, and purple pairs like opponents."
    )
    table = matrix.rename_axis("name").reset_index(allow_duplicates=True)
    return Exhibit(
        "affinity",
        "Allies and opponents",
        reading,
        table,
        partial(grids.heat_map, matrix, meaning="affinity"),
    )


def camp_words(split: NameSplit) -> Exhibit:
    reading = "The words that most mark the sentences about one camp alone."
    return Exhibit("camp-words", "Typical words", reading, names.typical_words(split))


def camp_passages(split: NameSplit) -> Exhibit:
    reading = "The sentences that name most of one camp and least of the other."
    return Exhibit("camp-passages", "Typical passages", reading, names.typical_passages(split))


def dropped(split: NameSplit) -> Exhibit:
    reading = "Examples of what the off-topic threshold drops, from the nearest misses down."
    return Exhibit("dropped-blocks", "Dropped blocks", reading, names.dropped_blocks(split))


def relations(split: NameSplit, name: str) -> Exhibit:
    reading = 'Joined counts sentences like "X and Y", and opposed counts those like "X accused Y".'
    return Exhibit(
        "relations", "Closest allies and opponents", reading, names.allies_and_opponents(split, name)
    )


def over_time(split: NameSplit) -> Exhibit | None:
    table = names.mentions_over_time(split)
    if table["date"].nunique() < 2:
        return None
    reading = "How often each camp's people are named. It measures attention, not support."
    wide = table.pivot(index="date", columns="camp", values="mentions")
    draw = partial(points.counts_over_time, wide, y_title="Mentions")
    return Exhibit("mentions-over-time", "Mentions over time", reading, table, draw)


def slider_maps(split: NameSplit, known: pd.DataFrame | None) -> list[Exhibit]:
    table = names.slider_map(split, known)
    maps = {"agreement": ("Where the split holds", "The share of people who stay on their present side")}
    if known is not None:
        scores = names.accuracy_against(split, known)
        maps["ignoring_neutrals"] = (
            "Accuracy, ignoring neutrals",
            f"Putting everyone in one camp scores {scores.baseline_ignoring_neutrals:.0%}. The share placed rightly",
        )
        maps["strict"] = (
            "Strict accuracy",
            f"Putting everyone in one camp scores {scores.baseline_strict:.0%}. The share placed rightly",
        )
    exhibits = []
    for column, (title, meaning) in maps.items():
        shares = table.pivot(index="beta", columns="alpha", values=column)
        draw = partial(grids.share_grid, shares, titles=("Alpha", "Off-topic threshold"), meaning="share")
        key = f"sliders-{column.replace('_', '-')}"
        exhibits.append(Exhibit(key, title, f"{meaning}, at each position of the two sliders.", table, draw))
    return exhibits


def accuracy(split: NameSplit, known: pd.DataFrame) -> Exhibit:
    scores = names.accuracy_against(split, known)
    table = pd.DataFrame(
        [
            ("ignoring neutrals", scores.ignoring_neutrals, scores.baseline_ignoring_neutrals),
            ("strict", scores.strict, scores.baseline_strict),
        ],
        columns=["counting", "accuracy", "everyone in one camp"],
    )
    reading = "The share of people on their known side. Counted strictly, a neutral or unlisted person is always wrong."
    return Exhibit("camp-accuracy", "Against the known camps", reading, table)
