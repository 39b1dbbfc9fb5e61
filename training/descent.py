"""Small networks and gradient descent, as the built-in dimensions use them."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from polscale_core.progress import Step

ROWS_PER_BATCH = 256

Batch = Callable[[], torch.Tensor]
"""The loss of some examples, under the present weights."""


def one_hidden_layer(inputs: int, units: int, targets: torch.Tensor) -> torch.nn.Sequential:
    inner, outer = torch.nn.Linear(inputs, units), torch.nn.Linear(units, targets.shape[1])
    outer.bias.data = targets.mean(dim=0).logit()
    return torch.nn.Sequential(torch.nn.Dropout(0.15), inner, torch.nn.ReLU(), torch.nn.Dropout(0.1), outer)


def layers(network: torch.nn.Sequential) -> list[np.ndarray]:
    """Each with its biases as the last row."""
    return [torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in (network[1], network[4])]


def surprise(logits: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")


def fit(
    network: torch.nn.Module,
    inputs: torch.Tensor,
    targets: torch.Tensor,
    weights: torch.Tensor,
    *,
    epochs: int,
) -> None:
    def batch(rows: torch.Tensor) -> Batch:
        return lambda: surprise(network(inputs[rows]), targets[rows], weights[rows])

    descend([batch(rows) for rows in shuffled(len(inputs), epochs)], {network: (2e-3, 0.3)})


def shuffled(count: int, epochs: int) -> list[torch.Tensor]:
    return [rows for _ in range(epochs) for rows in torch.randperm(count).split(ROWS_PER_BATCH)]


def descend(batches: Sequence[Batch], settings: dict[torch.nn.Module, tuple[float, float]]) -> None:
    """One step for each batch. `settings` has each part's highest learning rate and its weight decay."""
    groups = [{"params": part.parameters(), "weight_decay": decay} for part, (_, decay) in settings.items()]
    optimiser = torch.optim.AdamW(groups, fused=True)
    rates = [rate for rate, _ in settings.values()]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rates, len(batches), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    parameters = [parameter for part in settings for parameter in part.parameters()]
    step = Step("Training", len(batches))
    for batch in batches:
        optimiser.zero_grad()
        batch().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 160)
        optimiser.step()
        schedule.step()
        step.advance()
