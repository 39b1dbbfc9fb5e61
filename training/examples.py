"""The labelled passages that the built-in dimensions learn from. codebook.md explains the labels."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.models.encoder import pieces_of
from polscale_core.text.passages import split_passages
from training.frames import denied, framed
from training.gold import country_and_language, gold_table

HERE = Path(__file__).parent
LETTERS = {
    "e": "economic",
    "s": "social",
    "u": "eu",
    "i": "immigration",
    "n": "environment",
    "r": "redistribution",
    "l": "law-and-order",
    "m": "religion",
}
TAX_WORDS = r"\btax(?:es|ation)?\b|steuer(?!zahl|geld|ung)|impuesto|imposto|belasting|skat|impôt|\badó"
SIDES = list(BUILT_IN_NAMES)


def digest(passage: str) -> str:
    return hashlib.sha256(passage.encode()).hexdigest()[:16]


def sides(label: str) -> dict[str, float]:
    """The side on each dimension that a label such as "P -1 e-2 n0" is about."""
    _, lean, *issues = label.split()
    found = {LETTERS[issue[0]]: float(issue[1:]) for issue in issues}
    return found | ({"left-right": float(lean)} if float(lean) else {})


@cache
def labels_by_digest() -> pd.Series:
    return pd.read_csv(HERE / "labels.csv", index_col="digest")["label"]


def examples(data: Path) -> pd.DataFrame:
    """`text`, `country`, `origin` and a column for each dimension, which is empty where it is not about that."""
    real = pd.read_csv(HERE / "labels.csv").merge(real_passages(data), on="digest")
    written = pd.read_csv(HERE / "written.csv").assign(sample="written", country="")
    table = pd.concat([real, written], ignore_index=True).rename(columns={"sample": "origin"})
    table = table.join(pd.DataFrame([sides(label) for label in table["label"]], columns=SIDES))
    # The labels often count a call for lower taxes as economic alone, which leaves one side of redistribution bare.
    cuts_taxes = (
        (table["economic"] > 0)
        & table["redistribution"].isna()
        & table["text"].str.contains(TAX_WORDS, case=False)
    )
    table.loc[cuts_taxes, "redistribution"] = 1.0
    table["kind"] = table["label"].str[0]
    # A claim and its opposite share a topic and differ in side, which is what real passages seldom show.
    claimed = table[table["claim"].notna() & table[SIDES].abs().gt(0).any(axis=1)]
    claims = claimed.assign(text=claimed["claim"], origin="claim", kind="P")
    opposites = claimed.assign(text=claimed["opposite"], origin="opposite", kind="P", **-claimed[SIDES])
    plain = pd.concat([claims, opposites], ignore_index=True)
    plain = plain[
        plain[SIDES].abs().eq(2).any(axis=1) & ~plain["text"].str.contains(r"\b(?:not?|never)\b", case=False)
    ][::2]
    denials = plain.assign(text=plain["text"].map(denied), origin="framed", kind="X", **-plain[SIDES])
    return pd.concat([table, claims, opposites, denials, _framed()], ignore_index=True)[
        ["text", "country", "origin", "kind", *SIDES]
    ]


def _framed() -> pd.DataFrame:
    table = framed(_names())
    signed = pd.DataFrame([sides(f"P {label}") for label in table["label"]], columns=SIDES).mul(
        table["sign"], axis=0
    )
    return table.join(signed).assign(country="", origin="framed", kind=table["sign"].map({1: "P", -1: "X"}))


@cache
def _names() -> list[str]:
    return re.split(r"; |\n", (HERE / "swapped-names.txt").read_text(encoding="utf-8").strip())


def renamed(passages: pd.Series) -> pd.Series:
    """With each party or politician replaced by any other, so that a name says nothing about the label."""
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(_names(), key=len, reverse=True)))})\b")
    return passages.map(lambda text: pattern.sub(lambda name: _any_name(text + name[0]), text))


def twins(passages: pd.Series, count: int) -> pd.Series:
    """For some of the `renamed` passages, one that differs by its names alone: their own, or one put in front."""
    drawn = passages.sort_values(key=lambda texts: texts.map(digest))
    is_named = renamed(drawn) != drawn
    headed = drawn[~is_named][: count // 3].map(lambda text: f"{_any_name(text)}: {text}")
    return pd.concat([drawn[is_named][: count - len(headed)], headed])


def _any_name(seed: str) -> str:
    return _names()[int(digest(seed), 16) % len(_names())]


def real_passages(data: Path) -> pd.DataFrame:
    rows = []
    for country, language, parts in _texts(data):
        passages = split_passages(parts, language, pieces_of)
        quoted = passages.quoted(np.arange(len(passages.parts))).to_pylist()
        rows += [(digest(text), text, country) for text in quoted]
    return pd.DataFrame(rows, columns=["digest", "text", "country"]).drop_duplicates("digest")


def _texts(data: Path) -> Iterator[tuple[str, str, list[str]]]:
    """The country, language and parts of each text."""
    for name in sorted(set(pd.read_csv(HERE / "labels.csv")["set"])):
        if (folder := data / "scaling" / name).is_dir():
            for text in gold_table(folder).itertuples():
                content = (folder / "texts" / f"{text.label}.txt").read_text(encoding="utf-8")
                yield text.country, text.language, [content]
        elif (comments := data / "stance" / name / "data.csv.gz").exists():
            table = pd.read_csv(comments)
            yield "", table["language"][0], list(table["text"].dropna())
        else:
            for _, party in pd.read_csv(data / "speeches" / name / "speeches.csv.gz").groupby("party"):
                yield *country_and_language(name), list(party["text"])
