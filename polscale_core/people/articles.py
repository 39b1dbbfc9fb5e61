"""A corpus of articles as one string, so that a place in it is one number."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise, product
from typing import TypeVar

import numpy as np
import regex

from polscale_core.corpus import Corpus, Text
from polscale_core.people.lexicon import (
    CASELESS,
    inflections,
    is_title,
    key,
    letter_keys,
    words,
    words_for,
    written,
)
from polscale_core.text.script import UNSPACED
from polscale_core.text.sentences import CLOSERS, STOPS, WIDE_STOPS

WORD = regex.compile(r"[\p{L}\p{M}]+")
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n\s*")
_STOP = re.compile(f"[{STOPS}][{CLOSERS}]* +|[{WIDE_STOPS}；][{CLOSERS}]*")
_NEXT_WORD = regex.compile(r"^,? ([\p{L}\p{M}]+)")
_JOINED = regex.compile(r"[\p{L}\p{M}\p{N}]{2}")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{2}")
_LONGEST_WORD = 32

T = TypeVar("T")
Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Articles:
    """The articles in an order that depends on their content alone, with a blank line after each."""

    texts: tuple[Text, ...]
    text: str
    """With spaces in place of bylines."""
    keys: str
    """The same, as `letter_keys` gives it."""
    starts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "Articles":
        texts = tuple(sorted(corpus.texts, key=lambda text: (text.digest, text.label)))
        contents = [_without_credits(f"{text.content.strip()}\n\n") for text in texts]
        keys = "".join(map(letter_keys, contents))
        return cls(texts, "".join(contents), keys, np.cumsum([0, *map(len, contents)]))

    @cached_property
    def stretches(self) -> dict[str, list[Span]]:
        """The start and end of each language's articles."""
        spans: dict[str, list[Span]] = {}
        for text, span in zip(self.texts, pairwise(self.starts.tolist()), strict=True):
            spans.setdefault(text.language, []).append(span)
        return spans

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """Where each paragraph starts, and where the last one ends."""
        return np.union1d(self.starts, [found.end() for found in _PARAGRAPH_END.finditer(self.text)])

    @cached_property
    def sentences(self) -> np.ndarray:
        """Where each sentence starts, and where the last one ends."""
        ends = [stop.end() for stop in _STOP.finditer(self.text) if not self._abbreviates(stop)]
        return np.union1d(self.paragraphs, np.array(ends, int))

    @cached_property
    def word_counts(self) -> tuple[Counter[str], Counter[str]]:
        """By key: how often each word occurs, and how often in lower case."""
        chunks: Counter[str] = Counter()
        for start, end in pairwise(self.starts.tolist()):
            chunks.update(self.text[start:end].split())
        anyhow: Counter[str] = Counter()
        lower: Counter[str] = Counter()
        for chunk, count in chunks.items():
            for word in WORD.findall(chunk):
                anyhow[plain := letter_keys(word)] += count
                lower[plain] += count if word.islower() else 0
        return anyhow, lower

    def lower_share(self, word: str) -> float:
        """High for an ordinary word, and 0 for one that is only ever a name."""
        anyhow, lower = self.word_counts
        return lower[word] / max(anyhow[word], 1)

    def forms_of(self, name: str, language: str) -> list[str]:
        """The inflections of a name's key, made of words that the articles have."""
        parts, known = name.split(), self.word_counts[0]
        choices = [
            inflections(part, language, last=place == len(parts)) for place, part in enumerate(parts, 1)
        ]
        choices[0] |= {prefix + parts[0] for prefix in words_for("prefixes", language)}
        used = ([form for form in forms if form in known or form in parts] for forms in choices)
        return [" ".join(forms) for forms in product(*used)]

    def language_at(self, place: int) -> str:
        return self.texts[stretch_of(self.starts, place)].language

    def word_before(self, place: int) -> str:
        """The word before `place`, as written and with any punctuation, unless a line ends between them."""
        before = self.text[max(place - _LONGEST_WORD, 0) : place].rpartition("\n")[2]
        return before.removesuffix(" ").rpartition(" ")[2].lstrip('"“„«(')

    def is_titled(self, start: int, end: int) -> bool:
        """Whether one of the two words before a span, or the one after it, is a title."""
        before, after = self.keys[max(start - _LONGEST_WORD, 0) : start], self.keys[end : end + _LONGEST_WORD]
        if UNSPACED.match(self.keys[start]):
            return any(is_title(before[-size:]) or is_title(after[:size]) for size in range(1, 5))
        following = _NEXT_WORD.findall(after)
        without_particle = [word[:-1] for word in following if CASELESS.match(word)]
        return any(map(is_title, WORD.findall(before)[-2:] + following + without_particle))

    def around(self, start: int, end: int, letters: int) -> Span:
        """A span with a few whole words on each side, within its paragraph."""
        paragraph = stretch_of(self.paragraphs, start)
        first, last = self.paragraphs[paragraph : paragraph + 2].tolist()
        letters //= 3 if UNSPACED.match(self.text[start]) else 1
        return self.whole_words(max(start - letters, first), max(min(end + letters, last), end))

    def whole_words(self, start: int, end: int) -> Span:
        """A span without the spaces at its ends, and grown so that it cuts no word."""
        start += self.text[start] == " "
        while self.is_inside_word(start):
            start -= 1
        while self.is_inside_word(end):
            end += 1
        return start, end

    def is_inside_word(self, place: int) -> bool:
        """In scripts without spaces, only Katakana shows where a word goes on."""
        pair = self.text[place - 1 : place + 1]
        return bool(_KATAKANA.match(pair) if UNSPACED.search(pair) else _JOINED.match(pair))

    def places_of(self, string: str) -> list[int]:
        """Where a word begins with `string`, as it is written."""
        starts = (found.start() for found in re.finditer(re.escape(string), self.text))
        return [start for start in starts if not self.is_inside_word(start)]

    def passage(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].split())

    def _abbreviates(self, stop: re.Match[str]) -> bool:
        if stop[0][0] != ".":
            return False
        word = self.word_before(stop.start())
        short = (
            len(word) == 1
            or "." in word
            or (len(word) < 5 and word.istitle() and key(word) in words("titles"))
        )
        return short or self.text[stop.end() : stop.end() + 1].islower()


