from dataclasses import replace

import ctranslate2
import numpy as np
from safetensors.numpy import save_file

from polscale_core.models.conversion import LARGE, _convert

WIDTH, PIECES = 16, 20
CONFIG = {
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "vocab_size": PIECES,
    "model_type": "bert",
    "layer_norm_eps": 1e-5,
}
ATTENTION = [f"encoder.layer.0.attention.self.{role}" for role in ("query", "key", "value")]
DENSE = [f"encoder.layer.0.{name}.dense" for name in ("attention.output", "intermediate", "output")]
NORMS = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]


def tiny_model(random):
    shapes = {
        f"embeddings.{kind}_embeddings.weight": (PIECES, WIDTH) for kind in ("word", "position", "token_type")
    }
    shapes |= {f"{name}.weight": (WIDTH, WIDTH) for name in ATTENTION + DENSE}
    shapes |= {f"{name}.bias": WIDTH for name in ATTENTION + DENSE}
    shapes |= {f"{name}.LayerNorm.{kind}": WIDTH for name in NORMS for kind in ("weight", "bias")}
    return {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}


def states(folder, weights, tuning=None):
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    _convert(folder / "model.safetensors", CONFIG, tuning, folder)
    return np.array(ctranslate2.Encoder(str(folder)).forward_batch([[0, 7, 11, 2]]).last_hidden_state)


def test_a_tuned_model_equals_one_whose_weights_were_changed_by_the_product(tmp_path):
    random = np.random.default_rng(0)
    weights, factors = tiny_model(random), {}
    changed = dict(weights)
    for names in (ATTENTION, DENSE[2:]):
        up, down = (
            random.normal(0, 0.5, shape).astype(np.float16) for shape in ((WIDTH * len(names), 2), (2, WIDTH))
        )
        factors |= {f"{names[0]}.up": up, f"{names[0]}.down": down}
        for name, rows in zip(names, np.split(up.astype(np.float32), len(names)), strict=True):
            changed[f"{name}.weight"] = weights[f"{name}.weight"] + rows @ down
    save_file(factors, tuning := tmp_path / "tuning.safetensors")

    tuned = states(tmp_path / "tuned", weights, tuning)
    np.testing.assert_allclose(tuned, states(tmp_path / "changed", changed), atol=1e-4)
    assert np.abs(tuned - states(tmp_path / "plain", weights)).max() > 0.1


def test_models_that_give_other_vectors_are_cached_apart(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    models = [LARGE, replace(LARGE, layers=8), *(replace(LARGE, tuning=tmp_path / name) for name in "ab")]
    assert len({model.variant for model in models}) == 4
