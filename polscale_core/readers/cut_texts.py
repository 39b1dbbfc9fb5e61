"""Texts that another program cut short: tweets, and cells that passed through Excel."""

import re

from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Cells

EXCEL_LIMITS = 32_767, 32_759  # Of a cell, and of a cell that Excel read from a CSV file.
_CUT = re.compile(r"…(?: https?://\S+| \[\+\d+ chars\])+$|^RT @.*…$", re.S)
_ADDRESS = re.compile(r"^(?:RT )?(?:@\w+:? )+")


def whole_text(cells: Cells, column: str) -> str:
    """The text in `column`, or the whole of it if another column has that. Both are taken out of `cells`."""
    if not (text := cells.pop(column, None)):
        # In JSON, another kind of record may have another name for its text.
        known = NAMES["text"] if text is None else ["text", "fulltext"]
        names = [name for name in cells if column_key(name) in known]
    elif "…" in text[-60:] or cells.get("note_tweet.text"):
        opening = _ADDRESS.sub("", text)[:20]
        names = [name for name in cells if column_key(name).endswith("text") and opening in cells[name]]
    else:
        return text
    fuller = [cells.pop(name) for name in names]
    return max(fuller or [text or ""], key=lambda other: ("…" not in other[-60:], len(other)))


def cut_message(text: str) -> str:
    """Why `text` seems to be cut, or ""."""
    if len(text) > 16_000 and (size := len(text.encode("utf-16-le", "replace")) // 2) in EXCEL_LIMITS:
        return f"Its cell has exactly {size:,} characters, Excel's limit, and was probably cut. Add long texts as files."
    if "…" in text[-60:] and _CUT.search(text):
        return "It is cut at “…”, and the file does not have the rest. Export the full texts."
    return ""
