"""A study's known positions and camps."""

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from polscale_core.analysis.camps import LIST_COLUMNS
from polscale_core.analysis.validation import matching
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.readers import Upload, read_table
from polscale_core.study.model import Study

NAMING_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class Known:
    """`column` is the chosen one of the `columns` that hold numbers, and `matches` maps labels to rows."""

    table: pd.DataFrame
    columns: list[str]
    column: str | None
    matches: dict[str, int]

    @property
    def positions(self) -> pd.Series:
        if self.column is None:
            raise PolScaleError(f"Choose the column of known positions from: {', '.join(self.columns[:40])}.")
        return matching.known_positions(self.table, self.column, self.matches)

    @property
    def row_names(self) -> list[str]:
        """A way to recognise each row: its number, its first names and its year."""
        naming = [column for column in self.table if column not in self.columns][:NAMING_COLUMNS]
        cells = self.table[naming + [column for column in self.columns if column.lower() == "year"]]
        return [f"{number}: {' · '.join(row)[:80]}" for number, row in enumerate(cells.to_numpy(), 1)]


def known_for(study: Study) -> Known:
    if study.known_positions is None:
        raise PolScaleError("There are no known positions to compare with. Give a table of them.")
    table, columns, matches = _matched(study.known_positions, study.parties.corpus)
    check = study.settings.check
    usual = matching.usual_column(columns, study.settings.scale.dimension)
    column = matching.column_named(table, check.column) if check.column else usual
    if column is not None and column not in columns:
        raise PolScaleError(
            f"The column '{column}' has no numbers that differ. Choose from: {', '.join(columns[:40])}."
        )
    labels = {text.label for text in study.parties.corpus.texts}
    rows = {
        label: row
        for label, row in (matches | check.rows).items()
        if label in labels and 0 <= row < len(table)
    }
    return Known(table, columns, column, rows)


def known_camps(study: Study) -> pd.DataFrame | None:
    return read_table(study.known_camps, expected=LIST_COLUMNS) if study.known_camps else None


@lru_cache(maxsize=4)
def _matched(upload: Upload, corpus: Corpus) -> tuple[pd.DataFrame, list[str], dict[str, int]]:
    table = read_table(upload)
    if not (columns := matching.position_columns(table)):
        raise PolScaleError(f"{upload.name} has no column of numbers. Add one with the known positions.")
    return table, columns, matching.match_rows(corpus.texts, table)
