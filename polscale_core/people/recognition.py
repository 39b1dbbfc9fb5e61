"""Which candidates are people.

A spaCy pipeline reads a few short stretches around each frequent candidate, so its work hardly grows with
the corpus. Its votes are weighed with cues from every use: titles, verbs of speech, articles and bylines.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from polscale_core.models.pipelines import default_pipeline, load_pipeline
from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.candidates import Candidates, find_candidates
from polscale_core.people.lexicon import fold, is_han, is_unspaced, lexicon
from polscale_core.progress import Step

MOST_CANDIDATES = 900
USES_READ = 3
USES_OF_FREQUENT = 7
FREQUENT = 150
USES_CHECKED = 40
SENTENCES_READ = 700
_CONTEXT, _UNSPACED_CONTEXT, _LONGEST_SENTENCE = 45, 12, 400
_CLAUSE = re.compile(r"([^,.]*), $")
_PERSON_LABELS = {"PERSON", "PER", "PRS", "PS", "PERSNAME", "P"}

T = TypeVar("T")


@dataclass
class _Votes:
    """What the model made of a candidate's uses."""

    read: int = 0
    other: int = 0
    spans: Counter[str] = field(default_factory=Counter)


def recognise(articles: Articles, pipeline: str | None) -> tuple[Candidates, Candidates]:
    """The candidates that are people's names, and all the candidates."""
    candidates = find_candidates(articles)
    chosen = _worth_reading(articles, candidates)
    votes, volunteered = _ask_model(articles, {name: candidates[name] for name in chosen}, pipeline)
    names: Candidates = defaultdict(list)
    scores = {name: _personhood(articles, name, candidates, votes[name]) for name in chosen}
    given = {name.split()[0] for name in chosen if name.count(" ") == 1 and scores[name] >= 1}
    accepted = {
        name for name in chosen if scores[name] >= (0.2 if " " in name and name.split()[0] in given else 0.5)
    }
    for name in chosen:
        core = _core(articles, name, candidates, votes[name])
        if name in accepted and core in accepted:
            names[core] += [place + name.index(core) for place in candidates[name]]
    return {**volunteered, **names}, candidates


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of `items`, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * step + 1) * len(items) // (2 * count)] for step in range(count)]


def _worth_reading(articles: Articles, candidates: Candidates) -> list[str]:
    """The most used candidates. A full name is credited with some of the uses of its last word."""

    def uses(name: str) -> float:
        count = len(candidates[name])
        if " " in name:
            return count + min(len(candidates.get(name.rpartition(" ")[2], ())), 4 * count)
        return count / 4 if len(name) < 3 or not is_han(name[0]) else count

    def plausible(name: str) -> bool:
        words = name.split()
        # Romance languages put the noun first: "Gobierno de X".
        nouns = words if len(words) > 2 and words[1].islower() else words[1:]
        things = [word for word in map(str.lower, nouns) if word in articles.lexicon.things]
        if name.isupper() or not all(word in articles.lexicon.also_surnames for word in things):
            return False
        if len(words) == 1 and not is_han(name[0]) and articles.is_common(name):
            return False
        return cues_of(articles, name, candidates[name])["determiner"] < 0.6

    chosen = []
    for name in sorted(candidates, key=lambda name: (-uses(name), name)):
        if plausible(name):
            chosen.append(name)
            if len(chosen) == MOST_CANDIDATES:
                break
    return chosen


def cues_of(articles: Articles, name: str, places: list[int]) -> dict[str, float]:
    """The share of a name's uses that show each cue."""
    checked = spread(places, USES_CHECKED)
    cues: dict[str, float] = defaultdict(float)
    for place, article in zip(checked, stretch_of(articles.starts, checked), strict=True):
        words = lexicon(articles.languages[article])
        end = place + len(name)
        if is_han(name[0]):
            shown = {"speech": articles.folded.startswith(tuple(words.speech.listed), end)}
        else:
            before = articles.word_before(place).lower()
            # In "el presidente de la Generalitat, X" the title is a clause away.
            clause = _CLAUSE.search(articles.folded[max(place - _CONTEXT, 0) : place].lower())
            offices = clause[1].split() if clause and " " in name else [before.rstrip(".")]
            shown = {
                "determiner": before in words.determiners,
                "title": any(word in words.titles for word in offices),
                "speech": articles.word_after(end) in words.speech,
                "placing": before in words.placing,
                # "The leader of X" is said of a party, and "the leader, X," of a person.
                "led": before in words.owning
                and articles.word_before(place - len(before) - 1).lower() in words.titles,
                "apposed": articles.folded[place - 2 : place] == ", " and articles.folded[end] == ",",
                "label": articles.folded[end] == " " and articles.word_after(end).lower() in words.titles,
            }
        for cue, present in shown.items():
            cues[cue] += present / len(checked)
    return cues


