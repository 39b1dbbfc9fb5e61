"""The charts and tables of a scale."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.evidence import explained_by, marking_words, telling_passages
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.choices import MEASURES
from polscale_core.corpus import Corpus
from polscale_core.report.exhibit import Exhibit
from polscale_core.report.figures import grids, network, points, rows
from polscale_core.report.figures.style import MAX_GROUPS, between_ends, plain
from polscale_core.settings.scale import ScaleSettings
from polscale_core.study.model import Look

HOVER = " Names that do not fit show on hover."
PLOTTED_WORDS = 2500
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")


def group_columns(scale: Scale) -> list[str]:
    """The columns that have few enough values to tell apart by colour and symbol."""
    return [column for column in scale.metadata_columns if 1 < scale.table[column].nunique() <= MAX_GROUPS]


def grouped_table(scale: Scale, look: Look) -> pd.DataFrame:
    """What the figures need of each text, with the `group` that it is coloured by."""
    table = scale.table
    columns = [column for column in ("label", "position", "low", "high", "flag") if column in table]
    return table[columns].assign(
        group=table[look.colour_by] if look.colour_by in group_columns(scale) else ""
    )


def _margin(table: pd.DataFrame) -> pd.Series:
    return table.get("high", table["position"]) - table["position"]


def positions(scale: Scale, look: Look) -> Exhibit:
    settings = scale.settings
    if settings.poles:
        meaning = "Zero is the average of these texts, not the political centre; 1 is one standard deviation."
    elif settings.method == "wordscores":
        meaning = (
            "Positions are raw scores in the units of your reference scores, and bunch toward the middle."
        )
    else:
        meaning = (
            "This axis is whatever differs most between the texts. It need not be left–right, and its "
            "direction means nothing: look at the words and passages that mark each end."
        )
    doubt = " Lines are 95% intervals: where two overlap a lot, do not rank those texts." * settings.intervals
    apart = settings.method != "semantic" and scale.table["language"].nunique() > 1
    table = grouped_table(scale, replace(look, colour_by="language") if apart else look)
    grouped = (apart or look.group_rows) and table["group"].nunique() > 1
    draw = partial(rows.dot_plot, table, ends=scale.ends, grouped=grouped)
    return Exhibit("scale", settings.title, meaning + doubt, scale.table, draw)


def confounds(scale: Scale) -> Exhibit:
    reading = (
        "The share of the differences in position that each factor explains by itself (adjusted R²). If "
        "language or length explains much, the axis may not be about politics."
    )
    if scale.table["language"].nunique() > 1 and not scale.settings.as_published:
        reading += " Removing differences between languages also removes real differences between countries."
    return Exhibit("explained-by", "What else explains this axis", reading, explained_by(scale))


def passages(scale: Scale, label: str | None = None, count: int = 5) -> Exhibit:
    reading = (
        "The passages that pulled hardest toward each end. The model notices topics more surely than stances, "
        "so read them before you quote a position."
    )
    return Exhibit("passages", "Telling passages", reading, telling_passages(scale, label, count=count))


def words(scale: Scale) -> Exhibit:
    reading = "Within each language, the words whose use rises most toward each end."
    return Exhibit("marking-words", "Words that mark each end", reading, marking_words(scale))


def similarity_graph(scale: Scale, look: Look) -> Exhibit:
    similarity = scale.similarity()
    edges = network.nearest_edges(similarity, look.links)
    reading = f"Each text is joined to the {look.links} most like it, and a thicker line means more alike."
    draw = partial(network.graph, grouped_table(scale, look), similarity, edges, ends=scale.ends)
    title = f"Which texts are alike ({MEASURES[scale.settings.measure].lower()})"
    return Exhibit("graph", title, reading + HOVER, edges, draw)


def similarity_map(scale: Scale) -> Exhibit:
    similarity = scale.similarity()
    reading = "Texts are in the order of the scale. Green pairs are more alike, and purple pairs less."
    if not scale.settings.as_published:
        reading += " Zero is what two unrelated texts would score, once language is taken out."
    table = similarity.reset_index(allow_duplicates=True)
    draw = partial(grids.heat_map, similarity, meaning="similarity")
    return Exhibit("similarity", "Similarity of each pair", reading, table, draw)


def two_dimensions(corpus: Corpus, settings: ScaleSettings, look: Look) -> Exhibit:
    across, up = (
        scale_texts(corpus, ScaleSettings(dimension=name, seed=settings.seed) if name else settings)
        for name in look.plane or ()
    )
    x, y = grouped_table(across, look), grouped_table(up, look)
    both = x.merge(y, on=["label", "group"], suffixes=("_x", "_y"))
    table = pd.DataFrame(
        {"label": both["label"], "group": both["group"], "x": both["position_x"], "y": both["position_y"]}
    )
    table["hollow"] = both["flag_x"] + both["flag_y"] != ""
    for axis in "xy":
        table[f"{axis}_margin"] = both.get(f"high_{axis}", table[axis]) - table[axis]
    titles = tuple(f"{plain(each.settings.title)}: {between_ends(each.ends)}" for each in (across, up))
    reading = (
        "Crosses are 95% intervals, and hollow texts are flagged. Both axes are relative to these texts."
    )
    title = f"{across.settings.title} against {up.settings.title}"
    draw = partial(points.labelled_points, table, titles=(titles[0], titles[1]))
    return Exhibit("two-dimensions", title, reading + HOVER, both.drop(columns="group"), draw)


def timeline(scale: Scale) -> pd.DataFrame:
    """The dated texts, with `year` as a number and the `series` (party or speaker) that each belongs to.

    Without metadata, a year in the label is the date, and the rest of the label is the series.
    """
    table = scale.table
    blank = pd.Series("", table.index)
    days = pd.to_datetime(table.get("date", blank), format="%Y-%m-%d", errors="coerce")
    in_label = table["label"].str.extract(f"({_YEAR.pattern})")[0]
    year = pd.to_numeric(table.get("year", blank), errors="coerce").fillna(pd.to_numeric(in_label))
    series = (
        table["label"]
        .str.replace(rf"[\W_]*{_YEAR.pattern}(?:-\d\d-\d\d)?\)?", "", regex=True)
        .str.strip(" _-")
    )
    for column in ("party", "speaker"):
        series = table.get(column, blank).replace("", None).fillna(series)
    # Parties in different countries often share their initials.
    place = table.get("country", blank)
    series = series.mask(place.groupby(series).transform("nunique") > 1, series + " (" + place + ")")
    dated = table.assign(series=series, year=(days.dt.year + (days.dt.day_of_year - 1) / 366).fillna(year))
    dated = dated.dropna(subset="year")
    return dated[dated.groupby("series")["year"].transform("nunique") > 1]


def over_time(scale: Scale, look: Look) -> Exhibit | None:
    dated = timeline(scale)
    if dated["series"].isin(look.series).any():
        dated = dated[dated["series"].isin(look.series)]
    if dated.empty:
        return None
    table = (
        grouped_table(scale, look)
        .loc[dated.index]
        .assign(x=dated["year"], y=dated["position"], series=dated["series"])
    )
    table = table.assign(y_margin=_margin(dated), hollow=dated["flag"] != "")
    if table["group"].nunique() == 1 and table["series"].nunique() <= MAX_GROUPS:
        table["group"] = table["series"]
    reading = "All dates share one scale. A move counts only if it is large beside the 95% intervals."
    draw = partial(points.lines_over_time, table, y_title=between_ends(scale.ends))
    return Exhibit("over-time", f"{scale.settings.title} over time", reading + HOVER, dated, draw)


def word_weights(scale: Scale) -> Exhibit | None:
    if (weights := scale.word_weights) is None:
        return None
    common = weights.nlargest(PLOTTED_WORDS, "log_frequency")
    table = pd.DataFrame({"x": common["weight"], "y": common["log_frequency"], "hover": common["word"]})
    telling = (table["x"] - table["x"].median()).abs() * np.exp(table["y"] / 2)
    table = table.assign(
        label=common["word"].where(telling.rank(ascending=False) <= 120, ""), group=common["language"]
    )
    table = table.loc[telling.sort_values(ascending=False).index]
    titles = f"Word weight: {between_ends(scale.ends)}", "How common (log scale)"
    reading = (
        "Common words near the top say little; words far to one side mark that end. The table has them all."
    )
    draw = partial(points.labelled_points, table, titles=titles, marker={"opacity": 0.3})
    return Exhibit("word-weights", "Word weights", reading, weights, draw)


def translations(table: pd.DataFrame) -> Exhibit:
    reading = (
        "How often a held-out word's translation is its nearest word (P@1), or among its nearest five (P@5)."
    )
    if (table["pairs_from"] == "encoder").any():
        reading += " Pairs that the encoder found are easier than a dictionary's, so those figures flatter."
    return Exhibit("translation", "How well the vector spaces were joined", reading, table)
