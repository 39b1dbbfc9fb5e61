"""A corpus as counts of words, read once and shared by every scaling method."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby

import numpy as np
import pyarrow as pa
from scipy import sparse

from polscale_core.corpus import Corpus, Part, Text
from polscale_core.memory import remembered
from polscale_core.methods.arrays import membership, ones_matrix
from polscale_core.progress import Step
from polscale_core.text.passages import Passages, split_passages
from polscale_core.text.script import UNSPACED_LANGUAGES
from polscale_core.text.word_lists import NO_LISTS, WordLists
from polscale_core.text.words import Segmenter, spaced, words_in

RUNS_PER_TEXT = 64
STRETCH_BYTES = 2_000_000
QUOTABLE_BYTES = 60_000_000  # A larger corpus keeps evenly spaced passages; every word still counts.


@dataclass(frozen=True, eq=False)
class Index:
    """Word counts at two grains, each in the order of the texts.

    A *passage* is about a sentence, and can be quoted. A *run* is a stretch of neighbouring passages; the
    runs cover every word, and are what a bootstrap of word counts draws. The same spelling in two languages
    is two words, and `word_language` holds places in `languages`. In an index by part, each run is one of `run_parts`.
    """

    languages: list[str]
    words: list[str]
    word_language: np.ndarray
    run_counts: sparse.csr_array
    run_text: np.ndarray
    passages: pa.ChunkedArray
    passage_counts: sparse.csr_array
    passage_text: np.ndarray
    passage_parts: list[Part]
    text_language: np.ndarray
    text_batch: np.ndarray
    run_parts: list[Part]

    @property
    def fitted(self) -> np.ndarray:
        """Which texts the scale is fitted on. The others are placed on it, and must not move it or each other."""
        return self.text_batch == 0

    @property
    def fitted_count(self) -> int:
        return int(self.fitted.sum())

    @property
    def text_count(self) -> int:
        return len(self.text_language)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Texts by words."""
        return membership(self.run_text, self.text_count) @ self.run_counts

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.run_text, self.run_counts.sum(axis=1), self.text_count).astype(int)

    @cached_property
    def language_shares(self) -> np.ndarray:
        """Texts by languages: the share of each text's words in each."""
        totals = (self.counts @ membership(self.word_language, len(self.languages)).T).toarray().astype(float)
        return totals / totals.sum(axis=1, keepdims=True)

    def quoted(self, rows: np.ndarray) -> list[str]:
        return self.passages.take(rows).to_pylist()


class _Vocabulary:
    def __init__(self, segment: Segmenter, lists: WordLists) -> None:
        self.numbers: dict[tuple[str, str], int] = {}
        self._spelled: dict[str, dict[str, tuple[int, ...]]] = {}
        self._segment, self._lists = segment, lists

    def count(self, passages: Passages) -> sparse.csr_array:
        """Passages by the words seen so far."""
        if self._lists.whole:
            quoted = passages.quoted(np.arange(len(passages.parts))).to_pylist()
            words = [self._with_phrases(passage, passages.language) for passage in quoted]
            counts = ones_matrix(words, len(self.numbers))
            counts.sum_duplicates()
            return counts
        rows = self._spell(passages.strings.to_pylist(), passages.language)
        tokens = (np.ones(len(passages.ids), np.float32), passages.ids, passages.starts)
        return sparse.csr_array(tokens, (len(passages.parts), len(rows))) @ ones_matrix(
            rows, len(self.numbers)
        )

    def _with_phrases(self, passage: str, language: str) -> list[int]:
        pieces = self._lists.split(passage, spaced=language not in UNSPACED_LANGUAGES)
        strings = spaced(" ".join(pieces[::2]), language, self._segment).split()
        return [*self._numbered(pieces[1::2], language), *chain(*self._spell(strings, language))]

    def _spell(self, strings: list[str], language: str) -> list[tuple[int, ...]]:
        known = self._spelled.setdefault(language, {})
        new = [each for each in strings if each not in known]
        for string, words in zip(new, words_in(new, language), strict=True):
            known[string] = self._numbered(words, language)
        return [known[each] for each in strings]

    def _numbered(self, words: Sequence[str], language: str) -> tuple[int, ...]:
        """A tuple of numbers, unlike a list, gives the garbage collector no work."""
        numbers, stop_words = self.numbers, self._lists.stop_words
        return tuple(
            [numbers.setdefault((language, word), len(numbers)) for word in words if word not in stop_words]
        )