def _ask_model(
    articles: Articles, candidates: Candidates, pipeline: str | None
) -> tuple[dict[str, _Votes], Candidates]:
    """Votes on the candidates, and the names that the model finds where capitals are no guide."""
    jobs: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
    for rank, (name, places) in enumerate(candidates.items()):
        for place in spread(places, USES_OF_FREQUENT if rank < FREQUENT else USES_READ):
            language = articles.language_at(place)
            jobs[pipeline or default_pipeline(language)].append(
                (*_around(articles, place, name), place, name)
            )
    for start, end, language in _sentences_to_read(articles, everywhere=pipeline is not None):
        jobs[pipeline or default_pipeline(language)].append((start, end, start, ""))

    votes: dict[str, _Votes] = defaultdict(_Votes)
    volunteered: dict[str, set[int]] = defaultdict(set)
    step = Step("Finding people", sum(map(len, jobs.values())))
    for model, stretches in sorted(jobs.items()):
        texts = (_as_model_reads(articles.text[start:end]) for start, end, _, _ in stretches)
        docs = load_pipeline(model).pipe(texts, batch_size=128)
        for (start, _, place, name), doc in zip(stretches, docs, strict=True):
            votes[name].read += 1
            for entity in doc.ents:
                first, last = start + entity.start_char, start + entity.end_char
                is_person = entity.label_.upper() in _PERSON_LABELS
                shared = articles.folded[max(first, place) : min(last, place + len(name))]
                if not name:
                    found = articles.folded[first:last]
                    if is_person and len(found) > 1 and not any(map(str.isupper, found)):
                        volunteered[found].add(first)
                elif is_person and shared:
                    # Without spaces, a longer name means that the candidate is a fragment.
                    whole = not is_unspaced(name[0]) or (
                        len(shared) > 1 and last - first <= max(len(name), 3) and first == place
                    )
                    votes[name].spans[shared] += whole
                elif shared:
                    votes[name].other += 1
            step.advance()
    return votes, {
        name: sorted(places)
        for name, places in volunteered.items()
        if name not in candidates and (pipeline or _stands_alone(articles, name, len(places), candidates))
    }


def _stands_alone(articles: Articles, name: str, times_found: int, candidates: Candidates) -> bool:
    """Whether the model found a name often enough, and it is not a candidate cut short or run on."""
    share_read = min(SENTENCES_READ / len(articles.sentences), 1)
    once_is_enough = share_read == 1 and len(name) > 2
    if (times_found < 2 and not once_is_enough) or not name.replace(" ", "").replace("·", "").isalpha():
        return False
    if name[-1] in articles.lexicon.things or any(
        name in other or other in name for other in candidates if len(other) > 2
    ):
        return False
    uses = [found.start() for found in re.finditer(re.escape(name), articles.folded)]
    if is_han(name[0]) and len(name) == 2 and not cues_of(articles, name, uses)["speech"]:
        return False
    return times_found >= share_read * len(uses) / 2


def _around(articles: Articles, place: int, name: str) -> tuple[int, int]:
    """A few whole words on each side of a name, within its paragraph."""
    paragraph = stretch_of(articles.paragraphs, place)
    first, last = articles.paragraphs[paragraph : paragraph + 2].tolist()
    reach = _UNSPACED_CONTEXT if is_unspaced(name[0]) else _CONTEXT
    start, end = max(place - reach, first), min(place + len(name) + reach, last)
    if reach == _CONTEXT:
        start = start if start == first else articles.folded.find(" ", start, place) + 1 or place
        end = max(articles.folded.rfind(" ", place, end), place + len(name))
    return start, end


