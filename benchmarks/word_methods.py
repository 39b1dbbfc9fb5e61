"""The word methods on parliaments: python -m benchmarks.word_methods DATA [parties] [placing] [differences]"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core import (
    ReadOptions,
    ScaleSettings,
    difference,
    place_texts,
    read,
    scale_texts,
)

METHODS = {
    "Wordshoal": ScaleSettings(method="wordshoal"),
    "Wordfish": ScaleSettings(method="wordfish"),
    "Aggregation": ScaleSettings(dimension="auto"),
}
BY_PARTY, BY_SPEAKER = ReadOptions(group_by="party"), ReadOptions(group_by=("speaker", "party"))


def parliaments(data: Path) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """The speeches and the gold values of those that have debates."""
    found = {
        file.parent.name: (pd.read_csv(file), pd.read_csv(file.with_name("gold.csv"), index_col="label"))
        for file in sorted(data.glob("speeches/*/speeches.csv.gz"))
    }
    return {name: pair for name, pair in found.items() if pair[0]["debate"].notna().any()}


def parties(data: Path) -> None:
    """|r| with left–right and with being in government, for parties and for single speakers."""
    for name, (speeches, gold) in parliaments(data).items():
        for unit, options in (("parties", BY_PARTY), ("speakers", BY_SPEAKER)):
            corpus = read(speeches, options)
            for method, settings in METHODS.items():
                table = scale_texts(corpus, replace(settings, intervals=False)).table.join(gold, on="party")
                r = table[["lrgen", "government"]].corrwith(table["position"]).abs()
                print(
                    f"{name:22}{len(table):4} {unit:9}{method:12}{r.iloc[0]:6.2f}{r.iloc[1]:6.2f}", flush=True
                )


def placing(data: Path) -> None:
    """Fit on a random half of the debates, and place the other half. No party has really moved."""
    for name, (speeches, _) in parliaments(data).items():
        debate = speeches["debate"].factorize()[0]
        is_new = np.random.default_rng(0).random(debate.max() + 1)[debate] < 0.5
        old, new = read(speeches[~is_new], BY_PARTY), read(speeches[is_new], BY_PARTY)
        for method, settings in METHODS.items():
            placed = place_texts(new, scale_texts(old, settings))
            both = placed.table.pivot(
                index="party", columns="placement", values=["position", "label"]
            ).dropna()
            before, after = both["position"].to_numpy(float).T
            moved = sum(difference(placed, *labels).is_real for labels in both["label"].to_numpy())
            print(
                f"{name:22}{method:12} r {np.corrcoef(before, after)[0, 1]:.2f}, "
                f"slope {np.polyfit(before, after, 1)[0]:.2f}, {moved} of {len(both)} called real moves",
                flush=True,
            )


def differences(data: Path) -> None:
    """Split each party's speeches in two at random, and count the halves that are called different."""
    called: dict[str, list[bool]] = {method: [] for method in METHODS}
    for speeches, _ in parliaments(data).values():
        half = np.random.default_rng(0).choice(["A", "B"], len(speeches))
        corpus = read(
            speeches.assign(party=speeches["party"] + " " + half, whole=speeches["party"]), BY_PARTY
        )
        for method, settings in METHODS.items():
            scale = scale_texts(corpus, settings)
            pairs = [list(labels) for _, labels in scale.table.groupby("whole")["label"] if len(labels) == 2]
            called[method] += [difference(scale, *pair).is_real for pair in pairs]
    for method, verdicts in called.items():
        print(f"{method:12}{sum(verdicts)} of {len(verdicts)} pairs of halves called different")


PARTS = {"parties": parties, "placing": placing, "differences": differences}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
