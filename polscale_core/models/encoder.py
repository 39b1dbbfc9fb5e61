"""The multilingual sentence encoders: passages and subword pieces to vectors in one space for all languages."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np

from polscale_core.methods.arrays import WORKERS
from polscale_core.models.batching import TOKENS_PER_BATCH, Forward, equal_batches, outputs
from polscale_core.models.conversion import PIECES_FILE, SMALL, Model, build_encoder
from polscale_core.places import cache_folder
from polscale_core.progress import Step
from polscale_core.store import built_once, is_whole

MAX_PIECES = 126  # The longest input that the models were trained on, less its two markers.
# In these, the small encoder matched at most 20 of 30 paragraphs with their English translations.
UNREADABLE_LANGUAGES = frozenset(
    "am az bn cy eu ga ha is kk km kn ku ky lb lo ml mt pa ps si so sw ta te tl uz zu".split()  # noqa: SIM905
)


def _folder(model: Model) -> Path:
    family = f"encoder-{model.revision[:8]}-*" if model.tuning else ""
    return built_once("models", _name(model), partial(build_encoder, model), family=family)


def _name(model: Model) -> str:
    return f"encoder-{model.revision[:8]}{model.variant}"


def preload_splitter() -> None:
    """Load the splitter on another core while a command starts. It downloads nothing."""
    if is_whole(cache_folder("models") / _name(SMALL)):
        Thread(target=piece_splitter).start()


@cache
def piece_splitter() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=(_folder(SMALL) / PIECES_FILE).read_bytes())


def pieces_of(paragraph: str) -> list[str]:
    return list(piece_splitter().encode(paragraph, out_type=str))


@cache
def _network(model: Model) -> Any:
    import ctranslate2

    folder = str(_folder(model))
    return ctranslate2.Encoder(folder, compute_type="int8", inter_threads=WORKERS, intra_threads=1)


def encode(passages: Sequence[str], label: str = "Reading passages", model: Model = SMALL) -> np.ndarray:
    """One vector for each passage."""
    return encode_pieces(piece_splitter().encode(list(passages)), label, model)


def encode_pieces(sequences: Sequence[Sequence[int]], label: str, model: Model = SMALL) -> np.ndarray:
    """One vector for each sequence of piece numbers, from the cache where it has been seen before."""

    def load() -> Forward:
        network = _network(model)
        return lambda batch: _states(network, batch).mean(axis=1)

    cut = [pieces[:MAX_PIECES] for pieces in sequences]
    return outputs(cut, load, model=model.revision + model.variant, width=model.width, label=label)


def piece_states(sequences: Sequence[Sequence[int]], label: str, model: Model = SMALL) -> list[np.ndarray]:
    """For each sequence, a vector for each piece and for the marker at each end. They are not cached."""
    network, cut = _network(model), [pieces[:MAX_PIECES] for pieces in sequences]
    batches = list(equal_batches(cut, TOKENS_PER_BATCH))
    states: dict[int, np.ndarray] = {}
    step = Step(label, len(batches))
    with ThreadPoolExecutor(WORKERS) as workers:
        found = workers.map(lambda batch: _states(network, [cut[place] for place in batch]), batches)
        for batch, rows in zip(batches, found, strict=True):
            states.update(zip(batch, rows, strict=True))
            step.advance()
    return [states[place] for place in range(len(cut))]


def _states(network: Any, batch: list[Sequence[int]]) -> np.ndarray:
    # The network numbers pieces one higher than the splitter: 0 and 2 mark the ends, and 3 is unknown.
    inputs = [[0, *(piece + 1 if piece else 3 for piece in pieces), 2] for pieces in batch]
    return np.array(network.forward_batch(inputs).last_hidden_state)
