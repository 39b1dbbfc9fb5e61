"""Strings that could be names, found without a model, so that the model need read only a few uses of each."""

import re
from collections import Counter, defaultdict
from functools import cache

import regex

from polscale_core.people.articles import Articles
from polscale_core.people.lexicon import Lexicon, key, lexicon

Candidates = dict[str, list[int]]
"""The places where each folded string starts."""

MOST_WORDS = 5
_HAN = "[\u3400-\u9fff]"


def find_candidates(articles: Articles) -> Candidates:
    found: Candidates = defaultdict(list)
    trimmed: dict[tuple[str, str], list[tuple[int, str]]] = {}
    chinese = []
    for language, start, end in zip(
        articles.languages, articles.starts.tolist(), articles.starts[1:].tolist(), strict=False
    ):
        if language == "zh":
            chinese.append((start, end))
            continue
        words = lexicon(language)
        for run in _capitalised(words).finditer(articles.folded, start, end):
            if (run[0], language) not in trimmed:
                trimmed[run[0], language] = _names_in(run[0], language, articles)
            for offset, name in trimmed[run[0], language]:
                found[name].append(run.start() + offset)
    return {**found, **_chinese(articles, chinese)}


@cache
def _capitalised(words: Lexicon) -> regex.Pattern[str]:
    """Runs of capitalised words and initials, which particles may join."""
    particles = "|".join(sorted(words.particles.listed))
    word = r"(?:(?:\p{Lu}\.)+(?= \p{Lu})|(?:(?:al|el)-|d')?\p{Lu}[\p{L}\p{M}]*(?:-\p{L}+|'\p{Lu}\p{L}+)*)"
    return regex.compile(rf"(?<![\w@#/-]){word}(?: (?:(?:{particles}) ){{0,2}}{word})*")


def _names_in(run: str, language: str, articles: Articles) -> list[tuple[int, str]]:
    """What is left of a run between its titles, with each piece's offset."""
    words = lexicon(language)
    pieces: list[list[re.Match[str]]] = [[]]
    for word in re.finditer(r"\S+", run):
        lower = word[0].lower()
        ends_name = word.end() == len(run) and (lower in words.also_surnames or lower in words.generations)
        if lower in words.titles and not ends_name:
            pieces.append([])
        elif lower in words.peerages:
            pieces.append([word])
        else:
            pieces[-1].append(word)
    names = []
    for piece in pieces:
        while piece and _opens_no_name([word[0] for word in piece], language, articles):
            del piece[0]
        while piece and (piece[-1][0].islower() or piece[-1][0].lower() in words.plain):
            del piece[-1]
        if 0 < len(piece) <= MOST_WORDS and len(name := run[piece[0].start() : piece[-1].end()]) > 1:
            names.append((piece[0].start(), name))
    return names


def _opens_no_name(piece: list[str], language: str, articles: Articles) -> bool:
    """A given name may be an ordinary word, like "Bill", so only the very commonest are ruled out."""
    word, lower, words = piece[0], piece[0].lower(), lexicon(language)
    if word.islower() or lower in words.plain:
        return True
    if lower in words.peerages or words.is_nickname(lower):
        return False
    if lower in words.particles:  # "Von der Leyen" is a name; "Von Hans Meier" is a byline.
        return lower in words.bylines and len(piece) > 2 and not piece[1].islower()
    if len(piece) > 1 and not word.isupper() and lower in _stop_words(language):
        return True
    return lower in words.determiners or articles.word_counts[lower] > 5 * articles.word_counts[word.title()]


@cache
def _stop_words(language: str) -> frozenset[str]:
    from spacy.util import get_lang_class

    try:
        return frozenset(map(key, get_lang_class(language).Defaults.stop_words))
    except ImportError:
        return frozenset()


def _chinese(articles: Articles, spans: list[tuple[int, int]]) -> Candidates:
    """A surname with one or two more characters, if what follows varies as it does after a whole word."""
    if not spans:
        return {}
    text = articles.folded
    surnames = "".join(sorted(lexicon("zh").surnames.listed))
    opening = re.compile(f"[{surnames}](?={_HAN})")
    places: Candidates = defaultdict(list)
    for start, end in spans:
        for found in opening.finditer(text, start, end):
            for length in (2, 3):
                if (name := text[found.start() : found.start() + length]).isalpha():
                    places[name].append(found.start())

    def varied(neighbours: list[str]) -> bool:
        commonest = Counter(filter(str.isalpha, neighbours)).most_common(1)
        return not commonest or commonest[0][1] <= 0.8 * len(neighbours)

    # A name often has the same title before it, so only what follows must vary.
    return {
        name: starts
        for name, starts in places.items()
        if len(starts) > 1 and varied([text[start + len(name)] for start in starts])
    }
