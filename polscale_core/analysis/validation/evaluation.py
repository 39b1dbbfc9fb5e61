"""Judge scales against known positions or groups, and against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.columns import MIN_GROUP_SIZE
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.methods import metrics
from polscale_core.methods.metrics import METRICS, Metric
from polscale_core.settings.scale import ScaleSettings, Wordscores

MIN_MATCHED = 4
RIVALS = {
    "aggregation": ScaleSettings(dimension="auto", measure="aggregation"),
    "alignment": ScaleSettings(dimension="auto", measure="alignment"),
    "passage": ScaleSettings(dimension="auto", measure="passage"),
    "published": ScaleSettings(as_published=True),
    "wordfish": ScaleSettings(method="wordfish"),
    "wordshoal": ScaleSettings(method="wordshoal"),
    "wordscores": ScaleSettings(method="wordscores"),
    "left-right": ScaleSettings(dimension="left-right"),
}
_AUC = {"auc": metrics.pairwise_accuracy}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` has a row for each metric. `points` has a row for each matched text, largest miss first.

    `expected` is the known position that a straight line predicts from the scale, and `miss` the gap to it.
    Groups have neither, and an AUC for each pair of them.
    """

    scores: pd.DataFrame
    points: pd.DataFrame
    flipped: bool


def evaluate(scale: Scale, known: pd.Series) -> Evaluation:
    """Compare `scale` with `known`, which maps labels to positions, or to the names of groups.

    The analyst's own flip changes nothing. An axis that the texts decided has no direction of its own, so it is
    flipped if that fits better. Wordfish has one such axis for each language.
    """
    points = _points(scale, known)
    if _are_groups(known):
        points = points[points.groupby("known")["known"].transform("size") >= MIN_GROUP_SIZE]
        return Evaluation(pd.DataFrame(_auc_rows(points)), points.drop(columns="axis"), flipped=False)
    found = _turned(points)
    rows = [{"metric": name} | _scores(metric, points) for name, metric in METRICS.items()]
    if points["known"].nunique() == 2 and points["known"].value_counts().min() >= MIN_GROUP_SIZE:
        rows += _auc_rows(points)
    expected = np.polynomial.Polynomial.fit(found, points["known"], 1)(found)
    misses = points.drop(columns="axis").assign(
        position=found, expected=expected, miss=expected - points["known"]
    )
    return Evaluation(
        pd.DataFrame(rows),
        misses.sort_values("miss", key=abs, ascending=False, ignore_index=True),
        bool((found != points["position"]).any()),
    )


def compare_with_rivals(
    corpus: Corpus,
    chosen: ScaleSettings,
    rivals: Sequence[str],
    known: pd.Series,
    references: tuple[tuple[str, float], ...] = (),
) -> pd.DataFrame:
    """`compare` for the chosen settings and the named `RIVALS`, which use the same word vectors and word lists."""
    if unknown := set(rivals) - set(RIVALS):
        raise PolScaleError(f"Cannot compare with {min(unknown)}. Choose from {', '.join(RIVALS)}.")
    shared = {name: getattr(chosen, name) for name in ("vectors", "stop_words", "phrases")}
    others = [
        replace(RIVALS[name], intervals=False, reference_scores=references, **shared) for name in rivals
    ]
    return compare([scale_texts(corpus, settings) for settings in (chosen, *others)], known)


def compare(scales: Sequence[Scale], known: pd.Series) -> pd.DataFrame:
    """The metrics of each scale, and the p-value of its difference from the first.

    All are judged on the texts that every one of them places, and that none was given a score for.
    """
    for scale in scales:
        known = known[known.index.isin(_points(scale, known)["label"])]
    if _are_groups(known) and known.nunique() > 2:
        raise PolScaleError(
            "Methods can be compared on two groups only. Choose another column, or filter the texts."
        )
    rows, first, measures = [], None, _AUC if _are_groups(known) else METRICS
    for scale in scales:
        points = _points(scale, known)
        points = _two_groups(points) if _are_groups(known) else points
        found, truth = _turned(points), points["known"].to_numpy()
        first = found if first is None else first
        flipped = bool((found != points["position"]).any())
        row: dict[str, object] = {"method": scale.settings.title, "texts": len(found), "flipped": flipped}
        row |= {name: float(metric(found, truth)) for name, metric in measures.items()}
        rows.append(
            row | {f"p_{n}": metrics.shuffling_test(m, first, found, truth) for n, m in measures.items()}
        )
    return pd.DataFrame(rows)


