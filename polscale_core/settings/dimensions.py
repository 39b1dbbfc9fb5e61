"""A dimension is a few statements for each pole. The built-in ones are data in `assets/dimensions`."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import pandas as pd

from polscale_core.choices import DIMENSIONS, KEYWORDS
from polscale_core.errors import PolScaleError
from polscale_core.places import ASSETS
from polscale_core.text.normal import folded
from polscale_core.text.word_lists import entries

# Name: the two ends, and the files of statements.
BUILT_IN = {
    "left-right": ("more left", "more right", ("economic", "social")),
    "economic": ("more left", "more right", ("economic",)),
    "social": ("more progressive", "more traditional", ("social",)),
    "eu": ("more anti-EU", "more pro-EU", ("eu",)),
    "immigration": ("more open", "more restrictive", ("immigration",)),
    "environment": ("environment first", "growth first", ("environment",)),
    "redistribution": ("for redistribution", "against redistribution", ("redistribution",)),
    "law-and-order": ("civil liberties first", "tough on crime", ("law-and-order",)),
    "religion": ("more secular", "more religious", ("religion",)),
}


@dataclass(frozen=True)
class Dimension:
    """Statements, in any language, that someone at the low pole and at the high pole would make.

    A passage counts if its relevance, from 0 to 1, is at least `relevance`, or if it has one of `also_words`.
    It does not if it has one of `never_words`, or lacks all of `only_words`.
    """

    low: tuple[str, ...]
    high: tuple[str, ...]
    title: str = "Own dimension"
    low_end: str = "nearer the low pole"
    high_end: str = "nearer the high pole"
    relevance: float = 0.5
    also_words: tuple[str, ...] = ()
    only_words: tuple[str, ...] = ()
    never_words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.relevance <= 1:
            raise PolScaleError(f"The relevance is {self.relevance}. Give a number above 0 and up to 1.")
        for name in KEYWORDS:
            words = (word.rstrip("*") for word in entries(getattr(self, name)))
            object.__setattr__(self, name, tuple(words))
        for pole in ("low", "high"):
            given = getattr(self, pole)
            lines = given.splitlines() if isinstance(given, str) else given
            statements = tuple(dict.fromkeys(line.strip() for line in lines if any(map(str.isalpha, line))))
            if not statements:
                raise PolScaleError(f"The {pole} pole has no statement. Write at least one for each pole.")
            object.__setattr__(self, pole, statements)
        if set(self.low) == set(self.high):
            raise PolScaleError("Both poles have the same statements. Write what sets them apart.")


@cache
def built_in(name: str) -> Dimension:
    low_end, high_end, files = BUILT_IN[name]
    table = pd.concat(pd.read_csv(ASSETS / "dimensions" / f"{file}.csv") for file in files)
    return Dimension(tuple(table["low"]), tuple(table["high"]), DIMENSIONS[name], low_end, high_end)


def dimension_from_table(table: pd.DataFrame, name: str) -> Dimension:
    """Read the columns `low` and `high`, or `pole` and `statement`, or two columns named after the poles."""
    title = Path(name).stem
    table = table.rename(columns=lambda column: str(column).strip().lower())
    if "dimension" in table and (table["dimension"].loc[lambda names: names != ""].nunique() > 1):
        raise PolScaleError(f"{name} holds several dimensions. Keep the rows of one of them.")
    if {"pole", "statement"} <= set(table):
        columns = _by_pole(table.reset_index(drop=True), name)
    else:
        columns = {column: tuple(table[column]) for column in table}
    if {"low", "high"} <= set(columns):
        return Dimension(columns["low"], columns["high"], title)
    # Long headings are a first row of statements: nothing then says which pole is which.
    if len(columns) != 2 or any(
        len(heading.split()) > 3 or heading.endswith((".", "。")) for heading in columns
    ):
        raise PolScaleError(f"{name} needs the columns 'low' and 'high', with a statement in each cell.")
    low, high = ("left", "right") if set(columns) == {"left", "right"} else columns
    return Dimension(columns[low], columns[high], title, f"more {low}", f"more {high}")


def _by_pole(table: pd.DataFrame, name: str) -> dict[str, tuple[str, ...]]:
    """The statements of each pole. A row that names neither is a slip, and must not be dropped in silence."""
    table = table[table["statement"].str.strip() != ""]
    poles = table["pole"].map(folded).astype(str)
    expected = list(poles[poles != ""].value_counts(sort=False).nlargest(2).index)
    for usual in (["low", "high"], ["left", "right"]):
        if poles.isin(usual).any() and all(get_close_matches(each, list(poles.unique())) for each in usual):
            expected = usual
    for row in table[~poles.isin(expected)].itertuples():
        raise PolScaleError(
            f"{name}, row {row.Index + 2}: the pole of '{row.statement}' is {repr(row.pole) if row.pole else 'empty'}. "
            f"Write {' or '.join(expected or ['low', 'high'])}."
        )
    return {
        str(pole): tuple(statements) for pole, statements in table["statement"].groupby(poles, sort=False)
    }
