"""Strings that could be names where capitals are no guide: those that the judges mark in a sample of the clauses."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from polscale_core.people.articles import Articles, Span, spread
from polscale_core.people.candidates import Candidate
from polscale_core.people.judges import marks_in
from polscale_core.people.lexicon import CASELESS, given_names, inflections, letter_keys, words
from polscale_core.text.script import HAN, RIGHT_TO_LEFT

CLAUSES_READ, MOST_MARKED = 2000, 450
_CLAUSE = re.compile(r"\w[^\n.,،，。！？；：「」]{1,120}")
_WORDS = regex.compile(r"[\p{L}\p{M}]+(?:[ ・·][\p{L}\p{M}]+)*")
_LONGEST_HAN_NAME = 5


def marked_strings(articles: Articles, pipeline: str | None) -> list[Candidate]:
    """The analyst's own pipeline may mark strings in any script."""
    sample = _sample(articles, everywhere=bool(pipeline))
    marked: Counter[tuple[str, str]] = Counter()
    for (opening, _), marks in zip(sample, marks_in(articles, sample, pipeline), strict=True):
        language = articles.language_at(opening)
        for start, end in _runs(marks):
            span = articles.whole_words(opening + start, opening + end)
            strings = (string for string in _readings(articles, *span, language) if len(string) > 1)
            marked.update((string, language) for string in strings if pipeline or CASELESS.match(string))
    found = {string: language for (string, language), _ in marked.most_common(MOST_MARKED)[::-1]}
    return [
        Candidate(string, language, [(start, start + len(string)) for start in starts])
        for string, language in found.items()
        if (starts := articles.places_of(string))
    ]


def _sample(articles: Articles, *, everywhere: bool) -> list[Span]:
    """Mostly clauses with a title, where names are densest."""
    titled: list[Span] = []
    others: list[Span] = []
    for article in pairwise(articles.starts.tolist()):
        if not everywhere and not CASELESS.search(articles.text, *article):
            continue
        for clause in _CLAUSE.finditer(articles.text, *article):
            if everywhere or CASELESS.search(clause[0]):
                (titled if _titles().search(articles.keys, *clause.span()) else others).append(clause.span())
    titled = spread(titled, CLAUSES_READ * 3 // 4)
    return titled + spread(others, CLAUSES_READ - len(titled))


def _runs(marks: np.ndarray) -> list[Span]:
    """The runs of letters that either judge marks, faintly or clearly."""
    marked = np.concatenate([marks > 0.2, marks > 0.6])
    edges = np.nonzero(np.diff(marked, prepend=False, append=False))[1].tolist()
    return sorted(set(zip(edges[::2], edges[1::2], strict=True)))


def _readings(articles: Articles, start: int, end: int, language: str) -> Iterator[str]:
    """The names that a marked span may stand for, since a judge often misses a bound."""
    text = articles.text
    if language == "ja":  # A name in Han letters runs on to its title.
        title = _titles().search(articles.keys, end, start + _LONGEST_HAN_NAME + 4)
        name = text[start : title.start()] if title else ""
        if name and len(name) <= _LONGEST_HAN_NAME and all(map(HAN.match, name)):
            end = start + len(name)
    blanked = _titles().sub(lambda title: "|" * len(title[0]), articles.keys[start:end])
    for part in _WORDS.finditer(blanked):
        string = text[start + part.start() : start + part.end()]
        if language == "ko":
            # A name is one word, of three letters as a rule, and a particle may be joined to it.
            yield from (
                word[:3] if word in inflections(word[:3], language) else word for word in string.split()
            )
            continue
        yield string
        pairs = pairwise(string.split())
        yield from (f"{given} {family}" for given, family in pairs if letter_keys(given) in given_names())


@cache
def _titles() -> re.Pattern[str]:
    titles = sorted(filter(CASELESS.match, words("titles")), key=lambda title: (-len(title), title))
    return re.compile("|".join(rf"\b{title}\b" if RIGHT_TO_LEFT.match(title) else title for title in titles))
