"""The three similarity measures, applied to a corpus."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np

from polscale_core.memory import remembered
from polscale_core.methods.arrays import WORKERS, spans, unit
from polscale_core.methods.bootstrap import resample_count, resampled_sums
from polscale_core.methods.glavas import aggregation_similarity, alignment_similarity
from polscale_core.methods.language_removal import LanguageRemoval
from polscale_core.models.encoder import encode
from polscale_core.models.word_space import WordSpace
from polscale_core.progress import Step
from polscale_core.text.index import Index

COMMON_WORD_SHARE = 1e-3  # A word this frequent in its language counts half.
PASSAGES_PER_TEXT, PASSAGE_BUDGET = 150, 100_000


def similarity(index: Index, space: WordSpace, measure: str, published: bool) -> np.ndarray:
    """Texts by texts, under `measure`."""
    raw = _raw_similarity(index, space, measure, published and measure == "aggregation")
    if published:
        return raw
    borrows = borrows_passages(index, measure, published)
    return _adjusted(
        language_removal(index), raw, _raw_similarity(index, space, "passage", False) if borrows else None
    )


@remembered(12)
def _raw_similarity(index: Index, space: WordSpace, measure: str, unit_words: bool) -> np.ndarray:
    if measure == "alignment":
        known = np.flatnonzero(space.known)
        return alignment_similarity(index.counts[:, known], space.normalised.vectors(known))
    if measure == "aggregation":
        return aggregation_similarity(_weighted(index, space, unit_words).sums(index.counts))
    return aggregation_similarity(np.array([rows.sum(axis=0) for rows in _passage_vectors(index)]))


def resampled_similarities(
    index: Index, space: WordSpace, measure: str, published: bool, seed: int
) -> Iterator[np.ndarray]:
    """The fitted texts' similarities in each bootstrap resample, under the aggregation or the passage measure."""
    random, size = np.random.default_rng(seed), index.fitted_count
    draws, removal = resample_count(size), LanguageRemoval(index.language_shares[:size])

    def resampled(measure: str) -> np.ndarray:
        texts = islice(run_vectors(index, space, measure, published), size)
        return np.stack([resampled_sums(runs, draws, random) for runs in texts], axis=1)

    main = resampled(measure)
    borrows = borrows_passages(index, measure, published) and removal.thin_texts.any()
    borrowed, step = resampled("passage") if borrows else None, Step("Measuring doubt", draws)
    for draw in range(draws):
        raw = aggregation_similarity(main[draw])
        by_passages = None if borrowed is None else aggregation_similarity(borrowed[draw])
        yield raw if published else _adjusted(removal, raw, by_passages)
        step.advance()


def run_vectors(index: Index, space: WordSpace, measure: str, published: bool) -> Iterator[np.ndarray]:
    """For each text, the vectors that sum to its own. Alignment has none, and gets those of aggregation."""
    if measure == "passage":
        yield from _passage_vectors(index)
        return
    weighted, runs = _weighted(index, space, published), spans(index.run_text, index.text_count)
    with ThreadPoolExecutor(WORKERS) as workers:
        yield from workers.map(lambda span: weighted.sums(index.run_counts[span]), runs)


def language_removal(index: Index) -> LanguageRemoval:
    return LanguageRemoval(index.language_shares, index.fitted_count)


def borrows_passages(index: Index, measure: str, published: bool) -> bool:
    """Whether some texts are compared by passages instead of by `measure`."""
    return not published and measure != "passage" and bool(language_removal(index).thin_texts.any())


def _adjusted(removal: LanguageRemoval, raw: np.ndarray, by_passages: np.ndarray | None) -> np.ndarray:
    """Take language out. Words cannot tell a thin language from its texts' views, but passages can."""
    relative = removal(raw)
    if by_passages is None:
        return relative
    thin = removal.thin_texts
    return np.where(thin | thin[:, None], removal(by_passages), relative)


def _weighted(index: Index, space: WordSpace, published: bool) -> WordSpace:
    """The paper gives each word length one. By default, common words count less: they carry style."""
    if published:
        return space.normalised
    totals = index.fitted.astype(float) @ index.counts
    language = index.word_language
    share = np.maximum(totals, 1) / np.maximum(np.bincount(language, totals), 1)[language]
    return space.scaled(COMMON_WORD_SHARE / (COMMON_WORD_SHARE + share))


def _passage_vectors(index: Index) -> Iterator[np.ndarray]:
    """For each text, the vectors of passages spread evenly through it."""
    limit = min(PASSAGES_PER_TEXT, PASSAGE_BUDGET // index.fitted_count)
    chosen = [
        np.linspace(span.start, span.stop - 1, min(limit, span.stop - span.start)).round().astype(int)
        for span in spans(index.passage_text, index.text_count)
    ]
    vectors = unit(encode(index.quoted(np.concatenate(chosen))))
    return iter(np.split(vectors, np.cumsum([len(rows) for rows in chosen])[:-1]))
