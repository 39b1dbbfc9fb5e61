"""The cases that time the Python API. Each prints lines of a label, a tab and seconds."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

import polscale_core as polscale
from benchmarks.large_inputs import invented_news
from polscale_core.analysis.camps import NameEdit
from polscale_core.corpus import Corpus, Text

EP5 = "scaling/ep5-semscale-sample/texts"
MANIFESTOS = "scaling/manifestos-2015-2019/texts"
SENATE = "scaling/us-senate-press-2005-2007/texts"
BUNDESTAG = "speeches/de-bundestag-2019/speeches.csv.gz"
BREXIT = "names/brexit-2016/articles.jsonl"
REPEATS = 5


@contextmanager
def timed(label: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{label}\t{time.perf_counter() - started}")


def aggregation(data: Path) -> None:
    from polscale_core import memory
    from polscale_core.text import words

    settings = polscale.ScaleSettings(dimension="auto", intervals=False)
    polscale.scale_texts(polscale.read(data / EP5), settings)
    times = []
    for _ in range(REPEATS):
        # Only the encoded pieces and the loaded models may be reused. spaCy's tokenizer remembers strings too.
        memory.forget()
        words._tokenizer.cache_clear()
        words._tokenizer("en")
        started = time.perf_counter()
        polscale.scale_texts(polscale.read(data / EP5), settings)
        times.append(time.perf_counter() - started)
    print(f"aggregation of ep5, from files, median\t{np.median(times)}")


def _aligned(label: str, corpus: Corpus) -> None:
    polscale.scale_texts(corpus, polscale.ScaleSettings(as_published=True, intervals=False))
    with timed(label):
        polscale.scale_texts(
            corpus, polscale.ScaleSettings(as_published=True, measure="alignment", intervals=False)
        )


def alignment(data: Path) -> None:
    split = [(text.label, text.content.split()) for text in polscale.read(data / SENATE).texts]
    cut = [Text.of(label, " ".join(words[:15_000]), "en") for label, words in split if len(words) >= 15_000]
    _aligned("alignment of 25 texts of 15,000 words", Corpus(tuple(cut[:25])))


def long_alignment(data: Path) -> None:
    """Two languages share few words, which is the hard case."""
    texts = [
        text for folder in data.glob("scaling/manifestos-*/texts") for text in polscale.read(folder).texts
    ]
    words = {code: " ".join(t.content for t in texts if t.language == code).split() for code in ("nl", "pt")}
    long = [Text.of(code, " ".join(each[:400_000]), code) for code, each in words.items()]
    short = [Text.of(f"{code} short", " ".join(each[:50]), code) for code, each in words.items()]
    _aligned("alignment of two texts of 400,000 words", Corpus((*long, *short)))


def wordfish(data: Path) -> None:
    from polscale_core.methods.wordfish import wordfish
    from polscale_core.models.encoder import pieces_of
    from polscale_core.text.index import index_corpus

    counts = index_corpus(polscale.read(data / SENATE), pieces_of).counts
    counts = counts[:, np.flatnonzero((counts > 0).sum(axis=0) >= 2)]
    with timed(f"Wordfish fit of senate, {counts.shape[0]} × {counts.shape[1]:,}"):
        wordfish(counts)


def left_right(data: Path) -> None:
    with timed("left–right of 25 manifestos, cold"):
        corpus = polscale.read(sorted((data / MANIFESTOS).iterdir())[::2][:25])
        polscale.scale_texts(corpus)
    with timed("the same, with another seed"):
        polscale.scale_texts(corpus, polscale.ScaleSettings(seed=1))


def names(data: Path) -> None:
    with timed("names in brexit, from the file, cold"):
        corpus = polscale.read(data / BREXIT, articles=True)
        polscale.split_names(corpus)
    with timed("the same, with another alpha"):
        polscale.split_names(corpus, polscale.NameSettings(alpha=0.6))


def name_sliders(data: Path) -> None:
    corpus, people = invented_news(people=100, articles=5000, paragraphs=10)
    settings = polscale.NameSettings(top=100, edits=tuple(map(NameEdit, people)), listed_only=True)
    polscale.split_names(corpus, settings)
    for slider, moved in (("alpha", replace(settings, alpha=0.6)), ("beta", replace(settings, beta=0.2))):
        with timed(f"{slider} at 100 names and 50,000 blocks"):
            polscale.split_names(corpus, moved)


def spacy_names(data: Path) -> None:
    from polscale_core.models.pipelines import default_pipeline, load_pipeline

    texts = [text.content for text in polscale.read(data / BREXIT, articles=True).texts]
    pipeline = load_pipeline(default_pipeline("en"))
    with timed("peer: spaCy's nlp.pipe on brexit, names only"):
        sum(len(document.ents) for document in pipeline.pipe(texts, batch_size=32))


CASES = {
    case.__name__: case
    for case in (
        aggregation,
        alignment,
        long_alignment,
        wordfish,
        left_right,
        names,
        name_sliders,
        spacy_names,
    )
}

if __name__ == "__main__":
    CASES[sys.argv[2]](Path(sys.argv[1]))
