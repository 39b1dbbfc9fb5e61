"""The vocabulary in assets/names, and the form in which spellings are compared."""

import tomllib
from functools import cache
from typing import Any

import numpy as np
import regex

from polscale_core.places import ASSETS
from polscale_core.text.normal import folded, name_key, tidy
from polscale_core.text.script import HAN

CASELESS = regex.compile(r"(?!\p{Latin})\p{Lo}")
"""A letter of a script that has no capitals."""
FAMILY_NAME_FIRST = frozenset({"hu", "vi", "zh", "ja", "ko"})
VERB_LAST = frozenset({"tr", "ja", "ko", "hi", "fa"})
CAPITALISED_NOUNS = frozenset({"de", "lb"})


def letter_keys(text: str) -> str:
    """The normaliser applied to each letter, which keeps its place. Chinese is simplified, and a hyphen is a space."""
    if len(text) < 1000:
        return "".join(map(_letter_key, text))
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    table = np.zeros(points.max() + 1, np.uint32)
    table[points] = 1
    table[table > 0] = [ord(_letter_key(chr(point))) for point in np.flatnonzero(table)]
    return table[points].tobytes().decode("utf-32-le")


def key(spelling: str) -> str:
    """What two spellings share if they differ only in case, accents, Chinese script or spacing."""
    return " ".join(
        letter_keys(spelling if spelling.isalpha() and spelling.isascii() else tidy(spelling)).split()
    )


def simplified(text: str) -> str:
    """The models were trained on simplified Chinese."""
    return HAN.sub(lambda letter: _letter_key(letter[0]), text)


@cache
def _letter_key(letter: str) -> str:
    if letter.isspace() or letter == "-":
        return " "
    if HAN.match(letter):
        return _simplifier().convert(letter)[0]
    plain = name_key(folded(letter.upper()))  # By way of the capital, Turkish ı and Greek ς meet i and σ.
    return plain if len(plain) == 1 else letter


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "names" / "words.toml").read_text(encoding="utf-8"))


def written(kind: str) -> list[str]:
    return [entry.strip() for entry in _tables()[kind].split(",")]


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(map(key, written(kind)))


def words_for(kind: str, language: str) -> list[str]:
    return key(_tables()[kind].get(language, "")).split()


def is_title(word: str) -> bool:
    """Whether a key is a listed title, or ends in one as compounds do: "CDU-Chef", "Verkehrsminister"."""
    return word.rpartition(" ")[2] in words("titles") or word.endswith(_long_titles())


@cache
def _long_titles() -> tuple[str, ...]:
    return tuple(title for title in words("titles") if len(title) > (1 if _is_east_asian(title) else 6))


def _is_east_asian(word: str) -> bool:
    return bool(regex.match(r"[\p{Han}\p{Hangul}]", word))


@cache
def given_names() -> dict[str, int]:
    """1 for a woman's, -1 for a man's and 0 for either. A Chinese or Korean name opens with a surname, listed here too."""
    rows = map(str.split, (ASSETS / "names" / "given-names.txt").read_text(encoding="utf-8").splitlines())
    return {name: {"f": 1, "m": -1}.get(gender, 0) for name, gender in rows}


def short_forms(name: str, language: str) -> list[str]:
    """Any run of a key's words, and an initial with the surname. In East Asia, the surname with a title."""
    parts = name.replace("・", " ").replace("·", " ").split()
    if len(parts) == 1:
        gap, titles = " " if language == "ko" else "", words_for("after_surname", language)
        surname = [name[:2]] if language == "ja" and HAN.match(name) and len(name) > 2 else []
        return surname + [
            name[0] + gap + title for title in titles if _is_east_asian(name) and len(name) <= 3
        ]
    if parts[-1] in words("generations"):  # A king goes by his given name, but a son not by his father's.
        return parts[:1] if len(parts) == 2 else []
    runs = (parts[first:last] for last in range(1, len(parts) + 1) for first in range(last))
    dull = words("particles") | words("styles") - {parts[-1]}
    forms = [" ".join(run) for run in runs if len(run[-1].rstrip(".")) > 1 and run[-1] not in dull]
    return [form for form in dict.fromkeys([*forms, f"{name[0]}. {parts[-1]}"]) if form != name]


def inflections(word: str, language: str, *, last: bool = True) -> set[str]:
    """The keys that a word of a name may have in running text, its own among them."""
    rules = _rules("every_word", language) + (_rules("last_word", language) if last else [])
    return {word} | {
        word[: len(word) - len(old)] + new
        for old, new in rules
        if word.endswith(letter_keys(old)) and len(word) > len(old) + 1
    }


def uninflected(word: str, language: str) -> list[str]:
    """The words, as written, that could inflect to this one where every word of a name does."""
    plain = letter_keys(word)
    rules = sorted(_rules("every_word", language), key=lambda rule: -len(rule[1]))
    return [word[: -len(new)] + old for old, new in rules if plain.endswith(new) and len(word) > len(new) + 1]


@cache
def _rules(kind: str, language: str) -> list[tuple[str, str]]:
    rules = (rule.rpartition(">") for rule in _tables()[kind].get(language, "").split(";"))
    return [(old.strip(), key(new)) for old, _, endings in rules for new in endings.split()]
