"""Fit the judge's changes to (passage, statement, label) examples, on a CPU."""

import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from polscale_core.methods.arrays import WORKERS
from polscale_core.models import deberta, judge
from polscale_core.models.batching import equal_batches
from training.judge_network import UpperLayers

FROZEN_LAYERS = 5
EPOCHS = 1
LEARNING_RATE = 5e-4
TOKENS_PER_BATCH = 600
BATCHES_PER_STEP = 2
HEAD_EXAMPLES = 1600
HEAD_PENALTY = 60
WARM_UP = 0.05
# For each support from −2 to 2, the shares of against, neither and in favour. A mere lean is partly no side.
SHARES = np.array([[1, 0, 0], [0.7, 0.27, 0.03], [0.05, 0.9, 0.05], [0.03, 0.27, 0.7], [0, 0, 1]], np.float32)


class Fitting:
    """`examples` has `passage`, and the `statement`, `support` and `kind` of judge_codebook.md.

    `folder` has the published model, and keeps the progress, so that a run can be stopped and resumed.
    """

    def __init__(self, examples: pd.DataFrame, folder: Path) -> None:
        torch.manual_seed(0)
        torch.set_num_threads(1)  # Batches run side by side.
        weights = judge.tuned_weights(folder, {})
        pairs = list(zip(examples["passage"], examples["statement"], strict=True))
        self.sequences = judge.token_pairs(judge.load_tokenizer(folder), pairs)
        self.support = examples["support"].to_numpy()
        self.tells_relevance = torch.tensor((examples["kind"] != "inferred").to_numpy(np.float32))
        self.words = deberta.word_states(weights)
        self.lower = [deberta.load_layer(deberta.layer_model(weights, n)) for n in range(FROZEN_LAYERS)]
        self.upper = UpperLayers(weights, range(FROZEN_LAYERS, judge.LAYERS))
        self.checkpoint = folder / "checkpoint.pickle"

    def _lower_states(self, batch: np.ndarray) -> torch.Tensor:
        states = self.words[np.array([self.sequences[place] for place in batch])].astype(np.float32)
        return torch.tensor(deberta.forward(self.lower, states)).bfloat16()

    def run(self, rows: np.ndarray, seconds: float = np.inf) -> bool:
        """Learn from the examples at `rows`. Returns whether it finished in the time given."""
        steps, parameters, start = self._steps(rows), list(self.upper.parameters()), time.monotonic()
        optimiser, done = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True), 0
        if self.checkpoint.exists():
            done, learned, moments = pickle.loads(self.checkpoint.read_bytes())
            self.upper.load_state_dict(learned)
            optimiser.load_state_dict(moments)
        else:
            self._fit_head(np.random.default_rng(0).permutation(rows)[:HEAD_EXAMPLES])

        def gradients(batch: np.ndarray, states: torch.Tensor) -> tuple[torch.Tensor, ...]:
            return torch.autograd.grad(self._loss(self.upper.head(self.upper(states)), batch), parameters)

        # The frozen layers work a step ahead, which fills the time that one batch waits for the other.
        with ThreadPoolExecutor(WORKERS) as workers, ThreadPoolExecutor(1) as reader:
            ahead = reader.map(self._lower_states, steps[done] if done < len(steps) else [])
            while done < len(steps) and time.monotonic() - start < seconds:
                computed = workers.map(gradients, steps[done], ahead)
                ahead = reader.map(self._lower_states, steps[(done + 1) % len(steps)])
                for parameter, *parts in zip(parameters, *computed, strict=True):
                    parameter.grad = sum(parts)
                torch.nn.utils.clip_grad_norm_(parameters, 50)
                done += 1
                share = done / len(steps)
                optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(share / WARM_UP, 1 - share)
                optimiser.step()
        self.checkpoint.write_bytes(pickle.dumps((done, self.upper.state_dict(), optimiser.state_dict())))
        print(f"{done} of {len(steps)} steps")
        return done == len(steps)

    def all_features(self, rows: np.ndarray) -> torch.Tensor:
        batches = list(equal_batches([self.sequences[row] for row in rows], TOKENS_PER_BATCH))

        @torch.no_grad()
        def features(batch: list[int]) -> torch.Tensor:
            return self.upper(self._lower_states(rows[batch]))

        with ThreadPoolExecutor(WORKERS) as workers:
            found = list(workers.map(features, batches))
        return torch.cat(found)[np.argsort(np.concatenate(batches))]

    def _fit_head(self, rows: np.ndarray) -> None:
        """First the head alone. A random head would pull the layers away from what they know (Kumar et al. 2022)."""
        features, head = self.all_features(rows), self.upper.head
        centre, spread = features.mean(dim=0), features.std(dim=0)
        optimiser = torch.optim.LBFGS(head.parameters(), max_iter=100, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            optimiser.zero_grad()
            total = (
                self._loss(head((features - centre) / spread), rows)
                + HEAD_PENALTY * head.weight.square().sum()
            )
            total.backward()
            return total

        optimiser.step(loss)
        with torch.no_grad():
            head.weight.div_(spread)
            head.bias.sub_(head.weight @ centre)

    def _steps(self, rows: np.ndarray) -> list[list[np.ndarray]]:
        random, batches = np.random.default_rng(0), []
        for _ in range(EPOCHS):
            order = random.permutation(rows)
            epoch = list(equal_batches([self.sequences[row] for row in order], TOKENS_PER_BATCH))
            batches += [order[epoch[place]] for place in random.permutation(len(epoch))]
        return [
            batches[start : start + BATCHES_PER_STEP] for start in range(0, len(batches), BATCHES_PER_STEP)
        ]

    def _loss(self, logits: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        support = self.support[rows]
        on_issue = torch.tensor(np.isfinite(support), dtype=torch.float32)
        shares = torch.tensor(SHARES[np.nan_to_num(support).astype(int) + 2]) * on_issue[:, None]
        relevance = functional.binary_cross_entropy_with_logits(
            logits[:, 0], on_issue, self.tells_relevance[rows], reduction="sum"
        )
        return relevance + functional.cross_entropy(logits[:, 1:], shares, reduction="sum")
