"""The corpora with known positions, a country at a time, so that each can be left out of training."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from polscale_core.corpus import Corpus, Origin, Part, Text
from polscale_core.models.encoder import pieces_of
from polscale_core.text.index import Index, index_corpus

MANIFESTOS = ("manifestos-2015-2019", "manifestos-2009-2011")
OTHER_SETS = ("es-congreso-2020", "ep5-semscale-sample", "us-senate-press-2005-2007")
SPEAKERS, MIN_WORDS = 40, 3000


@dataclass(frozen=True)
class Run:
    """`known` has a row for each text of `index`. `kind` is manifestos, parliament, speakers or the set's name."""

    name: str
    kind: str
    country: str
    index: Index
    known: pd.DataFrame


def runs(data: Path) -> Iterator[Run]:
    for name in (*MANIFESTOS, *OTHER_SETS):
        yield from _folder_of_texts(data / "scaling" / name)
    for folder in sorted((data / "speeches").iterdir()):
        yield from _parliament(folder)


def country_and_language(parliament: str) -> tuple[str, str]:
    code = parliament[:2]
    return code.upper(), "de" if code == "at" else code


def gold_table(folder: Path) -> pd.DataFrame:
    """The European Parliament counts as a country, and DW-NOMINATE is put on a scale of 0 to 10."""
    gold = pd.read_csv(folder / "gold.csv", dtype={"label": str})
    if (issues := folder / "issues.csv").exists():
        gold = gold.merge(pd.read_csv(issues), on="label", how="left", suffixes=("", "_again"))
    if "nominate_dim1" in gold:
        gold["lrgen"] = 5 + 5 * gold["nominate_dim1"]
    return gold.assign(country="EP") if folder.name.startswith("ep") else gold


def _folder_of_texts(folder: Path) -> Iterator[Run]:
    kind = "manifestos" if folder.name in MANIFESTOS else folder.name
    for country, known in gold_table(folder).groupby("country"):
        texts = [
            Text.of(
                row.label, (folder / "texts" / f"{row.label}.txt").read_text(encoding="utf-8"), row.language
            )
            for row in known.itertuples()
        ]
        yield Run(folder.name, kind, str(country), index_corpus(Corpus(tuple(texts)), pieces_of), known)


def _parliament(folder: Path) -> Iterator[Run]:
    country, language = country_and_language(folder.name)
    speeches, gold = pd.read_csv(folder / "speeches.csv.gz").fillna(""), gold_table(folder).set_index("label")
    origin = Origin(f"{folder.name}/", folder.name, "row")

    def pooled(kind: str, groups: list[pd.DataFrame]) -> Run:
        texts: list[Text] = []
        for group in groups:
            facts = group[["date", "debate"]].astype(str).to_dict("index")
            parts = (
                Part(text.encode(), language, origin, row, facts[row]) for row, text in group["text"].items()
            )
            texts.append(Text(str(len(texts)), tuple(parts)))
        known = gold.loc[[group["party"].iloc[0] for group in groups]].reset_index()
        return Run(folder.name, kind, country, index_corpus(Corpus(tuple(texts)), pieces_of), known)

    yield pooled("parliament", [group for _, group in speeches.groupby("party")])
    by_speaker = speeches.groupby(["party", "speaker"])
    words = by_speaker["text"].agg(lambda texts: sum(len(text.split()) for text in texts))
    drawn = words[words >= MIN_WORDS].sample(frac=1, random_state=0).index[:SPEAKERS]
    yield pooled("speakers", [by_speaker.get_group(key) for key in drawn])
