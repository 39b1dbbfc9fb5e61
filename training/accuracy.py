"""The model card's table, from results for countries that were left out of training and calibration."""

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.built_in import standardised
from polscale_core.text.index import Index
from training.examples import digest, labels_by_digest, sides


def checked_quotes(index: Index, name: str, pull: pd.Series) -> dict[str, np.ndarray]:
    """For each text, how many of its quotable passages have a label, and how many are labelled on that side."""
    digests = pd.Series(index.quoted(pull.index.to_numpy()), pull.index).map(digest)
    labels = digests.map(labels_by_digest()).dropna()
    is_right = np.sign([sides(label).get(name, 0) for label in labels]) == np.sign(pull[labels.index])
    texts = index.passage_text[labels.index]
    return {
        "quoted": np.bincount(texts, minlength=index.text_count),
        "quoted_rightly": np.bincount(texts, is_right, index.text_count),
    }


def print_accuracy(results: pd.DataFrame) -> None:
    groups = results.dropna(subset="known").groupby(["dimension", "kind", "set"], sort=False)
    table = groups.apply(_judged)
    print(table.round(2).sort_index().to_string())
    print("\nMeans over sets\n", table.groupby(["dimension", "kind"]).mean().round(2).to_string())
    quotes = results.groupby("kind")[["quoted", "quoted_rightly"]].sum()
    quotes.loc["all"] = quotes.sum()
    print("\nQuoted passages\n", quotes.eval("share = quoted_rightly / quoted").round(3).to_string())


def _judged(texts: pd.DataFrame) -> pd.Series:
    placed = texts.dropna(subset="score").reset_index()
    known, score, position = placed["known"], placed["score"], placed["position"]
    if placed["country"].nunique() > 1:  # Each country had heads of its own, so they meet only here.
        position = pd.Series(
            standardised(score.to_numpy(), placed["language"].to_numpy(), np.ones(len(score), bool))[0]
        )
    return pd.Series(
        {
            "texts": len(texts),
            "placed": len(placed),
            "score r": score.corr(known) if len(placed) > 2 else np.nan,
            "position r": position.corr(known) if len(placed) > 2 else np.nan,
            "mean error": (score - known).abs().mean(),
            "in interval": known.between(placed["score_low"], placed["score_high"]).mean(),
        }
    )
