"""Scales against expert surveys, votes and other programs, through the product's own validation code."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from polscale_core.analysis.scale.evidence import explained_by
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import evaluate
from polscale_core.corpus import Corpus
from polscale_core.methods.wordfish import wordfish
from polscale_core.methods.wordscores import text_scores, word_scores
from polscale_core.readers import read
from polscale_core.settings.scale import ScaleSettings

MANIFESTOS = ("manifestos-2015-2019", "manifestos-2009-2011")


def load(data: Path, name: str) -> tuple[Corpus, pd.DataFrame]:
    folder = data / "scaling" / name
    return read(folder / "texts"), pd.read_csv(folder / "gold.csv", dtype={"label": str}, index_col="label")


def subset(corpus: Corpus, labels: Iterable[str]) -> Corpus:
    wanted = set(labels)
    return Corpus(tuple(text for text in corpus.texts if text.label in wanted))


def positions(corpus: Corpus, settings: ScaleSettings | None = None) -> pd.Series:
    return scale_texts(corpus, settings).table.set_index("label")["position"]


def show(title: str, rows: list[dict[str, object]]) -> None:
    print(f"\n{title}\n{pd.DataFrame(rows).round(3).to_string(index=False)}", flush=True)


def report(data: Path) -> None:
    """The built-in dimensions learned from these texts, so training/dimensions.py reports their accuracy."""
    published = ScaleSettings(as_published=True)
    auto = [ScaleSettings(dimension="auto", measure=measure) for measure in ("aggregation", "passage")]
    aligned = [ScaleSettings(dimension="auto", measure="alignment"), ScaleSettings(method="wordfish")]
    rows = [_judged(data, name, "lrgen", settings) for name in MANIFESTOS for settings in (published, *auto)]
    rows += [_judged(data, "ie-budget-2010", "government", each) for each in (published, *auto, *aligned)]
    show("Unsupervised axes", rows)


def _judged(data: Path, name: str, column: str, settings: ScaleSettings) -> dict[str, object]:
    corpus, gold = load(data, name)
    scale = scale_texts(corpus, settings)
    evaluation = evaluate(scale, gold[column])
    scores, points = evaluation.scores.set_index("metric"), evaluation.points
    countries = points.groupby(points["label"].map(gold["country"]))
    within = [part["position"].corr(part["known"]) for _, part in countries if len(part) > 2]
    return {
        "set": name,
        "scale": settings.title,
        "gold": column,
        **dict(zip(("r", "low", "high"), scores.loc["pearson", ["value", "low", "high"]], strict=True)),
        "pairwise": scores.loc["pairwise_accuracy", "value"],
        "within": np.mean(within),
        "language_r2": explained_by(scale).set_index("factor")["adjusted_r2"].get("language", 0.0),
        "flagged": int((scale.table["flag"] != "").sum()),
    }


def report_peers(data: Path) -> None:
    """Needs quanteda's results in `reference/`, beside the data folder."""
    reference = data.parent / "reference"
    counts = sparse.csr_array(pd.read_csv(reference / "irish-budget-counts.csv", index_col=0).to_numpy())
    peer = pd.read_csv(reference / "irish-budget-quanteda.csv")
    model, given = wordfish(counts), peer["wordscores_reference"].dropna()
    raw = text_scores(counts, word_scores(counts[given.index.to_numpy()], given.to_numpy()))
    from_texts = positions(load(data, "ie-budget-2010")[0], ScaleSettings(method="wordfish")).sort_index()
    checks = {
        "Wordfish |r|": abs(np.corrcoef(model.theta, peer["wordfish_theta"])[0, 1]),
        "Wordfish standard errors, largest gap": (model.standard_error / peer["wordfish_se"] - 1).abs().max(),
        "Wordfish |r| from the raw texts": abs(np.corrcoef(from_texts, peer["wordfish_theta"])[0, 1]),
        "Wordscores, largest gap": (raw - peer["wordscores_raw"]).abs().max(),
    }
    show(
        "Agreement with quanteda",
        [{"check": name, "value": f"{value:.6g}"} for name, value in checks.items()],
    )
