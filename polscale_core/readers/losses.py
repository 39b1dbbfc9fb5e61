"""The guard against lost text: what a reader kept, beside a rough reading of all that its file holds."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from polscale_core.readers.archives import package
from polscale_core.readers.decoding import decode
from polscale_core.readers.sources import Source
from polscale_core.text.normal import name_key, tidy
from polscale_core.text.script import UNSPACED

ENOUGH, _TRIFLE = 0.7, 300
_UNSEEN = re.compile(r"(?is)<(script|style|head|teiHeader)[ >].*?</\1>|<!--.*?-->")
_BREAK = re.compile(r"</(?:\w+:)?(?:p|h\d?|div|li|td|option|seg|note|\w*Para\w*)>|\\par\b")
_MARK = re.compile(r"<[^<>]*>|\\'..|\\[a-z*]+-?\d* ?|[{}]")


def prose(paragraphs: Iterable[str]) -> list[str]:
    """Running text, as opposed to headings, names and addresses."""
    return [p for p in paragraphs if len(p) > 60 and (p.count(" ", 0, 200) > 8 or UNSPACED.search(p, 0, 20))]


def size(paragraphs: Iterable[str]) -> int:
    return sum(map(len, paragraphs))


def loss(kept: Sequence[str], held: Sequence[str]) -> Iterator[str]:
    if size(kept) < min(ENOUGH * size(held), size(held) - _TRIFLE):
        letters = name_key("".join(kept))
        missing = next((p for p in held if name_key(p[:60]) not in letters), held[-1])
        share = f"Only {size(kept) / size(held):.0%} of the file's text was read"
        yield (f"{share}, and not “{tidy(missing[:80])}…”. Paste in whatever you need of the rest.")


def prose_in_file(source: Source) -> list[str]:
    """Found without the format's parser, so that it cannot share its faults."""
    data = source.read()
    if data.startswith(b"PK\x03\x04"):
        archive = package(data)
        data = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(("ml", "htm")))
    text = _MARK.sub("", _BREAK.sub("\n", _UNSEEN.sub("", decode(data))))
    # Semicolons break up lists of subjects and styles, which would pass for prose.
    return prose(dict.fromkeys(" ".join(piece.split()) for piece in re.split("[;\n]", html.unescape(text))))
