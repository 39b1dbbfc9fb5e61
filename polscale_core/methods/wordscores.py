"""Wordscores (Laver, Benoit & Garry 2003): words take the scores of the reference texts that use them."""

import numpy as np
from scipy import sparse


def word_scores(reference_counts: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """S_w = Σ_r P(r | w) A_r, or NaN for a word that no reference text uses."""
    counts = sparse.csr_array(reference_counts, dtype=float)
    frequencies = sparse.diags_array(1 / counts.sum(axis=1)) @ counts
    totals = frequencies.sum(axis=0)
    return np.divide(frequencies.T @ scores, totals, out=np.full(len(totals), np.nan), where=totals > 0)


def text_scores(counts: sparse.csr_array, scored: np.ndarray) -> np.ndarray:
    """The raw score: the mean over a text's scored words, or NaN if it has none."""
    totals = counts @ np.isfinite(scored).astype(float)
    return np.divide(
        counts @ np.nan_to_num(scored), totals, out=np.full(len(totals), np.nan), where=totals > 0
    )
