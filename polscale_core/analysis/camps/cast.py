"""The leading people of a corpus, and the groups of articles that the bootstrap draws."""

from dataclasses import dataclass

import numpy as np

from polscale_core.memory import remembered
from polscale_core.people.mentions import Mentions
from polscale_core.people.wording import Wording, wording_of

GROUPS = 48
SAMPLES = 40


@dataclass(frozen=True, eq=False)
class Cast:
    mentions: Mentions
    people: int
    """How many of the most mentioned are placed."""
    wording: Wording
    group: np.ndarray
    """A seeded random group for each article."""
    weights: tuple[np.ndarray, np.ndarray]
    """How often the whole corpus, and each bootstrap sample, has each group."""

    @property
    def groups(self) -> int:
        return self.weights[0].shape[1]


@remembered(6)
def cast_of(mentions: Mentions, people: int) -> Cast:
    articles = len(mentions.articles.texts)
    group, groups = np.random.default_rng(0).permutation(articles) % GROUPS, min(articles, GROUPS)
    draws = np.random.default_rng(0).multinomial(groups, np.full(groups, 1 / groups), SAMPLES)
    # Single precision is enough for the bootstrap, and twice as fast.
    return Cast(
        mentions, people, wording_of(mentions), group, (np.ones((1, groups)), draws.astype(np.float32))
    )
