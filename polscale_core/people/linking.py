"""One person for all the names that the articles give them, in any language."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

from anyascii import anyascii
from rapidfuzz.distance import OSA, Indel

from polscale_core.methods.arrays import unit
from polscale_core.models.encoder import encode
from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.candidates import RARE, Candidate, has_given_name
from polscale_core.people.lexicon import (
    CASELESS,
    FAMILY_NAME_FIRST,
    given_names,
    short_forms,
    simplified,
    words,
)
from polscale_core.text.script import RIGHT_TO_LEFT, UNSPACED

_SHORTEST_MISSPELLED = 9
_SAME_MEANING, _SAME_SOUND = 0.95, 0.8
# What languages write differently for one sound, in the order of replacement.
_SOUNDS = {
    "dzh|dsch|dj|dz": "j",
    "t?sch|t?ch|sh|zh|sz|cz|t[sz]|c(?=[ei])|[zx]": "s",
    "ph": "f",
    "w": "v",
    "c?k|[cq]": "k",
    "ou|oe": "u",
    "[jy]": "i",
    "[^a-z]|h|e\\b": "",
    r"(.)\1+": r"\1",
}


@dataclass(frozen=True, eq=False)
class _Name:
    found: Candidate
    parts: list[str]
    articles: set[int]


def link(articles: Articles, candidates: list[Candidate]) -> list[list[Candidate]]:
    """Each person's full names, with the one to show first."""
    names = [
        _Name(
            each,
            each.key.replace(".", " ").split(),
            set(stretch_of(articles.starts, [start for start, _ in each.spans])),
        )
        for each in candidates
    ]
    names.sort(key=lambda name: (name.parts[0] in words("styles"), -name.found.uses, name.found.key))
    bearers = _bearers(articles, names)
    names = [name for name in names if not _is_padded(name, bearers)]
    bearers = _bearers(articles, names)
    groups: list[list[_Name]] = []
    for name in names:
        if any(_is_short_for(name, longer) for longer in bearers[name.found.key]):
            continue
        if group := next((group for group in groups if _is_variant(name, group)), None):
            group.append(name)
        else:
            groups.append([name])
    return _across_languages([[name.found for name in group] for group in groups])


def _bearers(articles: Articles, names: list[_Name]) -> dict[str, list[_Name]]:
    """The names that each string could stand for."""
    bearers = defaultdict(list)
    for name in names:
        plain, language = name.found.key, name.found.language
        cuts = [plain[1:], plain[:-1], plain[:2]] if CASELESS.match(plain) and " " not in plain else []
        forms = [plain, *cuts, *short_forms(plain, language), f"{plain[0]}. {name.parts[-1]}"]
        for form in {each for base in forms for each in articles.forms_of(base, language)}:
            bearers[form].append(name)
    return bearers


def _is_short_for(name: _Name, longer: _Name) -> bool:
    """Whether a name is only a short form of another, like "Blair" or "Duncan Smith"."""
    short, long = name.found, longer.found
    if len(short.key) >= len(long.key) and len(name.parts) >= len(longer.parts):
        return False
    if len(name.parts) == 1:
        return 20 * len(longer.articles) >= len(name.articles)
    if longer.parts[-1] in words("generations") or name.parts[0] == longer.parts[0] != short.key[0]:
        return False
    return long.uses >= short.uses or 3 * len(name.articles & longer.articles) >= len(name.articles)


def _is_padded(name: _Name, bearers: dict[str, list[_Name]]) -> bool:
    """Whether a string is a better known name, or its surname, with something else beside it."""
    plain = name.found.key
    if name.parts[0] in words("styles") or name.parts[-1] in words("generations"):
        return False
    cuts = [place for place in range(1, len(plain)) if UNSPACED.match(plain) or plain[place] == " "]
    pieces = [piece for cut in cuts for piece in (plain[:cut], plain[cut:].strip())]
    return any(
        other.found.uses >= _outnumbering(name.found, piece, other) * name.found.uses
        for piece in pieces
        for other in bearers.get(piece, ())
    )


def _outnumbering(string: Candidate, piece: str, other: _Name) -> float:
    """How many times as often as a string another name must be used, for a piece of the string to be that name."""
    known = other.found
    is_full_name = " " in known.spelling or known.language in ("zh", "ja", "ko")
    shortest = len(known.key) - known.key.count(" ")  # An inflected word may be a letter shorter.
    if is_full_name and piece.count(" ") == known.key.count(" ") and len(piece) >= shortest:
        # Neither "Juan Carlos" nor "García Márquez" is all of a name, nor is a Japanese surname.
        if string.key.startswith(piece):
            is_complete = other.parts[-1] not in given_names() and (known.language != "ja" or len(piece) > 2)
        else:
            is_complete = has_given_name(known) or not has_given_name(string)
        return 2 if is_complete else 20
    surname = other.parts[0 if known.language in FAMILY_NAME_FIRST else -1]
    is_surname = len(other.parts) > 1 and piece.split()[-1][:3] == surname[:3]
    if is_surname and string.uses < RARE and not has_given_name(string):
        return 1 if has_given_name(known) else 4
    return inf


