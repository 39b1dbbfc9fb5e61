"""What the analyst says about single passages, and its table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.text.normal import name_key, tidy

LOW, HIGH, NEITHER, OFF_TOPIC = VERDICTS = ("low", "high", "neither", "off topic")
MAX_CORRECTIONS = 2000
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")  # Our CSV files put it before what looks like a formula.


@dataclass(frozen=True)
class Correction:
    """A passage speaks for the "low" pole, the "high" pole or "neither", or is "off topic". A flip changes no pole.

    `record` is the id of the file or row that it was quoted from, if that is known.
    """

    passage: str
    verdict: str
    record: str = ""

    def __post_init__(self) -> None:
        known = {name_key(verdict): verdict for verdict in VERDICTS}
        if name_key(self.verdict) not in known:
            raise PolScaleError(f"'{self.verdict}' is no verdict. Write one of: {', '.join(VERDICTS)}.")
        if not any(map(str.isalpha, self.passage)):
            raise PolScaleError("A correction has no passage. Quote the words that it is about.")
        object.__setattr__(self, "passage", tidy(self.passage))
        object.__setattr__(self, "verdict", known[name_key(self.verdict)])


def latest(corrections: Iterable[Correction]) -> tuple[Correction, ...]:
    """The last word on each passage, in the order in which they were given."""
    last: dict[str, Correction] = {}
    for correction in corrections:
        last.pop(correction.passage, None)
        last[correction.passage] = correction
    if len(last) > MAX_CORRECTIONS:
        raise PolScaleError(
            f"There are {len(last):,} corrections, and the limit is {MAX_CORRECTIONS:,}. Keep the clearest ones."
        )
    return tuple(last.values())


def corrections_table(corrections: Iterable[Correction]) -> pd.DataFrame:
    return pd.DataFrame(
        [(each.passage, each.verdict) for each in corrections], columns=["passage", "verdict"]
    )


def corrections_from_table(table: pd.DataFrame, name: str) -> tuple[Correction, ...]:
    """Read the columns `passage` and `verdict`. A row with no verdict is not labelled yet."""
    table = table.rename(columns=lambda column: str(column).strip().lower())
    if not {"passage", "verdict"} <= set(table):
        raise PolScaleError(f"{name} needs the columns 'passage' and 'verdict' ({', '.join(VERDICTS)}).")
    found: dict[str, Correction] = {}
    for row, (passage, verdict) in enumerate(table[["passage", "verdict"]].fillna("").to_numpy(), start=2):
        if verdict:
            try:
                correction = Correction(_GUARD.sub("", passage), verdict)
                if found.setdefault(correction.passage, correction) != correction:
                    raise PolScaleError("An earlier row gives this passage another verdict. Keep one.")
            except PolScaleError as error:
                raise PolScaleError(f"{name}, row {row}: {error}") from error
    return latest(found.values())
