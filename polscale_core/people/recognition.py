"""Which strings are the names of people.

The judges read only the most used strings, and a few uses of each, so their work hardly grows with the
corpus. Neither is right in every language, so their votes are added to cues from all the articles.
"""

import re
from collections import Counter

import numpy as np

from polscale_core.people.articles import Articles, Span, spread
from polscale_core.people.candidates import (
    RARE,
    Candidate,
    capitalised_strings,
    has_given_name,
    in_base_forms,
)
from polscale_core.people.caseless import marked_strings
from polscale_core.people.judges import marks_in
from polscale_core.people.lexicon import (
    FAMILY_NAME_FIRST,
    given_names,
    key,
    words,
    words_for,
)
from polscale_core.people.networks import ATTACK, OTHER, word_kinds

WEIGHTS = {
    "tagger": 5.5,
    "pipeline": 1.8,
    "given name": 1.5,
    "titled": 1.8,
    "ordinary": -1.5,
    "one word": -1.8,
    "thing": -3,
    "stray": -4,
}
THRESHOLD = 3.9
MOST_STRINGS, USES_READ, USES_CHECKED = 900, 4, 30
_SURE = 0.15
_CONTEXT = 28  # Letters on each side of a string.


def recognise(articles: Articles, pipeline: str | None) -> list[Candidate]:
    """The names of people, in their base forms. The analyst's own pipeline decides alone."""
    return [
        name
        for name, cues in judged(articles, pipeline)
        if (cues["pipeline"] >= 0.5 if pipeline else score(cues) > THRESHOLD)
    ]


def judged(articles: Articles, pipeline: str | None) -> list[tuple[Candidate, dict[str, float]]]:
    """The candidates, with their cues."""
    strings = _most_prominent(articles, list(capitalised_strings(articles))) + marked_strings(
        articles, pipeline
    )
    marks = _marks(articles, strings, pipeline)
    descriptive = set() if pipeline else _descriptive_words(strings)
    trimmed = [_trimmed(articles, *each, descriptive) for each in zip(strings, marks, strict=True)]
    names = in_base_forms(articles, trimmed)
    by_key = {name.key: name for name in names}
    return [(name, _cues(articles, name, by_key)) for name in names]


def score(cues: dict[str, float]) -> float:
    return sum(WEIGHTS[cue] * value for cue, value in cues.items())


def _most_prominent(articles: Articles, strings: list[Candidate]) -> list[Candidate]:
    """A full name is credited with some of the uses of its last word. Ordinary words are left out."""
    uses = Counter({string.key: string.uses for string in sorted(strings, key=lambda string: string.uses)})

    def prominence(string: Candidate) -> float:
        if " " not in string.key:
            return string.uses / 4
        return string.uses + min(uses[string.key.rpartition(" ")[2]], 4 * string.uses)

    unusual = (each for each in strings if len(each.key) > 1 and articles.lower_share(each.key) < 0.25)
    return sorted(unusual, key=lambda string: (-prominence(string), string.spelling))[:MOST_STRINGS]


def _marks(articles: Articles, strings: list[Candidate], pipeline: str | None) -> list[np.ndarray]:
    """For each string, the judges' marks: uses by judges by letters. One use is enough where both are sure."""

    def read(spans: list[Span]) -> dict[Span, np.ndarray]:
        stretches = [articles.around(*span, _CONTEXT) for span in spans]
        found = zip(spans, stretches, marks_in(articles, stretches, pipeline), strict=True)
        return {
            (start, end): marks[:, start - first : end - first] for (start, end), (first, _), marks in found
        }

    uses = [spread(string.spans, USES_READ) for string in strings]
    marks = read([spans[0] for spans in uses])
    doubtful = (spans for spans in uses if pipeline or not _is_sure(marks[spans[0]]))
    marks |= read([span for spans in doubtful for span in spans[1:]])
    return [np.array([marks[span] for span in spans if span in marks]) for spans in uses]


