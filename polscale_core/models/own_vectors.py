"""The analyst's own word vectors, joined into one space."""

from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.methods.arrays import mutual_neighbours
from polscale_core.methods.glavas import translation_matrix, translation_ranks
from polscale_core.models.encoder import encode
from polscale_core.models.vector_files import VectorFile, load_vectors, spelled, stamp
from polscale_core.settings.vectors import OwnVectors
from polscale_core.text.index import Index

PAIRED_WORDS = 8_000
CANDIDATES = 20_000
HELD_OUT = 200
MIN_PAIRS = 20
MIN_P_AT_5 = 0.1


def stamps(own: OwnVectors | None) -> tuple[str, ...]:
    """Changes whenever one of the files does."""
    return tuple(stamp(path) for _, path in own.files) if own else ()


def joined_vectors(index: Index, own: OwnVectors) -> tuple[np.ndarray, np.ndarray]:
    """The words of the index that have a vector, and those vectors."""
    paths, known, blocks = dict(own.files), [], []
    for code, language in enumerate(index.languages):
        if path := paths.get(language) or paths.get(""):
            file, numbers = load_vectors(path), np.flatnonzero(index.word_language == code)
            prefix = f"{language}__" if file.prefixed else ""
            rows = file.rows([prefix + index.words[number] for number in numbers])
            vectors = file.vectors[rows[rows >= 0]]
            if language in paths and language != own.target:
                vectors = vectors @ _bridge(own, language, stamps(own))[0]
            usable = vectors.any(axis=1)
            known.append(numbers[rows >= 0][usable])
            blocks.append(vectors[usable])
    if not known:
        raise PolScaleError(f"No vector file is for the texts' languages: {', '.join(index.languages)}.")
    return np.concatenate(known), np.concatenate(blocks)


def translation_quality(own: OwnVectors) -> pd.DataFrame:
    """P@1 and P@5 of each translation matrix, on words that it was not fitted to."""
    sources = [language for language, _ in own.files if language != own.target]
    return pd.DataFrame([_bridge(own, language, stamps(own))[1] for language in sources])


@remembered(16)
def _bridge(own: OwnVectors, language: str, _stamp: tuple[str, ...]) -> tuple[np.ndarray, dict[str, object]]:
    source, target = (load_vectors(dict(own.files)[each]) for each in (language, own.target))
    given = [pair[1:] for pair in own.dictionary if pair[0] == language]
    words = given or _encoder_pairs(source, target)
    pairs = np.column_stack([source.rows([a for a, _ in words]), target.rows([b for _, b in words])])
    pairs = np.unique(pairs[(pairs >= 0).all(axis=1)], axis=0)
    heads = np.unique(pairs[:, 0])
    if len(heads) < MIN_PAIRS:
        raise PolScaleError(
            f"Only {len(heads)} {language}–{own.target} word pairs are in both vector files. "
            "Check the files' languages, or give a dictionary with a few thousand pairs."
        )
    # Whole words are held out, so that no other translation of a test word is among the training pairs.
    tested = np.random.default_rng(0).choice(heads, min(HELD_OUT, len(heads) // 10), replace=False)
    training = pairs[~np.isin(pairs[:, 0], tested)]
    matrix = translation_matrix(source.vectors[training[:, 0]], target.vectors[training[:, 1]])
    answers = [pairs[pairs[:, 0] == word, 1] for word in tested]
    common = np.unique(target.rows(target.words[:CANDIDATES].to_pylist()))
    candidates = np.union1d(common, np.concatenate(answers))
    right = [np.searchsorted(candidates, rows).tolist() for rows in answers]
    ranks = translation_ranks(source.vectors[tested] @ matrix, target.vectors[candidates], right)
    if (ranks <= 5).mean() < MIN_P_AT_5:
        raise PolScaleError(
            f"The {language} and {own.target} vectors could not be joined: P@5 is {(ranks <= 5).mean():.0%}. "
            "Check that each file lists common words first, or give a dictionary with a few thousand pairs."
        )
    return matrix, {
        "source": language,
        "target": own.target,
        "pairs_from": "dictionary" if given else "encoder",
        "training_pairs": len(training),
        "test_words": len(tested),
        "p_at_1": float((ranks <= 1).mean()),
        "p_at_5": float((ranks <= 5).mean()),
    }


def _encoder_pairs(source: VectorFile, target: VectorFile) -> list[tuple[str, ...]]:
    left, right = (
        list(dict.fromkeys(filter(str.isalpha, file.words[:CANDIDATES].to_pylist())))[:PAIRED_WORDS]
        for file in (source, target)
    )
    if not left or not right:
        return []
    # The encoder misreads a German noun in lower case, and many other words with a capital.
    meanings = (encode(words) + encode([word.title() for word in words]) for words in (left, right))
    return [(left[i], right[j]) for i, j in zip(*mutual_neighbours(*meanings), strict=True)]


def save_joined(index: Index, own: OwnVectors, path: Path) -> None:
    """Write the joined vectors of the index's words as one binary word2vec file with `en__word` prefixes."""
    from gensim.models import KeyedVectors

    known, vectors = joined_vectors(index, own)
    words = [spelled(f"{index.languages[index.word_language[i]]}__{index.words[i]}") for i in known]
    model = KeyedVectors(vectors.shape[1])
    model.add_vectors(words, vectors)
    for rank, word in enumerate(words):  # gensim writes in order of count, and warns without one.
        model.set_vecattr(word, "count", len(words) - rank)
    model.save_word2vec_format(str(path), binary=True)
