"""Accuracy and coverage of the name camps, end to end, on topics with known camps.

A topic is a folder with articles.jsonl, gold.csv (name, aliases, camp; the most mentioned first) and
camps.csv (camp, words).
"""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.names_weights import TOPS, Topic, left_out
from polscale_core.analysis import camps as names
from polscale_core.analysis.camps import Camp, NameSettings, NameSplit, accuracy_against, split_names
from polscale_core.analysis.camps.cues import has_groups
from polscale_core.corpus import Corpus, Text
from polscale_core.readers import read, read_table

COVERED = 20
SHUFFLES = 20


def report(data: Path) -> None:
    rows, topics = {}, {}
    for folder in sorted(path.parent for path in (data / "names").glob("*/gold.csv")):
        rows[folder.name], topics[folder.name] = measure(folder)
    table = pd.DataFrame(rows, dtype=float).T.join(left_out(topics))
    table.loc["mean"] = table.mean()
    print(f"Name camps: the top {NameSettings().top} people. Shares are in percent")
    counts = table.columns.str.match("outsiders$|kept out|groups|changed")
    print((table * np.where(counts, 1, 100)).round(1).T.to_string())
    languages(Path(__file__).with_name("names_languages.toml"))


def measure(folder: Path) -> tuple[dict[str, float], Topic]:
    corpus, gold = read(folder / "articles.jsonl", articles=True), read_table(folder / "gold.csv")
    camps = tuple(
        Camp.parse(f"{camp}={words}") for camp, words in read_table(folder / "camps.csv").to_numpy()
    )
    split, guided = split_names(corpus), split_names(corpus, NameSettings(camps=camps))
    scored, with_words = accuracy_against(split, gold), accuracy_against(guided, gold)
    people = scored.table.assign(mentions=split.table["mentions"], unclear=split.table["unclear"])
    is_member = people["known_camp"].isin([camp.name for camp in camps])
    is_outsider = ~is_member & (people["known_name"] != "")
    leading = people.nlargest(COVERED, "mentions")["known_name"]
    published = (
        split_names(corpus, NameSettings(as_published=True, block=block))
        for block in ("article", "paragraph")
    )
    changed = pd.concat([names.sides_over_time(guided), names.sides_by_outlet(guided)])
    row = {
        "coverage": 1 - gold["name"].head(COVERED).isin(scored.missing).mean(),
        "real": leading[leading != ""].nunique() / COVERED,
        "one camp": scored.baseline_ignoring_neutrals,
        **{
            f"published, {each.settings.block}s": accuracy_against(each, gold).ignoring_neutrals
            for each in published
        },
        "no hints": scored.ignoring_neutrals,
        "camp words": with_words.ignoring_neutrals,
        "outsiders": is_outsider.sum(),
        "kept out": with_words.outsiders * is_outsider.sum(),
        "kept out, no hints": scored.outsiders * is_outsider.sum(),
        "outsiders shown as clear": (~people["unclear"][is_outsider]).mean(),
        "members shown as clear": (~people["unclear"][is_member]).mean(),
        "right if clear": people["correct"][is_member & ~people["unclear"]].mean(),
        "structure": split.two_camps,
        "if shuffled": structure_when_shuffled(split),
        "groups": split.groups,
        "changed": changed["name"][changed["changed"].astype(bool)].nunique(),
    }
    widest = split_names(corpus, NameSettings(top=max(TOPS)))
    known = accuracy_against(widest, gold).table.set_index("name")["known_camp"][widest.cast.names]
    return row, Topic(split.cast.mentions, camps, known.to_numpy())


def structure_when_shuffled(split: NameSplit) -> float:
    """How often camps are still claimed after the people are shuffled among the mentions."""
    cast, random = split.cast, np.random.default_rng(0)
    return float(
        np.mean([has_groups(replace(cast, person=random.permutation(cast.person))) for _ in range(SHUFFLES)])
    )


def languages(path: Path) -> None:
    """The finder on a few model-written sentences in each language."""
    rows = {}
    for language, news in tomllib.loads(path.read_text(encoding="utf-8")).items():
        lines = news["text"].splitlines()
        corpus = Corpus(tuple(Text.of(str(number), line, language) for number, line in enumerate(lines)))
        found, people = set(names.name_table(corpus)["name"]), set(news["people"])
        rows[language] = {
            "people": len(people),
            "found": len(found & people),
            "other rows": len(found - people),
        }
    table = pd.DataFrame(rows)
    print("\nPeople found under the base form of their full name")
    print(table.assign(all=table.sum(axis=1)).to_string())
