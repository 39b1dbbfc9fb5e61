"""Texts that another program cut short: tweets, and cells that passed through Excel."""

import re

from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Cells

_EXCEL_LIMITS = {32_767, 32_759}  # Of a cell, and of a cell that Excel read from a CSV file.
_CUT = re.compile(r"…(?: https?://\S+| \[\+\d+ chars\])+$|^RT @.*…$", re.S)
_ADDRESS = re.compile(r"^(?:RT )?(?:@\w+:? )+")
_LONG_TWEETS = "note_tweet.text", "note_tweet.note_tweet_results.result.text"


def whole_text(cells: Cells, column: str) -> str:
    """The text in `column`, or the whole of it if another column has that. Both are taken out of `cells`."""
    if not (text := cells.pop(column, None)):
        # In JSON, another kind of record may have another name for its text.
        known = NAMES["text"] if text is None else ["text", "fulltext"]
        names = [name for name in cells if column_key(name) in known]
    elif _trails_off(text) or any(map(cells.get, _LONG_TWEETS)):
        opening, shortest = _ADDRESS.sub("", text)[:20], len(text) - 50
        names = [name for name in cells if opening in cells[name] and len(cells[name]) > shortest]
        names = [name for name in names if column_key(name).endswith(("text", "content"))]
    else:
        return text
    fuller = [cells.pop(name) for name in names]
    return max(fuller or [text or ""], key=lambda other: (not _trails_off(other), len(other)))


def _trails_off(text: str) -> bool:
    return "…" in text[-60:] or "... http" in text[-60:]


def cut_message(text: str) -> str:
    """Why `text` seems to be cut, or ""."""
    if len(text) > 16_000:
        size = len(text.encode("utf-16-le", "replace")) // 2
        for limit in _EXCEL_LIMITS & {
            size,
            size + text.count("\n"),
        }:  # A line break may have been two characters.
            return f"Its cell has exactly {limit:,} characters, Excel's limit, and was probably cut. Add it as a file."
    if _trails_off(text) and _CUT.search(text):
        return "It is cut at “…”, and the file does not have the rest. Export the full texts."
    return ""
