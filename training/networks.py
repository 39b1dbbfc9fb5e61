"""Fit the heads of the built-in dimensions on frozen vectors. This is the only part that needs PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from polscale_core.analysis.scale.sample import vectors_of
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.methods.arrays import unit
from polscale_core.models.heads import COUNT, Heads, likeness, whitened
from polscale_core.models.word_space import rough_vectors
from polscale_core.settings.dimensions import built_in
from training.examples import SIDES, renamed

WEIGHT_OF = {"random": 1.0, "chosen": 1.0, "written": 2.0, "claim": 0.5, "opposite": 0.5, "framed": 0.5}
WHITENING, WHITENING_FLOOR = 0.2, 0.3
NAME_DIRECTIONS, NAME_PENALTY, HEADED_PASSAGES = 24, 8.0, 1000
BATCH = 256

Loss = Callable[[torch.nn.Sequential, torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class Encoded:
    """The examples with their vectors. `renamed` has the vectors of the rows `originals`, with other names."""

    table: pd.DataFrame
    vectors: np.ndarray
    word_sums: np.ndarray
    originals: np.ndarray
    renamed: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Encoded":
        texts = table["text"].tolist()
        others = renamed(table["text"][~table["origin"].isin(["claim", "opposite"])], HEADED_PASSAGES)
        vectors = vectors_of(texts), unit(rough_vectors(texts))
        return cls(table, *vectors, np.array(others.index), vectors_of(others.tolist()))

    def without(self, country: str) -> "Encoded":
        kept = (self.table["country"] != country).to_numpy()
        pairs = kept[self.originals]
        places = (np.cumsum(kept) - 1)[self.originals[pairs]]
        return Encoded(
            self.table[kept], self.vectors[kept], self.word_sums[kept], places, self.renamed[pairs]
        )


def fit_heads(data: Encoded) -> Heads:
    """Heads that are not yet calibrated."""
    ordinary = data.vectors[data.table["origin"] == "random"]
    whitening = _whitening(ordinary, data.renamed - data.vectors[data.originals])
    statements, poles = _statements(whitened(ordinary, whitening), whitening)
    calibration = np.array([[1.0], [0.0], [0.0]]).repeat(COUNT, axis=1)
    return Heads(*_skimmer(data), *_reader(data, whitening), whitening, statements, poles, calibration)


def _whitening(vectors: np.ndarray, name_effects: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    damping = (axes * (variances / variances.mean() + WHITENING_FLOOR) ** -WHITENING) @ axes.T
    effects = name_effects @ damping
    names = np.linalg.eigh(effects.T @ effects)[1][:, -NAME_DIRECTIONS:]
    damping -= damping @ names @ names.T
    return np.vstack([damping, -vectors.mean(axis=0) @ damping]).astype(np.float32)


def _statements(ordinary: np.ndarray, whitening: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each statement counts alike over ordinary passages, so one that resembles everything cannot outvote the rest."""
    poles = [getattr(built_in(name), end) for end in ("low", "high") for name in BUILT_IN_NAMES]
    distinct = list(dict.fromkeys(statement for pole in poles for statement in pole))
    vectors = whitened(vectors_of(distinct), whitening)
    shares = np.array([np.isin(distinct, pole) / len(pole) for pole in poles]).T
    return vectors, (shares / likeness(ordinary, vectors).mean(axis=0)[:, None]).astype(np.float32)


def _skimmer(data: Encoded) -> tuple[np.ndarray, np.ndarray]:
    natural = (data.table["origin"] != "framed").to_numpy()
    about = torch.tensor(data.table[SIDES][natural].notna().to_numpy(np.float32))
    word_sums = data.word_sums[natural]
    centre, spread = word_sums.mean(axis=0), word_sums.std()
    inputs = torch.tensor((word_sums - centre) / spread)

    def loss(network: torch.nn.Sequential, rows: torch.Tensor) -> torch.Tensor:
        return _surprise(network(inputs[rows]), about[rows]).mean()

    inner, outer = _fitted(loss, about, inputs.shape[1], 256, COUNT)
    inner[:-1] /= spread
    inner[-1] -= centre @ inner[:-1]
    return inner, outer


