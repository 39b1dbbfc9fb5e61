"""Wordfish and Wordscores on a corpus. Word counts cannot compare languages, so each is scaled apart."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from polscale_core.analysis.scale.fit import NOT_GENERAL, Fit, bootstrap_said, direction
from polscale_core.analysis.scale.later import stretch_said, with_later
from polscale_core.errors import PolScaleError
from polscale_core.methods.arrays import WORKERS, membership, spans
from polscale_core.methods.bootstrap import margin, resample_count, resampled_sums
from polscale_core.methods.placing import FOLDS, Pull, folds
from polscale_core.methods.wordfish import MIN_TEXTS, NoScaleError, place, wordfish, wordfish_for_all
from polscale_core.methods.wordscores import text_scores, word_scores
from polscale_core.progress import Step
from polscale_core.text.index import Index

REFITS, STUDENT_T = 12, 2.178812829667228  # The t of a 95% interval, with that many degrees of freedom.
REFIT_TOLERANCE = 1e-4
APART_NOTE = (
    "Word counts cannot compare languages, so each language was scaled apart. Compare positions only within "
    "a language."
)
NO_CLEAR_AXIS = (
    "The texts have no clear main axis: a second difference in their words is about as strong as the first. The "
    "order may be noise. Pool short texts by party or speaker, or choose a dimension."
)
UNSETTLED = f"Wordfish had not settled when it stopped. {NO_CLEAR_AXIS}"


def by_wordfish(index: Index, *, intervals: bool, seed: int) -> Fit:
    position, as_new, error = np.full((3, index.text_count), np.nan)
    gaps = np.zeros((REFITS, index.text_count))
    beta, psi = np.full((2, len(index.words)), np.nan)
    notes = _notes(index)
    reason = f"Wordfish needs {MIN_TEXTS} texts that share words in one language"
    problems, is_guess = [], np.zeros(index.text_count, bool)
    for texts, words in _languages(index):
        try:
            model = wordfish_for_all(index.counts[texts][:, words], index.fitted[texts])
        except NoScaleError as problem:
            problems.append(problem)
            continue
        placed, used = np.isfinite(model.theta), np.isfinite(model.beta)
        texts, words, theta = texts[placed], words[used], model.theta[placed]
        fitted, runs = index.fitted[texts], _Runs.of(index, texts, words)
        pull = _pull(runs, theta)
        is_guess[texts[~fitted]] = not pull.general
        sign = direction(theta[fitted], index.lengths[texts[fitted]])
        unit = np.where(fitted, 1, pull.slope)
        position[texts] = sign * theta
        if not fitted.all():
            landed, _ = place(index.counts[texts][:, words], model.beta[used], model.psi[used])
            as_new[texts] = sign * pull.undone(landed)
        error[texts] = model.standard_error[placed] / unit
        beta[words], psi[words] = sign * model.beta[used], model.psi[used]
        if intervals:
            gaps[:, texts] = _refit_deviations(runs, theta, seed) / unit
        if not (model.converged and model.stands_out):
            notes += (NO_CLEAR_AXIS if model.converged else UNSETTLED,)
    if np.isnan(position).all():
        raise problems[0]
    notes = tuple(dict.fromkeys(notes))
    return Fit(
        with_later(index, position, as_new),
        STUDENT_T * np.sqrt(np.mean(gaps**2, axis=0)),
        np.select([np.isnan(position), is_guess], [reason, NOT_GENERAL], ""),
        standard_error=error,
        word_weights=_word_table(index, beta, psi),
        notes=notes,
        said=(
            "Positions are Wordfish estimates (Slapin & Proksch 2008), from words in two or more texts.",
            *notes,
            *stretch_said(index, "the fitted word weights"),
            *bootstrap_said(intervals, REFITS, seed),
        ),
        free_axis=index.text_language,
        deviations=gaps,
    )


def by_wordscores(
    index: Index, references: tuple[tuple[int, float], ...], *, intervals: bool, seed: int
) -> Fit:
    given = pd.Series(dict(references), dtype=float).reindex(range(index.text_count)).to_numpy()
    position, scored = np.full(index.text_count, np.nan), np.full(len(index.words), np.nan)
    for texts, words in _languages(index):
        known = texts[np.isfinite(given[texts])]
        if len(set(given[known])) >= 2:
            scored[words] = word_scores(index.counts[known][:, words], given[known])
            position[texts] = text_scores(index.counts[texts][:, words], scored[words])
    reason = "Wordscores needs two reference texts with different scores, in the same language"
    if np.isnan(position).all():
        raise PolScaleError(f"{reason}. Give scores to at least two texts.")
    return Fit(
        position,
        _margin_of_mean(index, scored, seed) if intervals else np.zeros(len(position)),
        np.where(
            np.isnan(position), f"{reason} and with shared words", np.where(np.isnan(given), "", "reference")
        ),
        ends=("lower score", "higher score"),
        word_weights=_word_table(index, scored, np.log(np.maximum(index.counts.sum(axis=0), 1))),
        notes=_notes(index),
        said=(
            "Positions are raw Wordscores (Laver, Benoit & Garry 2003).",
            *_notes(index),
            *bootstrap_said(intervals, resample_count(index.fitted_count), seed),
        ),
    )


def _languages(index: Index) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each language, the texts that are mainly in it, and its words."""
    for code, language in enumerate(index.languages):
        yield np.flatnonzero(index.text_language == language), np.flatnonzero(index.word_language == code)


