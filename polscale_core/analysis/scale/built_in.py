"""Scale texts on a built-in dimension: a score from each text alone, and a position among the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.fit import SAYS_NOTHING, TOO_LITTLE, Fit
from polscale_core.analysis.scale.reading import Reading, taught
from polscale_core.analysis.scale.sample import BUDGET, Sample, read_sample
from polscale_core.choices import BUILT_IN_NAMES, ISSUES, score_range
from polscale_core.methods.bootstrap import NORMAL_95
from polscale_core.methods.language_removal import MIN_TEXTS_PER_LANGUAGE
from polscale_core.methods.sampling import clustered_means
from polscale_core.models.conversion import LARGE
from polscale_core.models.heads import Heads
from polscale_core.settings.corrections import Correction
from polscale_core.settings.dimensions import built_in
from polscale_core.text.index import Index

RELEVANT = 0.4
# A text needs one passage this relevant. A long text has a few that seem to be on an issue by chance.
CLEARLY_POLITICAL, CLEARLY_ON_ISSUE = 0.7, 0.85
MIN_PASSAGES = 3
QUOTABLE = 0.65  # Of relevance times side. Above it, about six in seven passages were labelled on that side.
STRETCHES = 8
PRIOR_PASSAGES = 3.0
SILENCE = 0.06  # The weight of saying nothing, for each political passage: a text that says little takes a mild side.
DEBATE_PRIOR = 5.0
# Experts place a party on these by its whole outlook, of which the passages on the subject show only a part.
LEFT_RIGHT_SHARE = {"economic": 0.3, "social": 0.4}
MAX_LANGUAGE_BIAS = 0.7
MIN_SPREAD = 0.25  # Where all texts agree, their small differences must not be stretched over the whole axis.


@dataclass(frozen=True, eq=False)
class Votes:
    """The passages that count toward a dimension, and for each text the `prior` weight of no side."""

    rows: np.ndarray
    texts: np.ndarray
    side: np.ndarray
    weight: np.ndarray
    prior: np.ndarray
    salience: np.ndarray
    speaks: np.ndarray

    @property
    def evidence(self) -> np.ndarray:
        """From 0 to 1. A text with little of it stays near the middle of the scale."""
        weight = np.bincount(self.texts, self.weight, len(self.prior)) + self.prior
        return 1 - PRIOR_PASSAGES / weight


def calibrated(lean: np.ndarray, span: tuple[int, int]) -> np.ndarray:
    """A line that bends near the ends of the survey's scale, so that it never leaves it."""
    return np.mean(span) + (span[1] - span[0]) / 2 * lean / np.hypot(1, lean)


