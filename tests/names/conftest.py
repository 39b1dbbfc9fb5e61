import numpy as np
import pytest

from polscale_core.analysis.camps import NameEdit, NameSettings, split_names
from polscale_core.corpus import Corpus, Text
from polscale_core.places import ASSETS
from polscale_core.readers import read


@pytest.fixture(scope="session")
def news():
    return read(ASSETS / "examples" / "election-news.jsonl", articles=True)


@pytest.fixture(scope="session")
def split(news):
    return split_names(news)


@pytest.fixture(scope="session")
def corpus_of():
    def build(*articles, language="en"):
        pairs = [article if isinstance(article, tuple) else (language, article) for article in articles]
        return Corpus(tuple(Text.of(f"a{number}", text, code) for number, (code, text) in enumerate(pairs)))

    return build


@pytest.fixture(scope="session")
def listing():
    def settings(*names, **others):
        return NameSettings(edits=tuple(map(NameEdit, names)), listed_only=True, **others)

    return settings


@pytest.fixture(scope="session")
def invented(corpus_of, listing):
    """Articles in which each name comes from the article's own camp with the probability `loyalty`."""

    def build(seed, loyalty, sizes=(6, 6), articles=120):
        random = np.random.default_rng(seed)
        camps = [
            [f"Ann {side}{letter}son" for letter in "abcdefghijkl"[:size]]
            for side, size in zip("RS", sizes, strict=True)
        ]

        def name(side):
            camp = camps[side if random.random() < loyalty else 1 - side]
            weights = 1 / np.arange(1, len(camp) + 1)
            return random.choice(camp, p=weights / weights.sum())

        texts = [
            "\n\n".join(f"On day {number} {name(number % 2)} met {name(number % 2)}." for _ in range(3))
            for number in range(articles)
        ]
        return corpus_of(*texts), listing(*camps[0], *camps[1])

    return build
