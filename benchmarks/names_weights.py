"""Choose the weights of the name camps on all topics but one, and score them on that one.

Chosen are the weights of the kinds of evidence, those of the signs of an outsider, and the threshold for them.
"""

from dataclasses import dataclass
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from polscale_core.analysis.camps import Camp, NameSettings, outsiders, placing
from polscale_core.analysis.camps.cast import Cast

GRID = [dict(zip(placing.WEIGHTS, (1, *rest), strict=True)) for rest in product((1, 1.5, 2.5), repeat=3)]
AIMS = {"no hints": 0.2, "camp words": 0.62}
"""The share of outsiders that the threshold is to keep out."""
PENALTY = 1 / 6


@dataclass(frozen=True)
class Topic:
    cast: Cast
    camps: tuple[Camp, ...]
    known: np.ndarray
    """Each person's known camp, which may be none of `camps`, or "" for someone who is not listed."""


def left_out(topics: dict[str, Topic]) -> pd.DataFrame:
    rows: dict[str, dict[str, float]] = {name: {} for name in topics}
    for mode, aim in AIMS.items():
        trials = [
            pd.concat(_placed(name, topic, weights, mode) for name, topic in topics.items())
            for weights in GRID
        ]
        for name, row in rows.items() if len(topics) > 1 else ():
            best, signs, threshold = _chosen([trial[trial["topic"] != name] for trial in trials], aim)
            people = trials[best][trials[best]["topic"] == name]
            is_out = people[list(outsiders.SIGNS)] @ signs > threshold
            row[f"{mode}, left out"] = (people["right"] & ~is_out)[~people["outsider"]].mean()
            row[f"{mode}, left out, all placed"] = people["right"][~people["outsider"]].mean()
            row["kept out, left out"] = is_out[people["outsider"]].sum()
        best, signs, threshold = _chosen(trials, aim)
        print(f"On all topics, with {mode}: {GRID[best]}; signs {signs.round(1)} over {threshold:.1f}")
    return pd.DataFrame(rows).T


def _placed(name: str, topic: Topic, weights: dict[str, float], mode: str) -> pd.DataFrame:
    """For each listed person: their signs, whether they are an outsider, and whether they lean to their camp."""
    settings = NameSettings(camps=topic.camps if mode == "camp words" else ())
    with patch.dict(placing.WEIGHTS_WITH_WORDS if settings.camps else placing.WEIGHTS, weights):
        scores = placing.place(topic.cast, settings).scores
    sides = np.array([camp.name for camp in topic.camps])
    ways = [order[scores.argmax(axis=1)] == topic.known for order in (sides, sides[::-1])]
    people = pd.DataFrame(outsiders.signs_of(topic.cast, settings, scores), columns=outsiders.SIGNS).assign(
        topic=name,
        outsider=~np.isin(topic.known, sides),
        right=ways[0] if settings.camps else max(ways, key=sum),
    )
    return people[topic.known != ""]


def _chosen(trials: list[pd.DataFrame], aim: float) -> tuple[int, np.ndarray, float]:
    """The best entry of the grid, the weights of the signs by logistic regression, and their threshold."""
    best = int(
        np.argmax([each[~each["outsider"]].groupby("topic")["right"].mean().mean() for each in trials])
    )
    values, is_outsider = (
        trials[best][list(outsiders.SIGNS)].to_numpy(),
        trials[best]["outsider"].to_numpy(),
    )

    def loss(weights: np.ndarray) -> float:
        logits = values @ weights[1:] + weights[0]
        return float(
            np.logaddexp(0, np.where(is_outsider, -logits, logits)).sum()
            + PENALTY * weights[1:] @ weights[1:]
        )

    signs = minimize(loss, np.zeros(values.shape[1] + 1)).x[1:]
    return best, signs, float(np.quantile(values[is_outsider] @ signs, 1 - aim))
