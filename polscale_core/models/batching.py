"""Run a network on many sequences of tokens: on every core, with progress, and never twice on the same one."""

import hashlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np

from polscale_core.methods.arrays import WORKERS
from polscale_core.models import vector_cache
from polscale_core.progress import Step

TOKENS_PER_BATCH = 400

Forward = Callable[[list[Sequence[int]]], np.ndarray]
"""From sequences of one length to a row of numbers for each."""


def outputs(
    sequences: Sequence[Sequence[int]],
    load: Callable[[], Forward],
    *,
    model: str,
    width: int,
    label: str,
    batches_per_save: int = 24,
) -> np.ndarray:
    """A row for each sequence. `model` tells networks apart in the cache, and `load` is called only if needed."""
    keys = [hashlib.sha256(model.encode() + array("i", each).tobytes()).digest()[:16] for each in sequences]
    found = vector_cache.fetch(keys)
    missing = {key: tokens for key, tokens in zip(keys, sequences, strict=True) if key not in found}
    if missing:
        forward, batches = load(), list(equal_batches(list(missing.values()), TOKENS_PER_BATCH))
        names, inputs = list(missing), list(missing.values())
        step = Step(label, sum(len(tokens) + 2 for tokens in inputs))

        def run(batch: list[int]) -> dict[bytes, bytes]:
            rows = forward([inputs[place] for place in batch]).astype(np.float16)
            return {names[place]: bytes(row) for place, row in zip(batch, rows, strict=True)}

        with ThreadPoolExecutor(WORKERS) as workers:
            for start in range(0, len(batches), batches_per_save):
                fresh: dict[bytes, bytes] = {}
                for computed in workers.map(run, batches[start : start + batches_per_save]):
                    fresh |= computed
                vector_cache.keep(fresh)
                found |= fresh
                step.advance(sum(len(missing[key]) + 2 for key in fresh))
    stored = np.frombuffer(b"".join(found[key] for key in keys), np.float16)
    return stored.reshape(-1, width).astype(np.float32)


def equal_batches(sequences: Sequence[Sequence[int]], tokens: int) -> Iterator[list[int]]:
    """Places of sequences of equal length. Without padding, a result does not depend on its neighbours."""
    ordered = sorted(range(len(sequences)), key=lambda place: len(sequences[place]))
    for length, group in groupby(ordered, key=lambda place: len(sequences[place])):
        places, size = list(group), tokens // (length + 2)
        for start in range(0, len(places), size):
            yield places[start : start + size]