def reference_labels(scale: Scale) -> pd.Series:
    """A reference text was given its score, so agreeing on it, or on a copy of it, proves nothing."""
    axis, labels = scale.settings.axis, scale.table["label"]
    given = labels.isin(dict(axis.references) if isinstance(axis, Wordscores) else [])
    return labels[np.isin(scale.rows, scale.rows[given])]


def _are_groups(known: pd.Series) -> bool:
    return known.infer_objects().dtype.kind not in "iuf"


def _points(scale: Scale, known: pd.Series) -> pd.DataFrame:
    """The texts that can be judged. Those with the same `axis` turn together, and without one they never turn."""
    if known.index.has_duplicates:
        raise PolScaleError(
            f"'{known.index[known.index.duplicated()][0]}' has two known positions. Keep one."
        )
    table, axes = scale.table, scale.fit.free_axis
    points = table[["label", "language"]].assign(
        position=scale.sign * table["position"] + 0.0, known=table["label"].map(known.infer_objects())
    )
    points["axis"] = "" if axes is None else axes[scale.rows]
    points = points[~points["label"].isin(reference_labels(scale))].dropna()
    if len(points) < MIN_MATCHED or points["known"].nunique() < 2 or points["position"].nunique() < 2:
        raise PolScaleError(
            f"A check needs {MIN_MATCHED} texts with known positions that differ; {len(points)} were matched. "
            "The table needs a column with the texts' labels or parties."
        )
    return points.sort_values("label", ignore_index=True)


def _axes(points: pd.DataFrame) -> list[np.ndarray]:
    return [rows for axis, rows in points.groupby("axis").indices.items() if axis != ""]


def _turned(points: pd.DataFrame) -> np.ndarray:
    return metrics.turned(points["position"].to_numpy(), points["known"].to_numpy(), _axes(points))


def _scores(metric: Metric, points: pd.DataFrame) -> dict[str, object]:
    found, truth = _turned(points), points["known"].to_numpy()
    chance = metrics.random_baseline(metric, found, truth, _axes(points))
    low, high = metrics.interval(metric, found, truth)
    scores = {"value": float(metric(found, truth)), "low": low, "high": high}
    return scores | {"random": chance.mean(), "random_95": np.quantile(chance, 0.95), "texts": len(found)}


def _two_groups(points: pd.DataFrame) -> pd.DataFrame:
    """Groups have no order, so any axis may turn to fit them. With ranks for positions, the turn maximises AUC."""
    axes = points["axis"].replace("", "all")
    ranks = points["position"].groupby(axes).transform(lambda part: (part.rank() - 0.5) / len(part) - 0.5)
    return points.assign(position=ranks, known=(points["known"] == points["known"].max()) * 1.0, axis=axes)


def _auc_rows(points: pd.DataFrame) -> Iterator[dict[str, object]]:
    sizes = points["known"].value_counts()
    middles = points.groupby("known")["position"].median()[sizes >= MIN_GROUP_SIZE].sort_values()
    if len(middles) < 2:
        raise PolScaleError(
            f"AUC needs two groups with {MIN_GROUP_SIZE} or more texts each. Choose another column."
        )
    for pair in combinations(middles.index, 2):
        scores = _scores(metrics.pairwise_accuracy, _two_groups(points[points["known"].isin(pair)]))
        groups = " against ".join(f"{str(name).removesuffix('.0')} ({sizes[name]})" for name in pair)
        yield {"metric": "auc"} | scores | {"groups": groups}
