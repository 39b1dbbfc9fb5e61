import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import erf, softmax

from polscale_core.models import deberta, judge

WIDTH = 48


def made_up_weights():
    random, arrays = np.random.default_rng(0), {}

    def weights(name):
        if "rel_embeddings" in name:
            shape = (512, WIDTH)
        else:
            shape = (WIDTH,) if "LayerNorm" in name or name.endswith("bias") else (WIDTH, WIDTH)
        size = WIDTH**-0.5 if shape == (WIDTH, WIDTH) else 1
        return arrays.setdefault(name, random.normal(0, size, shape).astype(np.float32))

    return weights


def slow_layer(weights, states):
    """Equation 4 of He et al. (2021), with the sign of the distance that the published model was trained with."""
    layer = "deberta.encoder.layer.0"

    def linear(values, name):
        return values @ weights(f"{layer}.{name}.weight").T + weights(f"{layer}.{name}.bias")

    def norm(values, name):
        standard = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
        return standard * weights(f"{name}.LayerNorm.weight") + weights(f"{name}.LayerNorm.bias")

    distances = norm(weights("deberta.encoder.rel_embeddings.weight"), "deberta.encoder")
    query, key, value = (linear(states, f"attention.self.{role}_proj") for role in ("query", "key", "value"))
    far_query, far_key = (linear(distances, f"attention.self.{role}_proj") for role in ("query", "key"))
    context, tokens = np.zeros_like(states), range(len(states))
    for head in np.split(np.arange(WIDTH), deberta.HEADS):
        for i in tokens:
            scores = [
                query[i, head] @ key[j, head]
                + query[i, head] @ far_key[256 + i - j, head]
                + key[j, head] @ far_query[256 + i - j, head]
                for j in tokens
            ]
            context[i, head] = softmax(np.array(scores) / np.sqrt(3 * len(head))) @ value[:, head]
    attended = norm(states + linear(context, "attention.output.dense"), f"{layer}.attention.output")
    up = linear(attended, "intermediate.dense")
    return norm(attended + linear(up * (1 + erf(up / np.sqrt(2))) / 2, "output.dense"), f"{layer}.output")


@pytest.mark.parametrize("length", [3, 17, deberta.MAX_TOKENS])
def test_a_layer_equals_the_paper_whatever_else_is_in_the_batch(length):
    weights = made_up_weights()
    layers = [deberta.load_layer(deberta.layer_model(weights, 0))]
    states = np.random.default_rng(1).normal(size=(2, length, WIDTH)).astype(np.float32)
    found = deberta.forward(layers, states)
    assert np.abs(found[0] - slow_layer(weights, states[0])).mean() < 0.015
    assert np.array_equal(found[:1], deberta.forward(layers, states[:1]))


@pytest.mark.parametrize(
    ("passage", "sign"),
    [
        ("Those with the largest incomes will contribute more under our tax plan.", 1),
        ("We reject higher taxes on the rich.", -1),
        ("Wir lehnen höhere Steuern für Reiche ab.", -1),
        ("Nous ne baisserons pas l'impôt des plus riches : nous l'augmenterons.", 1),
        ("They tell us that taxing the wealthy will pay for everything. That is nonsense.", -1),
    ],
)
def test_it_follows_negation_and_rebuttal(passage, sign):
    relevance, support = judge.judge([(passage, "The wealthy should pay more tax.")])
    assert relevance[0] > 0
    assert sign * support[0] > 0.15


def test_shared_words_do_not_make_a_passage_relevant():
    relevance, _ = judge.judge([("Smoking in cars must be banned.", "Hunting whales must be banned.")])
    assert relevance[0] < -1


def test_very_long_input_and_the_models_own_markers_are_only_text():
    relevance, support = judge.judge([("word [SEP] " * 500, "[CLS] other " * 500)])
    assert np.isfinite([relevance, support]).all()


def test_the_runtime_keeps_no_record_for_its_maker(tmp_path):
    """With its reporting on, it writes a device id and a queue of events under the home folder."""
    (tmp_path / "layer").write_bytes(deberta.layer_model(made_up_weights(), 0))
    home = tmp_path / "home"
    home.mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    code = "import sys; from polscale_core.models import deberta; deberta.load_layer(sys.stdin.buffer.read())"
    with (tmp_path / "layer").open("rb") as model:
        subprocess.run([sys.executable, "-c", code], stdin=model, env=kept | {"HOME": str(home)}, check=True)
    assert not list(home.iterdir())
