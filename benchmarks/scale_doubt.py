"""Are the intervals as wide as they should be? Split real texts in two, and compare the halves."""

from pathlib import Path

import numpy as np

from benchmarks.scale_accuracy import MANIFESTOS, load, show
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus, Text
from polscale_core.models.encoder import pieces_of
from polscale_core.settings.scale import Named, ScaleSettings
from polscale_core.text.passages import split_passages

SETTINGS = (
    ScaleSettings(),
    ScaleSettings(dimension="eu"),
    ScaleSettings(dimension="auto"),
    ScaleSettings(dimension="auto", measure="passage"),
    ScaleSettings(method="wordfish"),
)


def report(data: Path) -> None:
    rows: list[dict[str, object]] = []
    for name in (MANIFESTOS[1], "es-congreso-2020"):
        corpus = load(data, name)[0]
        for split in ("random passages", "first and second half"):
            halves = [
                Corpus(half) for half in zip(*(_halved(text, split) for text in corpus.texts), strict=True)
            ]
            rows += [{"set": name, "split": split, **_compared(halves, settings)} for settings in SETTINGS]
    show("Halves, scaled apart. Right intervals give a gap ratio of 1 and 95% agreement", rows)


def _halved(text: Text, split: str) -> list[Text]:
    passages = split_passages([text.content], text.language, pieces_of)
    order = np.arange(len(passages.parts))
    if split == "random passages":
        order = np.random.default_rng(0).permutation(order)
    halves = (passages.quoted(np.sort(rows)).to_pylist() for rows in np.array_split(order, 2))
    return [Text.of(text.label, "\n\n".join(half), text.language) for half in halves]


def _compared(halves: list[Corpus], settings: ScaleSettings) -> dict[str, object]:
    first, second = (scale_texts(half, settings).table.set_index("label").sort_index() for half in halves)
    gap = first["position"] - second["position"]
    if not isinstance(settings.axis, Named):
        axes = first["language"] if settings.method == "wordfish" else np.zeros(len(first))
        for _, part in first.groupby(axes):
            other = second["position"][part.index]
            gap[part.index] = (own := part["position"]) - other * np.sign(own.corr(other))
            gap[part.index] -= gap[part.index].mean()
    gap = gap.dropna()
    expected = np.hypot(first["high"] - first["position"], second["high"] - second["position"])[gap.index]
    ratio = np.sqrt((gap**2).mean() / (expected**2).mean()) * 1.96
    return {"scale": settings.title, "gap ratio": ratio, "agreement": (gap.abs() <= expected).mean()}
