"""The paragraphs or articles of a corpus as counts of its leading people."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from polscale_core.methods.chen_wu import Pairs, cosine_to_centroid
from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.mentions import Mentions

GROUPS = 48
FEWEST_KEPT = 5


def article_groups(articles: Articles) -> tuple[np.ndarray, int]:
    """A seeded random group for each article, and the number of groups. The bootstrap draws whole groups."""
    count = len(articles.texts)
    return np.random.default_rng(0).permutation(count) % GROUPS, min(count, GROUPS)


class Blocks:
    def __init__(self, mentions: Mentions, people: int, block: str, *, as_published: bool) -> None:
        self.articles, self.as_published = mentions.articles, as_published
        self.starts = self.articles.paragraphs if block == "paragraph" else self.articles.starts
        chosen = mentions.person < people
        places = (stretch_of(self.starts, mentions.start[chosen]), mentions.person[chosen])
        self.counts = sparse.csr_array((np.ones(chosen.sum()), places), shape=(len(self.starts) - 1, people))
        self.cosine = cosine_to_centroid(self.counts)

    def kept(self, beta: float) -> np.ndarray:
        if self.as_published:
            return self.cosine >= beta
        return ((self.cosine >= beta) & (self.cosine > 0)) | self._best

    @cached_property
    def pairs(self) -> Pairs:
        values = self.counts.copy()
        if not self.as_published:
            # With raw counts, long blocks make everyone correlate. Roots of shares give each block length 1.
            values.data = np.sqrt(values.data / np.repeat(values.sum(axis=1), np.diff(values.indptr)))
        group, groups = article_groups(self.articles)
        return Pairs(values, group[stretch_of(self.articles.starts, self.starts[:-1])], groups)

    @cached_property
    def _best(self) -> np.ndarray:
        """Each person's most on-topic blocks. The threshold favours the leaders, and would silence others."""
        best = np.zeros(len(self.cosine), bool)
        by_person = self.counts.tocsc()
        for blocks in np.split(by_person.indices, by_person.indptr[1:-1]):
            best[blocks[np.argsort(-self.cosine[blocks], kind="stable")[:FEWEST_KEPT]]] = True
        return best


blocks_of = lru_cache(maxsize=8)(Blocks)
