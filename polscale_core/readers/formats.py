"""Choose the reader for a file."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import IO

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers import documents, news_archives, parlamint
from polscale_core.readers.archives import decompressed
from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Document, Table, strings_in
from polscale_core.readers.delimited import check_length, read_delimited
from polscale_core.readers.failures import explained, listed, only
from polscale_core.readers.hansard import read_hansard
from polscale_core.readers.json_tables import read_json
from polscale_core.readers.losses import ENOUGH, loss, prose_in_file, size
from polscale_core.readers.markup import parsed_xml
from polscale_core.readers.pdf import read_pdf
from polscale_core.readers.sources import PACKING, File, Source, Upload
from polscale_core.readers.spreadsheets import read_workbook
from polscale_core.readers.subtitles import read_subtitles
from polscale_core.readers.web_pages import read_html
from polscale_core.text.normal import tidy

_DOCUMENTS: dict[str | bytes, Callable[[bytes], Document]] = {
    **dict.fromkeys(["", ".txt", ".text"], documents.read_plain),
    **dict.fromkeys([".md", ".markdown"], documents.read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".docx": documents.read_docx,
    ".odt": documents.read_odt,
    ".epub": documents.read_epub,
    **dict.fromkeys([".rtf", b"{\\rtf"], documents.read_rtf),
    **dict.fromkeys([".pdf", b"%PDF-"], read_pdf),
}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", ".tab", *_WORKBOOKS, *_JSON)
_OTHERS = (".srt", ".vtt", ".js", ".xml", ".zip", ".gz", ".bz2", ".xz")
SUFFIXES = tuple(suffix[1:] for suffix in (*only(str, _DOCUMENTS), *_TABLES, *_OTHERS) if suffix)
"""The extensions that can be read, without their points."""

_EMPTY = "The file is empty. Check that it was saved with its content."
_REMEDIES = {
    "doc pages wpd": "Open it in a word processor and save it as .docx.",
    "jpg jpeg png tif tiff gif heic webp": "A picture has no text: run it through OCR.",
    "rar 7z tgz tar zip": "Unpack it, or pack its files as .zip.",
    "rds rda rdata dta sav numbers parquet feather pkl pickle": "Export the table as CSV.",
    "mht mhtml webarchive": "Save the page as HTML only.",
}


def read_file(
    source: Source, stream: IO[bytes], lists: parlamint.Lists
) -> Iterator[Document | Table | Notice]:
    """Where a file's start shows its format, that counts for more than its extension."""
    if not (start := source.start()):
        raise PolScaleError(_EMPTY)
    if start.startswith((b"window.YTD.tweet.", b"window.YTD.tweets.")):  # Twitter's archive of an account.
        yield from read_json(source.name, io.BytesIO(source.read().partition(b"=")[2]), source.size)
    elif start[:5] not in _DOCUMENTS and _is_table(source):
        if source.suffix not in (*_WORKBOOKS, ".json"):
            check_length(source)
        yield from _read_tables(source, stream)
    else:
        contents = list(_read_whole(source, start, lists))
        kept = list(strings_in(contents))
        yield from contents
        # A PDF is checked by its reader, and a plain file that was kept whole needs no second look.
        if b"%PDF-" not in start and (start.startswith(b"PK") or size(kept) < ENOUGH * source.size):
            yield from (Notice(source.name, warning) for warning in loss(kept, prose_in_file(source)))


def _read_whole(source: Source, start: bytes, lists: parlamint.Lists) -> Iterable[Document | Table | Notice]:
    if source.suffix == ".xml":
        root = parsed_xml(source.read())
        return (
            parlamint.read_sitting(source, root, lists)
            if root.tag == "TEI"
            else [read_hansard(source.name, root)]
        )
    if source.suffix == ".txt" and (source.stem in lists.tables or re.match(rb"\W*ParlaMint-\S+\t", start)):
        return parlamint.read_text_edition(source, lists)
    if source.suffix in (".srt", ".vtt"):
        return [read_subtitles(source.name, source.read())]
    if source.stem.endswith("_doclist"):
        raise PolScaleError("It is Nexis's list of the articles, not an article.")
    if reader := _DOCUMENTS.get(start[:5]) or _DOCUMENTS.get(source.suffix):
        document = reader(source.read())
        return [news_archives.read_export(source.name, document.text) or document]
    remedies = (remedy for kinds, remedy in _REMEDIES.items() if source.suffix[1:] in kinds.split())
    remedy = next(remedies, "Save it as TXT, PDF, DOCX or CSV.")
    raise PolScaleError(f"PolScale does not read {source.suffix} files. {remedy}")


def _is_table(source: Source) -> bool:
    if source.suffix != ".txt":
        return source.suffix in _TABLES
    # Excel saves tab-separated tables as .txt.
    header = source.start(2000).partition(b"\n")[0].replace(b"\0", b"").decode("ascii", "ignore").split("\t")
    return (
        len(header) > 1
        and any(column_key(name) in NAMES["text"] for name in header)
        and all(map(str.strip, header[1:]))
    )


def _read_tables(
    source: Source, stream: IO[bytes], expected: Collection[str] = ()
) -> Iterable[Document | Table | Notice]:
    """Workbooks are known by their content, as exports often carry the wrong extension."""
    if not (start := source.start(4)):
        raise PolScaleError(_EMPTY)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or (
        source.suffix in _WORKBOOKS and source.suffix != ".xls"
    ):
        return read_workbook(source.name, source.read(), expected)
    if source.suffix in _JSON:
        return read_json(source.name, stream, source.size)
    return [read_delimited(source.name, stream, expected)]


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
            file = decompressed(file) if PACKING.search(file.name) else file
            if file.suffix in (".pdf", ".docx", ".doc"):
                raise PolScaleError("It is not a table. Save it as CSV or XLSX.")
            frames = [
                _whole(table) for table in only(Table, _read_tables(file, io.BytesIO(file.read()), expected))
            ]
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
