"""Small files beside the texts, such as known positions or a list of words. Any fault in one is an error."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import pandas as pd

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import decompressed
from polscale_core.readers.contents import FAULTS, Table, listed, only, reason
from polscale_core.readers.decoding import decode
from polscale_core.readers.formats import TABLES, WORD_PROCESSORS, kind_of, read_tables
from polscale_core.readers.sources import File, Source, Upload
from polscale_core.text.normal import tidy
from polscale_core.text.word_lists import entries

_HEADINGS = ("word", "words", "phrase", "phrases", "term", "terms", "stopword", "stopwords", "stop words")


def read_table(source: File, *, expected: Collection[str] = ()) -> pd.DataFrame:
    """A small table as trimmed strings, from CSV, a workbook's first table, JSON or a list in a text file.

    `expected` has the names that its columns might have. If it is given and no row has one of them, the
    table is taken to have no header, and its columns are "column 1", "column 2" and so on.
    Raises PolScaleError if the file or any row cannot be read.
    """
    with _named(source):
        return _frame(decompressed(Source.of(source)), expected)


def read_word_list(file: File) -> tuple[str, ...]:
    """Words or phrases, from a text file or a table."""
    with _named(file):
        source = decompressed(Source.of(file))
        if (kind := kind_of(source)) in WORD_PROCESSORS:
            found = entries(WORD_PROCESSORS[kind](source.read()).text)
        elif source.suffix in TABLES:
            table = _frame(source, _HEADINGS)
            named = [column for column in table if column.lower() in _HEADINGS]
            found = entries(table[named or list(table)].to_numpy().ravel())
        else:
            found = entries(decode(source.read()))
    if not found:
        raise PolScaleError(f"{source.name} has no words. Put one on each line.")
    return found


@contextmanager
def _named(file: File) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise PolScaleError(f"{file.name if isinstance(file, Upload) else file}: {reason(error)}") from error


def _frame(source: Source, expected: Collection[str]) -> pd.DataFrame:
    if kind_of(source) in (".pdf", ".doc", *WORD_PROCESSORS):
        raise PolScaleError("It is not a table. Save it as CSV or XLSX.")
    limits.check_size(source.size)
    if not (tables := only(Table, read_tables(source, expected))):
        raise PolScaleError("The table is empty. Check that it was saved with its rows.")
    # A sheet of notes often comes first.
    table = max(tables, key=lambda table: len(table.columns) > 1 and bool(table.sample))
    rows = list(table.rows)
    if faults := only(str, (cells for _, cells in rows)):
        numbers = [number for number, cells in rows if cells == faults[0]]
        raise PolScaleError(f"{listed(table.unit, numbers)}: {faults[0]}")
    frame = pd.DataFrame([cells for _, cells in rows], dtype=object)
    frame = frame.reindex(columns=list(dict.fromkeys([*table.columns, *frame]))).fillna("").map(tidy)
    kept = [name for name in frame if not name.startswith("column ") or frame[name].any()]
    return frame[kept].astype("str")
