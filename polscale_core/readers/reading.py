"""The one way in, for the dashboard, the command line and notebooks."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from polscale_core.corpus import Corpus, Notice, Origin, Text, short_id
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers import records as recording
from polscale_core.readers.archives import unpacked
from polscale_core.readers.columns import CHOSEN_ROLES, NAMES, TablePreview, find_column
from polscale_core.readers.contents import Content, Document, Table, attempted, only
from polscale_core.readers.copies import without_copies
from polscale_core.readers.dates import PERIODS, with_periods
from polscale_core.readers.formats import read_file
from polscale_core.readers.metadata import joined, read_facts
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.parlamint import Lists
from polscale_core.readers.pooling import default_grouping, filtered, pooled_texts
from polscale_core.readers.quality import quality_notices
from polscale_core.readers.records import LANGUAGE, Found, records_of, user_columns
from polscale_core.readers.sources import File, Source, Upload, given_files
from polscale_core.readers.spreadsheets import table_from_frame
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
    With `articles`, rows are pooled only on request, and a headline becomes the first paragraph. Bad files and
    rows become the corpus's notices; PolScaleError is raised only for options that do not fit, and for limits.
    """
    return read_records(inputs, options, metadata=metadata, articles=articles, ignore=ignore).corpus(options)


@dataclass(frozen=True, eq=False)
class Records:
    """Files and rows as they were read, to be filtered and pooled in any number of ways."""

    frame: pd.DataFrame = field(repr=False)
    tables: tuple[TablePreview, ...]
    notices: tuple[Notice, ...]
    articles: bool
    has_earlier: bool
    error: str
    """Why no corpus can be made, such as a metadata table that does not fit."""

    def corpus(self, options: ReadOptions = _DEFAULTS) -> Corpus:
        """Raises PolScaleError for options that do not fit the files."""
        if self.error:
            raise PolScaleError(self.error)
        records, filters = with_periods(self.frame, options.group_by or ()), options.filters
        if not len(records):
            return Corpus((), _in_order(self.notices))
        if options.language:
            records = records.assign(**{LANGUAGE: language_code(options.language)})
        if self.has_earlier:  # Those texts have passed their filters, and keep only what their rows share.
            filters = tuple(pair for pair in filters if find_column(pair[0], list(records)))
        records, filter_notices = filtered(records, filters)
        if self.articles and not options.keep_copies:
            records, copy_notices = without_copies(records)
            filter_notices += copy_notices
        texts, pool_notices = pooled_texts(records, options.group_by, self.articles)
        labels = {text.source: text.label for text in texts if not text.parts[0].origin.unit}
        notices = [
            replace(n, subject=labels.get(n.subject, n.subject)) for n in self.notices if not n.skipped
        ]
        notices += [notice for notice in self.notices if notice.skipped]
        notices += [*filter_notices, *pool_notices, *quality_notices(texts, notices, articles=self.articles)]
        return Corpus(tuple(texts), _in_order(notices))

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
                    records, _ = filtered(records, [condition])
            group_by = () if self.articles else default_grouping(records)
        columns += [name for name in PERIODS if "date" in columns and not find_column(name, columns)]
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
    given: list[Source | Notice] = []
    if isinstance(inputs, pd.DataFrame):
        found = records_of(table_from_frame(inputs), Origin("table/", "table"), "", options, articles)
    elif isinstance(inputs, Mapping | pd.Series):
        found = list(_mapping_records(inputs, options, articles))
    else:
        files = [inputs] if isinstance(inputs, str | Path | Upload) else inputs
        given = given_files(files, [*ignore, metadata] if metadata else ignore)
        found = [*only(Notice, given), *_file_records(only(Source, given), options, articles)]
    # Files that each hold one record are shown once for each set of fields.
    previews = only(TablePreview, found)
    tables = list({each.columns if len(each.sample) == 1 else each: each for each in previews}.values())
    documents, notices = recording.standardised(pd.DataFrame(only(dict, found)), "Files", "date", options)
    notices += only(Notice, found)
    frames = [*only(pd.DataFrame, found), documents]
    read_again = {source.id for source in only(Source, given)} if earlier else ()
    kept = recording.earlier_records(earlier, read_again)
    records, error = recording.combined([*frames, kept]), ""
    del found, frames  # A large table has no room for a second copy.
    try:
        if metadata is not None:
            preview, facts = read_facts(metadata, options)
            tables.append(preview)
            records, join_notices = (
                joined(records, facts, preview, options) if len(records) else (records, [])
            )
            notices += join_notices
        notices += _checked_choices(tables, options)
    except PolScaleError as failure:
        error = str(failure)
    for name in {"party", "speaker"}.intersection(records):
        records[name] = unified(records[name])
    return Records(records, tuple(tables), tuple(notices), articles, len(kept) > 0, error)


def _file_records(files: list[Source], options: ReadOptions, articles: bool) -> Iterator[Found]:
    with ExitStack() as stack:
        members, lists = list(unpacked(files, stack)), Lists()
        found = list(lists.taking(sorted(only(Source, members), key=lambda source: source.name)))
        yield from only(Notice, members + found)
        step = Step("Reading files", sum(source.size for source in only(Source, found)))

        def records(source: Source) -> Iterator[Found]:
            for content in _without_notes(read_file(source, lists), options):
                yield from records_of(
                    content, Origin(f"{source.id}/", source.name), source.stem, options, articles
                )

        for source in only(Source, found):
            yield from attempted(source.name, records(source))
            step.advance(source.size)


def _without_notes(contents: list[Content], options: ReadOptions) -> list[Content]:
    """Beside a sheet that names its columns, one that does not is taken for notes."""
    names = [*NAMES["text"], *NAMES["party"], *NAMES["speaker"], options.text_column or "text"]
    sheets = [table for table in only(Table, contents) if table.name]
    notes = [sheet for sheet in sheets if not any(find_column(name, sheet.columns) for name in names)]
    message = 'The sheet looks like notes. To use it, name a column "text".'
    skipped = {sheet: Notice(sheet.name, message, True) for sheet in notes if notes != sheets}
    return [skipped.get(each, each) if isinstance(each, Table) else each for each in contents]


def _mapping_records(texts: Mapping[str, str], options: ReadOptions, articles: bool) -> Iterator[Found]:
    pairs = [(tidy(str(key)) or "text", text if isinstance(text, str) else "") for key, text in texts.items()]
    seen: Counter[str] = Counter()
    for name, text in sorted(pairs):
        seen[name] += 1
        origin = Origin(f"{short_id(name, seen[name], text)}/", name)
        yield from records_of(Document(text), origin, name, options, articles)


def _checked_choices(tables: list[TablePreview], options: ReadOptions) -> Iterator[Notice]:
    """A chosen column must be in some table. Tables without it use their own guess."""
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    for role in CHOSEN_ROLES:
        if tables and (name := options.column_for(role)):
            if not find_column(name, columns):
                choices = ", ".join(columns[:30])
                raise PolScaleError(
                    f'There is no column "{name}" to use as the {role}. Choose from: {choices}.'
                )
            for table in tables:
                if (guess := table.roles.get(role)) and not find_column(name, table.columns):
                    yield Notice(table.name, f'It has no column "{name}", so "{guess}" is its {role}.')


def _in_order(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    return tuple(sorted(notices, key=lambda notice: (not notice.skipped, notice.subject)))
