"""From files to records."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers import formats, manifesto_project, parlamint
from polscale_core.readers.archives import unpacked
from polscale_core.readers.columns import NAMES, find_column
from polscale_core.readers.contents import Document, Row, Table
from polscale_core.readers.failures import attempted, only
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.records import Found, TablePreview, document_records, role_names, table_records
from polscale_core.readers.sources import Source


def file_records(files: Iterable[Source], options: ReadOptions, articles: bool) -> Iterator[Found]:
    with ExitStack() as stack:
        found = list(unpacked(files, stack))
        sources = sorted(only(Source, found), key=lambda source: source.name)
        lists, sources, notices = parlamint.with_lists(sources)
        yield from (*only(Notice, found), *notices)
        step = Step("Reading files", sum(source.size for source in sources))

        for source in sources:
            yield from attempted(source.name, _records(source, lists, step, options, articles))


def _records(
    source: Source, lists: parlamint.Lists, step: Step, options: ReadOptions, articles: bool
) -> Iterator[Found]:
    reported = 0

    def reporting(rows: Iterable[Row]) -> Iterator[Row]:
        nonlocal reported
        for row in rows:
            yield row
            if row[0] % 2000 == 0 and not stream.closed:
                step.advance(stream.tell() - reported)
                reported = stream.tell()

    with source.open() as stream:
        contents = list(formats.read_file(source, stream, lists))
        yield from only(Notice, contents)
        for document in only(Document, contents):
            name = f"{source.name}, {document.name}" if document.name else ""
            yield from document_records(document, source.origin(name), document.name or source.stem, articles)
        tables = only(Table, contents)
        for table in tables:
            if (
                len(tables) > 1
                and not _names_its_columns(table, options)
                and any(_names_its_columns(t, options) for t in tables)
            ):
                yield Notice(table.name, 'The sheet looks like notes. To use it, name a column "text".', True)
            else:
                table = replace(table, rows=reporting(table.rows))
                yield from attempted(table.name, _table(table, source, options, articles))
    step.advance(source.size - reported)


def _names_its_columns(table: Table, options: ReadOptions) -> bool:
    names = [*NAMES["text"], *NAMES["party"], *NAMES["speaker"], options.text_column or "text"]
    return any(find_column(name, table.columns) for name in names)


def _table(table: Table, source: Source, options: ReadOptions, articles: bool) -> Iterator[Found]:
    if manifesto_project.is_export(table):
        document = manifesto_project.document(table)
        yield from document_records(document, source.origin(table.name), source.stem, articles)
    elif table.unit == "":  # Scrapers save each article as a JSON file with one record.
        preview, (cells,) = TablePreview.of(table, options), table.sample
        yield preview
        if "text" not in preview.roles:
            raise PolScaleError("None of its fields looks like text. Choose the text column.")
        metadata = {new: cells[old] for new, old in role_names(cells, preview.roles, options).items()}
        document = Document(cells[preview.roles["text"]], metadata=metadata)
        yield from document_records(document, source.origin(), source.stem, articles)
    else:
        yield from table_records(table, source.origin(table.name, table.unit), options, articles)
