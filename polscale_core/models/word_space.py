"""One vector for each word of a corpus, in a space that all its languages share.

By default a word is the sum of its subword pieces, each encoded alone by the sentence encoder.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from polscale_core.memory import remembered
from polscale_core.methods.arrays import membership, ones_matrix
from polscale_core.models.encoder import encode_pieces, piece_splitter
from polscale_core.models.own_vectors import joined_vectors, stamps
from polscale_core.settings.vectors import OwnVectors
from polscale_core.text.index import Index

WORDS_PER_BLOCK = 1000
MEAN_PIECES = range(10, 60_010, 60)  # A fixed sample, so that a word's vector is the same in every corpus.


@dataclass(frozen=True, eq=False)
class WordSpace:
    """The vectors `spelling @ basis`, kept as two factors because the product can take gigabytes."""

    spelling: sparse.csr_array
    basis: np.ndarray

    @cached_property
    def known(self) -> np.ndarray:
        return np.diff(self.spelling.indptr) > 0

    def vectors(self, words: np.ndarray | slice) -> np.ndarray:
        return self.spelling[words] @ self.basis

    def sums(self, counts: sparse.csr_array) -> np.ndarray:
        return (counts @ self.spelling) @ self.basis

    def scaled(self, factors: np.ndarray) -> "WordSpace":
        return WordSpace(sparse.diags_array(factors.astype(np.float32)) @ self.spelling, self.basis)

    @cached_property
    def normalised(self) -> "WordSpace":
        blocks = (slice(top, top + WORDS_PER_BLOCK) for top in range(0, len(self.known), WORDS_PER_BLOCK))
        lengths = np.sqrt(np.concatenate([np.vecdot(rows, rows) for rows in map(self.vectors, blocks)]))
        return self.scaled(1 / np.maximum(lengths, 1e-12))


def word_space(index: Index, own: OwnVectors | None = None) -> WordSpace:
    return _space(index, own, stamps(own))


def rough_vectors(passages: Sequence[str]) -> np.ndarray:
    """The sum of each passage's word vectors."""
    plain = [re.sub(r"[.,;:!?]", " ", passage.lower()) for passage in passages]
    return _from_pieces(plain).vectors(slice(None))


@remembered(4)
def _space(index: Index, own: OwnVectors | None, _stamps: tuple[str, ...]) -> WordSpace:
    if own is None:
        return _from_pieces(index.words)
    known, basis = joined_vectors(index, own)
    return WordSpace(membership(known, len(index.words)), basis)


def _from_pieces(words: list[str]) -> WordSpace:
    splitter = piece_splitter()
    # A list for every word at once would set off a full garbage collection.
    blocks = (words[top : top + WORDS_PER_BLOCK] for top in range(0, len(words) or 1, WORDS_PER_BLOCK))
    spelling = sparse.vstack([ones_matrix(splitter.encode(block), len(splitter)) for block in blocks])
    is_used = np.bincount(spelling.indices, minlength=1) > 0
    used, columns = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[spelling.indices]
    compact = (spelling.data, columns.astype(np.int32), spelling.indptr)
    basis = _pieces(used.tolist())
    basis -= _mean_piece()
    return WordSpace(sparse.csr_array(compact, (len(words), len(used))), basis)


def _pieces(numbers: Sequence[int]) -> np.ndarray:
    return encode_pieces([(number,) for number in numbers], "Learning the vocabulary")


@cache
def _mean_piece() -> np.ndarray:
    return _pieces(MEAN_PIECES).mean(axis=0)
