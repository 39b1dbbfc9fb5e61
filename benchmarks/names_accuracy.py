"""Accuracy and coverage of the name camps, end to end, on topics with known camps.

A topic is a folder with articles.jsonl, gold.csv (name, aliases, camp; the most mentioned first) and
camps.csv (camp, words).
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core.analysis.camps import Camp, NameSettings, NameSplit, accuracy_against, split_names
from polscale_core.analysis.camps.cast import cast_of
from polscale_core.analysis.camps.cues import has_groups
from polscale_core.readers import read, read_table

HELD_OUT = ("slate-campaign-2000", "spain-2015-16")
COVERED = 20
SHUFFLES = 20


def report(data: Path) -> None:
    topics = sorted(path.parent for path in (data / "names").glob("*/gold.csv"))
    table = pd.DataFrame({topic.name: measure(topic) for topic in topics}, dtype=float).T
    held_out = table.index.isin(HELD_OUT)
    parts = {"mean, tuned": table[~held_out], "mean, held out": table[held_out]}
    rows = [
        frame for name, part in parts.items() if len(part) for frame in (part, part.mean().to_frame(name).T)
    ]
    print(f"Name camps: the top {NameSettings().top} people, in percent")
    print((100 * pd.concat([*rows, table.mean().to_frame("mean, all").T])).round(1).to_string())


def measure(topic: Path) -> dict[str, float]:
    corpus = read(topic / "articles.jsonl", articles=True)
    gold = read_table(topic / "gold.csv")
    camps = tuple(Camp.parse(f"{camp}={words}") for camp, words in read_table(topic / "camps.csv").to_numpy())

    def accuracy(settings: NameSettings) -> float:
        return accuracy_against(split_names(corpus, settings), gold).ignoring_neutrals

    split = split_names(corpus)
    scored = accuracy_against(split, gold)
    sided = scored.table["known_camp"].isin([camp.name for camp in camps])
    clear = sided & ~split.table["unclear"]
    return {
        "coverage": 1 - gold["name"].head(COVERED).isin(scored.missing).mean(),
        "one camp": scored.baseline_ignoring_neutrals,
        "published, articles": accuracy(NameSettings(as_published=True, block="article")),
        "published": accuracy(NameSettings(as_published=True)),
        "no hints": scored.ignoring_neutrals,
        "camp words": accuracy(NameSettings(camps=camps)),
        "strict": scored.strict,
        "clear": clear.sum() / sided.sum(),
        "right if clear": scored.table["correct"][clear].mean(),
        "structure": split.two_camps,
        "if shuffled": structure_when_shuffled(split),
    }


def structure_when_shuffled(split: NameSplit) -> float:
    """How often two camps are still claimed after the people are shuffled among the mentions."""
    mentions, random = split.cast.mentions, np.random.default_rng(0)
    shuffled = (replace(mentions, person=random.permutation(mentions.person)) for _ in range(SHUFFLES))
    return float(np.mean([has_groups(cast_of(each, split.cast.people)) for each in shuffled]))
