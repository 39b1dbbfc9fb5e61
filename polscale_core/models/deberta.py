"""DeBERTa-v3 (He, Gao & Chen 2023) for ONNX Runtime, built from the published arrays without PyTorch.

CTranslate2 cannot run it, because its attention has terms for the distance between two tokens. Each layer is
a small model of its own, in 8-bit precision. Inputs are never padded and each token is rounded on its own
scale, so a result does not depend on the rest of the batch.
"""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

Weights = Callable[[str], np.ndarray]
"""Gives the array that has this name in the published model."""

MAX_TOKENS = 128  # Up to here, the model has a vector for each exact distance.
HEADS = 12
EPSILON = 1e-7
WEIGHT_STEPS = 63  # Seven bits: with eight, the sums overflow on processors that lack VNNI.
LINEAR = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}


def _linear(name: str, source: str) -> str:
    return f"""
    {name}_abs = Abs({source})
    {name}_max = ReduceMax<axes = [-1]>({name}_abs)
    {name}_unit = Div({source}, {name}_max)
    {name}_bytes = QuantizeLinear({name}_unit, step, middle)
    {name}_sum = com.microsoft.MatMulIntegerToFloat({name}_bytes, {name}_weight, step, {name}_scale, middle)
    {name}_product = Mul({name}_sum, {name}_max)
    {name} = Add({name}_product, {name}_bias)"""


_LAYER = f"""
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
layer (float[B, L, D] states, int64[B, H, L, L] distance, int64[1] first, int64[1] last) => (float[B, L, D] result)
<float step = {{{1 / 127}}}, uint8 middle = {{128}}, int64[1] one = {{1}}, int64[1] two = {{2}},
 int64[4] by_head = {{0, 0, {HEADS}, -1}}, int64[3] joined = {{0, 0, -1}}>
{{
    {_linear("query", "states")} {_linear("key", "states")} {_linear("value", "states")}
    query_heads = Reshape(query, by_head)
    key_heads = Reshape(key, by_head)
    value_heads = Reshape(value, by_head)
    q = Transpose<perm = [0, 2, 1, 3]>(query_heads)
    k = Transpose<perm = [0, 2, 3, 1]>(key_heads)
    v = Transpose<perm = [0, 2, 1, 3]>(value_heads)
    content = MatMul(q, k)
    near_keys = Slice(distance_keys, first, last, two)
    near_queries = Slice(distance_queries, first, last, one)
    q_by_distance = MatMul(q, near_keys)
    k_by_distance = MatMul(near_queries, k)
    content_to_position = GatherElements<axis = 3>(q_by_distance, distance)
    position_to_content = GatherElements<axis = 2>(k_by_distance, distance)
    scores = Sum(content, content_to_position, position_to_content)
    scaled = Mul(scores, temperature)
    attention = Softmax(scaled)
    context_heads = MatMul(attention, v)
    context_tokens = Transpose<perm = [0, 2, 1, 3]>(context_heads)
    context = Reshape(context_tokens, joined)
    {_linear("mix", "context")}
    mixed = Add(mix, states)
    attended = LayerNormalization<epsilon = {EPSILON}>(mixed, first_gain, first_bias)
    {_linear("up", "attended")}
    active = com.microsoft.Gelu(up)
    {_linear("down", "active")}
    fed = Add(down, attended)
    result = LayerNormalization<epsilon = {EPSILON}>(fed, second_gain, second_bias)
}}"""


def _normalised(values: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    centred = values - values.mean(axis=-1, keepdims=True, dtype=np.float32)
    spread = np.sqrt(centred.var(axis=-1, keepdims=True) + EPSILON)
    return centred / spread * weights(f"{name}.LayerNorm.weight") + weights(f"{name}.LayerNorm.bias")


def word_states(weights: Weights) -> np.ndarray:
    """What the first layer is given for each token, in 16-bit precision. It does not depend on the position."""
    states = weights("deberta.embeddings.word_embeddings.weight")
    for block in np.array_split(states, 50):  # In full precision, the whole would take a gigabyte.
        block[:] = _normalised(block, weights, "deberta.embeddings")
    return states


def distance_vectors(weights: Weights) -> np.ndarray:
    """One for each distance from −MAX_TOKENS up."""
    vectors = _normalised(weights("deberta.encoder.rel_embeddings.weight"), weights, "deberta.encoder")
    return vectors[len(vectors) // 2 - MAX_TOKENS : len(vectors) // 2 + MAX_TOKENS]


def layer_model(weights: Weights, number: int) -> bytes:
    from onnx import numpy_helper, parser

    def array(name: str) -> np.ndarray:
        return weights(f"deberta.encoder.layer.{number}.{name}").astype(np.float32)

    distances = distance_vectors(weights)
    arrays = {"temperature": np.array((3 * distances.shape[1] / HEADS) ** -0.5, np.float32)}
    by_distance = {}
    for name, published in LINEAR.items():
        weight, bias = array(f"{published}.weight").T, array(f"{published}.bias")
        if name in ("query", "key"):
            by_distance[name] = (distances @ weight + bias).reshape(len(distances), HEADS, -1)
        scale = np.abs(weight).max(axis=0) / WEIGHT_STEPS
        arrays |= {f"{name}_weight": np.round(weight / scale).astype(np.int8)}
        arrays |= {f"{name}_scale": scale, f"{name}_bias": bias}
    arrays["distance_keys"] = by_distance["key"].transpose(1, 2, 0)
    arrays["distance_queries"] = by_distance["query"].transpose(1, 0, 2)
    for name, published in (("first", "attention.output"), ("second", "output")):
        arrays[f"{name}_gain"] = array(f"{published}.LayerNorm.weight")
        arrays[f"{name}_bias"] = array(f"{published}.LayerNorm.bias")
    model = parser.parse_model(_LAYER)
    model.graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in arrays.items())
    return bytes(model.SerializeToString())


def load_layer(model: bytes) -> Any:
    # By default the runtime reports its use to Microsoft. The variable must be set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Batches run side by side, which is faster.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def forward(layers: list[Any], states: np.ndarray) -> np.ndarray:
    """From batch × tokens × features, to the same after `layers`."""
    batch, length, _ = states.shape
    distances = {
        "distance": np.tile(np.arange(length)[:, None] - np.arange(length) + length, (batch, HEADS, 1, 1)),
        "first": np.array([MAX_TOKENS - length]),
        "last": np.array([MAX_TOKENS + length]),
    }
    for layer in layers:
        (states,) = layer.run(None, {"states": states, **distances})
    return states
