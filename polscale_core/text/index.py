"""A corpus as counts of words, read once and shared by every scaling method."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import pyarrow as pa
from scipy import sparse

from polscale_core.corpus import Corpus, Part
from polscale_core.memory import remembered
from polscale_core.methods.arrays import WORKERS, membership
from polscale_core.progress import Step
from polscale_core.text.passages import Passages, split_passages
from polscale_core.text.vocabulary import Vocabulary, stacked
from polscale_core.text.word_lists import NO_LISTS, WordLists
from polscale_core.text.words import Segmenter

RUNS_PER_TEXT = 64
STRETCH_BYTES, ROUND_BYTES = 2_000_000, 16_000_000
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


@dataclass(frozen=True, eq=False)
class _Stretch:
    """Parts of one text, in one language. Every `stride`th passage is kept, and no `runs` means one for each part."""

    text: int
    parts: list[Part]
    size: int
    stride: int
    runs: int | None


@dataclass(frozen=True, eq=False)
class _Counted:
    """Neighbouring stretches, in the fields of an index."""

    run_counts: sparse.csr_array
    run_text: np.ndarray
    passages: pa.ChunkedArray
    passage_counts: sparse.csr_array
    passage_text: np.ndarray
    passage_parts: list[Part]


@remembered(4)
def index_corpus(
    corpus: Corpus, segment: Segmenter, lists: WordLists = NO_LISTS, by_part: bool = False
) -> Index:
    vocabulary, counted = Vocabulary(segment, lists), list[_Counted]()
    all_stretches = list(_stretches(corpus, by_part))
    step = Step("Counting words", sum(text.size for text in corpus.texts))

    def split(stretch: _Stretch) -> Passages:
        return split_passages([part.content for part in stretch.parts], stretch.parts[0].language, segment)

    # Arrow and scipy let go of the interpreter, so they run on every core. Spelling does not, and waits for them.
    with ThreadPoolExecutor(WORKERS) as workers:
        for stretches in _rounds(all_stretches):
            passages = list(workers.map(split, stretches))
            each = workers.map(_counted, stretches, passages, vocabulary.spelled(passages))
            counted.append(_joined(list(each)))  # Many small blocks would leave the memory full of holes.
            step.advance(sum(stretch.size for stretch in stretches))
    languages = sorted(set(vocabulary.languages))
    words, word_language = vocabulary.words, np.searchsorted(languages, vocabulary.languages)
    del vocabulary
    whole = _joined(counted)
    del counted
    pa.default_memory_pool().release_unused()
    return Index(
        languages=languages,
        words=words,
        word_language=word_language,
        text_language=np.array([text.language for text in corpus.texts]),
        text_batch=np.array([text.batch for text in corpus.texts]),
        run_parts=[part for stretch in all_stretches for part in stretch.parts] if by_part else [],
        **vars(whole),
    )


def _counted(stretch: _Stretch, passages: Passages, spelled: tuple[Passages, sparse.csr_array]) -> _Counted:
    tokens, spelling = spelled
    words = spelling[tokens.ids]
    starts = words.indptr[tokens.starts]
    worded = np.flatnonzero(np.diff(starts))
    if stretch.runs is None:
        run, run_count = passages.parts[worded], len(stretch.parts)
    else:
        run_count = min(len(worded), stretch.runs)
        run = np.arange(len(worded)) * run_count // max(len(worded), 1)
    run_starts = np.append(starts[worded], starts[-1])[np.searchsorted(run, range(run_count + 1))]
    rows = worded[:: stretch.stride]
    # Both are the same words in the same order, cut at other places.
    by_run, by_passage = (_tallied(words.indices, cuts, words.shape[1]) for cuts in (run_starts, starts))
    return _Counted(
        run_counts=by_run,
        run_text=np.full(run_count, stretch.text),
        passages=pa.chunked_array([passages.quoted(rows)]),
        passage_counts=by_passage[rows],
        passage_text=np.full(len(rows), stretch.text),
        passage_parts=[stretch.parts[part] for part in passages.parts[rows].tolist()],
    )


def _tallied(words: np.ndarray, starts: np.ndarray, width: int) -> sparse.csr_array:
    """How often each row has each word. One sort of all the rows is several times as fast as scipy's of each."""
    offsets = np.repeat(np.arange(len(starts) - 1) * width, np.diff(starts))
    ordered = (np.sort(offsets + words) - offsets).astype(np.int32)
    counts = sparse.csr_array(
        (np.ones(len(words), np.float32), ordered, starts.copy()), (len(starts) - 1, width)
    )
    counts.sum_duplicates()
    return counts


def _joined(counted: list[_Counted]) -> _Counted:
    return _Counted(
        run_counts=stacked([each.run_counts for each in counted]),
        run_text=np.concatenate([each.run_text for each in counted]),
        passages=pa.chunked_array([chunk for each in counted for chunk in each.passages.chunks], pa.string()),
        passage_counts=stacked([each.passage_counts for each in counted]),
        passage_text=np.concatenate([each.passage_text for each in counted]),
        passage_parts=[part for each in counted for part in each.passage_parts],
    )


def _stretches(corpus: Corpus, by_part: bool) -> Iterator[_Stretch]:
    allowances = _allowances(corpus)
    for number, text in enumerate(corpus.texts):
        allowance = allowances[text.batch]
        stride, runs = (text.size // allowance + 1, RUNS_PER_TEXT // 3) if allowance else (1, RUNS_PER_TEXT)
        ordered = sorted(text.parts, key=lambda part: part.language)
        places = np.cumsum([len(part.utf8) for part in ordered]) // STRETCH_BYTES
        for _, group in groupby(
            zip(places, ordered, strict=True), key=lambda item: (item[0], item[1].language)
        ):
            parts = [part for _, part in group]
            size = sum(len(part.utf8) for part in parts)
            yield _Stretch(
                number, parts, size, stride, None if by_part else -(-runs * size // max(text.size, 1))
            )


def _rounds(stretches: list[_Stretch]) -> Iterator[list[_Stretch]]:
    """As many stretches as are worth holding in memory at once."""
    places = np.cumsum([stretch.size for stretch in stretches]) // ROUND_BYTES
    for _, group in groupby(zip(places, stretches, strict=True), key=lambda item: item[0]):
        yield [stretch for _, stretch in group]


def _allowances(corpus: Corpus) -> dict[int, int | None]:
    """For each batch, the quotable bytes of a text, or None for all. A later batch changes no earlier one's."""
    allowances = {}
    for batch in {text.batch for text in corpus.texts}:
        sizes = [text.size for text in corpus.texts if text.batch <= batch]
        # Thousands of passages are plenty to choose from.
        allowances[batch] = QUOTABLE_BYTES // max(len(sizes), 60) if sum(sizes) > QUOTABLE_BYTES else None
    return allowances