def stretch_of(starts: np.ndarray, places: np.ndarray | list[int] | int) -> np.ndarray:
    """The number of the article, paragraph or sentence that each place is in."""
    return np.searchsorted(starts, places, side="right") - 1


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of `items`, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * step + 1) * len(items) // (2 * count)] for step in range(count)]


def _without_credits(text: str) -> str:
    """An author or a photographer is not in the news."""
    for cues, pattern in _credits():
        if any(cue in text for cue in cues):
            text = pattern.sub(lambda credit: " " * len(credit[0]), text)
    return text


@cache
def _credits() -> list[tuple[list[str], regex.Pattern[str]]]:
    """Patterns, each with strings of which a match has one. Looking for those first is much faster."""
    opening, before, after = (written(kind) for kind in ("credits", "credits_before", "credits_after"))
    name = r"\p{Lu}[\p{L}'’-]*\.?(?: (?:\p{Ll}{1,3} )?\p{Lu}[\p{L}'’-]*\.?){1,5}"
    opens = "|".join([*opening, *map(str.upper, opening)])
    line = rf"(?:\A|(?<=\n))(?:(?:{opens}):? {name}(?:[^\n]{{0,60}}[^\n{STOPS}{CLOSERS}])?|{name} ?[|/][^\n]{{0,40}})(?=\n)"
    return [
        (["\n"], regex.compile(line)),
        ([":"], regex.compile(rf"(?<=\d{{4}},? \d\d?:\d\d ?h? ){name}")),  # After the time of publication.
        ([f"{word}:" for word in opening], regex.compile(rf"\b(?:{opens}): {name}")),
        (
            before,
            regex.compile(rf"(?:{'|'.join(before)})[ :：/／]?(?:{name}|\p{{Han}}{{2,3}}(?=\W|報導|报道))"),
        ),
        (after, regex.compile(rf"\b\w{{2,4}} (?:{'|'.join(after)})\b")),
    ]
