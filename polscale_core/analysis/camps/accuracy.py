"""A split against known camps, and against itself at other slider positions."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polscale_core.analysis.camps.placing import place
from polscale_core.analysis.camps.split import NameSplit
from polscale_core.errors import PolScaleError
from polscale_core.people.edits import listed_rows, split_spellings
from polscale_core.people.lexicon import key
from polscale_core.progress import Step

ALPHAS = tuple(step / 10 for step in range(11))
BETAS = tuple(step / 10 for step in range(8))
_NEUTRAL = {"", "neutral", "none", "neither", "unclear", "unknown", "-"}


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Shares from 0 to 1. A baseline is the share that putting everyone in one camp would get right."""

    ignoring_neutrals: float
    """Among the reported people who are known to be in one of the two camps."""
    baseline_ignoring_neutrals: float
    strict: float
    """Among all the reported people: a neutral or unlisted person is always wrong, as in the paper."""
    baseline_strict: float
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
        people = split.cast.mentions.people[: split.cast.people]
        matches = [
            next((by_form[form] for form in map(key, person.spellings) if form in by_form), None)
            for person in people
        ]
        for row in rows:  # A list may have surnames only.
            number = split.cast.mentions.number_of(row["name"])
            if number is not None and number < len(people) and row not in matches:
                matches[number] = matches[number] or row
        self.matches = [row or {"name": "", "camp": ""} for row in matches]

        sizes = Counter(key(row["camp"]) for row in rows if key(row["camp"]) not in _NEUTRAL)
        named = [key(camp.name) for camp in split.settings.camps]
        self.oriented = bool(named) and all(name in sizes for name in named)
        camps = named if self.oriented else [camp for camp, _ in sizes.most_common(2)]
        if len(camps) < 2:
            raise PolScaleError("The known camps need the columns name and camp, with people in two camps.")
        signs = {camps[0]: 1, camps[1]: -1}
        self.sides = np.array([signs.get(key(row["camp"]), 0) for row in self.matches])
        if not self.sides.any():
            raise PolScaleError(
                "Nobody with a known camp is in the split. Spell the names as its table does."
            )

    def correct(self, loadings: np.ndarray) -> np.ndarray:
        """Unless the split's camps have the known names, under the better way to pair the two."""
        agreement = self.sides * np.sign(loadings)
        return agreement < 0 if agreement.sum() < 0 and not self.oriented else agreement > 0


def accuracy_against(split: NameSplit, known: pd.DataFrame) -> Accuracy:
    """`known` has the columns name and camp, and perhaps spellings. Its two largest camps count."""
    truth = _Known(split, known)
    correct = truth.correct(split.placement.loadings)
    sided, larger = np.count_nonzero(truth.sides), max(np.sum(truth.sides == sign) for sign in (1, -1))
    matched = pd.DataFrame(
        {
            "name": [person.name for person in split.cast.mentions.people[: split.cast.people]],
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
        table=split.table[["name", "camp"]].merge(matched, on="name"),
        missing=tuple(name for name in truth.names if name not in set(matched["known_name"])),
    )


def slider_map(split: NameSplit, known: pd.DataFrame | None = None) -> pd.DataFrame:
    """alpha, beta, blocks_kept and agreement: the share of the placed people who stay on their side.

    With `known`, also strict and ignoring_neutrals. Thresholds that drop every block are left out.
    """
    truth = None if known is None else _Known(split, known)
    current = np.sign(split.placement.loadings)
    guided = bool(split.settings.camps)
    betas = [beta for beta in BETAS if beta <= split.placement.blocks.cosine.max()]
    step, rows = Step("Trying other slider positions", len(betas)), []
    for beta in betas:
        for alpha in ALPHAS:
            other = place(split.cast, replace(split.settings, alpha=alpha, beta=beta), bootstrap=False)
            same = current * np.sign(other.loadings)
            staying = np.sum(same > 0) if guided else max(np.sum(same > 0), np.sum(same < 0))
            row = {
                "alpha": alpha,
                "beta": beta,
                "blocks_kept": other.blocks.kept.sum(),
                "agreement": staying / max(np.count_nonzero(current), 1),
            }
            if truth is not None:
                correct = truth.correct(other.loadings)
                row |= {
                    "strict": correct.mean(),
                    "ignoring_neutrals": correct.sum() / np.count_nonzero(truth.sides),
                }
            rows.append(row)
        step.advance()
    return pd.DataFrame(rows)