def _sentences_to_read(articles: Articles, *, everywhere: bool) -> Iterator[tuple[int, int, str]]:
    """A sample of the sentences in scripts without capitals, or of all."""
    openings = (articles.folded[start : start + 300] for start in articles.starts[:-1])
    wanted = np.array([everywhere or _is_caseless(opening) for opening in openings])
    if wanted.any():
        owners = stretch_of(articles.starts, articles.sentences[:-1])
        for sentence in spread(np.flatnonzero(wanted[owners]).tolist(), SENTENCES_READ):
            start, end = articles.sentences[sentence : sentence + 2].tolist()
            yield start, min(end, start + _LONGEST_SENTENCE), articles.languages[owners[sentence]]


def _is_caseless(text: str) -> bool:
    return 2 * sum(letter.islower() or letter.isupper() for letter in text) < sum(map(str.isalpha, text))


def _as_model_reads(text: str) -> str:
    """The Chinese pipeline was trained on simplified characters."""
    return re.sub(r"[\u3400-\u9fff]+|\s", lambda found: fold(found[0]), text)


def _personhood(articles: Articles, name: str, candidates: Candidates, votes: _Votes) -> float:
    """Above a half for a person. Small models often take an unfamiliar name for a firm or a place."""
    cues = cues_of(articles, name, candidates[name])
    score = (
        min(votes.spans.total() / votes.read, 1) - 1.5 * cues["determiner"] - cues["label"] - 4 * cues["led"]
    )
    if is_han(name[0]):
        if len(name) == 2:
            return score - 0.3
        # A given name seldom occurs without its surname. An ordinary word does.
        own = len(candidates[name]) / articles.folded.count(name[1:])
        return score + 2 * cues["speech"] + (0.2 if own > 0.8 else -0.6 if own < 0.3 else 0)
    first, _, surname = name.rpartition(" ")
    if not first:
        ordinary = 10 * articles.word_counts[name.lower()] > len(candidates[name])
        acts = min(4 * (cues["title"] + cues["speech"]), 0.6)
        return score - 0.45 + acts - 2 * cues["placing"] - ordinary / 2
    if first.lower() in articles.lexicon.peerages:
        return score + 0.5
    score += cues["title"] + cues["speech"] - max(cues["placing"] - 0.2, 0)
    score += cues["apposed"] / 3
    if (
        len(candidates[name]) >= USES_CHECKED / 2
        and articles.is_common(surname)
        and cues["title"] + cues["speech"] < 0.05
    ):
        score -= 0.5
    if not articles.lexicon.is_nickname(first.lower()) and all(
        articles.word_counts[word.lower()] > 1 for word in name.split()
    ):
        score -= 0.7 if articles.is_common(surname) else 0.3
    if surname in candidates and not articles.is_common(surname):
        # People are named in full and then, in the same article, by surname.
        named = set(stretch_of(articles.starts, candidates[name]).tolist())
        owners = stretch_of(articles.starts, candidates[surname]).tolist()
        later = [place for place, owner in zip(candidates[surname], owners, strict=True) if owner in named]
        alone = cues_of(articles, surname, later)
        acts = 0.6 + 2 * (
            alone["title"] + alone["speech"] - alone["determiner"] - max(alone["placing"] - 0.15, 0)
        )
        score += acts * min(2 * len(later) / (len(owners) + 3), 1)
    return score


def _core(articles: Articles, name: str, candidates: Candidates, votes: _Votes) -> str:
    """The name without a label that is stuck to it, as in "Republican Paul Ryan"."""
    words = name.split()
    count = len(candidates[name])
    parts = [
        " ".join(words[start:end]) for start in range(len(words)) for end in range(len(words), start, -1)
    ]
    for part in parts[1:]:
        usual = len(candidates.get(part, ()))
        rest = name.replace(part, "", 1).split()
        if not name.endswith(part):
            if " " in part and usual > count and all(map(articles.is_common, rest)):
                return part
        elif words[0].lower() not in articles.lexicon.peerages:
            # A given name is seldom used without its surname; a label is.
            is_label = (
                articles.word_counts[rest[-1]] > 5 * count and len(candidates.get(rest[-1], ())) > count
            )
            left_out = votes.spans[part] > votes.spans[name]
            if (
                " " in part
                and not part[0].islower()
                and usual > (count if is_label or left_out else 8 * count)
            ):
                return part
            if (
                " " not in part
                and usual > 8 * count
                and (is_label or articles.is_common(rest[-1]))
                and left_out
            ):
                return part
    return name
