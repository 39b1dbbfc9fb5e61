"""Which strings are the names of people.

The judges read only the most used strings, and a few uses of each, so their work hardly grows with the
corpus. Neither is right in every language, so their votes are added to cues from all the articles.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice, pairwise

import numpy as np

from polscale_core.people.articles import Articles, Span, spread
from polscale_core.people.candidates import (
    RARE,
    Candidate,
    capitalised_strings,
    has_given_name,
    in_base_forms,
)
from polscale_core.people.judges import marks_in
from polscale_core.people.lexicon import (
    CASELESS,
    FAMILY_NAME_FIRST,
    given_names,
    has_caseless_title,
    is_title,
    key,
    without_titles,
    words,
    words_for,
)
from polscale_core.text.script import HAN, UNSPACED

WEIGHTS = {
    "tagger": 5.5,
    "pipeline": 1.8,
    "given name": 1.5,
    "titled": 1.8,
    "speaks": 1.2,
    "ordinary": -1.5,
    "one word": -1.8,
    "thing": -3,
    "stray": -4,
}
THRESHOLD = 3.9
MOST_STRINGS, USES_READ, USES_CHECKED, CLAUSES_READ = 900, 2, 30, 1500
_CONTEXT = 28  # Letters on each side of a string.
_CLAUSE = re.compile(r"\w[^\n.,،，。！？；：「」]{1,120}")


def recognise(articles: Articles, pipeline: str | None) -> list[Candidate]:
    """The names of people, in their base forms. The analyst's own pipeline decides alone."""
    return [
        name
        for name, cues in judged(articles, pipeline)
        if (cues["pipeline"] >= 0.5 if pipeline else score(cues) > THRESHOLD)
    ]


def judged(articles: Articles, pipeline: str | None) -> list[tuple[Candidate, dict[str, float]]]:
    strings = _most_prominent(articles, list(capitalised_strings(articles))) + _volunteered(
        articles, pipeline
    )
    read = [spread(string.spans, USES_READ * (1 + (string.uses > 12))) for string in strings]
    spans = [span for uses in read for span in uses]
    stretches = [articles.around(*span, _CONTEXT) for span in spans]
    marks = (
        letters[:, start - opening : end - opening]
        for (start, end), (opening, _), letters in zip(
            spans, stretches, marks_in(articles, stretches, pipeline), strict=True
        )
    )
    trimmed = [
        _trimmed(articles, string, np.array(list(islice(marks, len(uses)))))
        for string, uses in zip(strings, read, strict=True)
    ]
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


