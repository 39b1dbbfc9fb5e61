"""Fit the networks of the built-in dimensions, and tune the encoder with them. It needs PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import normalize

from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.methods.arrays import unit
from polscale_core.models.conversion import LARGE
from polscale_core.models.encoder import encode
from polscale_core.models.heads import COUNT, likeness, whitened
from polscale_core.models.word_space import rough_vectors
from polscale_core.settings.dimensions import built_in
from training.descent import Batch, descend, fit, layers, one_hidden_layer, surprise
from training.examples import SIDES, renamed, twins
from training.upper_layers import UpperLayers, lower_states

WEIGHT_OF = {"random": 1.0, "chosen": 1.0, "written": 2.0, "claim": 0.5, "opposite": 0.5, "framed": 0.5}
WHITENING, WHITENING_FLOOR = 0.2, 0.3
NAME_DIRECTIONS, NAME_PENALTY, TWINS = 24, 24.0, 3000
PIECES_PER_BATCH = 1400
# Tuning sees only some of a long passage's pieces, which by then have all heard of each other. It saves a third.
WHOLE_UP_TO, SHARE_OF_THE_REST = 18, 0.55
ORDINARY_PASSAGES = 3000


@dataclass(frozen=True)
class Encoded:
    """The examples, with the published encoder's `vectors`. `table` keeps its index when rows are left out.

    `states` are those of the renamed texts. A row's twin differs from it by names alone.
    """

    table: pd.DataFrame
    vectors: np.ndarray
    word_sums: np.ndarray
    states: list[torch.Tensor]
    twin_states: dict[int, torch.Tensor]
    name_effects: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, work: Path) -> "Encoded":
        def vectors(texts: pd.Series) -> np.ndarray:
            return unit(encode(list(texts), model=LARGE))

        texts = renamed(table["text"])
        others = twins(table["text"][table["origin"].isin(["random", "chosen", "written"])], TWINS)
        states = lower_states([*texts, *others], work)
        return cls(
            table,
            vectors(table["text"]),
            unit(rough_vectors(list(texts))),
            states[: len(texts)],
            dict(zip(others.index, states[len(texts) :], strict=True)),
            vectors(others) - vectors(texts[others.index]),
        )

    def without(self, countries: Sequence[str]) -> "Encoded":
        return replace(self, table=self.table[~self.table["country"].isin(countries)])


def fit_networks(data: Encoded, work: Path) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The arrays of `Heads`, not yet calibrated, and the encoder's tuning."""
    torch.manual_seed(0)
    ordinary = data.table.index[data.table["origin"] == "random"]
    whitening = _whitening(data.vectors[ordinary], data.name_effects)
    upper = UpperLayers(work)
    reader = _reader(data, whitening, upper)

    def tuned(states: Sequence[torch.Tensor]) -> np.ndarray:
        with torch.no_grad():
            vectors = [upper(states[start : start + 32]) for start in range(0, len(states), 32)]
        return whitened(torch.cat(vectors).numpy(), whitening)

    poles = [getattr(built_in(name), end) for end in ("low", "high") for name in BUILT_IN_NAMES]
    distinct = list(dict.fromkeys(statement for pole in poles for statement in pole))
    statements = tuned(lower_states(distinct, work))
    passages = tuned(
        sorted((data.states[row] for row in ordinary[:: len(ordinary) // ORDINARY_PASSAGES]), key=len)
    )
    # Each statement counts alike over ordinary passages, so one that resembles everything cannot outvote the rest.
    shares = np.array([np.isin(distinct, pole) / len(pole) for pole in poles]).T
    arrays = {
        "whitening": whitening,
        "statements": statements,
        "poles": shares / likeness(passages, statements).mean(axis=0)[:, None],
        "calibration": np.array([[1.0], [0.0], [0.0]]).repeat(COUNT, axis=1),
    }
    return arrays | reader | _skimmer(data), upper.factors()


def _whitening(vectors: np.ndarray, name_effects: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    damping = (axes * (variances / variances.mean() + WHITENING_FLOOR) ** -WHITENING) @ axes.T
    effects = name_effects @ damping
    names = np.linalg.eigh(effects.T @ effects)[1][:, -NAME_DIRECTIONS:]
    damping -= damping @ names @ names.T
    return np.vstack([damping, -vectors.mean(axis=0) @ damping]).astype(np.float32)


def _skimmer(data: Encoded) -> dict[str, np.ndarray]:
    table = data.table[data.table["origin"] != "framed"]
    about = torch.tensor(table[SIDES].notna().to_numpy(np.float32))
    word_sums = data.word_sums[table.index]
    centre, spread = word_sums.mean(axis=0), word_sums.std()
    network = one_hidden_layer(word_sums.shape[1], 256, about)
    fit(network, torch.tensor((word_sums - centre) / spread), about, torch.ones_like(about), epochs=6)
    inner, outer = layers(network)
    inner[:-1] /= spread
    inner[-1] -= centre @ inner[:-1]
    return {"skimmer_inner": inner, "skimmer_outer": outer}


def _reader(data: Encoded, whitening: np.ndarray, upper: UpperLayers) -> dict[str, np.ndarray]:
    """It first learns on the published encoder's vectors, so that tuning starts from errors that are worth mending."""
    targets, weights = reader_targets(data.table)
    gain, affine = data.vectors.shape[1] ** 0.5, torch.tensor(whitening)
    network = one_hidden_layer(data.vectors.shape[1], 384, targets)
    fit(
        network,
        torch.tensor(whitened(data.vectors[data.table.index], whitening) * gain),
        targets,
        weights,
        epochs=2,
    )

    def inputs(passages: list[torch.Tensor]) -> torch.Tensor:
        return normalize(upper(passages) @ affine[:-1] + affine[-1]) * gain

    def plain(rows: np.ndarray) -> Batch:
        return lambda: surprise(
            network(inputs([_thinned(states[row]) for row in rows])), targets[rows], weights[rows]
        )

    def twinned(rows: np.ndarray) -> Batch:
        def loss() -> torch.Tensor:
            both = inputs([states[row] for row in rows] + [twin_of[row] for row in rows])
            _, inner, bend, _, outer = network
            before, after = outer(bend(inner(both))).chunk(2)
            shift = ((after - before) ** 2).mean(dim=1).sum()
            return surprise(network(both[: len(rows)]), targets[rows], weights[rows]) + NAME_PENALTY * shift

        return loss

    states = [data.states[row] for row in data.table.index]
    twin_of = {
        place: data.twin_states[row] for place, row in enumerate(data.table.index) if row in data.twin_states
    }
    batches = [
        *map(plain, _alike({row: _kept(len(each)) for row, each in enumerate(states) if row not in twin_of})),
        *map(twinned, _alike({row: 2 * len(each) for row, each in twin_of.items()})),
    ]
    order = torch.randperm(len(batches))
    descend([batches[place] for place in order], {upper: (1.5e-3, 0.01), network: (4e-4, 0.3)})
    inner, outer = layers(network)
    inner[:-1] *= gain
    return {"reader_inner": inner, "reader_outer": outer}


def reader_targets(table: pd.DataFrame) -> tuple[torch.Tensor, torch.Tensor]:
    """Relevance, side and whether another's view is echoed, as `Heads.read` takes them, and the weight of each."""
    labels = torch.tensor(table[SIDES].to_numpy(np.float32))
    about, strength = (~labels.isnan()).float(), labels.nan_to_num().abs()
    high = 0.5 + labels.nan_to_num().sign() * (0.25 + strength / 8).clamp(max=0.5)
    echo = torch.tensor(table["kind"].isin(["X", "R"]).to_numpy(np.float32))[:, None]
    # Only a passage on a dimension has a side, and the issues have fewer of them.
    side_weights = about * strength.clamp(min=0.5) * torch.where(about.mean(dim=0) > 0.18, 2, 4)
    weights = torch.hstack([torch.ones_like(about), side_weights, torch.ones_like(echo)])
    by_origin = torch.tensor(table["origin"].map(WEIGHT_OF).to_numpy(np.float32))
    return torch.hstack([about, high, echo]), weights * by_origin[:, None]


def _kept(length: int) -> int:
    return min(length, int(WHOLE_UP_TO + SHARE_OF_THE_REST * (length - WHOLE_UP_TO)))


def _thinned(states: torch.Tensor) -> torch.Tensor:
    return states[torch.randperm(len(states))[: _kept(len(states))]]


def _alike(lengths: dict[int, int]) -> list[np.ndarray]:
    """Batches of rows of about one length, so that little is padding."""
    ordered = pd.Series(lengths).sample(frac=1, random_state=0).sort_values(kind="stable")
    return [
        rows.index.to_numpy(copy=True) for _, rows in ordered.groupby(ordered.cumsum() // PIECES_PER_BATCH)
    ]
