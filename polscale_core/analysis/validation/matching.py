"""Match the rows of a table of known positions to texts."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import pandas as pd

from polscale_core.corpus import Text
from polscale_core.errors import PolScaleError
from polscale_core.readers import SUFFIXES, parse_numbers

USUAL_COLUMNS = {
    "left-right": "lrgen",
    "economic": "lrecon",
    "social": "galtan",
    "eu": "eu_position",
}


def position_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold mostly numbers which vary. One bad cell must not hide a column: using it names the cell."""

    def numeric(cells: pd.Series) -> bool:
        numbers = cells.str.fullmatch(r"\W*\d[\d\W]*(?:[eE][-+]?\d+)?")
        return bool(cells[numbers].nunique() > 1 and 2 * numbers.sum() >= (cells.str.len() > 3).sum())

    return [column for column in table if numeric(table[column])]


def column_named(table: pd.DataFrame, name: str) -> str:
    for column in table:
        if _key(column) == _key(name):
            return str(column)
    raise PolScaleError(
        f"The table has no column '{name}'. Its columns are: {', '.join(table.columns[:40])}."
    )


def usual_column(columns: list[str], dimension: object) -> str | None:
    """The Chapel Hill column for a built-in dimension, or the only column of numbers."""
    usual = [column for column in columns if _key(column) == _key(USUAL_COLUMNS.get(str(dimension), ""))]
    candidates = usual or [column for column in columns if _key(column) not in ("year", "id")]
    return candidates[0] if len(candidates) == 1 else None


def match_rows(texts: Sequence[Text], table: pd.DataFrame) -> dict[str, int]:
    """Each text's row, by its label or else its party or speaker, in the column that matches most texts.

    Where several rows fit, as in a survey with many waves, columns shared with the text's metadata (country,
    year) decide. A text that is still ambiguous is left unmatched, never guessed.
    """
    keys = table.map(_key).rename(columns=_key)
    keys = keys.loc[:, ~keys.columns.duplicated()].reset_index(drop=True)
    return max((_match_on(texts, keys, column) for column in keys), key=len)


def _match_on(texts: Sequence[Text], keys: pd.DataFrame, column: str) -> dict[str, int]:
    rows_of, matches = keys.groupby(column).indices, {}
    for text in texts:
        names = map(_key, (text.label, text.metadata.get("speaker", ""), text.metadata.get("party", "")))
        rows: Sequence[int] = next((rows_of[name] for name in names if name and name in rows_of), [])
        for field, value in text.metadata.items():
            if len(rows) > 1 and _key(field) in keys:
                rows = [row for row in rows if keys.at[row, _key(field)] == _key(value)] or rows
        if len(rows) == 1:
            matches[text.label] = int(rows[0])
    return matches


def known_positions(table: pd.DataFrame, column: str, matches: Mapping[str, int]) -> pd.Series:
    """The known position of each matched label that has one."""
    values = parse_numbers(table[column_named(table, column)]).to_numpy()
    return pd.Series({label: values[row] for label, row in matches.items()}, dtype=float).dropna()


def _key(name: object) -> str:
    """A name without case, accents, punctuation or file ending. "D+" and "D-" stay apart."""
    plain = unicodedata.normalize("NFKD", str(name).strip().casefold())
    stem, dot, ending = plain.rpartition(".")
    return re.sub(r"[^\w+]|_", "", stem if dot and ending in SUFFIXES else plain)
