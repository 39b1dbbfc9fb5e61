"""The Manifesto Project gives a document with a sentence, or a part of one, in each row."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from polscale_core.corpus import Notice
from polscale_core.readers.columns import column_key
from polscale_core.readers.contents import Content, Document, Table, listed, only

_TEXT = ("text", "content")
_CODING = {"cmpcode", "eucode", "pos", "column1", "texten"}
_PLACEHOLDERS = ("NA", "<No title information>", "Manifesto Information")
_CODER_FIELD = re.compile(
    r"Coding Finished Date|(?:Coder Name|Party Name|Election Year|Program-specific title):"
)


def from_export(table: Content) -> Iterator[Content]:
    """An export as one document. With other columns, such as a party, it is an ordinary table of several."""
    keys = set(map(column_key, table.columns)) if isinstance(table, Table) else set()
    if isinstance(table, Table) and "cmpcode" in keys and keys - _CODING in ({name} for name in _TEXT):
        rows = list(table.rows)
        yield Document(_text(cells for _, cells in rows), name=table.name)
        if lost := [number for number, cells in rows if isinstance(cells, str)]:
            yield Notice(table.name, f"Left out the {listed('row', lost)}. Check the quotation marks there.")
    else:
        yield table


def from_api(response: Any) -> Iterator[Document]:
    """The manifestos in a response of the API, whose keys have a party's number and an election's month."""
    match response:
        case {"key": str(key), "items": list(rows)} if named := re.fullmatch(r"(\d{5,6})_(\d{4})\d*", key):
            yield Document(_text(rows), metadata={"party": named[1], "year": named[2]}, name=key)
        case {"items": list(items)} | list(items):
            yield from (document for item in items for document in from_api(item))


def _text(rows: Iterable[Any]) -> str:
    cells = (cell for row in only(dict, rows) for name, cell in row.items() if column_key(name) in _TEXT)
    lines = (str(cell or "").strip() for cell in cells)
    return "\n".join(line for line in lines if line not in _PLACEHOLDERS and not _CODER_FIELD.match(line))