def _notes(index: Index) -> tuple[str, ...]:
    return (APART_NOTE,) if len(index.languages) > 1 else ()


@dataclass(frozen=True, eq=False)
class _Runs:
    """The runs of some texts, counted in some words. `text` and `fitted` are by place among those texts."""

    counts: sparse.csr_array
    text: np.ndarray
    fitted: np.ndarray

    @classmethod
    def of(cls, index: Index, texts: np.ndarray, words: np.ndarray) -> "_Runs":
        runs = np.flatnonzero(np.isin(index.run_text, texts))
        counts = index.run_counts[runs][:, words]
        worded = np.flatnonzero(counts.sum(axis=1))
        return cls(counts[worded], np.searchsorted(texts, index.run_text[runs[worded]]), index.fitted[texts])

    def sums(self, chosen: np.ndarray) -> sparse.csr_array:
        """Texts by words, from the `chosen` runs, which may repeat."""
        choice = membership(chosen, len(self.text)).T
        return membership(self.text[chosen], len(self.fitted)) @ choice @ self.counts


def _pull(runs: _Runs, theta: np.ndarray) -> Pull:
    """From where the fitted texts' own words land when they are left out of the fit."""
    if (fitted := runs.fitted).all():
        return Pull()
    fold, known, step = folds(runs.text), theta[fitted], Step("Checking the scale on unseen words", FOLDS)
    landed = np.full((FOLDS, len(known)), np.nan)
    is_kept = np.arange(2 * len(known)) < len(known)
    for number in range(FOLDS):
        kept, unseen = (
            runs.sums(np.flatnonzero(chosen))[fitted] for chosen in (fold != number, fold == number)
        )
        with suppress(NoScaleError):
            refit, placed = np.split(wordfish_for_all(sparse.vstack([kept, unseen]), is_kept).theta, 2)
            landed[number] = placed * np.copysign(1, np.nansum(refit * known))
        step.advance()
    return Pull.of(np.tile(known, FOLDS), landed.ravel())


def _refit_deviations(runs: _Runs, theta: np.ndarray, seed: int) -> np.ndarray:
    """Wordfish's own standard errors take the word weights as known, and are far too small. So refit.

    Refits are dear, so there are few, and the margin comes from their spread instead of a quantile.
    """
    # For each run, its text's first run and number of runs.
    first, sizes = np.searchsorted(runs.text, runs.text), np.bincount(runs.text)[runs.text]
    fitted = runs.fitted

    def deviation(random: np.random.Generator) -> np.ndarray:
        drawn = runs.sums(first + random.integers(sizes))
        drawn = drawn[:, np.flatnonzero(fitted @ drawn)]
        try:
            model = wordfish(drawn[fitted], tolerance=REFIT_TOLERANCE)
        except NoScaleError:  # A resample of tiny texts may leave nothing to tell them apart.
            return theta
        refit = np.r_[model.theta, place(drawn[~fitted], model.beta, model.psi)[0]]
        return refit * np.copysign(1, model.theta @ theta[fitted]) - theta

    step, found = Step("Measuring doubt", REFITS), []
    with ThreadPoolExecutor(WORKERS) as workers:
        for gaps in workers.map(deviation, np.random.default_rng(seed).spawn(REFITS)):
            found.append(gaps)
            step.advance()
    return np.array(found)


def _margin_of_mean(index: Index, weights: np.ndarray, seed: int) -> np.ndarray:
    """The bootstrap margin of the mean weight of each text's words in its main language."""
    random, draws = np.random.default_rng(seed), resample_count(index.fitted_count)
    margins = np.zeros(index.text_count)
    runs = spans(index.run_text, index.text_count)
    for texts, words in _languages(index):
        columns = np.zeros((len(weights), 2))
        columns[words] = np.column_stack([np.nan_to_num(weights), np.isfinite(weights)])[words]
        for text in texts:
            rows = index.run_counts[runs[text]] @ columns
            rows = rows[rows[:, 1] > 0]
            if len(rows):
                sums = resampled_sums(rows, draws, random)
                margins[text] = margin(sums[:, 0] / sums[:, 1] - rows[:, 0].sum() / rows[:, 1].sum())
    return margins


def _word_table(index: Index, weights: np.ndarray, log_frequency: np.ndarray) -> pd.DataFrame:
    languages = np.array(index.languages)[index.word_language]
    columns = {"word": index.words, "language": languages, "weight": weights, "log_frequency": log_frequency}
    return pd.DataFrame(columns)[np.isfinite(weights)].reset_index(drop=True)
