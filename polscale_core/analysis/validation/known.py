"""A table of known positions, matched to the texts of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from polscale_core.analysis.validation import matching
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.readers import Upload, read_table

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


def match_known(
    upload: Upload,
    corpus: Corpus,
    as_read: Corpus,
    *,
    dimension: str,
    column: str | None,
    corrections: Mapping[str, int],
) -> Known:
    """A text is matched by its label now, or else as it was read. `corrections` maps ids to rows, or to −1."""
    table, columns, matches = _matched(upload, corpus)
    column = matching.column_named(table, column) if column else matching.usual_column(columns, dimension)
    if column is not None and column not in columns:
        raise PolScaleError(
            f"The column '{column}' has no numbers that differ. Choose from: {', '.join(columns[:40])}."
        )
    by_id = {**_matched(upload, as_read)[2], **matches, **corrections}
    rows = {text.label: by_id.get(text.id, -1) for text in corpus.texts}
    return Known(table, columns, column, {label: row for label, row in rows.items() if 0 <= row < len(table)})


@remembered(4)
def _matched(upload: Upload, corpus: Corpus) -> tuple[pd.DataFrame, list[str], dict[str, int]]:
    table = read_table(upload)
    if not (columns := matching.position_columns(table)):
        raise PolScaleError(f"{upload.name} has no column of numbers. Add one with the known positions.")
    rows = matching.match_rows(corpus.texts, table)
    return table, columns, {text.id: rows[text.label] for text in corpus.texts if text.label in rows}
