"""The one way in, for the dashboard, the command line and notebooks."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from polscale_core.corpus import Corpus, Notice, Origin, Text, short_id
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.cleaning import clean
from polscale_core.readers.columns import CHOSEN_ROLES, NAMES, find_column, guess_roles
from polscale_core.readers.documents import Document
from polscale_core.readers.formats import (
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
    LABEL,
    LANGUAGE,
    NUMBER,
    ORIGIN,
    TablePreview,
    combined,
    earlier_records,
    headed,
    left_out,
    preview_of,
    table_records,
    user_columns,
)
from polscale_core.readers.sources import File, Source, Upload, given_files, skipping, unpacked
from polscale_core.readers.spreadsheets import table_from_frame
from polscale_core.readers.tables import Table
from polscale_core.readers.values import unified
from polscale_core.text.language import language_code
from polscale_core.text.normal import tidy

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
    return read_records(inputs, options, metadata=metadata, articles=articles, ignore=ignore).corpus(options)


@dataclass(frozen=True, eq=False)
class Records:
    """Files and rows as they were read, to be filtered and pooled in any number of ways."""

    frame: pd.DataFrame = field(repr=False)
    tables: tuple[TablePreview, ...]
    notices: tuple[Notice, ...]
    warnings: tuple[Notice, ...]
    """About whole files, to be shown under the labels of their texts."""
    articles: bool
    has_earlier: bool
    error: str
    """Why no corpus can be made, such as a metadata table that does not fit."""

    def corpus(self, options: ReadOptions = _DEFAULTS) -> Corpus:
        """Raises PolScaleError for options that do not fit the files."""
        if self.error:
            raise PolScaleError(self.error)
        records, notices, texts = self.frame, list(self.notices), []
        if len(records):
            if options.language:
                records = records.assign(**{LANGUAGE: language_code(options.language)})
            # Earlier texts have passed their filters, and keep only the columns that their rows share.
            filters = [
                (name, kept)
                for name, kept in options.filters
                if not self.has_earlier or find_column(name, list(records))
            ]
            records = filtered(records, filters, notices)
            texts = pooled_texts(records, options.group_by, notices, articles=self.articles)
        labels = {text.source: text.label for text in texts}
        notices += [Notice(labels.get(each.subject, each.subject), each.message) for each in self.warnings]
        notices += quality_notices(texts, tuple(notices), articles=self.articles)
        return Corpus(
            tuple(texts), tuple(sorted(notices, key=lambda notice: (not notice.skipped, notice.subject)))
        )

    def preview(self, options: ReadOptions = _DEFAULTS) -> Preview:
        """How `corpus` will understand the tables. Bad choices are ignored, so they can be corrected."""
        records = self.frame
        columns = [name for name in user_columns(records) if records[name].fillna("").any()]
        few = [name for name in columns if records[name].nunique() <= _MOST_FILTER_VALUES]
        values = {name: tuple(sorted(filter(None, unified(records[name]).dropna().unique()))) for name in few}
        values = {name: found for name, found in values.items() if max(map(len, found), default=0) <= 200}
        group_by = options.group_by
        if group_by is None:
            for condition in options.filters:
                with suppress(PolScaleError):
                    records = filtered(records, [condition], [])
            group_by = () if self.articles else default_grouping(records)
        return Preview(self.tables, tuple(columns), values, group_by)


def read_records(
    inputs: Inputs,
    options: ReadOptions = _DEFAULTS,
    *,
    metadata: File | None = None,
    articles: bool = False,
    ignore: Collection[File] = (),
    earlier: Sequence[Text] = (),
) -> Records:
    """The slow half of `read`. Of the options, it uses only the columns' roles and `day_first`.

    `earlier` has texts whose files are gone. Their parts become records again.
    """
    reader = _Reader(options, articles=articles)
    reader.add(inputs, [*ignore, metadata] if metadata else ignore)
    kept = earlier_records(earlier, {source.id for source in reader.given} if earlier else ())
    records = combined([*reader.frames, pd.DataFrame(reader.documents), kept])
    reader.frames.clear()
    error = ""
    try:
        facts = None if metadata is None else read_table(metadata)
        if facts is not None and len(records):
            name = metadata.name if isinstance(metadata, Upload) else Path(str(metadata)).name
            reader.tables.append(
                TablePreview(name, tuple(facts), metadata_roles(facts, options), facts.head(20))
            )
            records = joined(records, facts, name, options, reader.notices)
        reader.check_choices()
    except PolScaleError as failure:
        error = str(failure)
    records = records.assign(
        **{name: unified(records[name]) for name in ("party", "speaker") if name in records}
    )
    return Records(
        records,
        tuple(reader.tables),
        tuple(reader.notices),
        tuple(reader.warnings),
        articles,
        len(kept) > 0,
        error,
    )


class _Reader:
    """Collects the records of one job."""

    def __init__(self, options: ReadOptions, *, articles: bool) -> None:
        self.notices: list[Notice] = []
        self.warnings: list[Notice] = []
        self.tables: list[TablePreview] = []
        self.given: list[Source] = []
        self._options, self._articles = options, articles
        self.documents: list[dict[str, object]] = []
        self._lone_records: dict[str, list[tuple[Source, dict[str, str]]]] = {}
        self.frames: list[pd.DataFrame] = []

    def add(self, inputs: Inputs, ignore: Collection[File]) -> None:
        if isinstance(inputs, pd.DataFrame):
            with skipping("table", self.notices):
                self._add_table(table_from_frame(inputs), Origin("table/", "table", "row"))
        elif isinstance(inputs, Mapping | pd.Series):
            seen: Counter[str] = Counter()
            for label, text in sorted(inputs.items(), key=lambda item: str(item[0])):
                name, content = tidy(str(label)) or "text", text if isinstance(text, str) else ""
                seen[name] += 1
                origin = Origin(f"{short_id(name, seen[name], content)}/", name)
                with skipping(name, self.notices):
                    self._add_document(origin, name, Document(content))
        else:
            self._add_files([inputs] if isinstance(inputs, str | Path | Upload) else inputs, ignore)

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
            self.given = given_files(files, ignore, self.notices)
            sources = unpacked(self.given, stack, self.notices)
            step = Step("Reading files", sum(source.size for source in sources))
            parliament = Parliament([source for source in sources if source.suffix == ".xml"], self.notices)
            for source in sources:
                with skipping(source.name, self.notices):
                    if source.suffix == ".xml":
                        if source in parliament.sittings:
                            self._add_table(parliament.speeches(source), source.origin(unit="speech"))
                    elif is_table(source):
                        self._add_tables(source, step)
                        continue
                    else:
                        document = read_document(source)
                        self._add_document(source.origin(), source.stem, document)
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
            self._add_table(table, Origin("", name))
            frame = self.frames.pop()
            kept = [sources[number] for number in frame[NUMBER]]
            own = {
                ORIGIN: [source.origin() for source in kept],
                LABEL: [source.stem for source in kept],
                NUMBER: 0,
            }
            self.frames.append(frame.assign(**own))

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
                        self._add_document(
                            source.origin(table.name), source.stem, Document(manifesto_text(table))
                        )
                        self.notices += left_out(table)
                    else:
                        self._add_table(table, source.origin(table.name, table.unit), report)
            step.advance(source.size - reported)

    def _names_its_columns(self, table: Table) -> bool:
        names = [*NAMES["text"], *NAMES["party"], *NAMES["speaker"], self._options.text_column or "text"]
        return any(find_column(name, table.columns) for name in names)

    def _add_table(self, table: Table, origin: Origin, report: Callable[[], None] = lambda: None) -> None:
        preview = preview_of(table, self._options)
        self.tables.append(preview)
        self.frames.append(
            table_records(
                table, origin, preview.roles, self._options, self.notices, report, articles=self._articles
            )
        )

    def _add_document(self, origin: Origin, label: str, document: Document) -> None:
        content = clean(document.text)
        if self._articles:
            content = headed(content, document.metadata.get("title", ""))
        if not has_words(content):
            raise PolScaleError("It has no words. Check that it is the right file.")
        year = {"year": document.metadata["date"][:4]} if "date" in document.metadata else {}
        own = {CONTENT: content, ORIGIN: origin, LABEL: label, LANGUAGE: document.language}
        self.documents.append({**document.metadata, **year, **own})
        self.warnings += [Notice(origin.name, warning) for warning in document.warnings]
