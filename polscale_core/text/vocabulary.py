"""Number the words of passages. Python sees each distinct string once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polscale_core.methods.arrays import ones_matrix
from polscale_core.text.passages import Passages
from polscale_core.text.script import UNSPACED_LANGUAGES
from polscale_core.text.word_lists import WordLists
from polscale_core.text.words import EDGES, Segmenter, spaced, words_in

Factors = tuple[sparse.csr_array, sparse.csr_array]
"""Two matrices whose product is passages by words."""


class Vocabulary:
    """The words seen so far, and the language of each."""

    def __init__(self, segment: Segmenter, lists: WordLists) -> None:
        self.words: list[str] = []
        self.languages: list[str] = []
        self._numbers: dict[str, dict[str, int]] = {}
        self._spelled: dict[str, dict[str, tuple[int, ...]]] = {}
        self._segment, self._lists = segment, lists

    def factors(self, stretches: list[Passages]) -> list[Factors]:
        if self._lists.whole:
            return [self._with_phrases(passages) for passages in stretches]
        found = {}
        for language in dict.fromkeys(passages.language for passages in stretches):
            places = [place for place, passages in enumerate(stretches) if passages.language == language]
            strings = pa.concat_arrays([stretches[place].strings for place in places])
            cores = pc.utf8_trim(strings, EDGES).dictionary_encode()
            spelling = ones_matrix(self._spell(cores.dictionary.to_pylist(), language), len(self.words))
            rows = cores.indices.to_numpy()
            for place in places:
                passages = stretches[place]
                own, rows = np.split(rows, [len(passages.strings)])
                tokens = np.ones(len(passages.ids), np.float32), passages.ids, passages.starts
                found[place] = sparse.csr_array(tokens, (len(passages.parts), len(own))), spelling[own]
        return [found[place] for place in range(len(stretches))]

    def _with_phrases(self, passages: Passages) -> Factors:
        language, rows = passages.language, []
        for passage in passages.quoted(np.arange(len(passages.parts))).to_pylist():
            pieces = self._lists.split(passage, spaced=language not in UNSPACED_LANGUAGES)
            strings = spaced(" ".join(pieces[::2]), language, self._segment).split()
            rows.append([*self._numbered(pieces[1::2], language), *chain(*self._spell(strings, language))])
        return sparse.eye_array(len(rows), dtype=np.float32, format="csr"), ones_matrix(rows, len(self.words))

    def _spell(self, strings: list[str], language: str) -> list[tuple[int, ...]]:
        known = self._spelled.setdefault(language, {})
        new = [each for each in strings if each not in known]
        for string, words in zip(new, words_in(new, language), strict=True):
            known[string] = self._numbered(words, language)
        return [known[each] for each in strings]

    def _numbered(self, words: Sequence[str], language: str) -> tuple[int, ...]:
        """A tuple of numbers, unlike a list, gives the garbage collector no work."""
        numbers, found = self._numbers.setdefault(language, {}), []
        for word in words:
            if word not in self._lists.stop_words:
                if word not in numbers:
                    numbers[word] = len(self.words)
                    self.words.append(word)
                    self.languages.append(language)
                found.append(numbers[word])
        return tuple(found)
