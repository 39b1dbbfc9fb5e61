"""Download a sentence encoder and convert it for CTranslate2, without PyTorch."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polscale_core.models.download import from_hub

PIECES_FILE = "sentencepiece.bpe.model"
ROWS_PER_BLOCK = 20_000
LAYERS = 12


@dataclass(frozen=True)
class Model:
    """The first `layers` of a published model. A `tuning` file has two factors of a change to some of its weights."""

    name: str
    revision: str
    megabytes: int
    width: int
    purpose: str
    layers: int = LAYERS
    tuning: Path | None = None

    @cached_property
    def variant(self) -> str:
        """What tells its vectors from those of the published model, in the cache."""
        tuning = f"-{hashlib.sha256(self.tuning.read_bytes()).hexdigest()[:8]}" if self.tuning else ""
        return tuning if self.layers == LAYERS else f"{tuning}-{self.layers}"


SMALL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    476,
    384,
    "the language model",
)
# Three times the work, and clearly better at telling sides apart. Both split text into the same pieces.
LARGE = Model(
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    1117,
    768,
    "the language model for built-in dimensions",
)


def build_encoder(model: Model, folder: Path) -> None:
    downloads, files = folder / "downloads", ["config.json", PIECES_FILE, "model.safetensors"]
    from_hub(model.purpose, model.megabytes, model.name, model.revision, files, downloads)
    (downloads / PIECES_FILE).rename(folder / PIECES_FILE)
    config = json.loads((downloads / "config.json").read_bytes()) | {"num_hidden_layers": model.layers}
    _convert(downloads / "model.safetensors", config, model.tuning, folder)
    shutil.rmtree(downloads)


def _convert(weights_file: Path, config: dict[str, Any], tuning: Path | None, folder: Path) -> None:
    from ctranslate2 import specs
    from safetensors import safe_open
    from safetensors.numpy import load_file

    factors = load_file(tuning) if tuning else {}
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    with safe_open(weights_file, framework="numpy") as weights:
        tensor = weights.get_tensor

        def fill_linear(spec: Any, *names: str) -> None:
            spec.weight = np.concatenate([tensor(f"{name}.weight") for name in names])
            spec.bias = np.concatenate([tensor(f"{name}.bias") for name in names])
            if f"{names[0]}.up" in factors:
                spec.weight += factors[f"{names[0]}.up"].astype(np.float32) @ factors[f"{names[0]}.down"]

        def fill_norm(spec: Any, name: str) -> None:
            spec.gamma, spec.beta = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")

        encoder.embeddings[0].weight = np.zeros((config["vocab_size"], 1), np.float32)  # Filled in below.
        # Every input has token type 0, so its vector folds into the positions. RoBERTa counts them from 2.
        first = 2 if config["model_type"] == "xlm-roberta" else 0
        encoder.position_encodings.encodings = (
            tensor("embeddings.position_embeddings.weight")[first:]
            + tensor("embeddings.token_type_embeddings.weight")[0]
        )
        fill_norm(encoder.layernorm_embedding, "embeddings")
        for number, layer in enumerate(encoder.layer):
            name = f"encoder.layer.{number}"
            fused = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
            fill_linear(layer.self_attention.linear[0], *fused)
            fill_linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
            fill_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
            fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
            fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
            fill_norm(layer.ffn.layer_norm, f"{name}.output")

    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is fed piece numbers, so the vocabulary needs only the right length.
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.validate()
    model.optimize(quantization="int8")
    _fill_embeddings(encoder.embeddings[0], weights_file, config["vocab_size"])
    model.save(str(folder))


def _fill_embeddings(spec: Any, weights_file: Path, size: int) -> None:
    """The table is most of the model. Quantised whole, it would take 2 GB of memory."""
    from ctranslate2.specs.common_spec import EmbeddingsSpec
    from safetensors import safe_open

    blocks = []
    for top in range(0, size, ROWS_PER_BLOCK):
        block = EmbeddingsSpec()
        with safe_open(weights_file, framework="numpy") as weights:
            table = weights.get_slice("embeddings.word_embeddings.weight")
            block.weight = table[top : min(top + ROWS_PER_BLOCK, size)]
        block.validate()
        block.optimize(quantization="int8")
        blocks.append(block)
    spec.weight = np.concatenate([block.weight.numpy() for block in blocks])
    spec.weight_scale = np.concatenate([block.weight_scale.numpy() for block in blocks])
    spec.validate()