def _volunteered(articles: Articles, pipeline: str | None) -> list[Candidate]:
    """Where capitals are no guide: the strings that the judges mark in a sample of the clauses."""
    clauses = [
        clause
        for stretch in pairwise(articles.starts.tolist())
        if pipeline or CASELESS.search(articles.text, *stretch)
        for clause in _clauses(articles, *stretch)
    ]
    # Names are densest beside titles.
    is_titled = [has_caseless_title(articles.keys[start:end]) for start, end in clauses]
    sample = spread(list(compress(clauses, is_titled)), CLAUSES_READ)
    sample += spread(
        [clause for clause, titled in zip(clauses, is_titled, strict=True) if not titled],
        CLAUSES_READ * 4 // 3 - len(sample),
    )
    marked: Counter[tuple[str, str]] = Counter()
    for (start, _), marks in zip(sample, marks_in(articles, sample, pipeline), strict=True):
        for first, last in sorted(
            {span for row in marks for least in (0.2, 0.6) for span in _marked_spans(row > least)}
        ):
            string = articles.text[slice(*articles.whole_words(start + first, start + last))]
            language = articles.language_at(start)
            marked.update(
                (name, language)
                for name in without_titles(string, language)
                if pipeline or CASELESS.match(name)
            )
    found = (
        _completed(articles, *each) for each, _ in marked.most_common(MOST_STRINGS // 2) if len(each[0]) > 1
    )
    return list({string.spelling: string for string in found if string.spans}.values())


def _completed(articles: Articles, string: str, language: str) -> Candidate:
    """A string with all its uses. Without spaces, a letter that nearly always follows it belongs to it."""
    starts = articles.places_of(string)
    if len(starts) >= RARE and HAN.match(string) and len(string) < 4:
        letter, count = Counter(articles.text[start + len(string)] for start in starts).most_common(1)[0]
        is_title_next = has_caseless_title(
            articles.keys[starts[0] + len(string) : starts[0] + len(string) + 2]
        )
        if count > 0.9 * len(starts) and HAN.match(letter) and not is_title_next:
            return _completed(articles, string + letter, language)
    return Candidate(string, language, [(start, start + len(string)) for start in starts])


def _clauses(articles: Articles, start: int, end: int) -> list[Span]:
    return [clause.span() for clause in _CLAUSE.finditer(articles.text, start, end)]


def _marked_spans(marked: np.ndarray) -> Iterator[Span]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _trimmed(articles: Articles, string: Candidate, marks: np.ndarray) -> Candidate:
    """The name in "Republican Paul Ryan" or "Olaf Scholz Steuern". `marks` has uses by judges by letters."""
    parts = [word for word in re.finditer(r"\S+", string.spelling) if not word[0].islower()] or list(
        re.finditer(r"\S+", string.spelling)
    )
    # Without spaces, a letter that is no part of the name spoils the whole string.
    votes = np.array([marks[:, :, word.start() : word.end()].mean(axis=2) for word in parts])
    if UNSPACED.match(string.key):
        votes = (votes + marks.min(axis=2)) / 2
    likeness = votes.mean(axis=1) @ [0.7, 0.3]
    is_given = np.array([key(word[0]) in given_names() or "." in word[0] for word in parts[:-1]] + [False])
    is_bound = np.array([articles.word_counts[0][key(word[0])] < 2 * string.uses - 4 for word in parts])
    likeness += 0.5 * is_given + 0.4 * is_bound
    likeness[-1] += key(parts[-1][0]) in words("generations")
    if is_given.any() and string.language not in FAMILY_NAME_FIRST:
        likeness[: is_given.argmax()] -= 0.25
    first, last = 0, len(parts) - 1
    while last - first > 1 and min(likeness[first], likeness[last]) < 0.55 * min(likeness.max(), 1):
        if likeness[first] < likeness[last]:
            first += 1
        else:
            last -= 1
    start, end = parts[first].start(), parts[last].end()
    spans = [(place + start, place + end) for place, _ in string.spans]
    means = votes[first : last + 1].mean(axis=0)
    return Candidate(string.spelling[start:end], string.language, spans, list(map(tuple, means)))


def _cues(articles: Articles, name: Candidate, by_key: dict[str, Candidate]) -> dict[str, float]:
    """Each is from 0 to 1."""
    *leading, last = name.key.split()
    checked, surname = spread(name.spans, USES_CHECKED), by_key.get(last, name)
    before = [key(articles.word_before(start)) for start, _ in checked]
    beside = [articles.neighbours(*span) for span in checked + spread(surname.spans, USES_CHECKED)]
    parts = [part for part in leading if part not in words("particles")] + [last]
    # A rare string is seldom a name if one of its words is common, and no name by itself.
    alone = [by_key[part] for part in parts[has_given_name(name) :] if part in by_key and name.uses < RARE]
    tagger, pipeline = np.mean(name.votes, axis=0)
    return {
        "tagger": tagger,
        "pipeline": pipeline,
        "given name": has_given_name(name),
        "titled": np.sqrt(np.mean([any(map(is_title, each)) for each in beside[: len(checked)]])),
        "speaks": np.sqrt(np.mean([not words("speech").isdisjoint(each) for each in beside])),
        "ordinary": np.mean([articles.lower_share(part) for part in parts]),
        "one word": (not leading) if name.language not in ("zh", "ja", "ko") else (len(last) < 3) / 2,
        "thing": np.mean([word in words_for("before_things", name.language) for word in before]),
        "stray": max((1 - np.mean(each.votes) for each in alone if each.uses >= RARE * name.uses), default=0),
    }
