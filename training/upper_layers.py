"""The top of the large encoder in PyTorch, with a low-rank change to each weight (Hu et al. 2022).

The layers below stay as published, so their states are computed once, by the product's own encoder.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch.nn.functional import gelu, layer_norm, linear, normalize

from polscale_core.models.conversion import LARGE, LAYERS
from polscale_core.models.download import from_hub
from polscale_core.models.encoder import piece_splitter, piece_states
from training.examples import digest

FROZEN_LAYERS, RANK, ATTENTION_HEADS = 8, 16, 12
PASSAGES_PER_FILE = 4000
ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")
# The converted model fuses the first three, so they share one change.
LINEAR = (ATTENTION, ("attention.output.dense",), ("intermediate.dense",), ("output.dense",))


def lower_states(passages: Sequence[str], work: Path) -> list[torch.Tensor]:
    """For each passage, a row for each of its pieces. They are kept in `work`: 6 GB for all the examples."""
    found: dict[str, torch.Tensor] = {}
    for file in work.glob("states-*.pt"):
        found |= torch.load(file, mmap=True)
    missing = [passage for passage in dict.fromkeys(passages) if digest(passage) not in found]
    for start in range(0, len(missing), PASSAGES_PER_FILE):
        some = missing[start : start + PASSAGES_PER_FILE]
        states = piece_states(piece_splitter().encode(some), "", replace(LARGE, layers=FROZEN_LAYERS))
        fresh = {digest(text): torch.tensor(rows).bfloat16() for text, rows in zip(some, states, strict=True)}
        torch.save(fresh, work / f"states-{digest(some[0])}.pt")
        found |= fresh
    return [found[digest(passage)] for passage in passages]


class UpperLayers(torch.nn.Module):
    def __init__(self, work: Path) -> None:
        super().__init__()
        if not (file := work / "model.safetensors").exists():
            from_hub(LARGE.purpose, LARGE.megabytes, LARGE.name, LARGE.revision, [file.name], work)
        with safe_open(file, "pt") as weights:
            self.layers = torch.nn.ModuleList(
                _Layer(weights, f"encoder.layer.{number}") for number in range(FROZEN_LAYERS, LAYERS)
            )

    def forward(self, passages: Sequence[torch.Tensor]) -> torch.Tensor:
        """A unit vector for each passage, from its lower states."""
        states = torch.nn.utils.rnn.pad_sequence(list(passages), batch_first=True)
        is_piece = torch.arange(states.shape[1]) < torch.tensor([len(rows) for rows in passages])[:, None]
        mask = torch.where(is_piece, 0, -1e4)[:, None, None].bfloat16()
        for layer in self.layers:
            states = layer(states, mask)
        return normalize((states.float() * is_piece[..., None]).sum(dim=1))

    def factors(self) -> dict[str, np.ndarray]:
        """The contents of a `Model.tuning` file."""
        return {
            f"{module.name}.{name}": factor.detach().half().numpy()
            for module in self.modules()
            if isinstance(module, _Linear)
            for name, factor in module.named_parameters()
        }


class _Linear(torch.nn.Module):
    def __init__(self, weights: safe_open, names: Sequence[str]) -> None:
        super().__init__()
        self.name = names[0]
        self.weight, self.bias = _published(weights, names)
        outputs, inputs = self.weight.shape
        self.down = torch.nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = torch.nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return linear(rows, self.weight, self.bias).addmm_(
            rows @ self.down.bfloat16().T, self.up.bfloat16().T
        )


class _Layer(torch.nn.Module):
    def __init__(self, weights: safe_open, name: str) -> None:
        super().__init__()
        self.attend, self.merge, self.widen, self.narrow = (
            _Linear(weights, [f"{name}.{part}" for part in parts]) for parts in LINEAR
        )
        self.norms = [
            _published(weights, [f"{name}.{part}.LayerNorm"]) for part in ("attention.output", "output")
        ]

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        count, length, width = states.shape
        rows = states.reshape(-1, width)
        query, key, value = (
            self.attend(rows).view(count, length, 3, ATTENTION_HEADS, -1).permute(2, 0, 3, 1, 4)
        )
        attention = (query @ key.transpose(2, 3) / key.shape[-1] ** 0.5 + mask).softmax(dim=-1)
        attended = (attention @ value).transpose(1, 2).reshape(-1, width)
        rows = layer_norm(rows + self.merge(attended), [width], *self.norms[0])
        rows = layer_norm(rows + self.narrow(gelu(self.widen(rows))), [width], *self.norms[1])
        return rows.view(count, length, width)


def _published(weights: safe_open, names: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
    weight, bias = (
        torch.cat([weights.get_tensor(f"{name}.{kind}") for name in names]).bfloat16()
        for kind in ("weight", "bias")
    )
    return weight, bias
