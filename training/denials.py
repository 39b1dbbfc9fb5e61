"""Fit the network that turns a plain denial round, on the tuned encoder's vectors.

In real speeches it is mostly the left that says "we reject", so the reader alone takes a denial for left.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from polscale_core.methods.arrays import unit
from polscale_core.models.conversion import LARGE
from polscale_core.models.encoder import encode
from polscale_core.models.heads import COUNT, run_network, whitened
from training.descent import Batch, descend, layers, one_hidden_layer, shuffled, surprise
from training.networks import reader_targets

REAL_PASSAGES = 2000  # Of rebuttals, and as many of the rest.


def fit_denier(table: pd.DataFrame, tuning: Path, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    real = table[table["origin"].isin(["random", "chosen"])]
    drawn = real.sample(frac=1, random_state=0).groupby(real["kind"] == "X").head(REAL_PASSAGES)
    table = pd.concat([table[table["origin"].isin(["framed", "written"])], drawn])
    vectors = whitened(
        unit(encode(list(table["text"]), model=replace(LARGE, tuning=tuning))), arrays["whitening"]
    )
    own = torch.tensor(run_network(vectors, arrays["reader_inner"], arrays["reader_outer"])[:, COUNT:-1])
    side, side_weights = (each[:, COUNT:-1] for each in reader_targets(table))
    framed, rebuts = (
        torch.tensor(rows.to_numpy(np.float32))[:, None]
        for rows in (table["origin"] == "framed", table["kind"] == "X")
    )
    targets = torch.hstack([torch.lerp(side, 1 - side, framed * rebuts), framed * rebuts])
    # Only the frames say for certain what a rebuttal mentions, and whether it is a plain denial.
    known = torch.where(framed > 0, 2, 0.5 * (1 - rebuts))
    weights = torch.hstack([side_weights, 2 * torch.ones_like(known)]) * known
    gain = vectors.shape[1] ** 0.5
    inputs, network = torch.tensor(vectors * gain), one_hidden_layer(vectors.shape[1], 192, targets)

    def batch(rows: torch.Tensor) -> Batch:
        def loss() -> torch.Tensor:
            logits = network(inputs[rows])
            # As in `Heads.read`, so that real passages teach when turning round is wrong.
            turned = torch.lerp(own[rows], 1 - logits[:, :-1].sigmoid(), logits[:, -1:].sigmoid()).logit(1e-5)
            return surprise(logits, targets[rows], weights[rows]) + surprise(
                turned, side[rows], side_weights[rows]
            )

        return loss

    descend([batch(rows) for rows in shuffled(len(inputs), epochs=10)], {network: (2e-3, 0.3)})
    inner, outer = layers(network)
    inner[:-1] *= gain
    return {"denier_inner": inner, "denier_outer": outer}
