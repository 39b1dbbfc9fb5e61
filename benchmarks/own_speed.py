"""Seconds for an own dimension on 51 manifestos: python -m benchmarks.own_speed DATA

It starts with the models on disk and nothing encoded, and leaves your own cache alone.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.own_dimensions import reference
from benchmarks.scale_accuracy import MANIFESTOS, load
from polscale_core.analysis.scale_results import scale_results
from polscale_core.jobs.teaching import preview
from polscale_core.places import cache_folder
from polscale_core.settings.corrections import Correction
from polscale_core.settings.scale import ScaleSettings


def report(data: Path) -> None:
    start, processor = time.perf_counter(), time.process_time()

    def lap(name: str) -> None:
        nonlocal start, processor
        memory = psutil.Process().memory_info().rss / 1e9
        print(
            f"{name}: {time.perf_counter() - start:.1f} s ({time.process_time() - processor:.1f} s of CPU), {memory:.1f} GB"
        )
        start, processor = time.perf_counter(), time.process_time()

    corpus, first = load(data, MANIFESTOS[0])[0], reference(data, "immigration")
    reworded = replace(first, high=("Far fewer migrants should be let in.", *first.high[1:]))
    steps = {
        "Reading the files, and a new dimension": first,
        "A reworded statement": reworded,
        "The slider": replace(reworded, relevance=0.7),
        "Keywords that narrow": replace(reworded, never_words=("visa", "student")),
        "Keywords that widen": replace(reworded, also_words=("asyl", "asiel", "border")),
    }
    for name, dimension in steps.items():
        results = scale_results(corpus, ScaleSettings(dimension=dimension))
        passages = results["counted-passages"]["passage"]
        lap(name)
    correction = Correction(passages[0], "off topic")
    scale_results(corpus, ScaleSettings(dimension=reworded, corrections=(correction,)))["passages-to-label"]
    lap("A correction, and the next passage to label")
    preview(corpus, reference(data, "environment"))
    lap("The first matches of new poles")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        Path(cache, "models").symlink_to(cache_folder("models"))
        os.environ["POLSCALE_CACHE"] = cache
        report(Path(sys.argv[1]))
