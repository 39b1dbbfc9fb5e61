"""Take the languages of texts out of their similarities."""

import numpy as np

MIN_TEXTS_PER_LANGUAGE = 3


class LanguageRemoval:
    """`shares` is texts by languages. Only the first `fitted` texts, or all, say what a language is like."""

    def __init__(self, shares: np.ndarray, fitted: int | None = None) -> None:
        main, self._fitted = shares.argmax(axis=1), fitted or len(shares)
        # The mean of so few texts is their views as much as their language.
        is_thin = np.bincount(main[:fitted], minlength=shares.shape[1]) < MIN_TEXTS_PER_LANGUAGE
        is_thin &= shares.shape[1] > 1
        self.thin_texts: np.ndarray = is_thin[main]
        self.removed_shares = kept = shares[:, ~is_thin]
        self._basis = np.column_stack([kept, 1 - kept.sum(axis=1)])
        self._means = np.vstack([np.linalg.pinv(kept[:fitted]), np.full(self._fitted, 1 / self._fitted)])

    def __call__(self, similarity: np.ndarray) -> np.ndarray:
        """Similarity relative to the average text of each language: 0 is unrelated, and below 0 is opposed.

        Subtracting language means from vectors is a projection, so it can be done on their inner products,
        whatever the measure. Texts in thin languages lose the mean of all texts.
        """
        centred = similarity - self._basis @ (self._means @ similarity[: self._fitted])
        centred -= (centred[:, : self._fitted] @ self._means.T) @ self._basis.T
        # Full normalising would make a mild text look as extreme as a radical one; none would let the
        # shortest, noisiest texts become the pivots.
        spread = np.maximum(np.diag(centred), 0)
        length = np.sqrt(spread + np.median(spread[: self._fitted]) + 1e-9)
        relative = np.clip(centred / length / length[:, None], -1, 1)
        np.fill_diagonal(relative, 1)
        return relative
