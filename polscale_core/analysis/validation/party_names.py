"""When two ways of writing a party's name are the same name.

Initials alone are never enough: in Sweden, SD is not the Social Democrats.
"""

import re

from polscale_core.memory import remembered
from polscale_core.readers import SUFFIXES
from polscale_core.text import normal

_FILLER = re.compile(r"the|die|les?|la|party|\w*(?:program|manifest)\w*", re.IGNORECASE)
# It can be pronounced, as "Con" and "Lab" can. One acronym that starts another, as PSD does PSDI, is another party.
_CLIPPED_WORD = re.compile(r"[^aeiou]*[aeiou].+")
MIN_CLIPPED = 3


@remembered(50_000)
def name_key(name: str) -> str:
    """A name without case, accents, punctuation or file ending. "D+" and "D-" stay apart."""
    key = normal.name_key(without_ending(name).replace("+", "plus"))
    return key if any(map(str.isalnum, key)) else ""


def without_ending(name: str) -> str:
    stem, dot, ending = name.strip().rpartition(".")
    return stem if dot and ending.lower() in SUFFIXES else name


@remembered(50_000)
def is_variant(given: str, listed: str) -> bool:
    """Whether the analyst's name is a listed one with filler words, as part of a joint name, or clipped."""
    joint = [*listed.split("/"), listed.partition("-")[0]]
    forms = {_plain(form) for form in (listed, *(part for part in joint if len(part) > 1))}
    if re.fullmatch(r"(?:[A-Z][a-z]{2,}){2,}", listed):
        forms.add(re.sub("[a-z]", "", listed).lower())
    for part in given.split("/"):
        words = [word for word in re.findall(r"[^\W_]+", part) if not _FILLER.fullmatch(word)]
        acronyms = [word for word in words if word.isupper() and len(word) > 1 and not part.isupper()]
        if forms & ({_plain("".join(words)), *map(_plain, acronyms)} - {""}):
            return True
        clipped = "".join(word[:MIN_CLIPPED] for word in words)
        if len(words) > 1 and len(clipped) == MIN_CLIPPED * len(words) and _plain(clipped) == _plain(listed):
            return True
        short, long = sorted([_plain("".join(words)), _plain(listed)], key=len)
        is_clipped = len(short) >= MIN_CLIPPED and _CLIPPED_WORD.fullmatch(short) and long.startswith(short)
        if len(words) == 1 and is_clipped:
            return True
    return False


def is_spelt_out(given: str, listed: str, content: str) -> bool:
    """Whether the text has a name that starts with the listed word, and has the analyst's letters as initials."""
    initials = given.upper()
    if not (
        re.fullmatch(r"[A-Z]{2,5}", initials) and re.fullmatch(rf"(?i){initials[0]}[^\W\d]{{3,}}", listed)
    ):
        return False
    later_words = "".join(rf"(?:\s+[a-z&]{{1,3}})?\s+{letter}[^\W\dA-Z]+" for letter in initials[1:])
    return bool(re.search(rf"{listed.title()}{later_words}", content))


def _plain(name: str) -> str:
    """Also without the e that stands for an umlaut."""
    return re.sub(r"(?<=[aou])e(?=..)", "", name_key(name))
