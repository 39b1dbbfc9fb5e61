"""Check the poles of a dimension: whether they are opposed, and whether a built-in issue covers them."""

import numpy as np

from polscale_core.choices import ISSUES
from polscale_core.methods.arrays import unit
from polscale_core.models.encoder import encode
from polscale_core.models.judge import judge
from polscale_core.settings.dimensions import Dimension, built_in

SAME_ISSUE = 0.2
AGREEING = 0.3
COVERED_COSINE = 0.8


def pole_warnings(dimension: Dimension) -> list[str]:
    """Each statement is judged beside the nearest one of the other pole, which it should contradict."""
    low, high = dimension.low, dimension.high
    cosines = unit(encode(low)) @ unit(encode(high)).T
    pairs = [(statement, high[place]) for statement, place in zip(low, cosines.argmax(axis=1), strict=True)]
    pairs += [(statement, low[place]) for statement, place in zip(high, cosines.argmax(axis=0), strict=True)]
    relevance, support = judge(pairs)
    if relevance.max() < SAME_ISSUE:
        return [
            "The two poles do not seem opposed: they are about different things. Write two sides of one issue."
        ]
    agreement = relevance * support
    if agreement.mean() > 0:
        return ["The two poles do not seem opposed: one person could say both. Write what sets them apart."]
    first, second = pairs[agreement.argmax()]
    if agreement.max() > AGREEING:
        return [
            f"“{first}” and “{second}” are at opposite poles, but seem to agree. Is one at the wrong pole?"
        ]
    return []


def covering_issue(dimension: Dimension) -> str | None:
    """The name of the built-in issue that is about the same thing, if there is one."""

    def topic(poles: Dimension) -> np.ndarray:
        return unit(unit(encode(poles.low + poles.high)).mean(axis=0))

    cosines = {name: topic(built_in(name)) @ topic(dimension) for name in ("eu", *ISSUES)}
    best = max(cosines, key=cosines.__getitem__)
    return best if cosines[best] >= COVERED_COSINE else None
