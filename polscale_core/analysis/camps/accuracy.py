"""A split against known camps, and against itself at other slider positions."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from polscale_core.analysis.camps.placing import place
from polscale_core.analysis.camps.split import NameSplit
from polscale_core.errors import PolScaleError
from polscale_core.people.lexicon import key
from polscale_core.people.lists import listed_rows, split_spellings
from polscale_core.progress import Step
from polscale_core.settings.names import MOST_CAMPS

ALPHAS = tuple(step / 10 for step in range(11))
BETAS = tuple(step / 10 for step in range(8))
_NEUTRAL = {"", "neutral", "none", "neither", "unclear", "unknown", "-"}


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Shares from 0 to 1. A baseline is the share that putting everyone in one camp would get right."""

    ignoring_neutrals: float
    """Among the reported people who are known to be in one of the camps. A member with no camp is wrong."""
    baseline_ignoring_neutrals: float
    strict: float
    """Among all the reported people: a neutral or unlisted person is always wrong, as in the paper."""
    baseline_strict: float
    outsiders: float
    """Among the reported people who are listed in none of the camps, the share with no camp. NaN without any."""
    table: pd.DataFrame
    """name, camp, known_name, known_camp and correct, for each reported person."""
    missing: tuple[str, ...]
    """Known people who are not reported."""


class _Known:
    """Known camps, matched to the people of a split."""

    def __init__(self, split: NameSplit, table: pd.DataFrame) -> None:
        rows = list(listed_rows(table, second="camp"))
        self.names = [row["name"] for row in rows]
        by_form = {key(form): row for row in rows for form in split_spellings(row["spellings"])}
        by_form |= {key(row["name"]): row for row in rows}
        people = split.cast.people
        matches = [
            next(
                (by_form[form] for form in map(key, (person.name, *person.spellings)) if form in by_form),
                None,
            )
            for person in people
        ]
        for row in rows:  # A list may have surnames only.
            number = split.cast.number_of(row["name"])
            if number is not None and row not in matches:
                matches[number] = matches[number] or row
        self.matches = [row or {"name": "", "camp": ""} for row in matches]

        sizes = Counter(key(row["camp"]) for row in rows if key(row["camp"]) not in _NEUTRAL)
        named = [key(camp.name) for camp in split.settings.camps]
        self.oriented = bool(named) and all(name in sizes for name in named)
        camps = named if self.oriented else [camp for camp, _ in sizes.most_common(len(split.camps))]
        if len(camps) < 2:
            raise PolScaleError("The known camps need the columns name and camp, with people in two camps.")
        numbers = {camp: number for number, camp in enumerate(camps)}
        self.sides = np.array([numbers.get(key(row["camp"]), -1) for row in self.matches])
        if self.sides.max() < 0:
            raise PolScaleError(
                "Nobody with a known camp is in the split. Spell the names as its table does."
            )

    def correct(self, sides: np.ndarray) -> np.ndarray:
        return _agree(self.sides, sides, oriented=self.oriented)


def _agree(first: np.ndarray, second: np.ndarray, *, oriented: bool) -> np.ndarray:
    """Who is in the same camp twice. Unless the camps are `oriented` alike, under the best way to pair them."""
    placed = (first >= 0) & (second >= 0)
    if oriented:
        return placed & (first == second)
    together = np.zeros((MOST_CAMPS, MOST_CAMPS))
    np.add.at(together, (first[placed], second[placed]), 1)
    return placed & (linear_sum_assignment(together, maximize=True)[1][first] == second)


def accuracy_against(split: NameSplit, known: pd.DataFrame) -> Accuracy:
    """`known` has the columns name and camp, and perhaps spellings. Its largest camps count."""
    truth, sides = _Known(split, known), split.placement.sides
    correct, sizes = truth.correct(sides), np.bincount(truth.sides[truth.sides >= 0])
    sided, larger = sizes.sum(), sizes.max()
    is_outsider = (truth.sides < 0) & np.array([bool(row["name"]) for row in truth.matches])
    matched = pd.DataFrame(
        {
            "name": split.cast.names,
            "known_name": [row["name"] for row in truth.matches],
            "known_camp": [row["camp"] for row in truth.matches],
            "correct": correct,
        }
    )
    return Accuracy(
        ignoring_neutrals=float(correct.sum() / sided),
        baseline_ignoring_neutrals=float(larger / sided),
        strict=float(correct.mean()),
        baseline_strict=float(larger / len(correct)),
        outsiders=float(np.mean(sides[is_outsider] < 0)) if is_outsider.any() else np.nan,
        table=split.table[["name", "camp"]].merge(matched, on="name"),
        missing=tuple(name for name in truth.names if name not in set(matched["known_name"])),
    )


def slider_map(split: NameSplit, known: pd.DataFrame | None = None) -> pd.DataFrame:
    """alpha, beta, blocks_kept and agreement: the share of the placed people who stay on their side.

    With `known`, also strict and ignoring_neutrals. Thresholds that drop every block are left out.
    """
    truth = None if known is None else _Known(split, known)
    current = split.placement.sides
    guided = bool(split.settings.camps)
    betas = [beta for beta in BETAS if beta <= split.placement.blocks.cosine.max()]
    step, rows = Step("Trying other slider positions", len(betas)), []
    for beta in betas:
        for alpha in ALPHAS:
            other = place(split.cast, replace(split.settings, alpha=alpha, beta=beta))
            staying = _agree(current, other.sides, oriented=guided).sum()
            row = {
                "alpha": alpha,
                "beta": beta,
                "blocks_kept": other.blocks.kept.sum(),
                "agreement": staying / max(np.sum(current >= 0), 1),
            }
            if truth is not None:
                correct = truth.correct(other.sides)
                row |= {
                    "strict": correct.mean(),
                    "ignoring_neutrals": correct.sum() / np.sum(truth.sides >= 0),
                }
            rows.append(row)
        step.advance()
    return pd.DataFrame(rows)
