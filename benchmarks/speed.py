"""Time every feature: python -m benchmarks.speed DATA [api] [commands] [dashboard] [growth]

Each case runs in a process of its own, so that its peak memory is its own. "Cold" means that the models are
downloaded but nothing has been encoded. Run it on an idle Linux or macOS machine.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import large_inputs, speed_dashboard
from benchmarks.browser import POLSCALE
from benchmarks.speed_api import BUNDESTAG, CASES, EP5, MANIFESTOS, REPEATS, SENATE
from polscale_core.places import ASSETS, cache_folder

Row = tuple[str, float, float]
"""The case, its seconds and its peak megabytes."""


def yardstick(data: Path) -> float:
    texts = [file.read_text(encoding="utf-8") for file in (data / EP5).iterdir()]
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        for text in texts:
            Counter(re.findall(r"\w+", text.lower()))
        times.append(time.perf_counter() - started)
    return min(times)


# A child inherits its parent's peak memory, so a small process stands in between.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, end="")
"""


def process(*command: object) -> tuple[float, float, list[str]]:
    """Wall seconds, peak megabytes and the lines of standard output."""
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    *lines, last = done.stdout.splitlines()
    seconds, peak = map(float, last.split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, lines


def cool(scratch: Path) -> None:
    """Use a new cache that holds only the models."""
    models, cache = cache_folder("models").resolve(), Path(tempfile.mkdtemp(dir=scratch))
    (cache / "models").symlink_to(models)
    os.environ["POLSCALE_CACHE"] = str(cache)


def api(data: Path, scratch: Path) -> Iterator[Row]:
    for name in CASES:
        cool(scratch)
        _, peak, output = process(sys.executable, "-m", "benchmarks.speed_api", data, name)
        for line in output:
            label, seconds = line.split("\t")
            yield label, float(seconds), peak


def cold_and_warm(name: str, scratch: Path, *arguments: object) -> Iterator[Row]:
    cool(scratch)
    for state in ("cold", "warm"):
        yield f"{name}, {state}", *process(*POLSCALE, *arguments, "--out", scratch / "out")[:2]


def commands(data: Path, scratch: Path) -> Iterator[Row]:
    yield "--help", *process(*POLSCALE, "--help")[:2]
    yield from cold_and_warm("scale, the example", scratch, "scale", ASSETS / "examples" / "manifestos.csv")
    yield from cold_and_warm(
        "scale ep5 --dimension auto", scratch, "scale", data / EP5, "--dimension", "auto"
    )
    quick = "scale", data / EP5, "--dimension", "auto", "--no-intervals"
    repeats = sorted(process(*POLSCALE, *quick)[:2] for _ in range(REPEATS))
    yield "the same, warm, with no intervals, median", *repeats[REPEATS // 2]
    yield from cold_and_warm("scale manifestos", scratch, "scale", data / MANIFESTOS)
    gold = (data / MANIFESTOS).with_name("gold.csv")
    runs = {
        "evaluate manifestos, warm": ("evaluate", data / MANIFESTOS, "--gold", gold),
        "scale manifestos --report, warm": ("scale", data / MANIFESTOS, "--report", scratch / "report.html"),
        "scale senate --method wordfish": ("scale", data / SENATE, "--method", "wordfish"),
        "scale bundestag --method wordshoal": ("scale", data / BUNDESTAG, "--method", "wordshoal"),
        "scale the real files, PDFs included": ("scale", data / "files"),
        "names nba": ("names", data / "names" / "nba-finals-2019" / "articles.jsonl"),
        "names brexit": ("names", data / "names" / "brexit-2016" / "articles.jsonl"),
    }
    for name, arguments in runs.items():
        yield name, *process(*POLSCALE, *arguments)[:2]


def growth(data: Path, scratch: Path) -> Iterator[Row]:
    table = scratch / "speeches.csv"
    large_inputs.speeches(data, table, words=22_000_000)
    runs = {
        "22M words by party, auto": ("--dimension", "auto"),
        "22M words by party, left–right": (),
        "22M words by 2,000 speakers, auto": ("--dimension", "auto", "--group-by", "speaker"),
        "22M words by 2,000 speakers, left–right": ("--group-by", "speaker"),
    }
    for name, options in runs.items():
        yield name, *process(*POLSCALE, "scale", table, *options)[:2]
    large_inputs.speeches(data, table, words=145_000_000)
    yield "1 GB table by party, left–right", *process(*POLSCALE, "scale", table)[:2]
    large_inputs.articles(data / "names" / "brexit-2016" / "articles.jsonl", scratch / "news.jsonl", 20_000)
    yield "names, 20,000 articles", *process(*POLSCALE, "names", scratch / "news.jsonl")[:2]


PARTS = {"api": api, "commands": commands, "dashboard": speed_dashboard.measure, "growth": growth}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    given = parser.parse_args()
    unit = yardstick(given.data)
    print(f"One yardstick is {unit:.3f} s.\n{'':62}{'seconds':>9}{'yardsticks':>12}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts or PARTS:
            for case, took, megabytes in PARTS[part](given.data.resolve(), Path(folder)):
                print(f"{part + ': ' + case:62}{took:9.2f}{took / unit:12.1f}{megabytes:9.0f}", flush=True)
