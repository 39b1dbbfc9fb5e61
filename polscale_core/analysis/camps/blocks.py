"""The paragraphs or articles of a corpus as counts of its leading people, and the correlations over them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polscale_core.analysis.camps.cast import Cast
from polscale_core.memory import remembered
from polscale_core.methods import affinity, chen_wu
from polscale_core.people.articles import stretch_of


@dataclass(frozen=True, eq=False)
class Blocks:
    starts: np.ndarray
    counts: sparse.csr_array
    cosine: np.ndarray
    kept: np.ndarray
    sums: chen_wu.PairSums

    def correlations(self, alpha: float, weights: tuple[np.ndarray, ...]) -> list[np.ndarray]:
        return [chen_wu.weighted_correlation(self.sums.weighted(each), alpha) for each in weights]


@remembered(4)
def blocks_of(cast: Cast, block: str, beta: float, *, as_published: bool) -> Blocks:
    mentions, articles = cast.mentions, cast.mentions.articles
    starts = articles.paragraphs if block == "paragraph" else articles.starts
    chosen = mentions.person < cast.people
    places = (stretch_of(starts, mentions.start[chosen]), mentions.person[chosen])
    counts = sparse.csr_array((np.ones(chosen.sum()), places), shape=(len(starts) - 1, cast.people))
    kept = chen_wu.on_topic(counts, beta) if as_published else affinity.on_topic_for_all(counts, beta)
    values = counts if as_published else affinity.root_shares(counts)
    group = cast.group[stretch_of(articles.starts, starts[:-1])]
    sums = chen_wu.pair_sums(values[kept], group[kept], cast.groups)
    return Blocks(starts, counts, chen_wu.cosine_to_centroid(counts), kept, sums)
