"""A Manifesto Project export is one document, with a sentence or a part of one in each row."""

from polscale_core.readers.columns import column_key
from polscale_core.readers.tables import Table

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


def is_manifesto_export(table: Table) -> bool:
    """With other columns, such as a party, it is an ordinary table of several documents."""
    keys = set(map(column_key, table.columns))
    return "cmpcode" in keys and keys - _CODING in ({name} for name in _TEXT)


def manifesto_text(table: Table) -> str:
    place = next(index for index, name in enumerate(table.columns) if column_key(name) in _TEXT)
    lines = (cells[place].strip() for _, cells in table.rows if len(cells) > place)
    return "\n".join(
        line for line in lines if line not in _PLACEHOLDERS and not line.startswith(_CODER_FIELDS)
    )
