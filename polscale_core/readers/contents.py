"""What the reader of a format returns: documents, tables, and notices of what it could not read.

A name or a subject is that of a part of the file, such as a sheet, and is empty for the whole of it.
"""

import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from typing import TypeVar

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.limits import LimitError
from polscale_core.plurals import plural

SAMPLE_ROWS = 200
FAULTS = PolScaleError, OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError
Item = TypeVar("Item")
Cells = dict[str, str]
Row = tuple[int, Cells | str]
"""A row's number as the user's own program shows it, and its cells or the reason why it cannot be used."""


@dataclass(frozen=True)
class Document:
    text: str
    language: str = ""
    metadata: Cells = field(default_factory=dict)
    name: str = ""


class Table:
    """Streamed `rows` can be read once. A row may lack columns, or bring some that the `sample` lacks."""

    def __init__(self, rows: Iterable[Row], unit: str, header: Iterable[str] = (), name: str = "") -> None:
        ahead, rows = (rows, rows) if isinstance(rows, list) else tee(rows)
        whole = (dict(cells) for _, cells in ahead if isinstance(cells, dict))
        self.sample = list(islice(whole, SAMPLE_ROWS))
        self.columns = list(dict.fromkeys(chain(header, *self.sample)))
        self.rows: Iterable[Row] = rows
        self.unit, self.name = unit, name

    def whole_rows(self) -> list[Cells]:
        return only(dict, (cells for _, cells in self.rows))


Content = Document | Table | Notice


def attempted(name: str, items: Iterable[Item]) -> Iterator[Item | Notice]:
    """What a generator gives until it fails, and then why it failed, so that it does not cost the others."""
    try:
        yield from items
    except LimitError:
        raise
    except FAULTS as error:
        yield Notice(name, reason(error), skipped=True)


def reason(error: Exception) -> str:
    if isinstance(error, PolScaleError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return "There is no such file or folder. Check the name."
    if isinstance(error, OSError) and error.strerror:
        return f"It cannot be opened ({error.strerror}). Close it elsewhere, or copy it."
    return "It is damaged inside its archive. Pack or download it again."


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything at a damaged file."""
    try:
        yield
    except (PolScaleError, MemoryError):
        raise
    except Exception as error:
        message = f"It is damaged, protected by a password or not {kind}. Open it and save it again."
        raise PolScaleError(message) from error


def only(kind: type[Item], items: Iterable[object]) -> list[Item]:
    return [item for item in items if isinstance(item, kind)]


def listed(unit: str, numbers: Iterable[object]) -> str:
    """For example "rows 3, 8, 9, 12, 20 and 14 more"."""
    names = list(map(str, numbers))
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"{plural(unit, len(names))} {', '.join(names[:5])}{more}".strip()
