"""A table of known positions or groups, matched to the texts of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from polscale_core.analysis.validation import columns
from polscale_core.analysis.validation.matching import Match, Matcher
from polscale_core.corpus import Corpus, Text
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.readers import Upload, parse_numbers, read_table

CHOSEN = "chosen by the analyst"
UNMATCHED = Match(None, "the analyst left it unmatched")


@dataclass(frozen=True, eq=False)
class Known:
    """`column` is the chosen one of those with `numbers` or `groups`. `found` has a match for each label.

    `row_names` is a way to recognise each row, and `countries` names those that the table has.
    """

    table: pd.DataFrame
    numbers: list[str]
    groups: list[str]
    column: str | None
    found: dict[str, Match]
    row_names: list[str]
    countries: list[str]

    @property
    def columns(self) -> list[str]:
        return self.numbers + self.groups

    @property
    def matches(self) -> dict[str, int]:
        return {label: match.row for label, match in self.found.items() if match.row is not None}

    @property
    def positions(self) -> pd.Series:
        """The number or group of each matched label that has one."""
        if self.column is None:
            raise PolScaleError(f"Choose the column of known positions from: {', '.join(self.columns[:40])}.")
        cells = self.table[self.column]
        values = columns.group_names(cells) if self.column in self.groups else parse_numbers(cells)
        return values.iloc[list(self.matches.values())].set_axis(list(self.matches)).dropna()

    @property
    def listing(self) -> pd.DataFrame:
        rows = [
            (label, "" if match.row is None else self.row_names[match.row], match.how)
            for label, match in self.found.items()
        ]
        return pd.DataFrame(rows, columns=["label", "row", "how"])


def match_known(
    upload: Upload | None,
    corpus: Corpus,
    as_read: Corpus | None = None,
    *,
    dimension: str = "",
    column: str | None = None,
    corrections: Mapping[str, int] | None = None,
    country: str = "",
    year: int | None = None,
) -> Known:
    """A text is matched by its label now, or else as it was read. `corrections` maps ids to rows, or to −1.

    With no upload, the table is the texts' own metadata.
    """
    table, numbers, groups = _table(upload) if upload else _metadata(corpus)
    if not numbers and not groups:
        raise PolScaleError(
            f"{upload.name} has no column of numbers or groups. Add one with the known positions."
            if upload
            else "There are no known positions to compare with. Give a table of them."
        )
    usual = columns.usual_column(numbers or groups, dimension)
    column = columns.column_named(table, column) if column else usual
    if column is not None and column not in numbers + groups:
        raise PolScaleError(
            f"The column '{column}' has neither numbers that differ nor groups. "
            f"Choose from: {', '.join((numbers + groups)[:40])}."
        )
    if upload is None:
        own = {text.label: Match(row, "its own metadata") for row, text in enumerate(corpus.texts)}
        return Known(table, numbers, groups, column, own, list(own), [])
    by_id, row_names, countries = _matched(upload, corpus, country, year)
    earlier = _matched(upload, as_read or corpus, country, year)[0]
    found = {}
    for text in corpus.texts:
        ways = by_id[text.id], earlier.get(text.id, by_id[text.id])
        match = next((way for way in ways if way.row is not None), ways[0])
        row = (corrections or {}).get(text.id, match.row)
        if row != match.row and (row, match.row) != (-1, None):
            match = Match(row, CHOSEN) if row in range(len(table)) else UNMATCHED
        found[text.label] = match
    return Known(table, numbers, groups, column, found, row_names, countries)


def read_known(
    path: str | Path, corpus: Corpus, *, column: str | None = None, country: str = "", year: int | None = None
) -> Known:
    """The table at `path`, matched to `corpus`. `country` and `year` are for texts that give none of their own."""
    return match_known(Upload.of(path), corpus, column=column, country=country, year=year)


def metadata_columns(corpus: Corpus) -> list[str]:
    """The texts' own columns that a scale can be compared with."""
    _, numbers, groups = _metadata(corpus)
    return groups + numbers


def match_rows(texts: Sequence[Text], table: pd.DataFrame) -> dict[str, int]:
    found = zip(texts, Matcher(table, texts).matches()[0], strict=True)
    return {text.label: match.row for text, match in found if match.row is not None}


@remembered(4)
def _table(upload: Upload) -> tuple[pd.DataFrame, list[str], list[str]]:
    return _with_columns(read_table(upload))


def _metadata(corpus: Corpus) -> tuple[pd.DataFrame, list[str], list[str]]:
    return _with_columns(pd.DataFrame([text.metadata for text in corpus.texts], dtype="str").fillna(""))


def _with_columns(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str], list[str]]:
    numbers = columns.position_columns(table)
    return table, numbers, columns.group_columns(table.drop(columns=numbers))


@remembered(4)
def _matched(
    upload: Upload, corpus: Corpus, country: str, year: int | None
) -> tuple[dict[str, Match], list[str], list[str]]:
    matcher = Matcher(_table(upload)[0], corpus.texts, country, year)
    matches, row_names = matcher.matches()
    return (
        dict(zip((text.id for text in corpus.texts), matches, strict=True)),
        row_names,
        matcher.country_names,
    )
