"""Judge scales against known positions, and against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.methods.metrics import METRICS, interval, pearson, random_baseline, shuffling_test
from polscale_core.settings.scale import ScaleSettings, Unsupervised, Wordfish

MIN_MATCHED = 4
RIVALS = {
    "aggregation": ScaleSettings(dimension="auto", measure="aggregation"),
    "alignment": ScaleSettings(dimension="auto", measure="alignment"),
    "passage": ScaleSettings(dimension="auto", measure="passage"),
    "published": ScaleSettings(as_published=True),
    "wordfish": ScaleSettings(method="wordfish"),
    "left-right": ScaleSettings(dimension="left-right"),
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` has a row for each metric. `points` has a row for each matched text, largest miss first.

    `expected` is the known position that a straight line predicts from the scale, and `miss` the gap to it.
    """

    scores: pd.DataFrame
    points: pd.DataFrame
    flipped: bool


def evaluate(scale: Scale, known: pd.Series) -> Evaluation:
    """Compare `scale` with `known`, which maps labels to positions.

    An axis that the texts decided has no direction of its own, so it is flipped if that fits better. Wordfish
    has one such axis for each language.
    """
    points, flipped = _oriented(scale, known)
    found, truth = points["position"].to_numpy(), points["known"].to_numpy()
    rows = []
    for name, metric in METRICS.items():
        chance = random_baseline(metric, found, truth, free_direction=_has_no_direction(scale))
        row = (
            float(metric(found, truth)),
            *interval(metric, found, truth),
            chance.mean(),
            np.quantile(chance, 0.95),
        )
        rows.append((name, *row))
    scores = pd.DataFrame(rows, columns=["metric", "value", "low", "high", "random", "random_95"])
    expected = np.polynomial.Polynomial.fit(found, truth, 1)(found)
    points = points.assign(expected=expected, miss=expected - truth)
    return Evaluation(
        scores, points.sort_values("miss", key=abs, ascending=False, ignore_index=True), flipped
    )


def compare_with_rivals(
    corpus: Corpus, chosen: ScaleSettings, rivals: Sequence[str], known: pd.Series
) -> pd.DataFrame:
    """`compare` for the chosen settings and the named `RIVALS`, which use the same word vectors."""
    if unknown := set(rivals) - set(RIVALS):
        raise PolScaleError(f"Cannot compare with {min(unknown)}. Choose from {', '.join(RIVALS)}.")
    others = [replace(RIVALS[name], intervals=False, vectors=chosen.vectors) for name in rivals]
    return compare([scale_texts(corpus, settings) for settings in (chosen, *others)], known)


def compare(scales: Sequence[Scale], known: pd.Series) -> pd.DataFrame:
    """The metrics of each scale, and the p-value of its difference from the first.

    All are judged on the texts that every one of them places.
    """
    for scale in scales:
        known = known[known.index.isin(scale.table["label"])]
    rows, first = [], None
    for scale in scales:
        points, flipped = _oriented(scale, known)
        found, truth = points["position"].to_numpy(), points["known"].to_numpy()
        row: dict[str, object] = {"method": scale.settings.title, "texts": len(found), "flipped": flipped}
        row |= {name: float(metric(found, truth)) for name, metric in METRICS.items()}
        first = found if first is None else first
        rows.append(
            row | {f"p_{name}": shuffling_test(m, first, found, truth) for name, m in METRICS.items()}
        )
    return pd.DataFrame(rows)


def _has_no_direction(scale: Scale) -> bool:
    axis = scale.settings.axis
    return isinstance(axis, Wordfish) or (isinstance(axis, Unsupervised) and axis.pivots is None)


def _oriented(scale: Scale, known: pd.Series) -> tuple[pd.DataFrame, bool]:
    points = scale.table[["label", "language", "position"]].assign(known=scale.table["label"].map(known))
    # A reference text was given its score, so agreeing on it proves nothing.
    points = (
        points[~points["label"].isin(dict(scale.settings.reference_scores))].dropna().sort_values("label")
    )
    if len(points) < MIN_MATCHED or points["known"].nunique() < 2 or points["position"].nunique() < 2:
        raise PolScaleError(
            f"A check needs {MIN_MATCHED} texts with known positions that differ; {len(points)} were matched. "
            "The table needs a column with the texts' labels."
        )
    if not _has_no_direction(scale):
        return points, False
    axes = points["language"] if scale.settings.method == "wordfish" else pd.Series("", points.index)
    fits = {axis: pearson(*part[["position", "known"]].to_numpy().T) for axis, part in points.groupby(axes)}
    backwards = axes.map(fits) < 0
    return points.assign(position=points["position"].mask(backwards, -points["position"])), bool(
        backwards.any()
    )
