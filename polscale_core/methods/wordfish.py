"""Wordfish (Slapin & Proksch 2008): counts are Poisson with log rate α_i + ψ_j + β_j θ_i.

The fixed effects α and ψ have closed forms, so each round is one Newton step for every β and one for every θ.
A round costs about as much as reading the counts. The priors are quanteda's defaults. The fit ends when
the log posterior stops rising: further rounds would only drift toward a few extreme texts.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from polscale_core.errors import PolScaleError
from polscale_core.methods.exponentials import MAX_LOG, exponential_sums
from polscale_core.progress import Step

BETA_PRECISION = 1 / 3**2
THETA_PRECISION = 1.0
MIN_TEXTS = 3
FIRST_STEPS = 6
PATIENCE = 2
MAX_ROUNDS = 500
TIED = 0.97


class NoScaleError(PolScaleError):
    """These counts have no axis, though others in the same job may."""


@dataclass(frozen=True, eq=False)
class Wordfish:
    """`stands_out` is whether the strongest difference between the texts is clearly stronger than the next."""

    theta: np.ndarray
    standard_error: np.ndarray
    beta: np.ndarray
    psi: np.ndarray
    stands_out: bool
    converged: bool = True


def wordfish(counts: sparse.csr_array, *, tolerance: float = 1e-6) -> Wordfish:
    """Fit `counts` (texts by words, with no empty row or column). θ has mean 0 and standard deviation 1."""
    counts = sparse.csr_array(counts, dtype=float)
    lengths, totals = counts.sum(axis=1), counts.sum(axis=0)
    theta, stands_out = _correspondence_axis(counts)
    transposed = counts.T
    alpha, beta = np.log(lengths), np.zeros(len(totals))
    step, best, best_round = Step("Fitting Wordfish", 30), -np.inf, 0
    for rounds in range(MAX_ROUNDS):
        for _ in range(1 if rounds else FIRST_STEPS):
            _, mean, variance = _tilted_moments(theta, alpha, beta)
            gradient = transposed @ theta - totals * mean - BETA_PRECISION * beta
            # A word's rate is exponential in β, so a full Newton step from far away can overshoot for ever.
            reach = 2 / np.abs(theta).max()
            beta = beta + np.clip(gradient / (totals * variance + BETA_PRECISION), -reach, reach)
        psi = np.log(totals) - _tilted_moments(theta, alpha, beta)[0]

        log_sum, mean, variance = _tilted_moments(beta, psi, theta)
        alpha, word_sums = np.log(lengths) - log_sum, counts @ beta
        information = lengths * variance + THETA_PRECISION
        # A dot product this long would wake BLAS's threads, which then spin through the rest of the round.
        fit = lengths @ (alpha - 1) + theta @ word_sums + np.sum(totals * psi - BETA_PRECISION * beta**2 / 2)
        step.advance()
        if fit - best > tolerance * abs(fit):
            best, best_round, model = fit, rounds, Wordfish(theta, information**-0.5, beta, psi, stands_out)
        elif rounds - best_round >= PATIENCE:
            return model

        shift = np.clip((word_sums - lengths * mean - THETA_PRECISION * theta) / information, -0.5, 0.5)
        alpha, theta = alpha - shift * mean, theta + shift
        theta, beta = (theta - theta.mean()) / theta.std(ddof=1), beta * theta.std(ddof=1)
    return replace(model, converged=False)


def wordfish_for_all(counts: sparse.csr_array, fitted: np.ndarray) -> Wordfish:
    """Fit the `fitted` texts, and place the others by the same word weights. What cannot be used is NaN."""
    # A word in one text only says nothing about how texts relate, and makes that text an outlier.
    words = np.flatnonzero(np.bincount(counts[fitted].indices, minlength=counts.shape[1]) >= 2)
    shared = counts[:, words]
    worded = np.diff(shared.indptr) > 0
    fitted, later = fitted & worded, ~fitted & worded
    if fitted.sum() < MIN_TEXTS:
        raise NoScaleError(
            f"Wordfish needs {MIN_TEXTS} texts that share words in one language. Add texts, or scale by meaning."
        )
    model = wordfish(shared[fitted])
    (theta, error), (beta, psi) = (np.full((2, size), np.nan) for size in counts.shape)
    theta[fitted], error[fitted], beta[words], psi[words] = (
        model.theta,
        model.standard_error,
        model.beta,
        model.psi,
    )
    theta[later], error[later] = place(shared[later], model.beta, model.psi)
    return Wordfish(theta, error, beta, psi, model.stands_out, model.converged)


def place(counts: sparse.csr_array, beta: np.ndarray, psi: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest θ of each text under fixed word weights, and its standard error."""
    lengths, word_sums = counts.sum(axis=1), counts @ beta
    theta, reach, last = np.zeros(len(lengths)), np.ones(len(lengths)), np.zeros(len(lengths))
    for _ in range(MAX_ROUNDS):
        _, mean, variance = _tilted_moments(beta, psi, theta)
        information = lengths * variance + THETA_PRECISION
        shift = (word_sums - lengths * mean - THETA_PRECISION * theta) / information
        reach = np.where(shift * last < 0, reach / 2, reach)  # Or Newton's method could jump to and fro.
        last = np.clip(shift, -reach, reach)
        theta = theta + last
        if (np.abs(last) < 1e-9).all():
            break
    return theta, information**-0.5


def _tilted_moments(values: np.ndarray, offsets: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """For each slope, with weights exp(offset + slope × value): their log sum, and the values' mean and variance."""
    weights = np.exp(np.clip(offsets, -MAX_LOG, MAX_LOG))
    total, first, second = exponential_sums(
        slopes, values, np.stack([weights, weights * values, weights * values**2])
    )
    return np.stack([np.log(total), first / total, np.maximum(second / total - (first / total) ** 2, 0)])


def _correspondence_axis(counts: sparse.csr_array) -> tuple[np.ndarray, bool]:
    """The first axis of correspondence analysis, which is a repeatable start, and whether it stands out."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    rows, columns, transposed = np.sqrt(counts.sum(axis=1)), counts.sum(axis=0), counts.T

    def times_gram(axis: np.ndarray) -> np.ndarray:
        """Less the trivial axis of text length. Plus the identity, because ARPACK fails on a zero matrix."""
        return (
            counts @ (transposed @ (axis / rows) / columns) / rows
            - rows * (rows @ axis) / (rows @ rows)
            + axis
        )

    gram = LinearOperator((len(rows),) * 2, times_gram, dtype=float)
    strengths, axes = eigsh(gram, 2, which="LA", tol=1e-8, v0=np.random.default_rng(0).normal(size=len(rows)))
    second, first = strengths - 1
    if first < 1e-10:
        raise NoScaleError("The texts use their shared words in the same proportions. Add texts that differ.")
    start = axes[:, 1] / rows
    return (start - start.mean()) / start.std(ddof=1), bool(second < TIED * first)
