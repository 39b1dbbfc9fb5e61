"""Scale texts on a dimension that statements describe."""

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.fit import Fit, bootstrap_said
from polscale_core.methods import stance
from polscale_core.methods.arrays import membership, spans, unit
from polscale_core.methods.bootstrap import margin, resample_count, resampled_sums
from polscale_core.models.encoder import encode
from polscale_core.models.word_space import rough_vectors, word_space
from polscale_core.progress import Step
from polscale_core.settings.dimensions import Dimension, neutral_statements
from polscale_core.text.index import Index

PASSAGES_PER_TEXT = 150
PASSAGE_BUDGET = 100_000  # Beyond some 650 texts, each gets fewer passages.
ON_TOPIC_COSINE = 0.45
MIN_ON_TOPIC = 3
MIN_ON_TOPIC_SHARE = 0.05
MIN_FITTED = 3
TOO_LITTLE = "too little on this dimension"


def passages_per_text(index: Index) -> int:
    return min(PASSAGES_PER_TEXT, PASSAGE_BUDGET // index.text_count)


def closest_passages(index: Index, dimension: Dimension) -> np.ndarray:
    """The passages of each text that cheap word vectors rate closest to any statement.

    The choice depends on that text alone, so adding another text encodes only the new one.
    """
    statements = unit(rough_vectors(dimension.low + dimension.high))
    statements = unit(statements - statements.mean(axis=0) / 2)
    space, limit, chosen = word_space(index), passages_per_text(index), []
    step = Step("Choosing passages", len(index.passage_text))
    for rows in spans(index.passage_text, index.text_count):
        vectors = unit(space.sums(index.passage_counts[rows]))
        closeness = (unit(vectors - vectors.mean(axis=0)) @ statements.T).max(axis=1)
        chosen.append(rows.start + np.sort(np.argsort(-closeness, kind="stable")[:limit]))
        step.advance(len(vectors))
    return np.concatenate(chosen)


def named_dimension(index: Index, dimension: Dimension, *, intervals: bool, seed: int) -> Fit:
    rows = closest_passages(index, dimension)
    text, size = index.passage_text[rows], index.text_count
    by_text = membership(text, size)
    passages = unit(encode(index.quoted(rows)))
    groups = dimension.low, dimension.high, neutral_statements()
    statements = unit(encode([statement for group in groups for statement in group]))
    poles = np.repeat([-1, 1, 0], [len(group) for group in groups])

    # Judged on raw cosines, because centring on the corpus would let an off-topic text move the others.
    on_topic = by_text @ ((passages @ statements[poles != 0].T).max(axis=1) >= ON_TOPIC_COSINE)
    read = np.bincount(text, minlength=size)
    typical_share = np.quantile(on_topic / read, 0.75)
    enough = on_topic >= np.maximum(MIN_ON_TOPIC, max(MIN_ON_TOPIC_SHARE, typical_share / 4) * read)
    fitted = enough if enough.sum() >= MIN_FITTED else np.ones(size, bool)
    weights = (fitted / read / fitted.sum()).astype(np.float32)[text]

    whiten = stance.whitener(passages, weights)
    passages = whiten(passages)
    votes = stance.pole_votes(passages @ whiten(statements).T, poles, weights)
    totals = (by_text @ votes)[:, None]
    if intervals:
        random, draws = np.random.default_rng(seed), resample_count(size)
        resampled = [resampled_sums(votes[span], draws, random) for span in spans(text, size)]
        totals = np.concatenate([totals, resampled], axis=1)
    vectors = (by_text @ passages) / read[:, None]
    placed = stance.positions(stance.log_odds(totals), vectors, index.text_language, fitted)
    return Fit(
        position=placed[:, 0],
        margin=margin((placed[:, 1:] - placed[:, :1]).T) if intervals else np.zeros(size),
        flags=np.where(enough, "", TOO_LITTLE),
        ends=(dimension.low_end, dimension.high_end),
        passage_pull=pd.Series(votes[:, 1] - votes[:, 0], rows),
        said=(
            f"Up to {passages_per_text(index)} passages of each text were compared with the statements. A position "
            "is the log ratio of the text's support for the two poles, smoothed over similar texts and "
            "standardised over these texts.",
            *bootstrap_said(intervals, resample_count(size), seed),
        ),
    )
