"""Search whole texts for the passages nearest to some statements, while encoding only a few.

Cheap word vectors pick each text's first candidates, and the encoder rates them. A ridge regression then learns
which words mark the well-rated ones, in each language, and picks the next (relevance feedback; Rocchio 1971).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.linalg import lsqr

from polscale_core.memory import remembered
from polscale_core.methods.arrays import group_means, spans, unit
from polscale_core.models.encoder import encode
from polscale_core.models.word_space import word_space
from polscale_core.progress import Step
from polscale_core.text.index import Index
from polscale_core.text.script import UNSPACED

ROUNDS = 4
QUICK_CANDIDATES = 200
RIDGE = 0.3
NEAREST_SHARE = 0.25


def closeness(passages: np.ndarray, statements: np.ndarray) -> np.ndarray:
    """Mostly the cosine with the statements' mean, which is their shared topic, and partly with the nearest."""
    nearest = (passages @ statements.T).max(axis=1)
    return (1 - NEAREST_SHARE) * (passages @ unit(statements.mean(axis=0))) + NEAREST_SHARE * nearest


def best_of_each(texts: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """The places of each text's `count` highest scores, in their first order. NaN is never chosen."""
    return np.flatnonzero(pd.Series(scores).groupby(texts).rank(method="first", ascending=False) <= count)


@remembered(4)
def search(index: Index, statements: tuple[str, ...], per_text: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted rows of the index that were encoded, and their closeness."""
    wanted, features = unit(encode(statements)), _features(index)
    first_guess = scores = features.along(unit(wanted.mean(axis=0)))
    rows, vectors = np.empty(0, int), np.empty((0, wanted.shape[1]), np.float32)
    for round_number in range(ROUNDS):
        if round_number:
            teaches = index.fitted[index.passage_text[rows]]
            # The cube makes the regression attend to the few close passages, not the order of the far ones.
            targets = closeness(vectors[teaches], wanted).clip(0) ** 3
            scores = features.predicted(rows[teaches], targets, first_guess)
            scores[rows] = np.nan
        if not len(new := best_of_each(index.passage_text, scores, per_text // ROUNDS)):
            break
        label = f"Searching the texts, round {round_number + 1} of {ROUNDS}"
        rows, vectors = np.r_[rows, new], np.r_[vectors, unit(encode(index.quoted(new), label))]
    order = np.argsort(rows)
    return rows[order], closeness(vectors[order], wanted)


def quick_search(index: Index, statements: tuple[str, ...], count: int) -> np.ndarray:
    """The rows of `count` close passages from any of the texts, in one small round."""
    wanted = unit(encode(statements))
    guess = _features(index).along(unit(wanted.mean(axis=0)))
    rows = np.argsort(group_means(guess, index.passage_text) - guess, kind="stable")[:QUICK_CANDIDATES]
    return rows[np.argsort(-closeness(unit(encode(index.quoted(rows))), wanted), kind="stable")[:count]]


def with_words(index: Index, words: Sequence[str]) -> np.ndarray:
    """Which passages have a word that begins with one of `words`, in any case."""
    if not words:
        return np.zeros(len(index.passage_text), bool)
    pattern = "|".join(
        ("" if UNSPACED.match(word) else r"(?:^|[^\pL\pM])") + re.escape(word) for word in words
    )
    return pc.match_substring_regex(index.passages, pattern, ignore_case=True).to_numpy()


@dataclass(frozen=True, eq=False)
class _Features:
    """Each passage as its rough vector, and as its words weighted by their rarity. Both have length one."""

    index: Index
    lengths: np.ndarray
    words: sparse.csr_array

    def along(self, direction: np.ndarray) -> np.ndarray:
        space = word_space(self.index)
        return self.index.passage_counts @ (space.spelling @ (space.basis @ direction)) / self.lengths

    def predicted(self, rows: np.ndarray, targets: np.ndarray, first_guess: np.ndarray) -> np.ndarray:
        """For all passages, from `targets` at `rows`: a multiple of the first guess, and a ridge on the rest."""
        index = self.index
        guess = first_guess - group_means(first_guess, index.passage_text)
        guess *= (targets @ guess[rows]) / max(guess[rows] @ guess[rows], 1e-12)
        vectors = unit(word_space(index).sums(index.passage_counts[rows]))
        vectors -= group_means(vectors, index.text_language[index.passage_text[rows]])
        design = sparse.hstack([sparse.csr_array(vectors), self.words[rows]], format="csr")
        weights = lsqr(design, targets - guess[rows], damp=RIDGE**0.5, iter_lim=20)[0].astype(np.float32)
        width = vectors.shape[1]
        return guess + self.along(weights[:width]) + self.words @ weights[width:]


@remembered(2)
def _features(index: Index) -> _Features:
    space, step = word_space(index), Step("Preparing the search", len(index.passage_text))
    lengths = np.empty(len(index.passage_text), np.float32)
    for rows in spans(index.passage_text, index.text_count):
        lengths[rows] = np.linalg.norm(space.sums(index.passage_counts[rows]), axis=1)
        step.advance(rows.stop - rows.start)
    present, fitted = index.passage_counts.sign(), index.fitted[index.passage_text]
    rarity = np.log((fitted.sum() + 1) / (fitted @ present + 1)).astype(np.float32)
    words = present * rarity
    words = words / np.sqrt(words.power(2).sum(axis=1) + 1e-9)[:, None]
    return _Features(index, np.maximum(lengths, 1e-9), sparse.csr_array(words))
