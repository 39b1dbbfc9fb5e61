"""The one rule for sentences: the marks that end one, and those that open an item of a list."""

import re

STOPS = ".!?…।؟"
WIDE_STOPS = "。！？"
"""These need no space after them."""
CLOSERS = ")\"'”“»’」"
BULLETS = "•▪■●►➢"

SENTENCE_END = f"(?:[^.(]{{2}}[{STOPS};]+|^[.!?]+|[{WIDE_STOPS}；])[{CLOSERS}]*$"
"""For a word with its punctuation, in `re` or Arrow. A stop after a single letter marks an abbreviation."""

_ITEM = re.compile(rf"[{BULLETS}◦·*]|[-–] [A-ZÀ-Þ]|\d{{1,2}}[.)] [A-ZÀ-Þ]\w+ [^\d]")
_LINE_ENDS = frozenset(STOPS + WIDE_STOPS + ":")


def ends_sentence(line: str) -> bool:
    """Whether a paragraph could end with this line, as it also may before a list."""
    return line.rstrip(CLOSERS + "«]』")[-1:] in _LINE_ENDS


def opens_item(line: str) -> bool:
    return bool(_ITEM.match(line))
