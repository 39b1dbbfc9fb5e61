"""Two small networks on the encoder, which carry over to all its languages. training/people.py makes the weights."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import expit, softmax

from polscale_core.methods.arrays import unit
from polscale_core.models.encoder import MAX_PIECES, encode_pieces, piece_splitter, piece_states
from polscale_core.places import ASSETS

FOLDER = ASSETS / "names"
OTHER, ATTACK, TITLE, OBSERVER, COUNTRY, PARTY, OFFICE = range(7)
ROLES = (TITLE, OBSERVER, OFFICE)


def word_kinds(words: Sequence[str]) -> np.ndarray:
    """For each word, the probability of each kind. An observer is a judge, a journalist or the like."""
    vectors = encode_pieces(piece_splitter().encode(list(words)), "Reading the words around the names")
    return softmax(_forward("word-kinds", unit(vectors)), axis=1)


def name_chances(passages: Sequence[str]) -> list[np.ndarray]:
    """The tagger: for each letter of each passage, the probability that it is part of a person's name."""
    if not passages:
        return []
    spans, features = zip(*piece_features(passages), strict=True)
    by_piece = iter(expit(_forward("tagger", np.concatenate(features))[:, 0]).tolist())
    chances = [np.zeros(len(passage)) for passage in passages]
    for letters, pieces in zip(chances, spans, strict=True):
        for start, end in pieces:
            letters[start:end] = next(by_piece)
    return chances


def piece_features(passages: Sequence[str]) -> list[tuple[list[tuple[int, int]], np.ndarray]]:
    """For each passage, the spans of its pieces and a row for each piece."""
    split = [piece_splitter().encode(passage, out_type="offset_mapping") for passage in passages]
    states = piece_states([pieces["ids"] for pieces in split], "Finding people")
    # The encoder mixes the whole passage's meaning into every state, so the mean is taken out.
    return [
        (pieces["offsets"][:MAX_PIECES], (each - each.mean(axis=0))[1:-1])
        for pieces, each in zip(split, states, strict=True)
    ]


def _forward(network: str, rows: np.ndarray) -> np.ndarray:
    inner, outer, inner_bias, outer_bias = _weights(network)
    return np.maximum(rows @ inner + inner_bias, 0) @ outer + outer_bias


@cache
def _weights(network: str) -> list[np.ndarray]:
    with np.load(FOLDER / f"{network}.npz") as arrays:
        return [array.astype(np.float32) for array in arrays.values()]
