"""Recover the characters that a PDF's font map leaves out.

For those, PDFium gives the glyph's number in its font. A guess at its meaning is accepted only if it spells
words that the readable part of the same document has.
"""

import re
import string
from collections import Counter, defaultdict
from itertools import filterfalse
from statistics import mode

import numpy as np

LOST = "\ufffd"
_BASE, _GLYPHS = 0xF0000, 0xFFFE  # Glyph numbers are parked in a private plane of Unicode.
_GLYPH = re.compile(f"[{chr(_BASE)}-{chr(_BASE + _GLYPHS)}]")
_LONE_GLYPH = re.compile(f"{_GLYPH.pattern}(?!\\S)")
_WORD = re.compile(f"(?:[^\\W\\d_]+|’|{_GLYPH.pattern}+)+")
# Most TrueType fonts start with ASCII, from glyph 3.
_TRUETYPE_ORDER = {_BASE + code - 29: chr(code) for code in range(32, 127)}
_AS_NUMBERED = {_BASE + code: chr(code) for code in (*range(32, 127), *range(160, 256))}
_CANDIDATES = ("fi", "fl", "ff", "ffi", "ffl", *"’àáâãäåæçèéêëìíîïñòóôõöøùúûüß")


def unmapped(glyphs: np.ndarray) -> np.ndarray:
    return _BASE + np.minimum(glyphs, _GLYPHS)


def repaired(lines: list[str]) -> tuple[list[str], float]:
    """The lines, with LOST for what could not be recovered, and the share of characters that were broken."""
    damaged = {line for line in lines if not line.isprintable() and _GLYPH.search(line)}
    if not damaged:
        return lines, 0.0
    text, whole = "\n".join(line for line in lines if line in damaged), "\n".join(lines)
    glyphs, broken = _glyph_counts(text), " ".join(filter(_GLYPH.search, text.split()))
    words = [word for word in _WORD.findall(broken.translate(_TRUETYPE_ORDER).lower()) if len(word) > 2]
    # Often only the bullets are broken, and no word needs to be looked up.
    readable = filterfalse(_GLYPH.search, set(whole.split()) if words else ())
    known = set(_WORD.findall(" ".join(readable).lower()))

    share = glyphs.total() / len(whole)
    if sum(word in known for word in words) > len(words) / 4:
        text = text.translate(_TRUETYPE_ORDER)
    elif sum(glyphs[chr(_BASE + ord(letter))] for letter in string.ascii_lowercase) > glyphs.total() / 2:
        text = text.translate(_AS_NUMBERED)  # An old font without a map, whose numbers are the characters.
        share = _glyph_counts(text).total() / len(whole)
    opening = Counter(line[0] for line in text.split("\n") if _LONE_GLYPH.match(line))
    bullets = {glyph: "•" for glyph, count in opening.items() if count > glyphs[glyph] / 2}
    guesses = bullets | _by_spelling(text, known)
    mended = iter(_GLYPH.sub(lambda glyph: guesses.get(glyph[0], LOST), text).split("\n"))
    return [" ".join(next(mended).split()) if line in damaged else line for line in lines], share


def _glyph_counts(text: str) -> Counter[str]:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    glyphs, counts = np.unique_counts(codes[(codes >= _BASE) & (codes <= _BASE + _GLYPHS)])
    return Counter(dict(zip(map(chr, glyphs), counts.tolist(), strict=True)))


def _by_spelling(text: str, known: set[str]) -> dict[str, str]:
    """For each remaining glyph, the ligature or accented letter that most often completes a known word."""
    votes: dict[str, list[str]] = defaultdict(list)
    for word in sorted(set(_WORD.findall(" ".join(filter(_GLYPH.search, set(text.lower().split())))))):
        if len(glyphs := set(_GLYPH.findall(word))) == 1 and len(word) > 2:
            glyph = glyphs.pop()
            votes[glyph] += [guess for guess in _CANDIDATES if word.replace(glyph, guess) in known]
    return {glyph: mode(fitting) for glyph, fitting in votes.items() if fitting}
