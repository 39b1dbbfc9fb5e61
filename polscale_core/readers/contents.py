"""What the reader of a format returns: documents and tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, tee

SAMPLE_ROWS = 200
Cells = dict[str, str]
Row = tuple[int, Cells | str]
"""A row's number as the user's own program shows it, and its cells or the reason why it cannot be used."""


@dataclass(frozen=True)
class Document:
    text: str
    language: str = ""
    metadata: Cells = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    name: str = ""
    """In a file that holds several."""


@dataclass(frozen=True)
class Table:
    """Streamed `rows` can be read once. A row may lack columns, or bring some that the `sample` lacks."""

    name: str
    unit: str
    columns: list[str]
    sample: list[Cells]
    rows: Iterable[Row]

    @classmethod
    def of(cls, name: str, rows: Iterable[Row], unit: str = "row", header: Iterable[str] = ()) -> "Table":
        ahead, rows = (rows, rows) if isinstance(rows, list) else tee(rows)
        sample = list(islice((dict(cells) for _, cells in ahead if isinstance(cells, dict)), SAMPLE_ROWS))
        return cls(name, unit, list(dict.fromkeys(chain(header, *sample))), sample, rows)


def strings_in(contents: Iterable[object]) -> Iterator[str]:
    """The text of the documents, and the cells of the tables."""
    for content in contents:
        if isinstance(content, Document):
            yield content.text
        elif isinstance(content, Table):
            yield from (
                cell for _, cells in content.rows if isinstance(cells, dict) for cell in cells.values()
            )
