"""Download the sentence encoder and convert it for CTranslate2, without PyTorch."""

import io
import json
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from polscale_core.errors import PolScaleError
from polscale_core.progress import Step

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
PIECES_FILE = "sentencepiece.bpe.model"


def build_encoder(folder: Path) -> None:
    downloads = folder / "downloads"
    config = json.loads(_download("config.json", downloads).read_bytes())
    _download(PIECES_FILE, downloads).rename(folder / PIECES_FILE)
    _convert(_download("model.safetensors", downloads), config, folder)
    shutil.rmtree(downloads)


def _download(name: str, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, total: float | None = None, **_: Any) -> None:
            super().__init__(total=total, file=io.StringIO())
            self.step = Step("Downloading the language model (470 MB, once)", total or 1)

        def update(self, n: float = 1) -> None:
            self.step.advance(n)

    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)  # It warns at each retry, and one message says it all.
    try:
        path = hf_hub_download(MODEL, name, revision=REVISION, local_dir=folder, tqdm_class=Reporter)
    except Exception as error:  # The hub client and its transports share no base class.
        raise PolScaleError(
            f"The language model {MODEL} is not on this computer, and downloading it from huggingface.co "
            f"failed ({type(error).__name__}). Connect to the internet once, with 1 GB free, and try again."
        ) from error
    finally:
        logger.setLevel(level)
    return Path(path)


def _convert(weights_file: Path, config: dict[str, Any], folder: Path) -> None:
    from ctranslate2 import specs
    from safetensors import safe_open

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

        def fill_norm(spec: Any, name: str) -> None:
            spec.gamma, spec.beta = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")

        encoder.embeddings[0].weight = tensor("embeddings.word_embeddings.weight")
        # Every input has token type 0, so its vector folds into the positions.
        encoder.position_encodings.encodings = (
            tensor("embeddings.position_embeddings.weight")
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
    model.save(str(folder))
