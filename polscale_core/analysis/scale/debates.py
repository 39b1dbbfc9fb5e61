"""Wordshoal on a table of speeches."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import sparse

from polscale_core.analysis.scale.fit import Fit, direction
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.methods.arrays import membership
from polscale_core.methods.bootstrap import NORMAL_95
from polscale_core.methods.wordfish import NoScaleError, wordfish_for_all
from polscale_core.methods.wordshoal import Speeches, debate_lines, refit_deviations, speech_terms, wordshoal
from polscale_core.progress import Step
from polscale_core.text.index import Index
from polscale_core.text.normal import folded

MIN_SPEAKERS = 4
MIN_WORDS = 50
MIN_DEBATES = 2
REFITS = 20
NO_SPREAD = 0.01
MOST_WORDS = 0.9
NO_DEBATE = (
    f"it has no speech of {MIN_WORDS} words in a debate with {MIN_SPEAKERS} speakers who link it to the rest"
)
SAID = (
    "Positions are Wordshoal estimates (Lauderdale & Herzog 2016): Wordfish within each debate, then one factor "
    "over the speakers' positions there, with a value for each {}, fitted by variational Bayes."
)
INTERVALS_SAID = (
    "Intervals are 95% posterior intervals, widened where the speakers within a text differ, or where "
    f"{REFITS} refits on resampled debates do."
)


def has_debates(corpus: Corpus) -> bool:
    return any("debate" in part.facts for text in corpus.texts for part in text.parts)


def by_wordshoal(index: Index, *, intervals: bool, seed: int) -> Fit:
    """`index` is by part."""
    rows = _rows(index)
    table, actor = rows.groupby("speech").first(), _actor(rows)
    counts = membership(rows["speech"].to_numpy(), len(table)) @ index.run_counts[rows.index]
    speeches = Speeches(table[actor].to_numpy(), table["debate"].to_numpy(), _within_debates(counts, table))
    speaker_count, debate_count = speeches.speaker.max() + 1, speeches.debate.max() + 1
    scaled, batch = np.isfinite(speeches.position), table["batch"].to_numpy()
    fitted = _linked(speeches, scaled & (batch == 0))
    speakers = wordshoal(speeches.where(fitted), speaker_count, debate_count)
    if np.ptp(speakers.theta) < NO_SPREAD:
        raise PolScaleError(
            "Wordshoal found no divide that comes back from debate to debate. Add debates, or pool by party."
        )

    # A later debate gets its line from the speakers who are on the scale already.
    is_later = ~np.isin(speeches.debate, speeches.debate[batch == 0])
    guides = fitted | (scaled & is_later & np.isin(speeches.speaker, speeches.speaker[fitted]))
    debates = debate_lines(speeches.where(guides), speakers, debate_count)
    used = (
        scaled
        & (np.bincount(speeches.debate[guides], minlength=debate_count) >= MIN_SPEAKERS)[speeches.debate]
    )
    information, evidence = (
        speakers.tau[speeches.speaker] * term for term in speech_terms(speeches, debates)
    )
    terms = table.assign(information=information, evidence=evidence)[used]
    position, error = _of_texts(terms).reindex(range(index.text_count)).to_numpy().T
    doubt = error
    if intervals:
        randoms = np.random.default_rng(seed).spawn(REFITS)
        gaps = np.array([refit_deviations(speeches.where(fitted), speakers.theta, each) for each in randoms])
        of_texts = pd.DataFrame(gaps.T[speeches.speaker[used]]).groupby(terms["text"].to_numpy()).mean()
        doubt = np.fmax(
            error, np.sqrt((of_texts**2).mean(axis=1)).reindex(range(index.text_count)).to_numpy()
        )
    placed = np.isfinite(position) & index.fitted
    share = counts[used].sum() / index.lengths.sum()
    note = (
        f"Wordshoal used {len(set(speeches.debate[used])):,} of {debate_count:,} debates, and "
        f"{share:.0%} of the words."
    )
    return Fit(
        direction(position[placed], index.lengths[placed]) * position,
        NORMAL_95 * doubt,
        np.where(np.isnan(position), NO_DEBATE, ""),
        standard_error=error,
        notes=(note,) if share < MOST_WORDS else (),
        said=(SAID.format(actor), *([INTERVALS_SAID] if intervals else []), note),
        free_axis=np.full(index.text_count, "all"),
    )


def _rows(index: Index) -> pd.DataFrame:
    """For each run that is part of a debate, the numbers of its text, batch, speaker, party, debate and speech."""
    facts = pd.DataFrame([{**part.facts, "language": part.language} for part in index.run_parts])
    facts = facts.reindex(
        columns=["debate", "date", "country", "language", "speaker", "party"], fill_value=""
    ).fillna("")
    rows = facts.apply(lambda column: column.map({value: folded(value) for value in column.unique()}))
    rows = rows.assign(text=index.run_text, batch=index.text_batch[index.run_text])[rows["debate"] != ""]
    if not (rows["batch"] == 0).any():
        raise PolScaleError(
            "Wordshoal needs a table of speeches with a column called debate or agenda. Add one, or use Wordfish."
        )
    for other in (rows["party"], rows["text"].astype(str)):
        rows["speaker"] = rows["speaker"].where(rows["speaker"] != "", other)
    rows["speaker"] = rows.groupby(["country", "speaker"], sort=False).ngroup()
    rows["party"] = rows.groupby(
        ["country", rows["party"].replace("", None).fillna(rows["speaker"].astype(str))], sort=False
    ).ngroup()
    rows["debate"] = _debate_numbers(rows)
    rows["speech"] = rows.groupby(["debate", "text", "speaker"]).ngroup()
    return rows[["text", "batch", "speaker", "party", "debate", "speech"]]


def _actor(rows: pd.DataFrame) -> str:
    """Who has a value on the factor. Where parties are asked for, they have: most speakers say too little."""
    in_text = rows[rows["batch"] == 0].groupby("text")[["speaker", "party"]].nunique().max()
    return "party" if in_text["speaker"] > in_text["party"] == 1 else "speaker"


def _debate_numbers(rows: pd.DataFrame) -> pd.Series:
    """A title such as "Questions" comes back, so each day with enough speakers is a debate of its own.

    A later speech joins a fitted debate if it has the same title and day. Other batches never share one.
    """
    title = ["batch", "country", "language", "debate"]
    speakers_that_day = rows.groupby([*title, "date"])["speaker"].transform("nunique")
    day = rows["date"].where(speakers_that_day >= MIN_SPEAKERS, "")
    number = rows.assign(day=day).groupby([*title, "day"]).ngroup()
    same_sitting = number.where(rows["batch"] == 0).groupby([rows[name] for name in (*title[1:], "date")])
    # With no date, a title that comes back with a full debate's speakers is taken for a new debate.
    is_new = (rows["batch"] > 0) & (rows["date"] == "") & (speakers_that_day >= MIN_SPEAKERS)
    return same_sitting.transform("first").mask(is_new).fillna(number).rank(method="dense").astype(int) - 1


def _within_debates(counts: sparse.csr_array, speeches: pd.DataFrame) -> np.ndarray:
    """The first stage: each speech's Wordfish position within its debate, or NaN."""
    position, long_enough = np.full(len(speeches), np.nan), counts.sum(axis=1) >= MIN_WORDS
    step = Step("Scaling each debate", len(speeches))
    for _, debate in speeches.groupby("debate"):
        rows = debate.index[long_enough[debate.index]].to_numpy()
        fitted = (debate["batch"] == debate["batch"].min())[rows].to_numpy()
        if fitted.sum() >= MIN_SPEAKERS:
            with suppress(NoScaleError):
                position[rows] = wordfish_for_all(counts[rows], fitted).theta
        step.advance(len(debate))
    return position