def _reader(data: Encoded, whitening: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    gain = data.vectors.shape[1] ** 0.5
    inputs, others = (torch.tensor(whitened(each, whitening) * gain) for each in (data.vectors, data.renamed))
    labels = torch.tensor(data.table[SIDES].to_numpy(np.float32))
    about, strength = (~labels.isnan()).float(), labels.nan_to_num().abs()
    high = 0.5 + labels.nan_to_num().sign() * (0.25 + strength / 8).clamp(max=0.5)
    kind, is_framed = data.table["kind"], data.table["origin"] == "framed"
    echo, denial, framed = (
        torch.tensor(rows.to_numpy(np.float32))[:, None]
        for rows in (kind.isin(["X", "R"]), is_framed & (kind == "X"), is_framed)
    )
    mentioned = torch.where(denial > 0, 1 - high, high)
    targets = torch.hstack([about, high, mentioned, echo, denial])
    # Only a passage on a dimension has a side, and the issues have fewer of them.
    side_weights = about * strength.clamp(min=0.5) * torch.where(about.mean(dim=0) > 0.15, 2, 4)
    # Only the frames say for certain what a rebuttal mentions, and whether it is a plain denial.
    known = torch.where(framed > 0, 2, 0.25 * (1 - echo))
    weights = torch.hstack(
        [torch.ones_like(about), side_weights, side_weights * known, torch.ones_like(echo), 2 * known]
    )
    weights *= torch.tensor(data.table["origin"].map(WEIGHT_OF).to_numpy(np.float32))[:, None]
    originals = inputs[data.originals]

    def loss(network: torch.nn.Sequential, rows: torch.Tensor) -> torch.Tensor:
        pairs = torch.randint(len(others), (BATCH // 4,))
        _, inner, bend, _, outer = network
        before, after = (outer(bend(inner(each[pairs]))).float() for each in (originals, others))
        surprise = _surprise(_turned(network(inputs[rows]).float()), targets[rows], weights[rows]).mean()
        return surprise + NAME_PENALTY * ((after - before) ** 2).mean()

    inner, outer = _fitted(loss, about, inputs.shape[1], 768, targets.shape[1])
    inner[:-1] *= gain
    return inner, outer


def _turned(logits: torch.Tensor) -> torch.Tensor:
    """With a denial's side turned round, as `Heads.read` does, so that real passages teach when that is wrong."""
    relevance, own, mentioned, echo, denial = logits.tensor_split([COUNT, 2 * COUNT, 3 * COUNT, -1], dim=1)
    side = torch.lerp(own.sigmoid(), 1 - mentioned.sigmoid(), denial.sigmoid())
    return torch.hstack([relevance, side.logit(1e-5), mentioned, echo, denial])


def _surprise(
    logits: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor | None = None
) -> torch.Tensor:
    return binary_cross_entropy_with_logits(logits.float(), targets, weights, reduction="none").sum(dim=1)


def _fitted(
    loss: Loss, about: torch.Tensor, inputs: int, units: int, outputs: int
) -> tuple[np.ndarray, np.ndarray]:
    """The two layers of a network, each with its biases as the last row."""
    torch.manual_seed(0)
    inner, outer = torch.nn.Linear(inputs, units), torch.nn.Linear(units, outputs)
    outer.bias.data[:COUNT] = about.mean(dim=0).logit()
    network = torch.nn.Sequential(torch.nn.Dropout(0.2), inner, torch.nn.ReLU(), torch.nn.Dropout(0.2), outer)
    batches = [rows for _ in range(10) for rows in torch.randperm(len(about)).split(BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=len(batches), pct_start=0.1)
    for rows in batches:
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16):
            value = loss(network, rows)
        value.backward()
        optimiser.step()
        schedule.step()
    first, second = (torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in (inner, outer))
    return first, second
