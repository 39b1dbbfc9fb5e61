"""Make every text look alike: plain characters, whole words and a blank line between paragraphs."""

import html
import re
import string
from collections import Counter
from itertools import chain, pairwise, repeat
from statistics import median

from polscale_core.text.normal import plain_utf8
from polscale_core.text.script import UNSPACED
from polscale_core.text.sentences import ends_sentence, opens_item

_ATTRIBUTES = r"(?: [\w-]+=[^<>]{1,500})? ?/?>"
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|[uo]l|h[1-6]|blockquote)" + _ATTRIBUTES)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|img|su[bp])" + _ATTRIBUTES)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{2,5}|#x[\da-fA-F]{2,5});")
_LONE_BREAK = re.compile(rb"\n(?:(?<!\n\n)(?!\n)|(?<= \n)| |\n\n)")
_ASCII_LETTER, _LETTER = re.compile(rb"[A-Za-z]"), re.compile(r"[^\W\d_]")
_PUNCTUATION = string.punctuation + "„“”‘’«»…–—"
# After these, a hyphen stands for a word part: "Kinder- und Jugendhilfe".
_CONJUNCTIONS = frozenset(["und", "oder", "bzw", "sowie", "and", "or", "of", "og", "och", "eller"])


def clean(text: str) -> bytes:
    """`text` in composed Unicode and UTF-8, with each paragraph on one line."""
    # Scraped texts often keep some HTML.
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    utf8 = plain_utf8(text)
    if b"\n" in utf8 and _LONE_BREAK.search(utf8):
        return _reflowed(utf8.decode()).encode()
    return utf8


def has_words(utf8: bytes) -> bool:
    return bool(_ASCII_LETTER.search(utf8) or _LETTER.search(utf8.decode()))


def _reflowed(text: str) -> str:
    """Decide for each line break whether it ends a paragraph or only wraps a line."""
    lines = [line.strip() for line in text.split("\n")]
    inner = [line for line, after in pairwise(lines) if line and after]
    inner = inner[:: len(inner) // 500 + 1]
    width = median(map(len, inner)) if inner else 0
    wrapped = width < 150 and sum(map(ends_sentence, inner)) <= len(inner) / 2
    # Where blank lines mark the paragraphs, a sentence that ends with its line is a coincidence.
    marked = wrapped and lines.count("") * 12 > len(lines)

    paragraphs: list[list[str]] = []
    before = ""
    for line in lines:
        if line:
            if not before or opens_item(line):
                opens = True
            elif ends_sentence(before):
                opens = not wrapped or not (line[0].islower() or (marked and len(before) > 0.7 * width))
            elif line[0].islower() or before[-1] in ",-":
                opens = False
            else:
                opens = not wrapped or (len(paragraphs[-1]) == 1 and len(before) < 0.6 * width)
            if opens:
                paragraphs.append([])
            paragraphs[-1].append(line)
        before = line
    return join_lines(paragraphs)


def join_lines(paragraphs: list[list[str]]) -> str:
    """Join each paragraph's lines. The rest of the text shows which line-end hyphens belong to the word."""
    words: Counter[str] = Counter()
    if any(line[-1] == "-" for lines in paragraphs for line in lines[:-1]):
        chunks = " ".join(chain.from_iterable(paragraphs)).lower().split()
        words.update(map(str.strip, chunks, repeat(_PUNCTUATION)))
    joined = []
    for lines in paragraphs:
        pieces = [lines[0]]
        for line in lines[1:]:
            before = pieces[-1]
            if before[-1] == "-" and before[-2:-1].isalnum():
                pieces[-1] = before[:-1] + _joint(before.rpartition(" ")[2], line.partition(" ")[0], words)
            elif not (UNSPACED.match(before[-1]) and UNSPACED.match(line[0])):
                pieces.append(" ")
            pieces.append(line)
        joined.append("".join(pieces))
    return "\n\n".join(joined)


def _joint(start: str, end: str, words: Counter[str]) -> str:
    """What stands between the halves of a word that a hyphen divides."""
    in_capitals = (start + end[:2]).isupper()
    if not (start[-2].isalpha() and end[0].isalpha()) or (end[0].isupper() and not in_capitals):
        return "-"
    is_acronym = start.isupper() and end[0].islower() and len(start) > 2
    start, end = start.lower().strip(_PUNCTUATION), end.lower().strip(_PUNCTUATION)
    whole, hyphenated = words[start + end], words[f"{start}-{end}"]
    if whole or hyphenated:
        return "" if whole >= hyphenated else "-"
    if end in _CONJUNCTIONS:
        return "- "
    # Each half counts once for this very place.
    are_words = min(len(start), len(end)) > 3 and words[start] > 1 and words[end] > 1
    return "-" if is_acronym or (are_words and words["the"] > words.total() / 50) else ""
