"""Is the difference real? Two texts or groups on a scale, from its tables alone, so that saved numbers serve too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.methods.contrast import contrast_margin
from polscale_core.results import Results, chance_margin, measure_of
from polscale_core.text.normal import folded

Side = str | Sequence[str]
"""A text's label, a group written as "party=SPD" or just "SPD", or several of those."""

PASSAGES = 5
_GROUP = re.compile(r"^([^=,]+)=([^=]+)$")


@dataclass(frozen=True, eq=False)
class Difference:
    """The mean of the `first` side less that of the `second`, with its 95% interval.

    `passages` has those that pull each side away from the other.
    """

    first: str
    second: str
    difference: float
    low: float
    high: float
    verdict: str
    table: pd.DataFrame = field(repr=False)
    passages: pd.DataFrame = field(repr=False)

    @property
    def is_real(self) -> bool:
        return not self.low <= 0 <= self.high

    def __str__(self) -> str:
        return self.verdict


def groups_of(results: Results) -> list[str]:
    """Every group of two or more texts, but not of all, as a `Side`."""
    table = results["scale"].dropna(subset="position")
    return [
        f"{column}={value}"
        for column in results.summary.facts["metadata"]
        for value, size in sorted(table[column].value_counts().items())
        if value and 1 < size < len(table)
    ]


def difference_in(results: Results, first: Side, second: Side) -> Difference:
    table = results["scale"].set_index("label")
    if "low" not in table:
        raise PolScaleError("A difference needs intervals. Scale the texts with them.")
    sides = [labels_of(results, side) for side in (first, second)]
    names = [side if isinstance(side, str) else ", ".join(side) for side in (first, second)]
    texts = table.loc[[*sides[0], *sides[1]]]
    _check_comparable(texts, results.summary.facts["method"])
    measure = measure_of(results)
    values, in_first = texts[measure].to_numpy(), texts.index.isin(sides[0])
    draws = results["resamples"].loc[texts.index].to_numpy() if "resamples" in results else None
    means = values[in_first].mean(), values[~in_first].mean()
    gap = means[0] - means[1]
    margin = contrast_margin(values, chance_margin(texts, measure).to_numpy(), in_first, draws)
    summary = {
        "first": names[0],
        "second": names[1],
        "measure": measure,
        "first_mean": means[0],
        "second_mean": means[1],
        "first_texts": len(sides[0]),
        "second_texts": len(sides[1]),
        "difference": gap,
        "low": gap - margin,
        "high": gap + margin,
        "real": abs(gap) > margin,
    }
    ends = results.summary.ends[:: -1 if gap > 0 else 1]
    passages = pd.concat(map(_passages, [results["passages"]] * 2, names, sides, ends), ignore_index=True)
    readable = [name if name in table.index else _GROUP.sub(r"\2 (\1)", name) for name in names]
    verdict = _verdict(readable, ends[0], abs(gap), margin, texts)
    return Difference(
        names[0], names[1], gap, gap - margin, gap + margin, verdict, pd.DataFrame([summary]), passages
    )


def _check_comparable(texts: pd.DataFrame, method: str) -> None:
    if texts.index.has_duplicates:
        raise PolScaleError(
            f"'{texts.index[texts.index.duplicated()][0]}' is on both sides. Choose two that share no text."
        )
    if method in ("wordfish", "wordscores") and texts["language"].nunique() > 1:
        raise PolScaleError("This method scales each language apart. Choose texts in one language.")
    is_reference = texts["flag"].str.match("reference")
    if is_reference.nunique() > 1:
        raise PolScaleError(
            f"'{is_reference.idxmax()}' is a reference text. It gave the words their scores, so it lies further out "
            "than any other text with the same views. Compare texts that are not references."
        )


def labels_of(results: Results, side: Side) -> list[str]:
    """The labels of a side's texts that have a position. Of a text and its duplicates, one counts."""
    table, columns = results["scale"], results.summary.facts["metadata"]
    chosen = pd.concat(
        [_named(table, columns, name) for name in ([side] if isinstance(side, str) else side)] or [table[:0]]
    )
    placed = chosen.dropna(subset="position")
    if placed.empty:
        reason = f" {chosen['label'].iloc[0]}: {chosen['flag'].iloc[0]}." if len(chosen) else ""
        raise PolScaleError(f"One side has no text with a position.{reason} Choose another.")
    originals = placed["flag"].str.extract("duplicate of (.*)$")[0].fillna(placed["label"])
    return list(placed["label"][~originals.duplicated()])


def _named(table: pd.DataFrame, columns: list[str], name: str) -> pd.DataFrame:
    if (table["label"] == name).any():
        return table[table["label"] == name]
    column, _, value = name.partition("=")
    searched = {each: value for each in columns if folded(each) == folded(column) and value}
    matches = {
        each: table[table[each].map(folded) == folded(wanted)]
        for each, wanted in (searched or dict.fromkeys(["label", *columns], name)).items()
    }
    found = {each: rows for each, rows in matches.items() if len(rows)}
    if not found:
        raise PolScaleError(
            f"No text or group on the scale is called '{name}'. Give a label, or COLUMN=VALUE."
        )
    if len({tuple(rows.index) for rows in found.values()}) > 1:
        raise PolScaleError(
            f"'{name}' is in several columns. Write one of: {', '.join(f'{each}={name}' for each in found)}."
        )
    return next(iter(found.values()))


def _passages(passages: pd.DataFrame, name: str, labels: list[str], end: str) -> pd.DataFrame:
    """The hardest pulls toward the side's end, from as many of its texts as there is room for."""
    own = passages[passages["label"].isin(labels) & (passages["toward"] == end)].drop_duplicates("passage")
    own = own.sort_values("pull", key=abs, ascending=False, kind="stable")
    turns = np.argsort(own.groupby("label").cumcount().to_numpy(), kind="stable")
    return own.iloc[turns[:PASSAGES]].assign(side=name)


def _verdict(names: list[str], end: str, gap: float, margin: float, texts: pd.DataFrame) -> str:
    digits = max(2, 1 - int(np.floor(np.log10(max(gap, margin, 1e-6)))))
    size = (
        f"{names[0]} and {names[1]} lie {gap:.{digits}f} apart (95% interval {gap - margin:.{digits}f} to "
        f"{gap + margin:.{digits}f}), with the first on the side marked “{end}”."
    )
    if gap <= margin:
        return f"These texts cannot tell. {size} The interval includes zero."
    luck = "which passages were written" + (" and which texts are in each group" if len(texts) > 2 else "")
    verdict = (
        f"The difference is more than chance. {size} That allows for {luck}, not for errors of the method."
    )
    if "score_margin" in texts and texts["score_low"].max() <= texts["score_high"].min():
        verdict += " Those are larger than this gap, so experts might not see it."
    return verdict
