"""How many passage errors 40 labels remove, with the gold of `stance/` in the analyst's place."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.own_dimensions import COAL, by_author, reference
from benchmarks.scale_accuracy import show
from polscale_core.analysis.scale.lessons import agreement, passages_to_label
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus
from polscale_core.settings.corrections import HIGH, LOW, OFF_TOPIC, Correction
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import ScaleSettings

LABELS = 40
SWISS_QUESTIONS = {
    "e-voting": Dimension(
        ("Electronic voting should be stopped.",), ("Electronic voting should be introduced.",)
    ),
    "Road Pricing": Dimension(("There should be no road pricing.",), ("Road pricing should be introduced.",)),
    "pay equity": Dimension(
        ("Equal pay for women needs no stricter checks.",),
        ("Equal pay for women should be checked more strictly.",),
    ),
}


def cases(data: Path) -> Iterator[tuple[str, Corpus, Dimension, pd.Series]]:
    """Each has the gold verdicts of its passages. Those that the coders gave no clear side are not scored."""

    def rows(name: str) -> pd.DataFrame:
        table = pd.read_csv(data / "stance" / name / "data.csv.gz")
        return table.assign(
            gold=np.select([table["stance"] <= -0.5, table["stance"] >= 0.5], [LOW, HIGH], "")
        )

    def case(table: pd.DataFrame, dimension: Dimension) -> tuple[Corpus, Dimension, pd.Series]:
        gold = pd.Series(table["gold"].to_numpy(), table["text"].str.split().str.join(" "))
        return by_author(table), dimension, gold[(gold != "") & ~gold.index.duplicated()]

    table = rows("benoit-immigration")
    table["gold"] = table["gold"].mask(table["target"] == "neither", OFF_TOPIC)
    yield "immigration", *case(table, reference(data, "immigration"))
    table = rows("benoit-coal").query("language in ('en', 'de', 'es')")
    yield "coal", *case(table.assign(author=table["language"] + (table["speechno"] // 8).astype(str)), COAL)
    table = rows("xstance")
    for question, dimension in SWISS_QUESTIONS.items():
        short = table[table["target_en"].str.contains(question) & ~table["text"].str.contains(r"[.!?] ")]
        author = short["language"] + (np.arange(len(short)) % 4).astype(str)
        yield question, *case(short.assign(author=author), dimension)


def verdicts(corpus: Corpus, settings: ScaleSettings) -> pd.Series:
    """For each passage that was read, with the most relevant first."""
    scale = scale_texts(corpus, settings)
    reading = scale.fit.reading
    assert reading
    found = pd.Series(reading.verdicts(reading.relevance, reading.side), scale.index.quoted(reading.rows))
    found = found.iloc[np.argsort(-reading.relevance, kind="stable")]
    return found[~found.index.duplicated()]


def correcting(corpus: Corpus, settings: ScaleSettings, gold: pd.Series) -> list[str]:
    """An analyst who reads down the quoted passages, and corrects the first that is wrong."""
    found = verdicts(corpus, settings)
    return [passage for passage, verdict in found.items() if gold.get(passage, verdict) != verdict]


def teaching(corpus: Corpus, settings: ScaleSettings, gold: pd.Series) -> list[str]:
    """One who labels what the teach view offers, right or wrong, and skips what has no gold."""
    offered = passages_to_label(scale_texts(corpus, settings), count=60)["passage"]
    return [passage for passage in offered if passage in gold]


def report(data: Path) -> None:
    rows: list[dict[str, object]] = []
    for name, corpus, dimension, gold in cases(data):
        untaught = ScaleSettings(dimension=dimension)
        before = verdicts(corpus, untaught)
        gold = gold[gold.index.intersection(before.index)]
        for analyst in (correcting, teaching):
            settings = untaught
            while len(settings.corrections) < LABELS and (waiting := analyst(corpus, settings, gold)):
                label = Correction(waiting[0], gold[waiting[0]])
                settings = replace(settings, corrections=(*settings.corrections, label))
            wrong = (
                pd.DataFrame({"before": before, "after": verdicts(corpus, settings)})
                .loc[gold.index]
                .ne(gold, axis=0)
            )
            others = wrong.drop([each.passage for each in settings.corrections], errors="ignore")
            counts = {"passages": len(gold), **wrong.sum(), **others.sum().add_prefix("unlabelled, ")}
            found = agreement(scale_texts(corpus, settings))
            rows.append(
                {"case": name, "analyst": analyst.__name__, **counts, "agreement": found and found.share}
            )
    show(f"Passage errors before and after {LABELS} labels", rows)
