"""Inputs of ten times the usual size, made by drawing from real ones. Their vocabulary does not grow."""

import csv
import json
import random
import re
from pathlib import Path

from polscale_core.corpus import Corpus, Text

SPEAKERS, PARTIES = 2000, 20


def speeches(folder: Path, target: Path, *, megabytes: int) -> None:
    pools = [re.split(r"(?<=\.)\s", file.read_text(encoding="utf-8")) for file in sorted(folder.iterdir())]
    draw = random.Random(0)
    with target.open("w", encoding="utf-8", newline="") as stream:
        writer, size = csv.writer(stream), 0
        writer.writerow(["speaker", "party", "text"])
        while size < megabytes * 1e6:
            speaker = draw.randrange(SPEAKERS)
            speech = " ".join(draw.choices(pools[speaker % PARTIES % len(pools)], k=14))
            size += writer.writerow([f"Speaker {speaker}", f"Party {speaker % PARTIES}", speech])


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
