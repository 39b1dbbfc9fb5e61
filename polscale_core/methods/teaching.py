"""Learn from a few labels: a Gaussian process on the model's errors (Rasmussen & Williams 2006).

The model's value for a passage is the prior mean. Its errors are alike for passages with close vectors, in any
language. The process is local on purpose: analysts mostly label mistakes, and three mistakes must not turn a
whole scale round. Cost: passages × labels.
"""

import numpy as np

REACH = 0.3  # The fall in cosine over which the likeness of two errors falls to 1/e.
NOISE = 0.15


def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The covariance of the errors, for two sets of unit vectors."""
    return np.exp((first @ second.T - 1) / REACH)


def _precision(labelled: np.ndarray) -> np.ndarray:
    return np.linalg.inv(likeness(labelled, labelled).astype(float) + NOISE * np.eye(len(labelled)))


def expected_errors(vectors: np.ndarray, labelled: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """The posterior mean at `vectors`, given the `errors` (label less model) at `labelled`."""
    return likeness(vectors, labelled) @ (_precision(labelled) @ errors)


def left_out_errors(labelled: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """What each label's error is expected to be from the others alone (their equation 5.12)."""
    precision = _precision(labelled)
    return errors - precision @ errors / np.diag(precision)


def most_helpful(vectors: np.ndarray, doubt: np.ndarray, labelled: np.ndarray, count: int) -> list[int]:
    """The rows whose labels, one after another, would remove the most variance from the doubtful rows."""
    across = likeness(vectors, labelled)
    covariance = likeness(vectors, vectors) - across @ _precision(labelled) @ across.T
    chosen: list[int] = []
    for _ in range(min(count, len(vectors))):
        variance = np.diag(covariance) + NOISE
        gain = doubt * (covariance**2 @ doubt) / variance
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variance[best]
    return chosen
