"""The judge's upper layers in PyTorch, with a low-rank change to each matrix. The lower layers stay as they are."""

import numpy as np
import torch
from torch.nn import functional

from polscale_core.models import deberta

RANK = 16


class UpperLayers(torch.nn.Module):
    def __init__(self, weights: deberta.Weights, numbers: range) -> None:
        super().__init__()
        self.layers = [f"deberta.encoder.layer.{number}" for number in numbers]
        self.distances = torch.tensor(deberta.distance_vectors(weights)).bfloat16()
        matrices = [f"{layer}.{name}" for layer in self.layers for name in deberta.LINEAR.values()]
        norms = [
            f"{layer}.{name}.LayerNorm" for layer in self.layers for name in ("attention.output", "output")
        ]
        self.frozen = {
            name: [torch.tensor(weights(f"{name}.{part}")).bfloat16() for part in ("weight", "bias")]
            for name in matrices + norms
        }
        self.factors = {}
        for name in matrices:
            rows, columns = self.frozen[name][0].shape
            left, right = torch.zeros(rows, RANK), torch.randn(RANK, columns) / columns**0.5
            self.factors[name] = torch.nn.Parameter(left), torch.nn.Parameter(right)
        self.changes = torch.nn.ParameterList(factor for pair in self.factors.values() for factor in pair)
        self.head = torch.nn.Linear(self.distances.shape[1], 4)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """The mean state, from which `head` gives the logits of: on the issue; against, neither and in favour."""
        for layer in self.layers:
            mixed = self._linear(self._attention(states, layer), layer, "mix")
            states = self._normalised(states + mixed, f"{layer}.attention.output")
            fed = self._linear(functional.gelu(self._linear(states, layer, "up")), layer, "down")
            states = self._normalised(states + fed, f"{layer}.output")
        return states.float().mean(dim=1)

    def tuning(self) -> dict[str, np.ndarray]:
        arrays = {f"head.{name}": values.detach().numpy() for name, values in self.head.named_parameters()}
        for name, factors in self.factors.items():
            for side, factor in zip(("left", "right"), factors, strict=True):
                arrays[f"{name}.weight.{side}"] = factor.detach().half().numpy()
        return arrays

    def _linear(self, values: torch.Tensor, layer: str, role: str) -> torch.Tensor:
        name, rows = f"{layer}.{deberta.LINEAR[role]}", values.flatten(0, -2)
        left, right = (factor.bfloat16() for factor in self.factors[name])
        result = functional.linear(rows, *self.frozen[name]).addmm_(rows @ right.T, left.T)
        return result.view(*values.shape[:-1], -1)

    def _normalised(self, values: torch.Tensor, name: str) -> torch.Tensor:
        gain, bias = self.frozen[f"{name}.LayerNorm"]
        return functional.layer_norm(values, values.shape[-1:], gain, bias, deberta.EPSILON)

    def _attention(self, states: torch.Tensor, layer: str) -> torch.Tensor:
        batch, length, width = states.shape

        def heads(values: torch.Tensor, role: str) -> torch.Tensor:
            """Heads × batch × tokens × features."""
            return (
                self._linear(values, layer, role)
                .unflatten(-1, (deberta.HEADS, -1))
                .permute(2, 0, 1, 3)
                .contiguous()
            )

        def by_distance(values: torch.Tensor, role: str, distance: torch.Tensor) -> torch.Tensor:
            products = values.flatten(1, 2) @ heads(near, role)[:, 0].mT
            return products.unflatten(1, (batch, length)).gather(
                3, distance.expand(deberta.HEADS, batch, -1, -1)
            )

        query, key, value = (heads(states, role) for role in ("query", "key", "value"))
        near = self.distances[None, deberta.MAX_TOKENS - length : deberta.MAX_TOKENS + length]
        distance = torch.arange(length)[:, None] - torch.arange(length) + length
        scores = (
            query @ key.mT + by_distance(query, "key", distance) + by_distance(key, "query", distance.T).mT
        )
        attention = (scores * (3 * width / deberta.HEADS) ** -0.5).softmax(dim=-1)
        return (attention @ value).permute(1, 2, 0, 3).flatten(2)
