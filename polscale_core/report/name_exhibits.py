"""The charts and tables of a name split."""

from functools import partial

import pandas as pd

from polscale_core.report.exhibit import Exhibit, Maker, Shown
from polscale_core.report.figures import grids, points, rows


def kept_sentence(shown: Shown) -> str:
    return "{blocks_kept:,} of {blocks_total:,} blocks ({block}s) were kept as on topic.".format_map(
        shown.results.summary.facts
    )


def camps(shown: Shown) -> Exhibit:
    table, summary = shown.results["names"], shown.results.summary
    bars = pd.DataFrame({"label": table["name"], "position": table["loading"]})
    bars["group"] = table["camp"].mask(table["unclear"], "Unclear")
    bars["label"] += (table["camp"] == "").map({True: " (no camp)", False: ""})
    bars["note"] = [
        f"stability {row.stability:.0%}; {row.blocks_kept} of {row.blocks_total} blocks kept"
        for row in table.itertuples()
    ]
    reading = (
        "Bars on one side are one camp, and a longer bar is a stronger tie. Grey people are unclear: they stay "
        f"on their side in under {summary.facts['stable']:.0%} of resamples of the articles. Everyone is pushed to a side, "
        "neutrals too."
    )
    return Exhibit(
        "names", summary.title, reading, table, partial(rows.diverging_bars, bars, ends=summary.ends)
    )


def correlations(shown: Shown) -> Exhibit:
    reading = "Green pairs are named in the same blocks, and purple pairs apart. People are in the order of the split."
    table = shown.results["correlation"].rename_axis("name").reset_index(allow_duplicates=True)
    draw = partial(grids.heat_map, shown.results["correlation"], meaning="weighted correlation")
    return Exhibit("correlation", "Who is named together", reading, table, draw)


def affinities(shown: Shown) -> Exhibit | None:
    """What the default method decomposes. As published, that is the correlations."""
    if "affinity" not in shown.results:
        return None
    matrix = shown.results["affinity"]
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


def camp_words(shown: Shown) -> Exhibit:
    reading = "The words that most mark the sentences about one camp alone."
    return Exhibit("camp-words", "Typical words", reading, shown.results["camp-words"])


def camp_passages(shown: Shown) -> Exhibit:
    reading = "The sentences that name most of one camp and least of the other."
    return Exhibit("camp-passages", "Typical passages", reading, shown.results["camp-passages"])


def dropped(shown: Shown) -> Exhibit:
    reading = "Examples of what the off-topic threshold drops, from the nearest misses down."
    return Exhibit("dropped-blocks", "Dropped blocks", reading, shown.results["dropped-blocks"])


def about(shown: Shown, table: str, name: str) -> pd.DataFrame:
    """One person's rows of a table that covers everyone."""
    everyone = shown.results[table]
    return everyone[everyone["person"] == name].drop(columns="person")


def relations(shown: Shown, name: str) -> Exhibit:
    reading = 'Joined counts sentences like "X and Y", and opposed counts those like "X accused Y".'
    return Exhibit("relations", "Closest allies and opponents", reading, about(shown, "relations", name))


def over_time(shown: Shown) -> Exhibit | None:
    table = shown.results["mentions-over-time"]
    if table["date"].nunique() < 2:
        return None
    reading = "How often each camp's people are named. It measures attention, not support."
    wide = table.pivot(index="date", columns="camp", values="mentions")
    draw = partial(points.counts_over_time, wide, y_title="Mentions")
    return Exhibit("mentions-over-time", "Mentions over time", reading, table, draw)


def slider_map(shown: Shown, column: str = "agreement") -> Exhibit | None:
    table = shown.results["sliders"]
    if column not in table:
        return None
    title, meaning = "Where the split holds", "The share of people who stay on their present side"
    if column != "agreement":
        title = "Strict accuracy" if column == "strict" else "Accuracy, ignoring neutrals"
        baselines = shown.results["camp-accuracy"].set_index("counting")["everyone in one camp"]
        meaning = f"Putting everyone in one camp scores {baselines[column.replace('_', ' ')]:.0%}. The share placed rightly"
    shares = table.pivot(index="beta", columns="alpha", values=column)
    draw = partial(grids.share_grid, shares, titles=("Alpha", "Off-topic threshold"), meaning="share")
    key = f"sliders-{column.replace('_', '-')}"
    return Exhibit(key, title, f"{meaning}, at each position of the two sliders.", table, draw)


def accuracy(shown: Shown) -> Exhibit | None:
    if "camp-accuracy" not in shown.results:
        return None
    reading = "The share of people on their known side. Counted strictly, a neutral or unlisted person is always wrong."
    return Exhibit("camp-accuracy", "Against the known camps", reading, shown.results["camp-accuracy"])


ROBUSTNESS: tuple[Maker, ...] = (
    accuracy,
    slider_map,
    partial(slider_map, column="ignoring_neutrals"),
    partial(slider_map, column="strict"),
)
IN_REPORT = (camps, camp_words, camp_passages, affinities, correlations, over_time, *ROBUSTNESS, dropped)
