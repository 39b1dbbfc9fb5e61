"""Number the words of passages. Python sees each distinct string once."""

from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polscale_core.methods.arrays import ones_matrix
from polscale_core.text.passages import Passages
from polscale_core.text.script import UNSPACED_LANGUAGES
from polscale_core.text.word_lists import WordLists
from polscale_core.text.words import EDGES, Segmenter, spaced, words_in

_WHOLE = "\uffff"  # Stands on both sides of a phrase. The normaliser leaves it in no text.


class Vocabulary:
    """The words seen so far, and the language of each."""

    def __init__(self, segment: Segmenter, lists: WordLists) -> None:
        self.words: list[str] = []
        self.languages: list[str] = []
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)
        self._seen: dict[str, tuple[pa.Array, sparse.csr_array]] = {}  # Strings, and strings by words.
        self._segment, self._lists = segment, lists

    def spelled(self, stretches: list[Passages]) -> list[tuple[Passages, sparse.csr_array]]:
        """For each stretch, the passages to count, and their strings by words."""
        if self._lists.whole:
            stretches = list(map(self._with_phrases, stretches))
        found = {}
        for language in dict.fromkeys(passages.language for passages in stretches):
            places = [place for place, passages in enumerate(stretches) if passages.language == language]
            strings = [stretches[place].strings for place in places]
            spelling = self._spelling(pc.utf8_trim(pa.concat_arrays(strings), EDGES), language)
            for place, rows in zip(places, pairwise(accumulate(map(len, strings), initial=0)), strict=True):
                found[place] = stretches[place], spelling[slice(*rows)]
        return [found[place] for place in range(len(stretches))]

    def _with_phrases(self, passages: Passages) -> Passages:
        """The same passages, with each phrase as one string."""
        language, rows = passages.language, []
        for passage in passages.quoted(np.arange(len(passages.parts))).to_pylist():
            pieces = self._lists.split(passage, spaced=language not in UNSPACED_LANGUAGES)
            others = spaced(" ".join(pieces[::2]), language, self._segment).split()
            rows.append([_WHOLE + phrase + _WHOLE for phrase in pieces[1::2]] + others)
        lists = pa.array(rows, pa.list_(pa.string()))
        tokens, starts = lists.flatten().dictionary_encode(), lists.offsets.to_numpy()
        return replace(passages, strings=tokens.dictionary, ids=tokens.indices.to_numpy(), starts=starts)

    def _spelling(self, strings: pa.Array, language: str) -> sparse.csr_array:
        """Strings by words."""
        seen, spelling = self._seen.get(language, (strings[:0], ones_matrix([], 0)))
        encoded = pa.concat_arrays([seen, strings]).dictionary_encode()
        new = encoded.dictionary[len(seen) :].to_pylist()
        numbers = [
            self._numbered((string.strip(_WHOLE),) if string.startswith(_WHOLE) else words, language)
            for string, words in zip(new, words_in(new, language), strict=True)
        ]
        spelling = stacked([spelling, ones_matrix(numbers, len(self.words))])
        self._seen[language] = encoded.dictionary, spelling
        return spelling[encoded.indices[len(seen) :].to_numpy()]

    def _numbered(self, words: tuple[str, ...], language: str) -> tuple[int, ...]:
        """A tuple of numbers, unlike a list, gives the garbage collector no work."""
        numbers, found = self._numbers[language], []
        for word in words:
            if word not in self._lists.stop_words:
                if word not in numbers:
                    numbers[word] = len(self.words)
                    self.words.append(word)
                    self.languages.append(language)
                found.append(numbers[word])
        return tuple(found)


def stacked(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    """Blocks of rows as one matrix. Earlier ones are narrower, as the vocabulary has grown since."""
    width = max(block.shape[1] for block in blocks)
    for block in blocks:
        block.resize(block.shape[0], width)
    return sparse.vstack(blocks, format="csr")
