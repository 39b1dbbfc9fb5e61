"""The charts and tables of a name split."""

from dataclasses import replace
from functools import partial

import pandas as pd

from polscale_core.report.exhibit import Exhibit, Maker, Shown, listing
from polscale_core.report.figures import grids, points
from polscale_core.report.figures.camps import camp_dots, loading_bars, people_map, share_bars

MOST_OUTLETS = 25


def kept_sentence(shown: Shown) -> str:
    return "{blocks_kept:,} of {blocks_total:,} blocks ({block}s) were kept as on topic.".format_map(
        shown.results.summary.facts
    )


def camps(shown: Shown) -> Exhibit:
    table, summary = shown.results["names"], shown.results.summary
    bars = "Bars on one side are one camp, and a" if len(summary.ends) == 2 else "A"
    reading = (
        f"{bars} longer bar is a stronger tie. Grey members are unclear: they may be outsiders, their evidence "
        f"is mixed, or under {summary.facts['stable']:.0%} of random halves of the articles give the same camp. "
        "People with no real evidence of belonging stand apart, with the way that they lean."
    )
    if summary.facts["as_published"]:
        reading = (
            f"{bars} longer bar is a stronger tie. Grey people are unclear: under {summary.facts['stable']:.0%} of "
            "random halves of the articles give the same side. The published method pushes everyone in a kept "
            "block to a side, neutrals too."
        )
    return Exhibit("names", summary.title, reading, table, partial(loading_bars, table, camps=summary.ends))


def camp_map(shown: Shown) -> Exhibit:
    table = shown.results["camp-map"]
    reading = (
        "People who stand close together keep the same company, and each cluster is a group. Those near the "
        "middle have little evidence either way."
    )
    marked = table.merge(shown.results["names"][["name", "unclear"]], on="name")
    draw = partial(people_map, marked, camps=shown.results.summary.ends)
    return Exhibit("camp-map", "Map of the people", reading, table, draw, "Hollow: unclear, or no camp.")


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


def all_relations(shown: Shown) -> Exhibit:
    return replace(relations(shown, ""), table=shown.results["relations"])


person_passages = listing(
    "person-passages", "Passages about each person", "Some of the sentences that name them, spread over time."
)


def over_time(shown: Shown) -> Exhibit | None:
    table = shown.results["mentions-over-time"]
    if table["date"].nunique() < 2:
        return None
    reading = "How often each camp's people are named. It measures attention, not support."
    wide = table.pivot(index="date", columns="camp", values="mentions")
    draw = partial(points.counts_over_time, wide, y_title="Mentions")
    return Exhibit("mentions-over-time", "Mentions over time", reading, table, draw)


def by_outlet(shown: Shown) -> Exhibit | None:
    table = shown.results["mentions-by-outlet"]
    if table["outlet"].nunique() < 2:
        return None
    reading = "Which camp's people each outlet names, with its number of articles. It measures attention, not support."
    reading = " ".join([reading, *shown.results.summary.facts.get("copies", ())])
    largest = table[table["outlet"].isin(table["outlet"].unique()[:MOST_OUTLETS])]
    draw = partial(share_bars, largest, camps=shown.results.summary.ends)
    return Exhibit("mentions-by-outlet", "Who gets the coverage", reading, table, draw)


def sides_in(shown: Shown, column: str) -> Exhibit | None:
    """`column` is "period" or "outlet"."""
    name = {"period": "sides-over-time", "outlet": "sides-by-outlet"}[column]
    table = shown.results[name]
    if table.empty:
        return None
    changed = ", ".join(table["name"][table["changed"]].unique())
    reading = f"Each person's camp by one {column}'s articles alone, or grey where these cannot tell. "
    reading += (
        f"In different camps: {changed}. Read their passages before you say so."
        if changed
        else "Nobody is clearly in different camps."
    )
    draw = partial(camp_dots, table, camps=shown.results.summary.ends, column=column)
    note = "Larger dot: more of the mentions." + (" † In different camps." if changed else "")
    return Exhibit(name, f"Camps in each {column}", reading, table, draw, note)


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


accuracy = listing(
    "camp-accuracy",
    "Against the known camps",
    "The share of people on their known side. Counted strictly, a neutral or unlisted person is always wrong.",
)
ROBUSTNESS: tuple[Maker, ...] = (
    accuracy,
    slider_map,
    partial(slider_map, column="ignoring_neutrals"),
    partial(slider_map, column="strict"),
)
OVER_TIME: tuple[Maker, ...] = (over_time, partial(sides_in, column="period"))
BY_OUTLET: tuple[Maker, ...] = (by_outlet, partial(sides_in, column="outlet"))
IN_REPORT = (
    camps,
    camp_map,
    camp_words,
    camp_passages,
    affinities,
    correlations,
    *OVER_TIME,
    *BY_OUTLET,
    *ROBUSTNESS,
    dropped,
    all_relations,
    person_passages,
)
