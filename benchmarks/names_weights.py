"""Choose the weights of the name camps on all topics but one, and score them on that one.

Chosen are the weight of links, the strength of pooling, the weights of the signs of an outsider, and their
thresholds.
"""

from dataclasses import dataclass
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from polscale_core.analysis.camps import Camp, NameSettings, outsiders, placing
from polscale_core.analysis.camps.cast import cast_of
from polscale_core.people.finding import Mentions

GRID = list(product((1.0, 2.0, 3.0), (0.5, 1.0, 2.0)))
"""The weight of links, and the strength of pooling."""
AIMS = {"no hints": (0.85, 0.25), "camp words": (0.85, 0.64)}
"""The shares of outsiders that the thresholds are to mark as doubtful, and to keep out."""
TOPS = (20, 30, 40)
"""The numbers of people on which the choice is made: thirty alone make it erratic. The default number is scored."""
PENALTY = 1 / 2


@dataclass(frozen=True)
class Topic:
    mentions: Mentions
    camps: tuple[Camp, ...]
    known: np.ndarray
    """Each person's known camp, from the most mentioned. It may be none of `camps`, or "" for someone not listed."""


def left_out(topics: dict[str, Topic]) -> pd.DataFrame:
    # One cast is tried in every way before the next, while its counts are in memory.
    tried = pd.concat(
        _placed(topics[name], top, *GRID[entry], mode).assign(topic=name, top=top, mode=mode, entry=entry)
        for name, top, mode, entry in product(topics, TOPS, AIMS, range(len(GRID)))
    )
    scored = NameSettings().top
    rows: dict[str, dict[str, float]] = {name: {} for name in topics}
    for name, row in rows.items() if len(topics) > 1 else ():
        for mode, (best, signs, thresholds) in _chosen(tried[tried["topic"] != name]).items():
            people = tried[
                (tried[["topic", "top", "mode", "entry"]] == (name, scored, mode, best)).all(axis=1)
            ]
            is_doubtful, is_out = (people[list(outsiders.SIGNS)] @ signs > each for each in thresholds)
            row[f"{mode}, left out"] = (people["right"] & ~is_out)[~people["outsider"]].mean()
            row[f"{mode}, left out, all placed"] = people["right"][~people["outsider"]].mean()
            row[f"kept out, {mode}, left out"] = is_out[people["outsider"]].sum()
            row[f"kept out or doubtful, {mode}, left out"] = is_doubtful[people["outsider"]].sum()
    for mode, (best, signs, thresholds) in _chosen(tried).items():
        print(f"On all topics, with {mode}: {GRID[best]}; signs {signs.round(1)} over {thresholds.round(1)}")
    return pd.DataFrame(rows).T


def _placed(topic: Topic, top: int, links: float, pooling: float, mode: str) -> pd.DataFrame:
    """For each listed person: their signs, whether they are an outsider, and whether they lean to their camp."""
    settings = NameSettings(camps=topic.camps if mode == "camp words" else ())
    cast, known = cast_of(topic.mentions, tuple(range(top))), topic.known[:top]
    with patch.dict(placing.WEIGHTS, links=links), patch.dict(placing.POOLING, {mode: pooling}):
        placement = placing.place(cast, settings)
    scores = placement.scores
    signs = outsiders.signs_of(cast, settings, scores, placement.say)
    sides = np.array([camp.name for camp in topic.camps])
    ways = [order[scores.argmax(axis=1)] == known for order in (sides, sides[::-1])]
    people = pd.DataFrame(signs, columns=outsiders.SIGNS).assign(
        outsider=~np.isin(known, sides),
        right=ways[0] if settings.camps else max(ways, key=sum),
    )
    return people[known != ""]


def _chosen(tried: pd.DataFrame) -> dict[str, tuple[int, np.ndarray, np.ndarray]]:
    """For each mode: the best entry of the grid, and the signs' weights and thresholds."""
    chosen = {}
    for mode, aims in AIMS.items():
        people = tried[tried["mode"] == mode]
        best = int(people[~people["outsider"]].groupby("entry")["right"].mean().argmax())
        chosen[mode] = (best, *_fitted(people[people["entry"] == best], aims))
    return chosen


def _fitted(people: pd.DataFrame, aims: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression."""
    values, is_outsider = people[list(outsiders.SIGNS)].to_numpy(), people["outsider"].to_numpy()

    def loss(weights: np.ndarray) -> float:
        logits = values @ weights[1:] + weights[0]
        return float(
            np.logaddexp(0, np.where(is_outsider, -logits, logits)).sum()
            + PENALTY * weights[1:] @ weights[1:]
        )

    signs = minimize(loss, np.zeros(values.shape[1] + 1)).x[1:]
    return signs, np.quantile(values[is_outsider] @ signs, 1 - np.array(aims))
