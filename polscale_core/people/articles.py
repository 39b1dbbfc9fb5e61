"""A corpus of articles as one string, so that a place in it is one number."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polscale_core.corpus import Corpus, Text
from polscale_core.people.lexicon import Lexicon, fold, lexicon

_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n\s*")
_STOP = re.compile(r"""[.!?]["'”»)]* +(?=["'“«„¿¡(]?(\w))|[。！？；][」』”]?""")
_WORD_BEFORE = re.compile(r"([\w'-]+)\.? ?$")
_WORD_AFTER = re.compile(r",? ?([\w'-]+)")
_LONGEST_WORD = 32


@dataclass(frozen=True, eq=False)
class Articles:
    """The articles in an order that depends on their content alone, with a blank line between them."""

    texts: tuple[Text, ...]
    text: str
    folded: str
    starts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "Articles":
        texts = tuple(sorted(corpus.texts, key=lambda text: (text.digest, text.label)))
        contents = [f"{text.content.strip()}\n\n" for text in texts]
        joined = "".join(contents)
        return cls(texts, joined, fold(joined), np.cumsum([0, *map(len, contents)]))

    @cached_property
    def languages(self) -> list[str]:
        return [text.language for text in self.texts]

    @cached_property
    def lexicon(self) -> Lexicon:
        """The word lists of all the corpus's languages together."""
        return lexicon(*sorted(set(self.languages)))

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """Where each paragraph starts, and where the last one ends."""
        return np.union1d(self.starts, [found.end() for found in _PARAGRAPH_END.finditer(self.text)])

    @cached_property
    def sentences(self) -> np.ndarray:
        """Where each sentence starts, and where the last one ends."""
        ends = [found.end() for found in _STOP.finditer(self.folded) if self._ends_sentence(found)]
        return np.union1d(self.paragraphs, np.array(ends, int))

    @cached_property
    def word_counts(self) -> Counter[str]:
        """How often each word occurs, with its case."""
        counts: Counter[str] = Counter()
        for start, end in zip(self.starts, self.starts[1:], strict=False):
            counts.update(self.folded[start:end].split())
        words: Counter[str] = Counter()
        for chunk, count in counts.items():
            words[chunk.strip(".,;:!?\"'“”«»„()[]¿¡").removesuffix("'s")] += count
        return words

    def language_at(self, place: int) -> str:
        return self.languages[stretch_of(self.starts, place)]

    def is_common(self, word: str) -> bool:
        """Whether a capitalised word is an ordinary one, which the corpus often has in lower case."""
        lower = word.lower()
        return lower in self.lexicon.plain or 3 * self.word_counts[lower] > self.word_counts[word.title()]

    def word_before(self, place: int) -> str:
        """The word that ends just before `place`, perhaps with a full stop; else an empty string."""
        if self.text[place - 2 : place] == "\n\n":
            return ""
        found = _WORD_BEFORE.search(self.folded, max(place - _LONGEST_WORD, 0), place)
        return found[0].rstrip() if found else ""

    def word_after(self, place: int) -> str:
        found = _WORD_AFTER.match(self.folded, place)
        return found[1] if found else ""

    def passage(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())

    def _ends_sentence(self, stop: re.Match[str]) -> bool:
        if stop[1] is None:
            return True
        last = self.folded[max(stop.start() - 6, 0) : stop.start()].rpartition(" ")[2]
        abbreviated = last[:1].isupper() and (
            len(last) == 1 or "." in last or last.lower() in self.lexicon.titles
        )
        return not stop[1].islower() and not (abbreviated and stop[0][0] == ".")


def stretch_of(starts: np.ndarray, places: np.ndarray | list[int] | int) -> np.ndarray:
    """The number of the article, paragraph or sentence that each place is in."""
    return np.searchsorted(starts, places, side="right") - 1
