"""A Manifesto Project export is one document, with a sentence or a part of one in each row."""

from polscale_core.readers.columns import column_key
from polscale_core.readers.contents import Document, Table
from polscale_core.readers.failures import listed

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
    column = next(name for name in table.columns if column_key(name) in _TEXT)
    rows = list(table.rows)
    lines = (cells.get(column, "NA").strip() for _, cells in rows if isinstance(cells, dict))
    kept = (line for line in lines if line not in _PLACEHOLDERS and not line.startswith(_CODER_FIELDS))
    lost = [number for number, cells in rows if isinstance(cells, str)]
    warnings = (f"Left out the {listed('row', lost)}. Check the quotation marks there.",) if lost else ()
    return Document("\n".join(kept), warnings=warnings)
