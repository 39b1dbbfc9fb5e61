"""What the methods that stretch later texts share."""

import numpy as np

from polscale_core.methods.arrays import membership
from polscale_core.methods.placing import FOLDS
from polscale_core.text.index import Index


def stretch_said(index: Index, how: str) -> tuple[str, ...]:
    sentence = (
        f"Later texts were placed by {how}, and stretched to undo the pull to the centre that {FOLDS}-fold "
        "cross-validation of the fitted texts shows."
    )
    return () if index.fitted.all() else (sentence,)


def with_later(index: Index, position: np.ndarray, as_new: np.ndarray) -> np.ndarray:
    """The fitted texts at their `position`, and the later ones where they land `as_new`.

    Passages that a later text repeats from a fitted one are not new. For that share, it moves as far as the
    fitted text lies from its own place as new. So a copy lands on its original.
    """
    if index.fitted.all():
        return position
    wording = index.passages.dictionary_encode().combine_chunks().indices.to_numpy()
    says = membership(index.passage_text, index.text_count) @ membership(wording, wording.max() + 1).T
    words = np.bincount(wording, index.passage_counts.sum(axis=1)) / np.bincount(wording)
    later = says[~index.fitted] * words
    shared = (later @ says[index.fitted].sign().T).toarray()
    share = shared.max(axis=1) / later.sum(axis=1)
    placed = np.where(index.fitted, position, as_new)
    placed[~index.fitted] += share * np.nan_to_num(position - as_new)[index.fitted][shared.argmax(axis=1)]
    return placed
