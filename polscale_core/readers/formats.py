"""Choose the reader for a file."""

import io
from collections.abc import Callable, Collection, Iterator
from typing import IO

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Document, Table
from polscale_core.readers.delimited import read_delimited
from polscale_core.readers.documents import read_docx, read_html, read_markdown, read_plain
from polscale_core.readers.failures import explained, listed
from polscale_core.readers.json_tables import read_json
from polscale_core.readers.parlamint import Parliament, read_sitting
from polscale_core.readers.pdf import read_pdf
from polscale_core.readers.sources import File, Source, Upload
from polscale_core.readers.spreadsheets import read_workbook
from polscale_core.text.normal import tidy

DOCUMENT_READERS: dict[str, Callable[[bytes], Document]] = {
    **dict.fromkeys(["", ".txt", ".text"], read_plain),
    **dict.fromkeys([".md", ".markdown"], read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".docx": read_docx,
    ".pdf": read_pdf,
}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *_WORKBOOKS, *_JSON)
SUFFIXES = tuple(suffix[1:] for suffix in (*DOCUMENT_READERS, *TABLE_SUFFIXES, ".xml", ".zip") if suffix)
"""The extensions that can be read, without their points."""

_EMPTY = "The file is empty. Check that it was saved with its content."
_REMEDIES = {
    "doc rtf odt pages wpd": "Open it in a word processor and save it as .docx.",
    "jpg jpeg png tif tiff gif heic webp": "A picture has no text: run it through OCR.",
    "rar 7z gz tgz tar bz2 xz": "Unpack it, or pack its files as .zip.",
    "rds rda rdata dta sav numbers parquet feather pkl pickle": "Export the table as CSV.",
    "mht mhtml webarchive": "Save the page as HTML only.",
}


def read_file(
    source: Source, stream: IO[bytes], parliament: Parliament
) -> Iterator[Document | Table | Notice]:
    if source.suffix == ".xml":
        yield from read_sitting(source, parliament)
    elif _is_table(source):
        yield from _read_tables(source, stream)
    else:
        yield _read_document(source)


def _read_document(source: Source) -> Document:
    if source.suffix not in DOCUMENT_READERS:
        remedies = (remedy for kinds, remedy in _REMEDIES.items() if source.suffix[1:] in kinds.split())
        remedy = next(remedies, "Save it as TXT, PDF, DOCX or CSV.")
        raise PolScaleError(f"PolScale does not read {source.suffix} files. {remedy}")
    data = source.read()
    if not data:
        raise PolScaleError(_EMPTY)
    if data.startswith(b"%PDF-"):
        return read_pdf(data)
    if data.startswith(b"{\\rtf"):
        raise PolScaleError("It is in Rich Text Format. Open it in a word processor and save it as .docx.")
    return DOCUMENT_READERS[source.suffix](data)


def _is_table(source: Source) -> bool:
    if source.suffix != ".txt":
        return source.suffix in TABLE_SUFFIXES
    # Excel saves tab-separated tables as .txt.
    header = source.start(2000).partition(b"\n")[0].replace(b"\0", b"").decode("ascii", "ignore").split("\t")
    return (
        len(header) > 1
        and any(column_key(name) in NAMES["text"] for name in header)
        and all(map(str.strip, header[1:]))
    )


def _read_tables(source: Source, stream: IO[bytes], expected: Collection[str] = ()) -> Iterator[Table]:
    """Workbooks are known by their content, as exports often carry the wrong extension."""
    if not (start := source.start(4)):
        raise PolScaleError(_EMPTY)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or (
        source.suffix in _WORKBOOKS and source.suffix != ".xls"
    ):
        return read_workbook(source.name, source.read(), expected)
    if source.suffix in _JSON:
        return read_json(source.name, stream, source.size)
    return read_delimited(source.name, stream, expected)


def read_table(source: File, *, expected: Collection[str] = ()) -> pd.DataFrame:
    """A small table as trimmed strings, from CSV, a workbook's first table, JSON or a list in a text file.

    `expected` has the names that its columns might have. If it is given and no row has one of them, the
    table is taken to have no header, and its columns are "column 1", "column 2" and so on.
    Raises PolScaleError if the file or any row cannot be read.
    """
    name = source.name if isinstance(source, Upload) else str(source)
    try:
        with explained():
            file = Source.of(source)
            if file.suffix in (".pdf", ".docx", ".doc"):
                raise PolScaleError("It is not a table. Save it as CSV or XLSX.")
            frames = [_whole(table) for table in _read_tables(file, io.BytesIO(file.read()), expected)]
            if not frames:
                raise PolScaleError("The table is empty. Check that it was saved with its rows.")
    except PolScaleError as error:
        raise PolScaleError(f"{name}: {error}") from error
    # A sheet of notes often comes first.
    return next((frame for frame in frames if frame.shape[1] > 1 and len(frame)), frames[0])


def _whole(table: Table) -> pd.DataFrame:
    rows = list(table.rows)
    if reason := next((cells for _, cells in rows if isinstance(cells, str)), ""):
        numbers = [number for number, cells in rows if cells == reason]
        raise PolScaleError(f"{listed(table.unit, numbers)}: {reason}")
    frame = pd.DataFrame([cells for _, cells in rows] or {name: [] for name in table.columns}, dtype=object)
    frame = (
        frame.reindex(columns=list(dict.fromkeys([*table.columns, *frame])))
        .fillna("")
        .map(tidy)
        .astype("str")
    )
    return frame[[name for name in frame if not name.startswith("column ") or frame[name].any()]]