def _is_sure(marks: np.ndarray) -> bool:
    votes = marks.mean(axis=1)
    return bool(votes.max() < _SURE or votes.min() > 1 - _SURE)


def _descriptive_words(strings: list[Candidate]) -> set[str]:
    """The opening words that the encoder is sure are titles, countries or parties, though no list has them."""
    openers = sorted(
        {word for string in strings for word in string.spelling.split()[:-1] if word[0].isupper()}
    )
    doubts = word_kinds(openers)[:, [OTHER, ATTACK]].sum(axis=1)
    is_name = (key(word) in given_names() or key(word) in words("styles") for word in openers)
    return {
        word for word, doubt, named in zip(openers, doubts, is_name, strict=True) if doubt < 0.1 and not named
    }


def _trimmed(articles: Articles, string: Candidate, marks: np.ndarray, descriptive: set[str]) -> Candidate:
    """The name in "Republican Paul Ryan" or "Olaf Scholz Steuern"."""
    parts = list(re.finditer(r"\S+", string.spelling))
    parts = [
        word for word in parts if not word[0].islower() or key(word[0]) not in words("particles")
    ] or parts
    while len(parts) > 1 and parts[0][0] in descriptive:
        del parts[0]
    votes = np.array([marks[:, :, word.start() : word.end()].mean(axis=2) for word in parts])
    likeness = votes.mean(axis=1) @ [0.7, 0.3] + _bonuses(articles, string, [key(word[0]) for word in parts])
    first, last = 0, len(parts) - 1
    while last - first > 1 and min(likeness[first], likeness[last]) < 0.55 * min(likeness.max(), 1):
        first, last = (first + 1, last) if likeness[first] < likeness[last] else (first, last - 1)
    if key(parts[last][0]) in words("particles"):  # A surname must follow.
        last = min(last + 1, len(parts) - 1)
    start, end = parts[first].start(), parts[last].end()
    spans = [(place + start, place + end) for place, _ in string.spans]
    means = votes[first : last + 1].mean(axis=0)
    return Candidate(string.spelling[start:end], string.language, spans, list(map(tuple, means)))


def _bonuses(articles: Articles, string: Candidate, parts: list[str]) -> np.ndarray:
    """A name is likely to open at a given name, and to include a word that hardly occurs elsewhere."""
    is_given = np.array([part in given_names() or "." in part for part in parts[:-1]] + [False])
    is_bound = np.array([articles.word_counts[0][part] < 2 * string.uses - 4 for part in parts])
    bonuses = 0.5 * is_given + 0.4 * is_bound + [part in words("generations") for part in parts]
    if string.language not in FAMILY_NAME_FIRST:
        bonuses[: is_given.argmax()] -= 0.25
    return bonuses


def _cues(articles: Articles, name: Candidate, by_key: dict[str, Candidate]) -> dict[str, float]:
    """Each is from 0 to 1."""
    *leading, last = name.key.split()
    checked = spread(name.spans, USES_CHECKED)
    before = [key(articles.word_before(start)) for start, _ in checked]
    parts = [part for part in leading if part not in words("particles")] + [last]
    # A rare string is seldom a name if one of its words is common, and no name by itself.
    alone = [by_key[part] for part in parts[has_given_name(name) :] if part in by_key and name.uses < RARE]
    tagger, pipeline = np.mean(name.votes, axis=0)
    titled = np.mean([articles.is_titled(*span) for span in checked])
    # In East Asia every name is one word. There a short one is in doubt, or one that lacks its usual title.
    one_word = {"zh": (len(last) < 3) / 2, "ja": not titled, "ko": not titled}.get(name.language, not leading)
    return {
        "tagger": tagger,
        "pipeline": pipeline,
        "given name": has_given_name(name),
        "titled": np.sqrt(titled),
        "ordinary": np.mean([articles.lower_share(part) for part in parts]),
        "one word": one_word,
        "thing": np.mean([word in words_for("before_things", name.language) for word in before]),
        "stray": max((1 - np.mean(each.votes) for each in alone if each.uses >= RARE * name.uses), default=0),
    }
