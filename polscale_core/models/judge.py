"""The judge: reads a passage beside a statement, and says whether it is on that issue, and for or against.

It is a published entailment model with the small changes in `assets/judge.safetensors`, which
`training/judge.py` makes. docs/own-dimensions.md has its data and its limits.
"""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file
from scipy.special import softmax

from polscale_core.models import deberta
from polscale_core.models.batching import Forward, outputs
from polscale_core.models.download import from_hub
from polscale_core.places import ASSETS
from polscale_core.store import built_once

MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISION = "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
MEGABYTES = 574
TUNING = ASSETS / "judge.safetensors"
LAYERS = 11  # The twelfth adds little, and suffers most from rounding.
TOKENIZER, WEIGHTS = "tokenizer.json", "model.safetensors"
MAX_STATEMENT_TOKENS = 48
START, END = 1, 2


def judge(pairs: Sequence[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray]:
    """For each (passage, statement): the log odds that the passage is on the statement's issue, and if it is,
    its support from −1 to 1.
    """
    sequences = token_pairs(_tokenizer(), pairs)
    logits = outputs(
        sequences, _network, model=_version(), width=4, label="Judging passages", batches_per_save=8
    )
    against, _, in_favour = softmax(logits[:, 1:], axis=1).T
    return logits[:, 0], in_favour - against


def download(folder: Path) -> None:
    from_hub("the model that judges sides", MEGABYTES, MODEL, REVISION, [TOKENIZER, WEIGHTS], folder)


def load_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(folder / TOKENIZER)).compile()


def token_pairs(tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    @cache
    def tokens(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    sequences = []
    for passage, statement in pairs:
        second = tokens(statement)[:MAX_STATEMENT_TOKENS]
        sequences.append([START, *tokens(passage)[: deberta.MAX_TOKENS - len(second) - 3], END, *second, END])
    return sequences


def tuned_weights(folder: Path, tuning: Mapping[str, np.ndarray]) -> deberta.Weights:
    """The published arrays, each plus its change, which is stored as two thin factors (Hu et al. 2022)."""
    published = safe_open(folder / WEIGHTS, framework="numpy")

    def weights(name: str) -> np.ndarray:
        array = published.get_tensor(name)
        if f"{name}.left" not in tuning:
            return array
        return array + tuning[f"{name}.left"].astype(np.float32) @ tuning[f"{name}.right"].astype(np.float32)

    return weights


@cache
def _version() -> str:
    return hashlib.sha256(REVISION.encode() + TUNING.read_bytes()).hexdigest()[:8]


def _folder() -> Path:
    return built_once("models", f"judge-{_version()}", _build, family="judge-*")


def _build(folder: Path) -> None:
    downloads = folder / "downloads"
    download(downloads)
    (downloads / TOKENIZER).rename(folder / TOKENIZER)
    _convert(downloads, folder)
    shutil.rmtree(downloads)


def _convert(downloads: Path, folder: Path) -> None:
    weights = tuned_weights(downloads, load_file(TUNING))
    for number in range(LAYERS):
        (folder / f"layer-{number}.onnx").write_bytes(deberta.layer_model(weights, number))
    np.save(folder / "words.npy", deberta.word_states(weights))


@cache
def _tokenizer() -> Any:
    return load_tokenizer(_folder())


@cache
def _network() -> Forward:
    folder, tuning = _folder(), load_file(TUNING)
    words = np.load(folder / "words.npy", mmap_mode="r")
    layers = [deberta.load_layer((folder / f"layer-{number}.onnx").read_bytes()) for number in range(LAYERS)]

    def forward(sequences: list[Sequence[int]]) -> np.ndarray:
        states = deberta.forward(layers, words[np.array(sequences)].astype(np.float32))
        return np.einsum("bf,of->bo", states.mean(axis=1), tuning["head.weight"]) + tuning["head.bias"]

    return forward
