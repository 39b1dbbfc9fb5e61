"""Choose the reader for a file. Where its start shows its format, that counts for more than its extension."""

import re
from collections.abc import Callable, Collection, Iterable

from polscale_core.errors import PolScaleError
from polscale_core.readers import documents, manifesto_project, news_archives, parlamint
from polscale_core.readers.columns import KNOWN_NAMES, NAMES, column_key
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

_PLAIN = "", ".txt", ".text"
WORD_PROCESSORS = {".docx": documents.read_docx, ".odt": documents.read_odt, ".rtf": documents.read_rtf}
_DOCUMENTS: dict[str, Callable[[bytes], Content]] = {
    **dict.fromkeys(_PLAIN, documents.read_plain),
    **dict.fromkeys([".md", ".markdown"], documents.read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".srt", ".vtt"], documents.read_subtitles),
    ".epub": documents.read_epub,
    **WORD_PROCESSORS,
}
_SIGNATURES = {rb"\{\\rtf": ".rtf", rb"%PDF-": ".pdf", TWITTER_ARCHIVE.pattern: ".json"}
_IN_PLAIN_FILES = {
    rb'(?:.*\n)?\W{,8}\{\s*"[^"\n]+" ?:': ".jsonl",
    rb"(?i)\W{,8}<(?:!doctype html|html)\b": ".html",
}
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
    kind = kind_of(source)
    if kind in TABLES:
        return [found for table in read_tables(source) for found in manifesto_project.from_export(table)]
    if source.stem.endswith("_doclist"):
        raise PolScaleError("It is Nexis's list of the articles, not an article.")
    found: Iterable[Content]
    if kind == ".xml":
        root = parsed_xml(source.read())
        found = parlamint.read_sitting(source, root, lists) if root.tag == "TEI" else [read_hansard(root)]
    elif kind == ".txt" and parlamint.is_text_edition(source, lists):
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


def kind_of(source: Source) -> str:
    """The extension that the file should have."""
    if not (start := source.start()):
        raise PolScaleError("The file is empty. Check that it was saved with its content.")
    is_plain = source.suffix in _PLAIN
    for signature, kind in (_SIGNATURES | _IN_PLAIN_FILES if is_plain else _SIGNATURES).items():
        if re.match(signature, start):
            return kind
    return ".csv" if is_plain and _has_header(start) else source.suffix


def _has_header(start: bytes) -> bool:
    """Excel and R save tables as .txt. A header names the text, and has another known name or leads with tabs."""
    for place, line in enumerate(start.replace(b"\0", b"").decode("ascii", "ignore").splitlines()[:8]):
        names = [column_key(name) for name in re.split("[\t,;|]", line) if name.strip()]
        signs = len(KNOWN_NAMES.intersection(names)) + (place == 0 and "\t" in line)
        are_names = len(names) > 1 and all(len(name) < 40 and not name.isdigit() for name in names)
        if signs > 1 and are_names and not set(names).isdisjoint(NAMES["text"]):
            return True
    return False


def read_tables(source: Source, expected: Collection[str] = ()) -> Iterable[Content]:
    kind = kind_of(source)
    if kind in _WORKBOOKS or source.start(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return read_workbook(source.read(), expected)
    if kind != ".json":
        check_length(source)
    return read_json(source) if kind in _JSON else [read_delimited(source, expected)]
