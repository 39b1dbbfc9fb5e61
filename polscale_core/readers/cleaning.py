"""Make every text look alike: plain characters, whole words and a blank line between paragraphs."""

import html
import re
import string
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median

_PRINTABLE_ASCII = bytes(range(32, 127)) + b"\n"
_REPLACEMENTS = {
    **dict.fromkeys(map(chr, [*range(9), *range(14, 32), 0x7F]), ""),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff\ufdd0\ufdd1", ""),
    **dict.fromkeys(map(chr, [9, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]), " "),
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"},
    **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf0fc", "•"),  # Bullets in the Symbol and Wingdings fonts.
    **dict.fromkeys("\u2010\u2011", "-"),
    "\u2029": "\n\n",
    "\xad": "",
}
_ODD = re.compile(f"[{''.join(_REPLACEMENTS)}]")
_ATTRIBUTES = r"(?: [\w-]+=[^<>]{1,500})? ?/?>"
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|[uo]l|h[1-6]|blockquote)" + _ATTRIBUTES)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|img|su[bp])" + _ATTRIBUTES)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{2,5}|#x[\da-fA-F]{2,5});")
_LONE_BREAK = re.compile(rb"\n(?:(?<!\n\n)(?!\n)|(?<= \n)| |\n\n)")
_SOFT_BREAK = re.compile(r"\xad-? *\n *")
_ENDS = frozenset(".!?:…。！？؟।")
_CLOSERS = "\"'”“’»«)]」』"
_ITEM = re.compile(r"[•▪■●►➢◦·*]|[-–] [A-ZÀ-Þ]|\d{1,2}[.)] [A-ZÀ-Þ]\w+ [^\d]")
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
    utf8 = unicodedata.normalize("NFC", text).strip().encode(errors="replace")
    # Without printable ASCII, most texts leave little to search.
    if odd := set(_ODD.findall(utf8.translate(None, _PRINTABLE_ASCII).decode())):
        text = utf8.decode().replace("\r\n", "\n")
        if "\xad" in odd:
            text = _SOFT_BREAK.sub("", text)
        for character in odd:
            text = text.replace(character, _REPLACEMENTS[character])
        utf8 = unicodedata.normalize("NFC", text).strip().encode()
    if b"\n" in utf8 and _LONE_BREAK.search(utf8):
        return _reflowed(utf8.decode()).encode()
    return utf8


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS)[-1:] in _ENDS


def opens_item(line: str) -> bool:
    return bool(_ITEM.match(line))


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
        chunks = Counter(" ".join(line for lines in paragraphs for line in lines).lower().split())
        for chunk, count in chunks.items():
            words[chunk.strip(_PUNCTUATION)] += count
    joined = []
    for lines in paragraphs:
        pieces = [lines[0]]
        for line in lines[1:]:
            before = pieces[-1]
            if before[-1] == "-" and before[-2:-1].isalnum():
                pieces[-1] = before[:-1] + _joint(before.rpartition(" ")[2], line.partition(" ")[0], words)
            elif not (_is_unspaced(before[-1]) and _is_unspaced(line[0])):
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


def _is_unspaced(character: str) -> bool:
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uff65"
