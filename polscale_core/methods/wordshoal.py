"""Wordshoal (Lauderdale & Herzog 2016): Wordfish within each debate, then one factor over the debates.

This is the second stage. Speaker i's position in debate j is normal, with mean α_j + β_j θ_i and precision τ_i.
The priors are θ ~ N(0, 1), α and β ~ N(0, 1/4), and τ ~ Gamma(1, 1). The posterior is approximated by
variational Bayes: each block has a closed form given the others, so a round is one pass over the speeches.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polscale_core.methods.arrays import membership

LINE_PRECISION = 4.0
MAX_ROUNDS = 2000
START_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Speeches:
    """A speech is all that one speaker said in one debate, and `position` is where Wordfish put it there."""

    speaker: np.ndarray
    debate: np.ndarray
    position: np.ndarray

    def where(self, kept: np.ndarray) -> "Speeches":
        return Speeches(self.speaker[kept], self.debate[kept], self.position[kept])


@dataclass(frozen=True, eq=False)
class Speakers:
    theta: np.ndarray
    variance: np.ndarray
    tau: np.ndarray


@dataclass(frozen=True, eq=False)
class Debates:
    """The mean of each debate's α and β, and their covariance."""

    alpha: np.ndarray
    beta: np.ndarray
    alpha_variance: np.ndarray
    beta_variance: np.ndarray
    covariance: np.ndarray


def wordshoal(
    speeches: Speeches, speaker_count: int, debate_count: int, *, tolerance: float = 1e-6
) -> Speakers:
    """A speaker with no speech keeps the prior."""
    start = _first_component(speeches, speaker_count, debate_count)
    speakers = Speakers(start, np.zeros(speaker_count), np.ones(speaker_count))
    who, count = speeches.speaker, np.bincount(speeches.speaker, minlength=speaker_count)
    for _ in range(MAX_ROUNDS):
        debates = debate_lines(speeches, speakers, debate_count)
        information, evidence = (
            np.bincount(who, speakers.tau[who] * each, speaker_count)
            for each in speech_terms(speeches, debates)
        )
        before, theta, variance = speakers.theta, evidence / (1 + information), 1 / (1 + information)
        squares = np.bincount(who, _squared_errors(speeches, debates, theta, variance), speaker_count)
        speakers = Speakers(theta, variance, (1 + count / 2) / (1 + squares / 2))
        if np.abs(theta - before).max() < tolerance:
            break
    return speakers


def refit_deviations(speeches: Speeches, theta: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """How θ changes when the debates are drawn again, with replacement. The posterior takes the factor as found."""
    by_debate = membership(speeches.debate, speeches.debate.max() + 1)
    held = np.unique(speeches.debate)
    debate, rows = by_debate[random.choice(held, len(held))].nonzero()
    drawn = Speeches(speeches.speaker[rows], debate, speeches.position[rows])
    refit = wordshoal(drawn, len(theta), len(held), tolerance=1e-3).theta
    return refit * np.copysign(1, refit @ theta) - theta


def debate_lines(speeches: Speeches, speakers: Speakers, debate_count: int) -> Debates:
    """A Bayesian regression of each debate's positions on its speakers' θ."""
    who, y = speeches.speaker, speeches.position
    x = speakers.theta[who]
    terms = speakers.tau[who] * np.array([np.ones(len(x)), x, x**2 + speakers.variance[who], y, x * y])
    n, sx, sxx, sy, sxy = terms @ membership(speeches.debate, debate_count).T
    n, sxx = n + LINE_PRECISION, sxx + LINE_PRECISION
    return Debates(*np.array([sxx * sy - sx * sxy, n * sxy - sx * sy, sxx, n, -sx]) / (n * sxx - sx**2))


def speech_terms(speeches: Speeches, debates: Debates) -> tuple[np.ndarray, np.ndarray]:
    """What each speech adds, per unit of τ, to the precision of θ and to precision × θ."""
    j = speeches.debate
    information = debates.beta[j] ** 2 + debates.beta_variance[j]
    return information, debates.beta[j] * (speeches.position - debates.alpha[j]) - debates.covariance[j]


def _squared_errors(
    speeches: Speeches, debates: Debates, theta: np.ndarray, variance: np.ndarray
) -> np.ndarray:
    """The expected (position − α − βθ)² of each speech."""
    information, evidence = speech_terms(speeches, debates)
    j, x = speeches.debate, theta[speeches.speaker]
    offset = (speeches.position - debates.alpha[j]) ** 2 + debates.alpha_variance[j]
    return offset - 2 * x * evidence + (x**2 + variance[speeches.speaker]) * information


def _first_component(speeches: Speeches, speaker_count: int, debate_count: int) -> np.ndarray:
    """A repeatable start that knows nothing of parties. The weights keep it off the few who speak most."""
    weight = (1 + np.bincount(speeches.speaker, minlength=speaker_count)) ** -0.5
    cells = speeches.position * weight[speeches.speaker], (speeches.speaker, speeches.debate)
    table = sparse.csr_array(cells, (speaker_count, debate_count))
    axis = np.random.default_rng(0).normal(size=speaker_count)
    for _ in range(START_ROUNDS):
        axis = table @ (table.T @ axis)
        axis /= np.linalg.norm(axis)
    return axis * weight / (axis * weight).std()
