"""The charts and tables of a scale."""

from functools import partial

import numpy as np
import pandas as pd

from polscale_core.choices import MEASURES
from polscale_core.report.exhibit import HOVER, Exhibit, Shown, listing
from polscale_core.report.figures import grids, network, points, rows
from polscale_core.report.figures.palette import MAX_GROUPS
from polscale_core.report.figures.style import between_ends, plain
from polscale_core.results import MEASURES as INTERVALS
from polscale_core.results import Results, chance_margin, measure_of

PLOTTED_WORDS = 2500
_UNDIRECTED = (
    "This axis is whatever differs most between the texts. It need not be left–right, and its direction means "
    "nothing: look at the words and passages that mark each end."
)
_SCORES = "Scores run from {} to {}, as in the Chapel Hill Expert Survey, and can be compared between runs."
_TWO_DOUBTS = (
    "Where two thick lines overlap a lot, the texts do not clearly differ. The thin line is where experts would "
    "probably put the party: it adds the method's own error, so quote it when you give a score."
)
_ONE_DOUBT = "Where two lines overlap a lot, do not rank those texts."
_SIDES = (
    "A score is the average side of a text's passages on the issue: −1 and 1 are the poles, and 0 is neither."
)
_MEANINGS = {
    "named": "Zero is the average of these texts, not the political centre; 1 is one standard deviation.",
    "wordscores": "Positions are raw scores in the units of your reference scores, and bunch toward the middle.",
}


def group_columns(results: Results, name: str = "scale") -> list[str]:
    """The columns that have few enough values to tell apart by colour and symbol."""
    table = results[name]
    return [
        column for column in results.summary.facts["metadata"] if 1 < table[column].nunique() <= MAX_GROUPS
    ]


def colour_groups(results: Results, colour_by: str, name: str) -> pd.Series | str:
    return results[name][colour_by] if colour_by in group_columns(results, name) else ""


def in_order(results: Results) -> pd.DataFrame:
    """The scale's table from the low end of its chart to the high end. Every view lists the texts so,
    while files keep the order of `position`."""
    return results["scale"].sort_values(measure_of(results), kind="stable")


def grouped_table(results: Results, colour_by: str, name: str = "scale") -> pd.DataFrame:
    """What the figures need of each text in the table `name`, with the `group` that it is coloured by.

    `position` is the measure that is shown, and `chance` half of its interval for chance alone. That is also the
    `margin` where `low` and `high` allow for more.
    """
    table, measure = results[name], measure_of(results, name)
    low, high, _ = INTERVALS[measure]
    dots = table.filter(["label", measure, low, high, "flag"])
    dots = dots.rename(columns={measure: "position", low: "low", high: "high"})
    dots["chance"] = chance_margin(table, measure)
    if measure == "score" and "score_margin" in table:
        dots["margin"] = dots["chance"]
    return dots.assign(group=colour_groups(results, colour_by, name))


def unit_note(results: Results) -> str:
    """The unit of a named dimension. The word methods have none."""
    if span := tuple(results.summary.facts.get("score_range", ())):
        return (
            "Mean side of the passages, −1 to 1. " if span == (-1, 1) else "Scores, {} to {}. ".format(*span)
        )
    return (
        "Standard deviations from these texts' mean. " if results.summary.facts["method"] == "named" else ""
    )


def marks_note(dots: pd.DataFrame, *, both_doubts: bool = False) -> str:
    """The key to a chart's intervals and flags."""
    lines = "Error bars: 95% intervals." if "high" in dots else ""
    if "margin" in dots:
        lines = "Error bars: 95% intervals for chance in the text, without the method's own error."
    if "margin" in dots and both_doubts:
        lines = "Thick lines: 95% intervals for chance in the text. Thin: with the method's own error."
    is_flagged = (dots["flag"].ne("") & dots["position"].notna()).any()
    return f"{lines} {'Hollow: flagged, so read with care.' if is_flagged else ''}".strip()


def positions(shown: Shown) -> Exhibit:
    results, summary, look = shown.results, shown.results.summary, shown.look
    table, method = results["scale"], summary.facts["method"]
    apart = method in ("wordfish", "wordscores") and table["language"].nunique() > 1
    dots = grouped_table(results, "language" if apart else look.colour_by)
    reading = _MEANINGS.get(method, _UNDIRECTED)
    if span := tuple(summary.facts.get("score_range", ())):
        reading = _SIDES if span == (-1, 1) else _SCORES.format(*span)
    elif "score" in table:
        reading += " Speakers are shown so because it allows for the subjects of their debates. The table has scores."
    if "high" in dots:
        reading += f" {_TWO_DOUBTS if 'margin' in dots else _ONE_DOUBT}"
    grouped = (apart or look.group_rows) and dots["group"].nunique() > 1
    draw = partial(rows.dot_plot, dots, ends=summary.ends, grouped=grouped, span=span)
    return Exhibit(
        "scale", summary.title, reading, table, draw, unit_note(results) + marks_note(dots, both_doubts=True)
    )


def confounds(shown: Shown) -> Exhibit:
    results = shown.results
    reading = (
        "How much of the spread along this axis you could predict from each factor alone. If language or length "
        "predicts much, the axis may not be about politics."
    )
    if results["scale"]["language"].nunique() > 1 and not results.summary.facts["as_published"]:
        reading += " Removing differences between languages also removes real differences between countries."
    return Exhibit("explained-by", "What else explains this axis", reading, results["explained-by"])


