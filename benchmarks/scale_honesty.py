"""Checks of the built-in dimensions that need no gold: swapped names and deleted issues."""

import re
from pathlib import Path

import pandas as pd

from benchmarks.scale_accuracy import MANIFESTOS, load, show, subset
from polscale_core.analysis.scale.issues import issue_profile
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus, Text

LEFT = ("Labour", "Green Party", "SNP", "Plaid Cymru", "Miliband", "SPD", "DIE LINKE", "GRÜNEN")
RIGHT = ("Conservative", "UKIP", "Tory", "Tories", "Cameron", "CDU", "AfD", "Freie Demokraten")
ISSUE_WORDS = {
    "immigration": "migra|asyl|refugee|fl[üu]cht|wander|ausländ|border|grenz|visa|integration|einbürg|abschieb|deport|"
    "staatsbürg|staatsangeh|citizenship|foreign nation|aufenthalt|herkunft|bleibe|islam|muslim|free movement",
    "religion": "relig|church|kirche|faith|glaube|christ|islam|muslim|abortion|abtreib|schwanger|marri|\\behe|sex|lgbt|"
    "gay|lesb|schwul|trans|queer|geschlecht|gender|sterbe|dying|drug|droge|cannabis|prostitut|famil",
}


def report(data: Path) -> None:
    corpus, gold = load(data, MANIFESTOS[0])
    corpus = subset(corpus, gold.index[gold["country"].isin(["GB", "DE"])])
    swaps = dict(zip(LEFT + RIGHT, RIGHT + LEFT, strict=True))
    swapped = [
        Text.of(text.label, re.sub("|".join(swaps), lambda name: swaps[name[0]], text.content), text.language)
        for text in corpus.texts
    ]
    shifts = (_scores(Corpus(tuple(swapped))) - _scores(corpus)).abs()
    show("Shift of scores with names swapped", shifts.agg(["mean", "max"]).reset_index().to_dict("records"))
    kept = [
        {
            "issue": issue,
            "texts": len(corpus),
            "keep a score": _scores(_without(corpus, words))[issue].count(),
        }
        for issue, words in ISSUE_WORDS.items()
    ]
    show("With the sentences on an issue deleted", kept)


def _scores(corpus: Corpus) -> pd.DataFrame:
    return issue_profile(scale_texts(corpus)).pivot(index="label", columns="dimension", values="score")


def _without(corpus: Corpus, words: str) -> Corpus:
    def rest(text: Text) -> str:
        sentences = re.split(r"(?<=[.!?])\s+", text.content)
        return " ".join(each for each in sentences if not re.search(words, each, re.IGNORECASE))

    return Corpus(tuple(Text.of(text.label, rest(text), text.language) for text in corpus.texts))
