"""Choose the reader for a file. Where its start shows its format, that counts for more than its extension."""

from collections.abc import Callable, Collection, Iterable

from polscale_core.errors import PolScaleError
from polscale_core.readers import documents, manifesto_project, news_archives, parlamint
from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Content, Document
from polscale_core.readers.delimited import check_length, read_delimited
from polscale_core.readers.hansard import read_hansard
from polscale_core.readers.json_tables import TWITTER_ARCHIVE, read_json
from polscale_core.readers.losses import losses_from
from polscale_core.readers.markup import parsed_xml
from polscale_core.readers.pdf import read_pdf
from polscale_core.readers.sources import Source
from polscale_core.readers.spreadsheets import read_workbook
from polscale_core.readers.web_pages import read_html

_DOCUMENTS: dict[str, Callable[[bytes], Content]] = {
    **dict.fromkeys(["", ".txt", ".text"], documents.read_plain),
    **dict.fromkeys([".md", ".markdown"], documents.read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".srt", ".vtt"], documents.read_subtitles),
    ".docx": documents.read_docx,
    ".odt": documents.read_odt,
    ".epub": documents.read_epub,
    ".rtf": documents.read_rtf,
}
_SIGNATURES = {b"{\\rtf": ".rtf", b"%PDF-": ".pdf"}
_WORKBOOKS, _JSON = (".xlsx", ".xlsm", ".ods"), (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".tab", ".xls", *_WORKBOOKS, *_JSON)
SUFFIXES = (*(end[1:] for end in (*_DOCUMENTS, *TABLES) if end), "pdf", "js", "xml", "zip", "gz", "bz2", "xz")
"""The extensions that can be read, without their points."""

_REMEDIES = {
    "doc pages wpd": "Open it in a word processor and save it as .docx.",
    "jpg jpeg png tif tiff gif heic webp": "A picture has no text: run it through OCR.",
    "rar 7z tgz tar zip": "Unpack it, or pack its files as .zip.",
    "rds rda rdata dta sav numbers parquet feather pkl pickle": "Export the table as CSV.",
    "mht mhtml webarchive": "Save the page as HTML only.",
}


def read_file(source: Source, lists: parlamint.Lists) -> list[Content]:
    start = source.start()
    kind = _SIGNATURES.get(start[:5], source.suffix)
    if not start or kind in TABLES or TWITTER_ARCHIVE.match(start) or (kind == ".txt" and _is_header(start)):
        return [found for table in read_tables(source) for found in manifesto_project.from_export(table)]
    if source.stem.endswith("_doclist"):
        raise PolScaleError("It is Nexis's list of the articles, not an article.")
    found: Iterable[Content]
    if kind == ".xml":
        root = parsed_xml(source.read())
        found = parlamint.read_sitting(source, root, lists) if root.tag == "TEI" else [read_hansard(root)]
    elif kind == ".txt" and parlamint.is_text_edition(source, start, lists):
        found = parlamint.read_text_edition(source, lists)
    elif kind == ".pdf":
        found = read_pdf(source.read())
    elif kind in _DOCUMENTS:
        found = [_DOCUMENTS[kind](source.read())]
    else:
        remedies = (remedy for kinds, remedy in _REMEDIES.items() if kind[1:] in kinds.split())
        remedy = next(remedies, "Save it as TXT, PDF, DOCX or CSV.")
        raise PolScaleError(f"PolScale does not read {kind} files. {remedy}")
    found = [news_archives.articles_in(each) if isinstance(each, Document) else each for each in found]
    return found if kind == ".pdf" else [*found, *losses_from(source, found)]  # A PDF's reader checks itself.


def _is_header(start: bytes) -> bool:
    """Excel saves tab-separated tables as .txt."""
    first, *others = start.partition(b"\n")[0].replace(b"\0", b"").decode("ascii", "ignore").split("\t")
    has_text = any(column_key(name) in NAMES["text"] for name in (first, *others))
    return has_text and bool(others) and all(map(str.strip, others))


def read_tables(source: Source, expected: Collection[str] = ()) -> Iterable[Content]:
    if not (start := source.start()):
        raise PolScaleError("The file is empty. Check that it was saved with its content.")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or source.suffix in _WORKBOOKS:
        return read_workbook(source.read(), expected)
    if source.suffix == ".json" or TWITTER_ARCHIVE.match(start):
        return read_json(source)
    check_length(source)
    return read_json(source) if source.suffix in _JSON else [read_delimited(source, expected)]