@remembered(4)
def index_corpus(
    corpus: Corpus, segment: Segmenter, lists: WordLists = NO_LISTS, by_part: bool = False
) -> Index:
    vocabulary = _Vocabulary(segment, lists)
    packed = []
    run_text: list[int] = []
    passage_text: list[int] = []
    passage_parts: list[Part] = []
    run_parts: list[Part] = []
    step = Step("Counting words", sum(text.size for text in corpus.texts))
    allowances = _allowances(corpus)
    stretches = [(number, parts) for number, text in enumerate(corpus.texts) for parts in _stretches(text)]

    def split(place: int) -> Passages:
        parts = stretches[place][1]
        return split_passages([part.content for part in parts], parts[0].language, segment)

    # Arrow and scipy let go of the interpreter, so a helper can cut the next stretch and pack the last.
    with ThreadPoolExecutor(1) as helper:
        upcoming = helper.submit(split, 0)
        for place, (number, parts) in enumerate(stretches, start=1):
            passages = upcoming.result()
            if place < len(stretches):
                upcoming = helper.submit(split, place)
            text, size = corpus.texts[number], sum(len(part.utf8) for part in parts)
            allowance = allowances[text.batch]
            counts = vocabulary.count(passages)
            worded = np.flatnonzero(np.diff(counts.indptr))
            if by_part:
                run, run_count = passages.parts[worded], len(parts)
                run_parts += parts
            else:
                run_target = RUNS_PER_TEXT // 3 if allowance else RUNS_PER_TEXT
                run_count = min(len(worded), -(-run_target * size // max(text.size, 1)))
                run = np.arange(len(worded)) * run_count // max(len(worded), 1)
            rows = worded[:: text.size // allowance + 1 if allowance else 1]
            packed.append(helper.submit(_packed, passages, counts, membership(run, run_count), worded, rows))
            run_text += [number] * run_count
            passage_text += [number] * len(rows)
            passage_parts += [parts[part] for part in passages.parts[rows].tolist()]
            step.advance(size)
    runs, kept, quotes = map(list, zip(*(each.result() for each in packed), strict=True))
    packed.clear()
    languages = sorted({language for language, _ in vocabulary.numbers})
    return Index(
        languages=languages,
        words=[word for _, word in vocabulary.numbers],
        word_language=np.array([languages.index(language) for language, _ in vocabulary.numbers], int),
        run_counts=_stacked(runs, len(vocabulary.numbers)),
        run_text=np.array(run_text, int),
        passages=pa.chunked_array(quotes, pa.string()),
        passage_counts=_stacked(kept, len(vocabulary.numbers)),
        passage_text=np.array(passage_text, int),
        passage_parts=passage_parts,
        text_language=np.array([text.language for text in corpus.texts]),
        text_batch=np.array([text.batch for text in corpus.texts]),
        run_parts=run_parts,
    )


def _packed(
    passages: Passages,
    counts: sparse.csr_array,
    into_runs: sparse.csr_array,
    worded: np.ndarray,
    quoted: np.ndarray,
) -> tuple[sparse.csr_array, sparse.csr_array, pa.Array]:
    """The counts of the runs, and the counts and words of the `quoted` passages."""
    return (
        (into_runs @ counts[worded]).sorted_indices(),
        counts[quoted].sorted_indices(),
        passages.quoted(quoted),
    )


def _allowances(corpus: Corpus) -> dict[int, int | None]:
    """For each batch, the quotable bytes of a text, or None for all. A later batch changes no earlier one's."""
    allowances = {}
    for batch in {text.batch for text in corpus.texts}:
        sizes = [text.size for text in corpus.texts if text.batch <= batch]
        # Thousands of passages are plenty to choose from.
        allowances[batch] = QUOTABLE_BYTES // max(len(sizes), 60) if sum(sizes) > QUOTABLE_BYTES else None
    return allowances


def _stacked(blocks: list[sparse.csr_array], width: int) -> sparse.csr_array:
    """Empties `blocks`, so that two large matrices are never both held twice."""
    for block in blocks:
        block.resize(block.shape[0], width)
    whole = sparse.vstack(blocks, format="csr")
    blocks.clear()
    return whole


def _stretches(text: Text) -> Iterator[list[Part]]:
    """The parts of `text`, one language and a bounded size at a time."""
    ordered = sorted(text.parts, key=lambda part: part.language)
    stretch = np.cumsum([len(part.utf8) for part in ordered]) // STRETCH_BYTES
    for _, group in groupby(zip(stretch, ordered, strict=True), key=lambda item: (item[0], item[1].language)):
        yield [part for _, part in group]
