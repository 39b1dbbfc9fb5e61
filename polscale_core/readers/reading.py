"""The one way in, for the dashboard, the command line and notebooks."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.cleaning import clean
from polscale_core.readers.columns import CHOSEN_ROLES, NAMES, find_column, guess_roles
from polscale_core.readers.documents import Document
from polscale_core.readers.formats import (
    DOCUMENT_READERS,
    is_table,
    read_document,
    read_table,
    read_tables,
)
from polscale_core.readers.json_tables import table_from_records
from polscale_core.readers.manifesto_project import is_manifesto_export, manifesto_text
from polscale_core.readers.metadata import joined, metadata_roles
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.parlamint import Parliament
from polscale_core.readers.pooling import default_grouping, filtered, pooled_texts
from polscale_core.readers.quality import has_words, quality_notices
from polscale_core.readers.records import (
    CONTENT,
    FILE,
    LABEL,
    LANGUAGE,
    NUMBER,
    UNIT,
    TablePreview,
    combined,
    headed,
    left_out,
    preview_of,
    table_records,
    user_columns,
)
from polscale_core.readers.sources import File, Source, Upload, find_sources, skipping
from polscale_core.readers.spreadsheets import table_from_frame
from polscale_core.readers.tables import Table
from polscale_core.readers.values import tidy, unified
from polscale_core.text.language import language_code

Inputs: TypeAlias = File | pd.DataFrame | Mapping[str, str] | Iterable[File]
_DEFAULTS = ReadOptions()
_MOST_FILTER_VALUES = 2500


@dataclass(frozen=True, eq=False)
class Preview:
    tables: tuple[TablePreview, ...]
    columns: tuple[str, ...]
    """What rows can be pooled and filtered by, including "party", "speaker" and "year" where known."""
    values: dict[str, tuple[str, ...]] = field(repr=False)
    """The values of each column that has few enough to choose from, before any filter."""
    group_by: tuple[str, ...]
    """The columns that `read` will pool by."""


def read(
    inputs: Inputs,
    options: ReadOptions = _DEFAULTS,
    *,
    metadata: File | None = None,
    articles: bool = False,
    ignore: Collection[File] = (),
) -> Corpus:
    """Read files, folders, archives, a data frame or a mapping from labels to texts.

    `metadata` is a table with a row for each file, and `ignore` lists files in the folders that are not texts.
    With `articles`, rows are pooled only on request, and a
    headline becomes the first paragraph. Bad files and rows become the corpus's notices; PolScaleError is
    raised only for options that do not fit the files, and for limits.
    """
    reader = _Reader(options, articles=articles)
    records, notices = reader.records(inputs, metadata, ignore), reader.notices
    reader.check_choices()
    texts = []
    if len(records):
        if options.language:
            records[LANGUAGE] = language_code(options.language)
        records = filtered(records, options.filters, notices)
        texts = pooled_texts(records, options.group_by, notices, articles=articles)
    labels = {text.source: text.label for text in texts}
    notices += [Notice(labels.get(file, file), warning) for file, warning in reader.warnings]
    notices += quality_notices(texts, tuple(notices), articles=articles)
    return Corpus(
        tuple(texts), tuple(sorted(notices, key=lambda notice: (not notice.skipped, notice.subject)))
    )


def preview_tables(
    inputs: Inputs, options: ReadOptions = _DEFAULTS, *, metadata: File | None = None, articles: bool = False
) -> Preview:
    """How `read` will understand the tables. Unknown columns are ignored, so they can be corrected."""
    reader = _Reader(options, articles=articles, tables_only=True)
    records = reader.records(inputs, metadata)
    columns = [name for name in user_columns(records) if records[name].fillna("").any()]
    few = [name for name in columns if records[name].nunique() <= _MOST_FILTER_VALUES]
    values = {name: tuple(sorted(filter(None, unified(records[name]).dropna().unique()))) for name in few}
    values = {name: found for name, found in values.items() if max(map(len, found), default=0) <= 200}
    group_by = options.group_by
    if group_by is None:
        for condition in options.filters:
            with skipping("", []):
                records = filtered(records, [condition], [])
        group_by = () if articles else default_grouping(records)
    return Preview(tuple(reader.tables), tuple(columns), values, group_by)


class _Reader:
    """Collects the records of one job."""

    def __init__(self, options: ReadOptions, *, articles: bool, tables_only: bool = False) -> None:
        self.notices: list[Notice] = []
        self.warnings: list[tuple[str, str]] = []
        self.tables: list[TablePreview] = []
        self._options, self._articles, self._tables_only = options, articles, tables_only
        self._documents: list[dict[str, object]] = []
        self._lone_records: dict[str, list[tuple[Source, dict[str, str]]]] = {}
        self._frames: list[pd.DataFrame] = []

    def records(self, inputs: Inputs, metadata: File | None, ignore: Collection[File] = ()) -> pd.DataFrame:
        facts = None if metadata is None else read_table(metadata)
        if isinstance(inputs, pd.DataFrame):
            with skipping("table", self.notices):
                self._add_table(table_from_frame(inputs))
        elif isinstance(inputs, Mapping | pd.Series):
            for label, text in sorted(inputs.items(), key=lambda item: str(item[0])):
                name = tidy(str(label)) or "text"
                with skipping(name, self.notices):
                    self._add_document(name, name, Document(text if isinstance(text, str) else ""))
        else:
            self._add_files(
                [inputs] if isinstance(inputs, str | Path | Upload) else inputs,
                [*ignore, metadata] if metadata else ignore,
            )

        records = combined([*self._frames, pd.DataFrame(self._documents)])
        self._frames.clear()
        if facts is not None and len(records):
            name = metadata.name if isinstance(metadata, Upload) else Path(str(metadata)).name
            self.tables.append(
                TablePreview(name, tuple(facts), metadata_roles(facts, self._options), facts.head(20))
            )
            records = joined(records, facts, name, self._options, self.notices)
        return records.assign(
            **{name: unified(records[name]) for name in ("party", "speaker") if name in records}
        )

    def check_choices(self) -> None:
        """A chosen column must be in some table. Tables without it use their own guess."""
        for role in CHOSEN_ROLES:
            if not self.tables or not (name := getattr(self._options, f"{role}_column")):
                continue
            lacking = [table for table in self.tables if not find_column(name, table.columns)]
            if len(lacking) == len(self.tables):
                columns = list(dict.fromkeys(column for table in lacking for column in table.columns))
                choices = ", ".join(columns[:30])
                raise PolScaleError(
                    f'There is no column "{name}" to use as the {role}. Choose from: {choices}.'
                )
            for table in lacking:
                if role in table.roles:
                    message = f'It has no column "{name}", so "{table.roles[role]}" is its {role}.'
                    self.notices.append(Notice(table.name, message))

    def _add_files(self, files: Iterable[File], ignore: Collection[File]) -> None:
        with ExitStack() as stack:
            sources = find_sources(files, stack, self.notices, ignore=ignore)
            step = Step("Reading files", sum(source.size for source in sources))
            parliament = Parliament([source for source in sources if source.suffix == ".xml"], self.notices)
            for source in sources:
                with skipping(source.name, self.notices):
                    if source.suffix == ".xml":
                        if source in parliament.sittings:
                            self._add_table(parliament.speeches(source))
                    elif is_table(source):
                        self._add_tables(source, step)
                        continue
                    elif not self._tables_only:
                        self._add_document(source.name, source.stem, read_document(source))
                    elif source.suffix in DOCUMENT_READERS:
                        self._documents.append({FILE: source.name, LABEL: source.stem})
                step.advance(source.size)
        for alike in self._lone_records.values():
            self._add_lone_records(alike)

    def _add_lone_records(self, alike: list[tuple[Source, dict[str, str]]]) -> None:
        """Scrapers save each article as a JSON file. Together they are read as one table, of plain files."""
        sources, records = zip(*alike, strict=True)
        name = sources[0].name + f" and {len(sources) - 1:,} more" * (len(sources) > 1)
        table = table_from_records(name, enumerate(records), "file")
        table.row_names = [source.name for source in sources]
        with skipping(name, self.notices):
            self._add_table(table)
            frame = self._frames.pop()
            kept = [sources[number] for number in frame[NUMBER]]
            own = {FILE: [source.name for source in kept], LABEL: [source.stem for source in kept], UNIT: ""}
            self._frames.append(frame.assign(**own))

    def _add_tables(self, source: Source, step: Step) -> None:
        with source.open() as stream:
            reported = 0

            def report() -> None:
                nonlocal reported
                done = source.size if stream.closed else stream.tell()
                step.advance(done - reported)
                reported = done

            tables = list(read_tables(source, stream))
            if tables and tables[0].unit == "item" and len(rows := tables[0].peek(2)) == 1:
                columns = tables[0].columns
                alike = self._lone_records.setdefault(
                    guess_roles(columns, rows, self._options).get("text", ""), []
                )
                alike.append((source, dict(zip(columns, rows[0], strict=True))))
                self.notices += left_out(tables.pop())
            has_speeches = any(map(self._names_its_columns, tables))
            for table in tables:
                with skipping(table.name, self.notices):
                    if has_speeches and not self._names_its_columns(table):
                        raise PolScaleError('The sheet looks like notes. To use it, name a column "text".')
                    if is_manifesto_export(table):
                        self._add_document(table.name, source.stem, Document(manifesto_text(table)))
                        self.notices += left_out(table)
                    else:
                        self._add_table(table, report)
            step.advance(source.size - reported)

    def _names_its_columns(self, table: Table) -> bool:
        names = [*NAMES["text"], *NAMES["party"], *NAMES["speaker"], self._options.text_column or "text"]
        return any(find_column(name, table.columns) for name in names)

    def _add_table(self, table: Table, report: Callable[[], None] = lambda: None) -> None:
        preview = preview_of(table, self._options)
        self.tables.append(preview)
        self._frames.append(
            table_records(table, preview.roles, self._options, self.notices, report, articles=self._articles)
        )

    def _add_document(self, name: str, label: str, document: Document) -> None:
        content = clean(document.text)
        if self._articles:
            content = headed(content, document.metadata.get("title", ""))
        if not has_words(content):
            raise PolScaleError("It has no words. Check that it is the right file.")
        year = {"year": document.metadata["date"][:4]} if "date" in document.metadata else {}
        own = {CONTENT: content, FILE: name, LABEL: label, LANGUAGE: document.language}
        self._documents.append({**document.metadata, **year, **own})
        self.warnings += [(name, warning) for warning in document.warnings]