def _is_variant(name: _Name, group: list[_Name]) -> bool:
    """Whether `name` is another way to write the person who has the names in `group`."""
    usual = group[0]
    one, other = name.parts, usual.parts
    if one == other:
        return True
    if len(one) < 2 or len(other) < 2:
        return False
    if one[0] in words("styles"):  # "Lord Kinnock" is Neil Kinnock, and "King Felipe" is Felipe VI.
        reigns = other[-1] in words("generations") and one[1:] == other[:-1]
        return reigns or (one[1:] == other[1:] and bool(name.articles & usual.articles))
    if (one[-1] in words("generations")) != (other[-1] in words("generations")):
        return False
    if len(name.found.key) >= _SHORTEST_MISSPELLED and OSA.distance(name.found.key, usual.found.key) == 1:
        # "Mario" and "Maria" are two people, and so are two middle initials or two numerals.
        differing = {min(each, key=len) for each in (set(one) - set(other), set(other) - set(one)) if each}
        gendered = one[0] != other[0] and one[0].rstrip("aoeая") == other[0].rstrip("aoeая")
        return not gendered and all(len(word) > 3 for word in differing)
    return (other[-1] in one or one[-1] in other[1:]) and _all_compatible(one, group)


def _all_compatible(name: list[str], group: list[_Name]) -> bool:
    """Whether a name differs from each of the others only by a nickname, an initial, or words left out."""
    for other in group:
        short, long = sorted((name, other.parts), key=len)
        if (
            short[-1] != long[-1] and short[-1] in given_names()
        ):  # "Juan Carlos" is not "Juan Carlos Monedero".
            return False
        rest = iter(long[1:])
        if not _same_given(short[0], long[0]) or not all(
            any(_abridges(one, each) for each in rest) for one in short[1:]
        ):
            return False
        if len(short) > 2 and len(short) < len(long) and all(len(word) == 1 for word in long[1:-1]):
            return False  # "George W. Bush" is not "George H. W. Bush".
    return True


def _abridges(one: str, other: str) -> bool:
    return one in (other, other[0]) or other == one[0]


def _same_given(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if _abridges(short, long):
        return True
    if long.startswith(short) and len(long) <= len(short) + 3 and long[-1] in "aeая":  # Daniel and Danielle.
        return False
    return (
        long.startswith(short)
        or short in _nicknames().nicknames_of(long)
        or long in _nicknames().nicknames_of(short)
    )


@cache
def _nicknames() -> Any:
    from nicknames import NickNamer

    return NickNamer()


def _across_languages(groups: list[list[Candidate]]) -> list[list[Candidate]]:
    """Join people whose names come from different languages, and sound alike or mean the same to the encoder."""
    if len({group[0].language for group in groups}) < 2:
        return groups
    groups = sorted(groups, key=lambda group: " " not in group[0].spelling)
    vectors = unit(encode([simplified(group[0].spelling) for group in groups]))
    cosines = vectors @ vectors.T
    sounds = [(_sound(group[0].spelling), _sound(group[0].spelling.split()[-1])) for group in groups]
    joined: dict[int, list[Candidate]] = {}
    for number, group in enumerate(groups):
        languages, vowelless = {name.language for name in group}, RIGHT_TO_LEFT.match(group[0].key)
        for earlier, names in joined.items():
            alike = cosines[number, earlier] > _SAME_MEANING or any(
                _sound_alike(
                    sounds[number][0], sound, vowelless=bool(vowelless or RIGHT_TO_LEFT.match(names[0].key))
                )
                for sound in sounds[earlier][: 1 if " " in group[0].spelling else 2]
            )
            if alike and not languages & {name.language for name in names}:
                names += group
                break
        else:
            joined[number] = list(group)
    return list(joined.values())


def _sound(spelling: str) -> tuple[str, str]:
    """A rough pronunciation, and its consonants."""
    sound = anyascii(spelling).lower()
    for written, spoken in _SOUNDS.items():
        sound = re.sub(written, spoken, sound)
    return sound, re.sub("[aeiouv]", "", sound)


def _sound_alike(one: tuple[str, str], other: tuple[str, str], *, vowelless: bool) -> bool:
    if one[1] != other[1] or len(one[1]) < 3:
        return one[0] == other[0]
    return vowelless or Indel.normalized_similarity(one[0], other[0]) >= _SAME_SOUND
