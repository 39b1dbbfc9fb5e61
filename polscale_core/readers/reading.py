"""The one way in, for the dashboard, the command line and notebooks."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from polscale_core.corpus import Corpus, Notice, Origin, Text
from polscale_core.errors import PolScaleError
from polscale_core.readers import records as recording
from polscale_core.readers.columns import TablePreview, find_column
from polscale_core.readers.contents import only
from polscale_core.readers.copies import without_copies
from polscale_core.readers.dates import PERIODS, with_periods
from polscale_core.readers.inputs import Placed, from_files, from_mapping
from polscale_core.readers.metadata import joined, read_facts
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.pooling import default_grouping, filtered, pooled_texts
from polscale_core.readers.quality import quality_notices
from polscale_core.readers.records import LANGUAGE, user_columns
from polscale_core.readers.sources import File, Source, Upload, given_files
from polscale_core.readers.spreadsheets import table_from_frame
from polscale_core.readers.values import unified, without_placeholders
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
        filters = options.filters
        records = with_periods(self.frame, [*(options.group_by or ()), *dict(filters)])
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
            n if n.skipped else Notice(labels.get(n.subject, n.subject), n.message) for n in self.notices
        ]
        notices += [*filter_notices, *pool_notices, *quality_notices(texts, notices, articles=self.articles)]
        return Corpus(tuple(texts), _in_order(notices), options.group_by)

    def preview(self, options: ReadOptions = _DEFAULTS) -> Preview:
        """How `corpus` will understand the tables. Bad choices are ignored, so they can be corrected."""
        records = self.frame
        columns = [name for name in user_columns(records) if records[name].fillna("").any()]
        few = [name for name in columns if records[name].nunique() <= _MOST_FILTER_VALUES]
        values = {name: tuple(sorted(filter(None, unified(records[name]).dropna().unique()))) for name in few}
        values = {name: found for name, found in values.items() if max(map(len, found), default=0) <= 200}
        group_by = options.group_by
        if group_by is None:
            records = with_periods(records, list(dict(options.filters)))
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
    placed: Iterable[Placed | Notice]
    if isinstance(inputs, pd.DataFrame):
        placed = [(table_from_frame(inputs), Origin("table/", "table", "row"), "")]
    elif isinstance(inputs, Mapping | pd.Series):
        placed = from_mapping(inputs)
    else:
        files = [inputs] if isinstance(inputs, str | Path | Upload) else inputs
        given = given_files(files, [*ignore, metadata] if metadata else ignore)
        placed = chain(only(Notice, given), from_files(only(Source, given), options.text_column))
    found = list(recording.records_of(placed, options, articles))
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
        if metadata is not None and len(records):
            preview, facts = read_facts(metadata, options)
            tables.append(preview)
            records, join_notices = joined(records, facts, preview, options)
            notices += join_notices
        notices += _checked_choices(tables, options)
    except PolScaleError as failure:
        error = str(failure)
    for name in {"party", "speaker"}.intersection(records):
        records[name] = unified(without_placeholders(records[name]))
    return Records(records, tuple(tables), tuple(notices), articles, len(kept) > 0, error)


def _checked_choices(tables: list[TablePreview], options: ReadOptions) -> Iterator[Notice]:
    """A chosen column must be in some table. Tables without it use their own guess."""
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    for role, name in options.chosen().items():
        if name and tables and not find_column(name, columns):
            choices = ", ".join(columns[:30])
            raise PolScaleError(f'There is no column "{name}" to use as the {role}. Choose from: {choices}.')
        for table in tables if name else ():
            if (guess := table.roles.get(role)) and not find_column(name, table.columns):
                yield Notice(table.name, f'It has no column "{name}", so "{guess}" is its {role}.')


def _in_order(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    return tuple(sorted(notices, key=lambda notice: (not notice.skipped, notice.subject)))
