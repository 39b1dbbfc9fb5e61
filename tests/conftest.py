from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from polscale_core.corpus import Corpus, Text
from polscale_core.places import ASSETS
from polscale_core.readers import read

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("POLSCALE_DATA", str(tmp_path / "kept"))


@pytest.fixture(scope="session")
def manifestos():
    return read(ASSETS / "examples" / "manifestos.csv")


@pytest.fixture(scope="session")
def manifesto_folder(manifestos, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manifestos")
    for text in manifestos.texts:
        (folder / f"{text.label}.txt").write_text(text.content, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def planted():
    """Seven texts whose share of sentences from one side rises evenly, from t0 to t6."""
    random, sides = np.random.default_rng(0), pd.read_csv(Path(__file__).with_name("sides.csv"))
    texts = []
    for step in range(7):
        sentences = [
            *random.choice(sides["left"], 360 - 60 * step),
            *random.choice(sides["right"], 60 * step),
        ]
        texts.append(Text.of(f"t{step}", " ".join(random.permutation(sentences)), "en"))
    return Corpus(tuple(texts))


@pytest.fixture(scope="session")
def speeches(manifestos):
    """The English examples, cut up as the speeches of three members of each party on five days."""
    days = ["2023-11-02", "2023-11-20", "2023-12-31", "2024-04-01", "2024-04-30"]
    english = [text for text in manifestos.texts if text.language == "en"]
    texts = dict(zip(["Amber", "Blue", "Coral", "Denim", "Ecru", "Fawn"], english, strict=True))
    return pd.DataFrame(
        {
            "speaker": f"{'ABC'[number % 3]}. {party[:4]}",
            "party": party,
            "date": days[number % 5],
            "text": " ".join(words),
        }
        for party, text in texts.items()
        for number, words in enumerate(np.array_split(text.content.split(), 12))
    )
