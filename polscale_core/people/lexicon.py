"""The word lists of a corpus's languages, and the spelling in which words are compared."""

import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Any

import numpy as np

from polscale_core.places import ASSETS

CAPITALISED_NOUNS = frozenset({"de", "lb"})
_CHUNK = 1_000_000
_SAME = {"’": "'", "‘": "'", "ʼ": "'", "‑": "-", "‐": "-"}


def is_han(letter: str) -> bool:
    return "\u3400" <= letter <= "\u9fff"


def is_unspaced(letter: str) -> bool:
    """Whether a name in this script may touch the words beside it, as in Chinese, Korean or Thai."""
    return "\u0e00" <= letter <= "\u109f" or "\u1780" <= letter <= "\u17ff" or "\u3040" <= letter <= "\ud7af"


def fold(text: str) -> str:
    """`text` without accents, in simplified Chinese and with plain spaces. Every letter keeps its place."""
    if len(text) < 1000:
        return "".join(map(_fold_letter, text))
    if len(text) > _CHUNK:
        return "".join(fold(text[start : start + _CHUNK]) for start in range(0, len(text), _CHUNK))
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    table = np.zeros(points.max() + 1, np.uint32)
    table[points] = 1
    present = np.flatnonzero(table)
    table[present] = [ord(_fold_letter(chr(point))) for point in present]
    return table[points].tobytes().decode("utf-32-le")


def key(spelling: str) -> str:
    """What two spellings share if they differ only in case, accents, script or spacing."""
    return " ".join(fold(unicodedata.normalize("NFC", spelling)).lower().split())


@cache
def _fold_letter(letter: str) -> str:
    if letter.isspace():
        return " "
    if is_han(letter):
        return _simplifier().convert(letter)[0]
    return unicodedata.normalize("NFD", letter)[0] if letter < "\u0250" else _SAME.get(letter, letter)


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


class Words:
    """Lower-case words, of which "*minister" stands for any with that end, and "accus*" with that start."""

    def __init__(self, words: Iterable[str]) -> None:
        self.listed = frozenset(words)
        self._ends = tuple(word[1:] for word in self.listed if word.startswith("*"))
        self._starts = tuple(word[:-1] for word in self.listed if word.endswith("*"))

    def __contains__(self, word: str) -> bool:
        return word in self.listed or word.endswith(self._ends) or word.startswith(self._starts)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The lists of assets/names/words.toml."""

    titles: Words
    male: Words
    female: Words
    peerages: Words
    particles: Words
    generations: Words
    determiners: Words
    things: Words
    plain: Words
    speech: Words
    placing: Words
    describing: Words
    owning: Words
    bylines: Words
    joining: Words
    against: Words
    nicknames: Words
    endings: Words
    surnames: Words
    also_surnames: Words

    def is_nickname(self, word: str) -> bool:
        return any(word in group.split("/") for group in self.nicknames.listed)

    def is_office(self, word: str) -> bool:
        return word in self.titles or word in self.peerages


@lru_cache(maxsize=32)
def lexicon(*languages: str) -> Lexicon:
    lists = tomllib.loads((ASSETS / "names" / "words.toml").read_text(encoding="utf-8"))
    chosen = [lists.get(language, {}) for language in ("any", *languages)]
    return Lexicon(
        *(
            Words(key(" ".join(words.get(field.name, "") for words in chosen)).split())
            for field in fields(Lexicon)
        )
    )
