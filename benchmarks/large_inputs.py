"""Inputs of ten times the usual size, made by drawing from real ones. Their vocabulary does not grow."""

import csv
import json
import random
import re
from pathlib import Path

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
