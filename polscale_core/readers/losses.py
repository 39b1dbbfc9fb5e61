"""Guards against lost text: what a reader left out, and what Twitter or Excel had cut short before."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from polscale_core.corpus import Notice
from polscale_core.readers.archives import package
from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Cells, Content, Document, Table, only
from polscale_core.readers.decoding import decode
from polscale_core.readers.sources import Source
from polscale_core.text.normal import name_key, tidy
from polscale_core.text.script import UNSPACED

_ENOUGH, _TRIFLE = 0.7, 300
_UNSEEN = re.compile(r"(?is)<(script|style|head|teiHeader)[ >].*?</\1>|<!--.*?-->")
_BREAK = re.compile(r"</(?:\w+:)?(?:p|h\d?|div|li|td|option|seg|note|\w*Para\w*)>|\\par\b")
_MARK = re.compile(r"<[^<>]*>|\\'..|\\[a-z*]+-?\d* ?|[{}]")
_EXCEL_LIMITS = {32_767, 32_759}  # Of a cell, and of a cell that Excel read from a CSV file.
_CUT = re.compile(r"…(?: https?://\S+| \[\+\d+ chars\])+$|^RT @.*…$", re.S)
_ADDRESS = re.compile(r"^(?:RT )?(?:@\w+:? )+")
_LONG_TWEETS = "note_tweet.text", "note_tweet.note_tweet_results.result.text"


def prose(paragraphs: Iterable[str]) -> list[str]:
    """Running text, as opposed to headings, names and addresses."""
    return [p for p in paragraphs if len(p) > 60 and (p.count(" ", 0, 200) > 8 or UNSPACED.search(p, 0, 20))]


def size(paragraphs: Iterable[str]) -> int:
    return sum(map(len, paragraphs))


def losses_from(source: Source, contents: Iterable[Content]) -> Iterator[Notice]:
    """The file is read again without the format's parser, so that the check cannot share its faults."""
    kept = [document.text for document in only(Document, contents)]
    kept += [cell for table in only(Table, contents) for row in table.whole_rows() for cell in row.values()]
    if source.start(4) == b"PK\x03\x04":
        archive = package(source.read())
        data = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(("ml", "htm")))
    else:  # A plain file that was kept whole needs no second look.
        data = source.read() if size(kept) < _ENOUGH * source.size else b""
    text = html.unescape(_MARK.sub("", _BREAK.sub("\n", _UNSEEN.sub("", decode(data))))) if data else ""
    # Semicolons break up lists of subjects and styles, which would pass for prose.
    return loss(kept, prose(dict.fromkeys(" ".join(piece.split()) for piece in re.split("[;\n]", text))))


def loss(kept: Sequence[str], held: Sequence[str]) -> Iterator[Notice]:
    if size(kept) < min(_ENOUGH * size(held), size(held) - _TRIFLE):
        letters = name_key("".join(kept))
        missing = next((p for p in held if name_key(p[:60]) not in letters), held[-1])
        share = f"Only {size(kept) / size(held):.0%} of the file's text was read"
        yield Notice("", f"{share}, and not “{tidy(missing[:80])}…”. Paste in whatever you need of the rest.")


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
        units = len(text.encode("utf-16-le", "replace")) // 2
        for limit in _EXCEL_LIMITS & {units, units + text.count("\n")}:  # A line break may have been two.
            return f"Its cell has exactly {limit:,} characters, Excel's limit, and was probably cut. Add it as a file."
    if _trails_off(text) and _CUT.search(text):
        return "It is cut at “…”, and the file does not have the rest. Export the full texts."
    return ""
