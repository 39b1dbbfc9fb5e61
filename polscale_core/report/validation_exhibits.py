"""The charts and tables that compare a scale with known positions."""

from functools import partial

import pandas as pd

from polscale_core.report.exhibit import HOVER, Exhibit, Shown, heading, listing
from polscale_core.report.figures import points
from polscale_core.report.figures.style import MUTED, plain, translucent
from polscale_core.report.scale_exhibits import colour_groups


def agreement(shown: Shown) -> Exhibit:
    scores, facts = shown.results["agreement"], shown.results.summary.facts
    metrics, said = set(scores["metric"]), [f"N = {len(shown.results['validation'])} texts."]
    if "pearson" in metrics:
        said.append(
            "Pairwise accuracy is the share of pairs in the right order; Pearson and Spearman run from −1 to 1."
        )
    if "auc" in metrics:
        said.append(
            "AUC is how often a text of one group lies on its group's side of a text of the other: 1 is a clean split."
        )
    said.append(
        "Low and high bound the 95% interval. Random is what shuffled positions score on average, and what "
        "they reach one time in twenty."
    )
    if facts["flipped"]:
        said.append("The axis has no direction of its own, and was flipped to fit the known positions.")
    if facts.get("flip_undone"):
        said.append("Your own flip of the axis is left aside here.")
    names = scores["metric"].map(heading).str.capitalize().replace("Auc", "AUC")
    return Exhibit(
        "agreement", "Agreement", " ".join(said), scores.assign(metric=names).fillna({"groups": ""})
    )


def against_known(shown: Shown) -> Exhibit:
    found, summary = shown.results["validation"], shown.results.summary
    if "expected" not in found:
        reading = "Each text's position beside its known group."
        return Exhibit("validation", "The scale against known groups", reading, found.sort_values("position"))
    table = pd.DataFrame({"label": found["label"], "x": found["position"], "y": found["known"]})
    texts = shown.results["texts"]
    table = table.merge(
        texts[["label"]].assign(group=colour_groups(shown.results, shown.look.colour_by, "texts")), on="label"
    )
    trend = points.line(found["position"], found["expected"], translucent(MUTED, 0.5), 2)
    across = f"{summary.title}, flipped" if summary.facts["flipped"] else summary.title
    titles = f"{plain(across)} (position)", f"Known position ({plain(summary.facts['column'])})"
    reading = (
        "The nearer the texts lie to the line, the better. This checks each text's position among the others, not "
        "a score. The table starts with the largest misses."
    )
    draw = partial(points.labelled_points, table, titles=titles, behind=[trend])
    return Exhibit("validation", "The scale against known positions", reading + HOVER, found, draw)


comparison = listing(
    "comparison",
    "Methods side by side",
    "Each p compares that method with the first row, by the shuffling test. Below 0.05, the gap is unlikely to be "
    "chance. An axis with no direction of its own is flipped where that fits better.",
)
matches = listing(
    "matches",
    "Matches",
    "Each text's row in the table of known positions, and how it was found, or why none was.",
)
IN_REPORT = (agreement, against_known, comparison, matches)