def _linked(speeches: Speeches, usable: np.ndarray) -> np.ndarray:
    """The usable speeches in the largest set of debates that share speakers. No other is on the same scale."""
    from scipy.sparse.csgraph import connected_components

    speaker, debate = speeches.speaker, speeches.debate + speeches.speaker.max() + 1
    links = sparse.coo_array(
        (np.ones(usable.sum()), (speaker[usable], debate[usable])), (debate.max() + 1,) * 2
    )
    component = connected_components(links, directed=False)[1][debate]
    linked = usable & (component == np.bincount(component, usable).argmax())
    if len(set(debate[linked])) < MIN_DEBATES:
        raise PolScaleError(
            f"Wordshoal needs {MIN_DEBATES} debates that share a speaker, each with {MIN_SPEAKERS} speakers who say "
            f"{MIN_WORDS} words or more. Check the debate and speaker columns, or use Wordfish."
        )
    return linked


def _of_texts(terms: pd.DataFrame) -> pd.DataFrame:
    """One θ for all the speeches of a text, with its standard error.

    A party's members differ, so its error is at least what their scatter around that θ implies.
    """
    members = terms.groupby(["text", "speaker"])[["information", "evidence"]].sum()
    totals = members.groupby("text").sum()
    precision = 1 + totals["information"]
    theta = totals["evidence"] / precision
    scatter = (members["evidence"] - members["information"].mul(theta, level="text")) ** 2
    variance = np.maximum(1 / precision, scatter.groupby("text").sum() / precision**2)
    return pd.DataFrame({"theta": theta, "error": np.sqrt(variance)})
