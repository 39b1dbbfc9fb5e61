"""Take the languages of texts out of their similarities."""

import numpy as np

MIN_TEXTS_PER_LANGUAGE = 3


def thin_languages(shares: np.ndarray) -> np.ndarray:
    """The main languages of so few texts that their mean is those texts' views as much as the language."""
    texts = np.bincount(shares.argmax(axis=1), minlength=shares.shape[1])
    return (texts < MIN_TEXTS_PER_LANGUAGE) & (shares.shape[1] > 1)


def without_language(similarity: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Similarity relative to the average text of each language: 0 is unrelated, and below 0 is opposed.

    `shares` is texts by languages. Subtracting language means from vectors is a projection, so it can be done
    on their inner products, whatever the measure. Texts in thin languages lose the mean of all texts.
    """
    size = len(similarity)
    kept = shares[:, ~thin_languages(shares)]
    rest = 1 - kept.sum(axis=1)
    basis = np.column_stack([kept, rest])
    means = np.vstack([np.linalg.pinv(kept), np.full(size, 1 / size)])
    centred = similarity - basis @ (means @ similarity)
    centred -= (centred @ means.T) @ basis.T
    # Full normalising would make a mild text look as extreme as a radical one; none would let the
    # shortest, noisiest texts become the pivots.
    spread = np.maximum(np.diag(centred), 0)
    length = np.sqrt(spread + np.median(spread) + 1e-9)
    relative = np.clip(centred / length / length[:, None], -1, 1)
    np.fill_diagonal(relative, 1)
    return relative
