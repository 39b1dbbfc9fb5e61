"""Choose the passages that the large encoder reads. One reading serves every built-in dimension."""

import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polscale_core.memory import remembered
from polscale_core.methods.arrays import spans
from polscale_core.methods.sampling import chances
from polscale_core.models.encoder import UNREADABLE_LANGUAGES
from polscale_core.models.heads import Heads
from polscale_core.models.word_space import word_space
from polscale_core.progress import Step
from polscale_core.text.index import Index

BUDGET = 40_000  # Passages in a run: about five minutes on two cores.
MAX_QUOTA = 900
ISSUE_QUOTA = 0.25  # Of the quota for left–right.
UNLIKELY = 0.1  # A passage that seems less relevant than this does not fill up an issue's quota.


@dataclass(frozen=True, eq=False)
class Sample:
    """The sorted `rows` that were read, with the `chance` that each had. `share` is under 1 if time was short."""

    rows: np.ndarray
    chance: np.ndarray
    vectors: np.ndarray
    relevance: np.ndarray
    side: np.ndarray
    emphasis: np.ndarray
    share: float


@remembered(3)
def read_sample(index: Index, heads: Heads, budget: int = BUDGET) -> Sample:
    """Within the budget, the choice depends on the text alone. A smaller budget reads a part of the same choice."""
    chance, draws = _chances(index, heads)
    share = min(1.0, budget / max(chance[index.fitted[index.passage_text]].sum(), 1))
    rows = np.flatnonzero(draws < chance * share)
    vectors = heads.vectors(index.quoted(rows))
    return Sample(rows, chance[rows] * share, vectors, *heads.read(vectors), share)


@remembered(3)
def _chances(index: Index, heads: Heads) -> tuple[np.ndarray, np.ndarray]:
    """For each passage, its chance of being read, and the draw that it must beat."""
    space, found, draws = word_space(index), [], []
    step = Step("Choosing passages", len(index.passage_text))
    for rows in spans(index.passage_text, index.text_count):
        guess = heads.skim(space.sums(index.passage_counts[rows])).astype(float)
        # The longest texts are parties' pooled speeches, which differ little, and so need more reading.
        quota = max(70 + 2.5 * np.sqrt(len(guess)), min(len(guess) / 15, MAX_QUOTA))
        # A repeated passage is read only once, so it takes only one place in the quota.
        passages = np.array(index.passages[rows].to_pylist(), dtype=object)
        _, first, copy_of = np.unique(passages, return_index=True, return_inverse=True)
        readable = [part.language not in UNREADABLE_LANGUAGES for part in index.passage_parts[rows]]
        found.append(_chances_in_text(guess[first], quota)[copy_of] * readable)
        draws += _draws(index.passages[rows], passages)
        step.advance(len(guess))
    return np.concatenate(found), np.array(draws)


def _chances_in_text(guess: np.ndarray, quota: float) -> np.ndarray:
    general = chances(guess[:, 0] ** 2 + 0.01, quota)
    for_issues = [
        chances(each**2 + 1e-9, ISSUE_QUOTA * quota) * np.minimum(1, each / UNLIKELY) ** 2
        for each in guess.T[1:]
    ]
    return np.max([general, *for_issues], axis=0)


def _draws(column: pa.ChunkedArray, whole: np.ndarray) -> list[float]:
    """From each passage's own words, less any with a capital: editing a text or a name leaves the choice alone."""
    plain = pc.replace_substring_regex(column, r"\S*\p{Lu}\S*|\s", "").to_pylist()
    return [zlib.crc32((some or every).encode()) / 2**32 for some, every in zip(plain, whole, strict=True)]
