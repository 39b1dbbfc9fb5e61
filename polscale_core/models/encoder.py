"""The multilingual sentence encoder: passages and subword pieces to vectors in one space for all languages."""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from polscale_core.methods.arrays import WORKERS
from polscale_core.models import vector_cache
from polscale_core.models.conversion import PIECES_FILE, SMALL, Model, build_encoder
from polscale_core.models.store import built_once
from polscale_core.progress import Step

MAX_PIECES = 126  # The longest input that the model was trained on, less its two markers.
PIECES_PER_BATCH = 400
BATCHES_PER_SAVE = 24


def _folder(model: Model) -> Path:
    return built_once("models", f"encoder-{model.revision[:8]}", partial(build_encoder, model))


@cache
def piece_splitter() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=(_folder(SMALL) / PIECES_FILE).read_bytes())


def pieces_of(paragraph: str) -> list[str]:
    return list(piece_splitter().encode(paragraph, out_type=str))


@cache
def _network(model: Model) -> Any:
    import ctranslate2

    return ctranslate2.Encoder(
        str(_folder(model)), compute_type="int8", inter_threads=WORKERS, intra_threads=1
    )


def encode(passages: Sequence[str], model: Model = SMALL) -> np.ndarray:
    """One vector for each passage."""
    return encode_pieces(piece_splitter().encode(list(passages)), "Reading passages", model)


def encode_pieces(sequences: Sequence[Sequence[int]], label: str, model: Model = SMALL) -> np.ndarray:
    """One vector for each sequence of piece numbers, from the cache where it has been seen before."""
    keys = [
        hashlib.sha256(model.revision.encode() + array("i", pieces[:MAX_PIECES]).tobytes()).digest()[:16]
        for pieces in sequences
    ]
    vectors = vector_cache.fetch(keys)
    missing = {
        key: pieces[:MAX_PIECES] for key, pieces in zip(keys, sequences, strict=True) if key not in vectors
    }
    if missing:
        forward = partial(_forward, _network(model))
        batches = list(_batches(missing))
        step = Step(label, sum(len(pieces) + 2 for pieces in missing.values()))
        with ThreadPoolExecutor(WORKERS) as workers:
            for start in range(0, len(batches), BATCHES_PER_SAVE):
                fresh: dict[bytes, bytes] = {}
                for encoded in workers.map(forward, batches[start : start + BATCHES_PER_SAVE]):
                    fresh |= encoded
                vector_cache.keep(fresh)
                vectors |= fresh
                step.advance(sum(len(missing[key]) + 2 for key in fresh))
    stored = np.frombuffer(b"".join(vectors[key] for key in keys), np.float16)
    return stored.reshape(-1, model.width).astype(np.float32)


def _batches(sequences: dict[bytes, Sequence[int]]) -> Iterator[dict[bytes, Sequence[int]]]:
    """Batches of equal length. Without padding, a vector does not depend on what was encoded beside it."""
    ordered = sorted(sequences.items(), key=lambda item: len(item[1]))
    for length, group in groupby(ordered, key=lambda item: len(item[1])):
        items, size = list(group), PIECES_PER_BATCH // (length + 2)
        for start in range(0, len(items), size):
            yield dict(items[start : start + size])


def _forward(network: Any, batch: dict[bytes, Sequence[int]]) -> dict[bytes, bytes]:
    # The network numbers pieces one higher than the splitter: 0 and 2 mark the ends, and 3 is unknown.
    inputs = [[0, *(piece + 1 if piece else 3 for piece in pieces), 2] for pieces in batch.values()]
    states = np.asarray(network.forward_batch(inputs).last_hidden_state)
    return dict(zip(batch, map(bytes, states.mean(axis=1).astype(np.float16)), strict=True))
