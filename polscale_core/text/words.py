"""Words, by spaCy's rules for each language.

Running text is first cut at white space, and each distinct string is tokenised once.
"""

import string
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from polscale_core.text.script import UNSPACED_LANGUAGES

SPACE_MARK = "▁"  # Stands for a real space in a language that does not put spaces between its words.
EDGES = string.punctuation + string.digits + "«»„“”‘’‚‹›–—…•·¡¿。，、；：！？（）「」『』《》" + SPACE_MARK
# The French rules take two seconds to compile, and the Italian ones split elisions in the same way.
_BORROWED_RULES = dict.fromkeys(UNSPACED_LANGUAGES, "xx") | {"fr": "it"}


Segmenter = Callable[[str], list[str]]
"""Cuts a paragraph without spaces into pieces, for the languages that have no rules of their own."""


def spaced(text: str, language: str, segment: Segmenter) -> str:
    """`text` with white space between its words."""
    if language not in UNSPACED_LANGUAGES:
        return text
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    if language == "zh":
        from rjieba import cut

        return "\n\n".join(" ".join(cut(paragraph.replace(" ", SPACE_MARK))) for paragraph in paragraphs)
    return "\n\n".join(" ".join(segment(paragraph)) for paragraph in paragraphs)


def words_in(chunks: list[str], language: str) -> list[tuple[str, ...]]:
    """The lower-case words of each string, which has no white space. Numbers and punctuation are not words."""
    cores = [chunk.strip(EDGES).lower() for chunk in chunks]
    mixed = list({core: None for core in cores if not core.isalpha() and any(map(str.isalpha, core))})
    tokenised = dict(zip(mixed, _tokenised(mixed, language), strict=True)) if mixed else {}
    return [(core,) if core.isalpha() else tokenised.get(core, ()) for core in cores]


def _tokenised(strings: list[str], language: str) -> Iterator[tuple[str, ...]]:
    """As one document, a line for each, because starting a document costs more than tokenising a string."""
    document = _tokenizer(language)("\n".join(strings).replace("’", "'"))
    for line in " ".join(token.text for token in document).split("\n"):
        tokens = (token.strip(EDGES) for token in line.split(" "))
        yield tuple(token for token in tokens if any(map(str.isalpha, token)))


@cache
def _tokenizer(language: str) -> Any:
    import spacy

    bare = spacy.Vocab()  # A language's own would work out a dozen attributes of each word.
    try:
        return spacy.blank(_BORROWED_RULES.get(language, language), vocab=bare).tokenizer
    except ImportError:  # spaCy has no rules for the language, or they need a package of their own.
        return spacy.blank("xx", vocab=bare).tokenizer
