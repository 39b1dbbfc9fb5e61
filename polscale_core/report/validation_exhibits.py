"""The charts and tables that compare a scale with known positions."""

from functools import partial

import pandas as pd

from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.validation.evaluation import Evaluation
from polscale_core.report.exhibit import Exhibit, heading
from polscale_core.report.figures import points
from polscale_core.report.figures.style import FAINT, plain
from polscale_core.report.scale_exhibits import HOVER, grouped_table
from polscale_core.study.model import Look


def agreement(evaluation: Evaluation) -> Exhibit:
    reading = (
        "Pairwise accuracy is the share of pairs in the right order; Pearson and Spearman run from −1 to 1. "
        "Low and high bound the 95% interval. Random is what shuffled positions score on average, and what "
        "they reach one time in twenty."
    )
    scores = evaluation.scores.assign(metric=evaluation.scores["metric"].map(heading).str.capitalize())
    flipped = " The axis has no direction of its own, and was flipped to fit the known positions."
    return Exhibit("agreement", "Agreement", reading + flipped * evaluation.flipped, scores)


def against_known(scale: Scale, evaluation: Evaluation, column: str, look: Look) -> Exhibit:
    found = evaluation.points
    table = pd.DataFrame({"label": found["label"], "x": found["position"], "y": found["known"]})
    table = table.merge(grouped_table(scale, look)[["label", "group"]], on="label")
    trend = points.line(found["position"], found["expected"], FAINT, 3)
    titles = (
        plain(scale.settings.title) + ", flipped" * evaluation.flipped,
        f"Known position ({plain(column)})",
    )
    reading = "The nearer the texts lie to the line, the better. The table starts with the largest misses."
    draw = partial(points.labelled_points, table, titles=titles, behind=[trend])
    return Exhibit("validation", "The scale against known positions", reading + HOVER, found, draw)


def comparison(table: pd.DataFrame) -> Exhibit:
    reading = (
        "Each p compares that method with the first row, by the shuffling test. Below 0.05, the gap is "
        "unlikely to be chance. An axis with no direction of its own is flipped where that fits better."
    )
    return Exhibit("comparison", "Methods side by side", reading, table)
