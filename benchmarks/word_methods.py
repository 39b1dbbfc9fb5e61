"""The word methods on parliaments: python -m benchmarks.word_methods DATA"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from polscale_core import (
    ReadOptions,
    ScaleSettings,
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


if __name__ == "__main__":
    parties(Path(sys.argv[1]))
