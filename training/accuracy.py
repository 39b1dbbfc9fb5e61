"""The model card's table, from results for countries that were left out of training and calibration."""

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.built_in import standardised


def print_accuracy(results: pd.DataFrame) -> None:
    groups = results.dropna(subset="known").groupby(["dimension", "kind", "set"], sort=False)
    table = groups.apply(_judged)
    print(table.round(2).sort_index().to_string())
    print("\nMeans over sets\n", table.groupby(["dimension", "kind"]).mean().round(2).to_string())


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
