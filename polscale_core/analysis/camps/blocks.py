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
    sums: dict[int, chen_wu.PairSums]
    """For the whole and for the halves, by their number of samples, so that a new alpha need not add them up."""

    def correlation(self, alpha: float, weights: np.ndarray) -> np.ndarray:
        return chen_wu.weighted_correlation(self.sums[len(weights)], alpha)


@remembered(4)
def blocks_of(cast: Cast, block: str, beta: float, *, as_published: bool) -> Blocks:
    mentions, articles = cast.mentions, cast.mentions.articles
    starts = articles.paragraphs if block == "paragraph" else articles.starts
    chosen = (cast.person >= 0) & (cast.group[cast.wording.article] >= 0)
    places = (stretch_of(starts, mentions.start[chosen]), cast.person[chosen])
    counts = sparse.csr_array((np.ones(chosen.sum()), places), shape=(len(starts) - 1, cast.size))
    kept = chen_wu.on_topic(counts, beta) if as_published else affinity.on_topic_for_all(counts, beta)
    values = counts if as_published else affinity.root_shares(counts)
    group = cast.group[stretch_of(articles.starts, starts[:-1])]
    counted = kept & (group >= 0)
    sums = chen_wu.pair_sums(values[counted], group[counted], cast.whole.shape[1])
    sampled = {len(weights): sums.weighted(weights) for weights in (cast.whole, cast.halves)}
    return Blocks(starts, counts, chen_wu.cosine_to_centroid(counts), kept, sampled)
