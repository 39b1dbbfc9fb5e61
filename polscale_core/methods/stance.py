"""Which pole of a dimension each passage speaks for, and from that each text's position.

A passage has one vote. It shares the vote among the statements that it resembles; neutral statements, and a
floor, absorb the votes of passages that resemble neither pole. A text's score is the log of its votes for the
high pole over those for the low pole. Cost: passages × statements.
"""

from collections.abc import Callable

import numpy as np

from polscale_core.methods.arrays import group_means, unit
from polscale_core.methods.language_removal import MIN_TEXTS_PER_LANGUAGE

MIN_TEMPERATURE = 0.055
REACH = 2.0  # Shared among the statements: a few must each match more loosely than many.
ABSTENTION = 0.3
WHITENING = 0.2
WHITENING_FLOOR = 0.3
SATURATION = 2.0
PRIOR_VOTES = 0.1
SMOOTHING = 2 / 3  # How far a text moves toward what similar texts in its language suggest.
MAX_LANGUAGE_BIAS = 0.15


def whitener(vectors: np.ndarray, weights: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A map that centres on the corpus and damps its strongest directions, which are topics, not sides."""
    centre = weights @ vectors
    scatter = (vectors.T * weights) @ vectors - np.outer(centre, centre)
    variances, axes = np.linalg.eigh(scatter.astype(float))
    variances = np.maximum(variances, 0) + WHITENING_FLOOR * abs(variances.mean()) + 1e-12
    damped = (axes * variances**-WHITENING).astype(np.float32)
    return lambda rows: unit((rows - centre) @ damped)


def pole_votes(cosines: np.ndarray, poles: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Passages by (low, high). `poles` holds −1, 0 or +1 for each statement, and `weights` sum to one.

    Each statement counts alike over the corpus, so one that matches everything cannot outvote the others.
    """
    affinity = np.exp(cosines / np.float32(max(MIN_TEMPERATURE, REACH / np.count_nonzero(poles))))
    affinity /= weights @ affinity
    affinity /= affinity.mean(axis=1, keepdims=True) + ABSTENTION
    affinity /= weights @ affinity
    return np.column_stack([affinity[:, poles == pole].mean(axis=1) for pole in (-1, 1)]).astype(float)


def log_odds(votes: np.ndarray) -> np.ndarray:
    return np.log((votes[..., 1] + PRIOR_VOTES) / (votes[..., 0] + PRIOR_VOTES))


def smoother(vectors: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """K(K + I)⁻¹, where K holds the cosines of the texts' vectors less their language's mean."""
    directions = unit(vectors - group_means(vectors, languages))
    gram = directions.T @ directions
    return directions @ np.linalg.solve(gram + np.eye(len(gram)), directions.T)


def positions(
    scores: np.ndarray, vectors: np.ndarray, languages: np.ndarray, fitted: np.ndarray
) -> np.ndarray:
    """Standardised positions, from scores that are texts by (the full fit, then any resamples).

    Only the `fitted` texts shape the scale, and only the full fit sets its zero and its unit.
    """

    def standardised(values: np.ndarray) -> np.ndarray:
        reference = values[fitted, 0]
        return (values - reference.mean()) / max(reference.std(), 1e-9)

    # The log odds of a one-sided text grow without bound, where positions do not.
    placed = np.tanh(standardised(scores) / SATURATION)
    fitted_languages = languages[fitted]
    means = group_means(placed[fitted], fitted_languages)
    offsets = placed[fitted] - means
    suggested = smoother(vectors[fitted], fitted_languages) @ offsets
    suggested -= group_means(suggested, fitted_languages)
    suggested *= offsets[:, 0].std() / max(suggested[:, 0].std(), 1e-9)
    # Small gaps between languages are partly the encoder's; large ones are real. So a language with texts
    # from one side keeps its place, and one with too few texts to judge is left alone.
    _, codes, sizes = np.unique(fitted_languages, return_inverse=True, return_counts=True)
    bias = np.clip(means / 2, -MAX_LANGUAGE_BIAS, MAX_LANGUAGE_BIAS)
    placed[fitted] += (
        SMOOTHING * (suggested - offsets) - bias * (sizes >= MIN_TEXTS_PER_LANGUAGE)[codes, None]
    )
    return standardised(placed)
