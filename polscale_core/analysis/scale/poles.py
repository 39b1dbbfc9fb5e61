"""The poles of an own dimension: judging passages by them, and checking them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from polscale_core.analysis.scale.search import closeness
from polscale_core.choices import BUILT_IN_NAMES, ISSUES
from polscale_core.methods.arrays import unit
from polscale_core.methods.sides import Wording
from polscale_core.models.encoder import encode
from polscale_core.models.heads import shipped_heads
from polscale_core.models.judge import judge
from polscale_core.settings.dimensions import Dimension, built_in

# For the lesser and the greater of the judge's two log odds, and for the closeness: fitted on left-out labels.
# The bias is more lenient than that fit, since `in_context` is strict with texts that have no clear passage.
RELEVANCE_WEIGHTS, RELEVANCE_BIAS = (0.22, 0.67, 6.5), -4.0
SAME_ISSUE = 0.2
AGREEING = 0.3
COVERED_COSINE = 0.67
SAME_DIVIDE = 1.2  # Of the 2 between the ends of a built-in issue.


@dataclass(frozen=True, eq=False)
class PoleJudge:
    """`ally` is a built-in issue with the same two sides, and +1 or −1 for whether it runs the same way."""

    low: tuple[str, ...]
    high: tuple[str, ...]
    ally: tuple[str, int] | None = None
    wording: Wording | None = None

    def read(self, passages: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each passage is judged beside the nearest statement of each pole. The judge's own leaning cancels out."""
        vectors, pairs = unit(encode(passages)), []
        for statements in (self.low, self.high):
            nearest = (vectors @ unit(encode(statements)).T).argmax(axis=1)
            pairs += [(passage, statements[place]) for passage, place in zip(passages, nearest, strict=True)]
        on_issue, support = (values.reshape(2, -1) for values in judge(pairs))
        close = closeness(vectors, unit(encode(self.low + self.high)))
        relevance = expit(np.dot(RELEVANCE_WEIGHTS, [*np.sort(on_issue, axis=0), close]) + RELEVANCE_BIAS)
        side = (support[1] - support[0]) / 2
        if self.ally:
            issue, sign = self.ally
            side = (side + sign * _built_in_sides(passages, issue)) / 2
        return vectors, relevance, self.wording.settled(vectors, side) if self.wording else side


def pole_warnings(dimension: Dimension) -> list[str]:
    """Each statement is judged beside the nearest one of the other pole, which it should contradict."""
    low, high = dimension.low, dimension.high
    cosines = unit(encode(low)) @ unit(encode(high)).T
    pairs = [(statement, high[place]) for statement, place in zip(low, cosines.argmax(axis=1), strict=True)]
    pairs += [(statement, low[place]) for statement, place in zip(high, cosines.argmax(axis=0), strict=True)]
    on_issue, support = judge(pairs)
    relevance = expit(on_issue)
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


def ally_of(dimension: Dimension) -> tuple[str, int] | None:
    """A covering issue may help to judge sides, but only if it too puts these poles at opposite ends."""
    if (issue := covering_issue(dimension)) is None:
        return None
    gap = _built_in_sides(dimension.high, issue).mean() - _built_in_sides(dimension.low, issue).mean()
    return (issue, int(np.sign(gap))) if abs(gap) >= SAME_DIVIDE else None


def _built_in_sides(passages: Sequence[str], issue: str) -> np.ndarray:
    heads = shipped_heads()
    return heads.read(heads.vectors(passages))[1][:, BUILT_IN_NAMES.index(issue)]
