"""A dimension is a few statements for each pole. The built-in ones are data in `assets/dimensions`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from polscale_core.choices import DIMENSIONS
from polscale_core.errors import PolScaleError
from polscale_core.places import ASSETS

# Name: the two ends, and the files of statements.
BUILT_IN = {
    "left-right": ("more left", "more right", ("economic", "social")),
    "economic": ("more left", "more right", ("economic",)),
    "social": ("more progressive", "more traditional", ("social",)),
    "eu": ("more anti-EU", "more pro-EU", ("eu",)),
}


@dataclass(frozen=True)
class Dimension:
    """Statements, in any language, that someone at the low pole and at the high pole would make."""

    low: tuple[str, ...]
    high: tuple[str, ...]
    title: str = "Own dimension"
    low_end: str = "nearer the low pole"
    high_end: str = "nearer the high pole"

    def __post_init__(self) -> None:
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


@cache
def neutral_statements() -> tuple[str, ...]:
    """What any party might say. They absorb passages that take no side."""
    return tuple((ASSETS / "dimensions" / "neutral.txt").read_text(encoding="utf-8").splitlines())


def dimension_from_table(table: pd.DataFrame, name: str) -> Dimension:
    """Read the columns `low` and `high`, or `pole` and `statement`, or two columns named after the poles."""
    title = Path(name).stem
    table = table.rename(columns=lambda column: str(column).strip().lower())
    if "dimension" in table and (table["dimension"].loc[lambda names: names != ""].nunique() > 1):
        raise PolScaleError(f"{name} holds several dimensions. Keep the rows of one of them.")
    if {"pole", "statement"} <= set(table):
        poles = table["statement"].groupby(table["pole"].str.strip().str.lower(), sort=False)
        columns = {str(pole): tuple(statements) for pole, statements in poles}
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
