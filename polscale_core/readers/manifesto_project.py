"""The Manifesto Project gives a document with a sentence, or a part of one, in each row."""

import re
from collections.abc import Iterator
from typing import Any

from polscale_core.readers.columns import column_key
from polscale_core.readers.contents import Document, Table
from polscale_core.readers.failures import listed, only

_TEXT = ("text", "content")
_CODING = {"cmpcode", "eucode", "pos", "column1", "texten"}
_PLACEHOLDERS = ("NA", "<No title information>", "Manifesto Information")
_CODER_FIELDS = (
    "Coder Name:",
    "Coding Finished Date",
    "Party Name:",
    "Election Year:",
    "Program-specific title:",
)


def is_export(table: Table) -> bool:
    """With other columns, such as a party, it is an ordinary table of several documents."""
    keys = set(map(column_key, table.columns))
    return "cmpcode" in keys and keys - _CODING in ({name} for name in _TEXT)


def document(table: Table) -> Document:
    rows = list(table.rows)
    lost = [number for number, cells in rows if isinstance(cells, str)]
    warnings = (f"Left out the {listed('row', lost)}. Check the quotation marks there.",) if lost else ()
    return Document(_text([cells for _, cells in rows if isinstance(cells, dict)]), warnings=warnings)


def api_documents(response: Any) -> Iterator[Document]:
    """The manifestos in a response of the API, whose keys have a party's number and an election's month."""
    items = (
        response.get("items", [response])
        if isinstance(response, dict) and "key" not in response
        else response
    )
    for item in items if isinstance(items, list) else [items]:
        key = isinstance(item, dict) and re.fullmatch(r"(\d{5,6})_(\d{4})\d*", str(item.get("key")))
        if key and isinstance(item.get("items"), list):
            yield Document(
                _text(only(dict, item["items"])), "", {"party": key[1], "year": key[2]}, name=key[0]
            )


def _text(rows: list[dict[str, Any]]) -> str:
    lines = (
        str(cell or "").strip() for row in rows for name, cell in row.items() if column_key(name) in _TEXT
    )
    return "\n".join(
        line for line in lines if line not in _PLACEHOLDERS and not line.startswith(_CODER_FIELDS)
    )