def passages(shown: Shown) -> Exhibit:
    reading = (
        "The passages that pulled hardest toward each end. The model can mistake a side, "
        "so read them before you quote a position."
    )
    return Exhibit("passages", "Telling passages", reading, shown.results["passages"])


def words(shown: Shown) -> Exhibit:
    reading = "Within each language, the words whose use rises most toward each end."
    return Exhibit("marking-words", "Words that mark each end", reading, shown.results["marking-words"])


def similarity_graph(shown: Shown) -> Exhibit:
    results, summary, look = shown.results, shown.results.summary, shown.look
    similarity = results["similarity"]
    edges = network.nearest_edges(similarity, look.links)
    reading = f"Each text is joined to the {look.links} most like it, and a thicker line means more alike."
    draw = partial(
        network.graph, grouped_table(results, look.colour_by), similarity, edges, ends=summary.ends
    )
    title = f"Which texts are alike ({MEASURES[summary.facts['measure']].lower()})"
    return Exhibit("graph", title, reading + HOVER, edges, draw)


def similarity_map(shown: Shown) -> Exhibit:
    order = in_order(shown.results)["label"]
    similarity = shown.results["similarity"].loc[order, order].rename_axis(index="label", columns=None)
    more, less = ("Dark", "light") if shown.look.greyscale else ("Green", "purple")
    reading = f"Texts are in the order of the scale. {more} pairs are more alike, and {less} pairs less."
    if not shown.results.summary.facts["as_published"]:
        reading += " Zero is what two unrelated texts would score, once language is taken out."
    table = similarity.reset_index(allow_duplicates=True)
    draw = partial(grids.heat_map, similarity, meaning="similarity")
    return Exhibit("similarity", "Similarity of each pair", reading, table, draw)


def two_dimensions(shown: Shown) -> Exhibit:
    summary = shown.results.summary
    x, y = (grouped_table(shown.results, shown.look.colour_by, name) for name in ("across", "up"))
    every = x.merge(y.drop(columns="group"), on="label", suffixes=("_x", "_y"))
    both = every.dropna(subset=["position_x", "position_y"])
    table = both[["label", "group"]].assign(
        x=both["position_x"],
        y=both["position_y"],
        hollow=both["flag_x"] + both["flag_y"] != "",
        x_margin=both["chance_x"],
        y_margin=both["chance_y"],
    )
    across, up = (
        f"{plain(title)}: {between_ends(ends)}"
        for title, ends in zip(summary.facts["titles"], summary.facts["ends"], strict=True)
    )
    reading = (
        "A built-in dimension is on the expert survey's scale, and your own runs from −1 to 1. Any other is "
        "relative to these texts."
    )
    if silent := len(every) - len(both):
        reading += f" Texts that say nothing on one of the two are only in the table ({silent})."
    draw = partial(points.labelled_points, table, titles=(across, up))
    named = every.drop(columns=["group", "chance_x", "chance_y"]).assign(
        dimension_x=summary.facts["titles"][0], dimension_y=summary.facts["titles"][1]
    )
    return Exhibit(
        "two-dimensions", summary.title, reading + HOVER, named, draw, marks_note(pd.concat([x, y]))
    )


def word_weights(shown: Shown) -> Exhibit | None:
    if "word-weights" not in shown.results:
        return None
    weights = shown.results["word-weights"]
    common = weights.nlargest(PLOTTED_WORDS, "log_frequency")
    table = pd.DataFrame({"x": common["weight"], "y": common["log_frequency"], "hover": common["word"]})
    telling = (table["x"] - table["x"].median()).abs() * np.exp(table["y"] / 2)
    table = table.assign(
        label=common["word"].where(telling.rank(ascending=False) <= 120, ""), group=common["language"]
    )
    table = table.loc[telling.sort_values(ascending=False).index]
    titles = f"Word weight: {between_ends(shown.results.summary.ends)}", "How common (log scale)"
    reading = (
        "Common words near the top say little; words far to one side mark that end. The table has them all."
    )
    draw = partial(points.labelled_points, table, titles=titles, marker={"opacity": 0.3})
    return Exhibit("word-weights", "Word weights", reading, weights, draw)


def translations(shown: Shown) -> Exhibit | None:
    if "translation" not in shown.results:
        return None
    table = shown.results["translation"]
    reading = (
        "How often a held-out word's translation is its nearest word (P@1), or among its nearest five (P@5)."
    )
    if (table["pairs_from"] == "encoder").any():
        reading += " Pairs that the encoder found are easier than a dictionary's, so those figures flatter."
    return Exhibit("translation", "How well the vector spaces were joined", reading, table)


def difference(shown: Shown) -> Exhibit | None:
    if "difference" not in shown.results:
        return None
    table = shown.results["difference"]
    return Exhibit("difference", "Is the difference real?", table.pop("verdict").item(), table)


separating_passages = listing(
    "difference-passages", "What separates them", "The passages that pull each side away from the other."
)
statements = listing("statements", "Statements", "What each pole would say.")
counted_passages = listing(
    "counted-passages",
    "The passages that count",
    "Every passage that counts for a text, the most telling first.",
)
corrections = listing(
    "corrections",
    "The analyst's labels",
    "The analyst's verdicts, beside the model's when untaught and when taught by all the others (left out).",
)
