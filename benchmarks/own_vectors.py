"""Join real German and English word vectors with the translation matrix, and scale manifestos with them.

python -m benchmarks.own_vectors DATA GERMAN_PIPELINE ENGLISH_PIPELINE freedict-deu-eng.dict.dz
"""

import gzip
import re
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import spacy
from gensim.models import KeyedVectors

from benchmarks.scale_accuracy import MANIFESTOS, load, show, subset
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import evaluate
from polscale_core.models.own_vectors import OwnVectors, translation_quality
from polscale_core.models.vector_files import load_vectors
from polscale_core.settings.scale import ScaleSettings

WORDS, DICTIONARY_WORDS = 200_000, 4_200


def exported(pipeline: str, path: Path, uses: Counter[str]) -> str:
    """Vector files list common words first, but spaCy's English rows are in no order: `uses` sorts them."""
    vocabulary = spacy.load(pipeline, enable=[]).vocab
    words: dict[int, str] = {}
    for key, row in vocabulary.vectors.key2row.items():
        words.setdefault(row, vocabulary.strings[key])
    rows = [row for row in sorted(words) if words[row].isalpha()]
    rows = sorted(rows, key=lambda row: -uses[words[row]])[:WORDS]
    model = KeyedVectors(vocabulary.vectors.shape[1])
    model.add_vectors([words[row] for row in rows], vocabulary.vectors.data[rows])
    model.save_word2vec_format(str(path), binary=True)
    return str(path)


def freedict_pairs(path: str, commonest: list[str]) -> tuple[tuple[str, str, str], ...]:
    """The one-word translations of the commonest German words that the dictionary has."""
    translations: dict[str, set[str]] = {}
    for head, line in re.findall(r"(?m)^(\w+) /.*\n(.*)", gzip.decompress(Path(path).read_bytes()).decode()):
        senses = (sense.strip() for sense in re.sub(r"<.*?>|\[.*?]", "", line).lower().split(","))
        translations.setdefault(head.lower(), set()).update(filter(str.isalpha, senses))
    heads = [word for word in dict.fromkeys(commonest) if translations.get(word)][:DICTIONARY_WORDS]
    return tuple(("de", head, word) for head in heads for word in sorted(translations[head]))


def main(data: str, german: str, english: str, freedict: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        speeches = load(Path(data), "ep5-semscale-sample")[0].texts
        uses = Counter(word for text in speeches for word in re.findall(r"\w+", text.content))
        files = (
            ("de", exported(german, Path(folder) / "de", Counter())),
            ("en", exported(english, Path(folder) / "en", uses)),
        )
        for attempt in ("first", "second"):
            started = time.perf_counter()
            words = load_vectors(files[0][1]).words
            print(f"The {attempt} load of {len(words):,} vectors took {time.perf_counter() - started:.2f} s")
        corpus, gold = load(Path(data), MANIFESTOS[0])
        corpus, rows = subset(corpus, gold.index[gold["language"].isin(["de", "en"])]), []
        found = OwnVectors(files)
        for own in (replace(found, dictionary=freedict_pairs(freedict, words.to_pylist())), found):
            scale = scale_texts(corpus, ScaleSettings(vectors=own, intervals=False))
            row = translation_quality(own).iloc[0].to_dict() | {
                "lowest coverage": scale.table["coverage"].min()
            }
            rows.append(
                row
                | {f"|r| {c}": evaluate(scale, gold[c]).scores["value"][1] for c in ("lrgen", "eu_position")}
            )
        show(f"{len(corpus)} German and English manifestos, aggregation", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
