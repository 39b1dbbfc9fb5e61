"""The paragraphs of XML and HTML."""

import re
from collections.abc import Iterable
from html.entities import html5
from typing import Any

from lxml import etree

from polscale_core.readers.contents import parsing

_BREAK = "\ufdd0"
_BLOCKS = "p h h1 h2 h3 h4 h5 h6 li dt dd td th div br blockquote section article seg hs_Para ParaText"
_GAPS = "tab line-break note kinesic vocal incident gap"


def parsed_xml(data: bytes) -> Any:
    """The root, with tags that have lost their namespaces."""
    # Entities and includes could name other files or addresses, so none is followed.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    with parsing("XML"):
        root = etree.fromstring(re.sub(rb"&(\w+;)", _numbered, data.lstrip()), parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _numbered(entity: re.Match[bytes]) -> bytes:
    """XML lacks HTML's names for characters, which books and Hansards use."""
    return b"".join(b"&#%d;" % ord(letter) for letter in html5.get(entity[1].decode(), ""))


def paragraphs_in(root: Any, without: Iterable[str] = ()) -> list[str]:
    """The text outside the tags in `without`. `root` is used up."""
    for element in root.iter("s", *_GAPS.split()):
        element.tail = f" {element.tail or ''}"
    etree.strip_elements(root, "head", "script", "style", *without, with_tail=False)
    for element in root.iter(*_BLOCKS.split()):
        element.text, element.tail = _BREAK + (element.text or ""), _BREAK + (element.tail or "")
    return [" ".join(words) for piece in "".join(root.itertext()).split(_BREAK) if (words := piece.split())]