def built_in_dimension(
    index: Index, name: str, heads: Heads, corrections: Sequence[Correction] = (), budget: int = BUDGET
) -> Fit:
    column, span, poles = BUILT_IN_NAMES.index(name), score_range(name), built_in(name)
    sample = read_sample(index, heads, budget)

    def read(passages: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        relevance, side, _ = heads.read(vectors := heads.vectors(passages))
        return vectors, relevance[:, column], side[:, column]

    reading = taught(index, _untaught(sample, name), corrections, read)
    votes = _votes(index, sample, reading, name)
    slope, intercept, method_error = heads.calibration[:, column]

    def scored(*, in_debates: bool) -> tuple[np.ndarray, np.ndarray]:
        mean, error = _outlook(index, sample, name, votes, in_debates=in_debates)
        lean = slope * mean + intercept * votes.evidence
        low, score, high = (calibrated(lean + by * slope * error, span) for by in (-1, 0, 1))
        return score, (high - low) / 2

    score, error = scored(in_debates=False)
    margin = NORMAL_95 * np.hypot(error, method_error)
    in_context, context_error = scored(in_debates=True)
    position, spread = standardised(in_context, index.text_language, index.fitted)
    count = np.bincount(votes.texts, minlength=index.text_count)
    # In a text that says nothing, what seemed relevant stays in doubt, and does not count.
    ceiling = np.where(votes.speaks[index.passage_text[reading.rows]], 1, 0.99 * RELEVANT)
    reading = replace(reading, relevance=np.minimum(reading.relevance, ceiling))
    return Fit(
        position=position,
        margin=NORMAL_95 * context_error / spread,
        flags=np.select([~votes.speaks, count < MIN_PASSAGES], [SAYS_NOTHING, TOO_LITTLE], ""),
        ends=(poles.low_end, poles.high_end),
        passage_pull=_telling(index, reading),
        reading=reading,
        columns={
            "score": score,
            "score_low": np.clip(score - margin, *span),
            "score_high": np.clip(score + margin, *span),
            # Next to no evidence shows no scatter, though the text could be anywhere.
            "score_margin": np.where(count < MIN_PASSAGES, margin, NORMAL_95 * error),
            "salience": votes.salience * votes.speaks,
            "passages": count * votes.speaks,
        },
        score_range=span,
        notes=_notes(sample),
        said=_said(sample, name),
    )


def uncalibrated(index: Index, name: str, heads: Heads) -> tuple[np.ndarray, np.ndarray]:
    """Each text's mean side and its evidence, which the slope and the intercept are fitted to."""
    sample = read_sample(index, heads, BUDGET)
    votes = _votes(index, sample, _untaught(sample, name), name)
    return _outlook(index, sample, name, votes, in_debates=False)[0], votes.evidence


def _untaught(sample: Sample, name: str) -> Reading:
    column = BUILT_IN_NAMES.index(name)
    return Reading(sample.rows, sample.vectors, sample.relevance[:, column], sample.side[:, column], RELEVANT)


def _votes(index: Index, sample: Sample, reading: Reading, name: str) -> Votes:
    counts, size = reading.counts, index.text_count
    rows, relevance = reading.rows[counts], reading.relevance[counts]
    texts = index.passage_text[rows]
    # Corrected passages need not have been drawn.
    drawn = pd.DataFrame(
        {"chance": sample.chance, "emphasis": sample.emphasis[:, BUILT_IN_NAMES.index(name)]}, sample.rows
    )
    chance, emphasis = drawn.reindex(rows, fill_value=1).to_numpy().T
    # The root keeps a passage that was read against the odds from outweighing the rest.
    weight = emphasis * relevance**3 / np.sqrt(chance)
    weight *= np.bincount(texts, relevance**3 / chance)[texts] / np.bincount(texts, weight)[texts]
    political = np.bincount(index.passage_text[sample.rows], sample.relevance[:, 0] / sample.chance, size)
    return Votes(
        rows=rows,
        texts=texts,
        side=reading.side[counts],
        weight=weight,
        prior=PRIOR_PASSAGES + SILENCE * political,
        salience=np.minimum(1, np.bincount(texts, 1 / chance, size) / np.bincount(index.passage_text)),
        speaks=np.bincount(
            texts, relevance >= (CLEARLY_ON_ISSUE if name in (*ISSUES, "eu") else CLEARLY_POLITICAL), size
        )
        > 0,
    )


def _outlook(
    index: Index, sample: Sample, name: str, votes: Votes, *, in_debates: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's side and its standard error. Errors are added whole, since both means share passages."""
    mean, error = _mean_sides(index, votes, in_debates=in_debates)
    if share := LEFT_RIGHT_SHARE.get(name):
        general = _votes(index, sample, _untaught(sample, "left-right"), "left-right")
        general_mean, general_error = _mean_sides(index, general, in_debates=in_debates)
        mean = (1 - share) * mean + share * general_mean
        error = (1 - share) * error + share * general_error
    return np.where(votes.speaks, mean, np.nan), error


def _mean_sides(index: Index, votes: Votes, *, in_debates: bool) -> tuple[np.ndarray, np.ndarray]:
    sides = votes.side - _agenda(index, votes) if in_debates else votes.side
    lengths = np.bincount(index.passage_text)
    place = votes.rows - (np.cumsum(lengths) - lengths)[votes.texts]
    stretches = place * STRETCHES // lengths[votes.texts]
    return clustered_means(sides, votes.weight, votes.texts, stretches, votes.prior)


def _agenda(index: Index, votes: Votes) -> np.ndarray:
    """For each passage, how far the other texts lean in the same debate: the subject draws everyone one way."""
    facts = [index.passage_parts[row].facts for row in votes.rows]
    debates = pd.Series(
        [f"{each.get('date')} {each['debate']}" if each.get("debate") else None for each in facts]
    )
    weight = (index.fitted[votes.texts] & debates.notna()).astype(float)
    if not weight.any():
        return np.zeros(len(facts))
    sums = pd.DataFrame(
        {"weight": weight, "side": weight * (votes.side - np.average(votes.side, weights=weight))}
    )
    others = sums.groupby(debates).transform("sum") - sums.groupby([debates, votes.texts]).transform("sum")
    return (others["side"] / (others["weight"] + DEBATE_PRIOR)).fillna(0).to_numpy()


def standardised(scores: np.ndarray, languages: np.ndarray, fitted: np.ndarray) -> tuple[np.ndarray, float]:
    """Positions, and the scores' spread. Small gaps between languages are partly the encoder's, and are halved."""
    reference = pd.Series(scores).where(fitted)
    by_language = reference.groupby(languages)
    gap = (by_language.transform("mean") - reference.mean()) / 2
    bias = gap.clip(-MAX_LANGUAGE_BIAS, MAX_LANGUAGE_BIAS)
    bias = bias.where(by_language.transform("count") >= MIN_TEXTS_PER_LANGUAGE, 0)
    reference -= bias
    spread = float(np.fmax(reference.std(ddof=0), MIN_SPREAD))
    return ((scores - bias - reference.mean()) / spread).to_numpy(), spread


def _telling(index: Index, reading: Reading) -> pd.Series:
    """The pull of the passages that are safe to quote, and of each text's strongest."""
    pull = pd.Series(reading.relevance * reading.side, reading.rows)[reading.counts]
    strongest = pull.abs().groupby(index.passage_text[pull.index]).transform("max")
    return pull[pull.abs() >= strongest.clip(upper=QUOTABLE)]


def _notes(sample: Sample) -> tuple[str, ...]:
    if sample.share == 1:
        return ()
    return (
        f"With so many texts, only {sample.share:.0%} of the usual passages were read. The intervals allow for "
        "that, but a text's score can differ from its score in a smaller run.",
    )


def _said(sample: Sample, name: str) -> tuple[str, ...]:
    (low, high), share = score_range(name), LEFT_RIGHT_SHARE.get(name)
    blend = f", of which {share:.0%} is its side on left–right" if share else ""
    return (
        f"{len(sample.rows):,} passages were read with {LARGE.name} (revision {LARGE.revision}), tuned by PolScale "
        "on model-labelled passages to judge the relevance and side of each, helped by its likeness to the statements.",
        f"A score is a text's mean side{blend}, calibrated to the Chapel Hill Expert Survey's scale of {low} to "
        f"{high}. Its 95% interval covers the sampling of passages and the method's error in countries left out "
        "of training.",
        "A position is the score standardised over these texts, after allowing for debates and languages; its 95% "
        "interval covers sampling alone.",
    )
