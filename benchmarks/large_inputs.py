"""Inputs of ten times the usual size, made from real ones."""

import csv
import itertools
import json
import random
from pathlib import Path

import pandas as pd

from polscale_core.corpus import Corpus, Text

SPEAKERS, WORDS_PER_SPEECH = 2000, 350


def _real_words(data: Path) -> list[list[str]]:
    """The words of each shared party text and news topic that has spaces."""
    texts = [file.read_text(encoding="utf-8") for file in sorted(data.glob("scaling/*/texts/*.txt"))]
    for file in sorted(data.glob("speeches/*/speeches.csv.gz")):
        texts += pd.read_csv(file).groupby("party")["text"].agg(" ".join).tolist()
    for file in sorted(data.glob("names/*/articles.jsonl")):
        texts.append(" ".join(pd.read_json(file, lines=True)["text"]))
    return [words for text in texts if len(words := text.split()) > len(text) / 12]


def speeches(data: Path, target: Path, *, words: int) -> None:
    """All the real text, cut into speeches. Where that is too little, it is cut again at other places."""
    sources, written = _real_words(data), 0
    total = sum(map(len, sources))
    with target.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["speaker", "party", "text"])
        for offset in itertools.count(0, 17):
            before = 0
            for source in sources:
                for start in range(offset, len(source), WORDS_PER_SPEECH):
                    speaker, speech = (
                        (before + start) * SPEAKERS // total,
                        source[start : start + WORDS_PER_SPEECH],
                    )
                    writer.writerow([f"Speaker {speaker}", f"Party {speaker // 100}", " ".join(speech)])
                    if (written := written + len(speech)) >= words:
                        return
                before += len(source)


def articles(source: Path, target: Path, count: int) -> None:
    real = [json.loads(line) for line in source.read_bytes().splitlines()]
    draw = random.Random(0)
    with target.open("w", encoding="utf-8") as stream:
        for number in range(count):
            first, second = draw.sample(real, 2)
            paragraphs = first["text"].split("\n\n") + second["text"].split("\n\n")[-1:]
            print(json.dumps(first | {"id": number, "text": "\n\n".join(paragraphs)}), file=stream)


def invented_news(*, people: int, articles: int, paragraphs: int) -> tuple[Corpus, list[str]]:
    """Two camps whose members are named by Zipf's law, three to a paragraph."""
    draw = random.Random(0)
    names = [f"Ann Q{chr(97 + number // 26)}{chr(97 + number % 26)}son" for number in range(people)]
    weights = [1 / rank for rank in range(1, people // 2 + 1)]

    def paragraph(camp: int) -> str:
        ranks = draw.choices(range(people // 2), weights, k=3)
        return "{} and {} met {}.".format(
            *(names[2 * rank + (camp + (draw.random() < 0.2)) % 2] for rank in ranks)
        )

    contents = ("\n\n".join(paragraph(number) for _ in range(paragraphs)) for number in range(articles))
    return Corpus(tuple(Text.of(str(number), text, "en") for number, text in enumerate(contents))), names
