"""Placing and differences: python -m benchmarks.tracking DATA [placing] [differences] [built-in] [own]

Two halves of one party's words hold the same views, so about one pair in twenty should be called different.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.own_dimensions import reference
from benchmarks.word_methods import BY_PARTY, METHODS, parliaments
from polscale_core import ScaleSettings, difference, place_texts, read, scale_texts
from polscale_core.analysis.scale.difference import difference_in
from polscale_core.analysis.scale_results import as_results
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.corpus import Corpus, Text

SEEDS = range(3)
FRESH_SEEDS = range(3, 6)  # The built-in intervals were designed on the first three.
MANIFESTOS, SPEECHES = "scaling/manifestos-2009-2011", "scaling/es-congreso-2020"
WORDS_PER_BLOCK, MOST_BLOCKS = 300, 40
OWN = "immigration", "environment", "redistribution"


def placing(data: Path) -> None:
    """Fit on a random half of the debates, and place the other half."""
    rows = []
    for name, (speeches, _) in parliaments(data).items():
        debate = speeches["debate"].factorize()[0]
        for seed in SEEDS:
            is_new = np.random.default_rng(seed).random(debate.max() + 1)[debate] < 0.5
            old, new = read(speeches[~is_new], BY_PARTY), read(speeches[is_new], BY_PARTY)
            for method, settings in METHODS.items():
                placed = place_texts(new, scale_texts(old, settings))
                both = placed.table.pivot(index="party", columns="placement")
                before, after = both["position"].to_numpy(float).T
                slope = np.polyfit(before, after, 1)[0]
                moved = sum(difference(placed, *labels).is_real for labels in both["label"].to_numpy())
                rows.append({"method": method, "set": name, "slope": slope, "real": moved, "of": len(both)})
    table = pd.DataFrame(rows).groupby(["method", "set"]).agg({"slope": "mean", "real": "sum", "of": "sum"})
    print(table.round(2), flush=True)


def differences(data: Path) -> None:
    """Split each party's speeches in two at random, and fit all the halves."""
    called: dict[str, list[bool]] = defaultdict(list)
    for speeches, _ in parliaments(data).values():
        for seed in SEEDS:
            half = np.random.default_rng(seed).choice([" A", " B"], len(speeches))
            corpus = read(speeches.assign(party=speeches["party"] + half), BY_PARTY)
            for method, settings in METHODS.items():
                called[method] += _verdicts(corpus, settings, "A", "B")
    _show(called)


def built_in(data: Path) -> None:
    for folder in (MANIFESTOS, SPEECHES):
        _named(data / folder, {name: ScaleSettings(dimension=name) for name in BUILT_IN_NAMES}, FRESH_SEEDS)


def own(data: Path) -> None:
    _named(
        data / MANIFESTOS, {name: ScaleSettings(dimension=reference(data, name)) for name in OWN}, SEEDS[:1]
    )


def _named(folder: Path, dimensions: dict[str, ScaleSettings], seeds: range) -> None:
    called: dict[str, list[bool]] = defaultdict(list)
    for seed in seeds:
        corpus = Corpus(tuple(_halves(folder, np.random.default_rng(seed))))
        for name, settings in dimensions.items():
            for twin, case in (("B", "halves"), ("planted", "planted")):
                verdicts = _verdicts(corpus, settings, "A", twin)
                called[f"{name}, {case}"] += verdicts
                called[f"all, {case}"] += verdicts
    print(folder.name)
    _show(dict(sorted(called.items())))


def _halves(folder: Path, random: np.random.Generator) -> Iterator[Text]:
    """Halves A and B of each text's blocks. In "planted", half of B is from the party furthest away on left–right."""
    gold = pd.read_csv(folder / "gold.csv", index_col="label")["lrgen"]
    texts = read(folder / "texts").texts
    blocks = {text.label: _blocks(text.content) for text in texts}
    for text in texts:
        rivals = gold[[other.label for other in texts if other.language == text.language]]
        own, other = blocks[text.label], blocks[(rivals - gold[text.label]).abs().idxmax()]
        in_a = random.permutation(len(own)) % 2 == 0
        second = own[~in_a]
        planted = [*second[::2], *random.permutation(other)[: len(second) // 2]]
        for name, chosen in (("A", own[in_a]), ("B", second), ("planted", planted)):
            yield Text.of(f"{text.label} {name}", "\n\n".join(chosen), text.language)


def _blocks(content: str) -> np.ndarray:
    """Stretches of words, spread through the text."""
    words = content.split(" ")
    blocks = [
        " ".join(words[start : start + WORDS_PER_BLOCK]) for start in range(0, len(words), WORDS_PER_BLOCK)
    ]
    return np.array(blocks[:: -(-len(blocks) // MOST_BLOCKS)], object)


def _verdicts(corpus: Corpus, settings: ScaleSettings, first: str, second: str) -> list[bool]:
    """For each pair of texts whose labels differ in these endings, and that both have a position."""
    scale = scale_texts(corpus, settings)
    labels, results = set(scale.placed["label"]), as_results(scale)
    pairs = [(label, label.removesuffix(first) + second) for label in labels if label.endswith(first)]
    return [difference_in(results, *pair).is_real for pair in pairs if pair[1] in labels]


def _show(called: dict[str, list[bool]]) -> None:
    for case, verdicts in called.items():
        print(f"{case:28}{sum(verdicts):4} of {len(verdicts):3} called different", flush=True)


PARTS = {"placing": placing, "differences": differences, "built-in": built_in, "own": own}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
