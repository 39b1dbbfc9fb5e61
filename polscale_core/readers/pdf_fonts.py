"""Recover the characters that a PDF's font map leaves out.

For those, PDFium gives the glyph's number in its font. A guess at its meaning is accepted only if it spells
words that the readable part of the same document has.
"""

import re
import string
from collections import Counter

LOST = "\ufffd"
_BASE, _GLYPHS = 0xF0000, 0xFFFE  # Glyph numbers are parked in a private plane of Unicode.
_GLYPH = re.compile(f"[{chr(_BASE)}-{chr(_BASE + _GLYPHS)}]")
_WORD = re.compile(f"(?:[^\\W\\d_]|’|{_GLYPH.pattern})+")
# Most TrueType fonts start with ASCII, from glyph 3.
_USUAL_ORDER = {_BASE + code - 29: chr(code) for code in range(32, 127)}
_AS_NUMBERED = {_BASE + code: chr(code) for code in (*range(32, 127), *range(160, 256))}
_CANDIDATES = ("fi", "fl", "ff", "ffi", "ffl", *"’àáâãäåæçèéêëìíîïñòóôõöøùúûüß")


def unmapped(glyph: int) -> str:
    return chr(_BASE + min(glyph, _GLYPHS))


def repaired(lines: list[str]) -> tuple[list[str], float]:
    """The lines, with LOST for what could not be recovered, and the share of characters that were broken."""
    text = "\n".join(lines)
    if not (glyphs := Counter(_GLYPH.findall(text))):
        return lines, 0.0
    known = {word.lower() for word in _WORD.findall(text) if not _GLYPH.search(word)}
    broken = [chunk for chunk in text.split() if _GLYPH.search(chunk)]
    words = [word for word in _WORD.findall(" ".join(broken).translate(_USUAL_ORDER)) if len(word) > 2]

    share = glyphs.total() / len(text)
    if sum(word.lower() in known for word in words) > len(words) / 4:
        text = text.translate(_USUAL_ORDER)
    elif sum(glyphs[unmapped(ord(letter))] for letter in string.ascii_lowercase) > glyphs.total() / 2:
        text = text.translate(_AS_NUMBERED)  # An old font without a map, whose numbers are the characters.
        share = len(_GLYPH.findall(text)) / len(text)
    text = text.translate(_by_spelling(text, known))
    opening = Counter(re.findall(f"(?m)^({_GLYPH.pattern})(?!\\S)", text))
    text = text.translate({ord(glyph): "•" for glyph, count in opening.items() if count > glyphs[glyph] / 2})
    return [" ".join(line.split()) for line in _GLYPH.sub(LOST, text).split("\n")], share


def _by_spelling(text: str, known: set[str]) -> dict[int, str]:
    """For each remaining glyph, the ligature or accented letter that most often completes a known word."""
    votes: dict[str, Counter[str]] = {}
    for word in set(_WORD.findall(text)):
        if len(glyphs := set(_GLYPH.findall(word))) == 1 and len(word) > 2:
            glyph = glyphs.pop()
            fitting = (guess for guess in _CANDIDATES if word.replace(glyph, guess).lower() in known)
            votes.setdefault(glyph, Counter()).update(fitting)
    return {ord(glyph): count.most_common(1)[0][0] for glyph, count in votes.items() if count}
