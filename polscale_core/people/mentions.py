"""Every mention of some full names, by one search for all their forms. No model runs here."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex
from ahocorasick_rs import AhoCorasick

from polscale_core.people.articles import WORD, Articles, stretch_of
from polscale_core.people.lexicon import (
    CAPITALISED_NOUNS,
    FAMILY_NAME_FIRST,
    given_names,
    is_title,
    key,
    letter_keys,
    short_forms,
    words,
    words_for,
)

_USUAL, _SOMETIMES = 0.6, 0.15
_NEXT_NAME = regex.compile(r"[ -](\p{Lu}\p{L}+)")


@dataclass(frozen=True, eq=False)
class Occurrences:
    """In the order of the text: the full name that each mention stands for, and the form that it has."""

    forms: tuple[str, ...]
    """The full names, and then their short forms as the articles spell them. `name` and `form` are numbers in it."""
    name: np.ndarray
    form: np.ndarray
    start: np.ndarray
    end: np.ndarray


class _Hit(NamedTuple):
    article: int
    start: int
    end: int
    form: str


def find_occurrences(articles: Articles, spellings: tuple[str, ...]) -> Occurrences:
    """A full name always means itself. A short form means one of its bearers, or nobody."""
    names = {key(spelling): spelling for spelling in spellings if WORD.search(spelling)}
    bearers = _bearers(articles, sorted(names))
    uncapitalised = {name for name, spelling in names.items() if spelling.islower()}
    hits = sorted(_search(articles, [*sorted(names), *bearers], uncapitalised))
    numbers = {form: number for number, form in enumerate([*names, *bearers])}
    rows = [
        (numbers[name], numbers[hit.form], hit.start, hit.end)
        for name, hit in _resolved(articles, hits, bearers)
    ]
    written = (
        (hit.form, articles.passage(hit.start, hit.end))
        for hit in hits
        if articles.keys[hit.start : hit.end] == hit.form
    )
    usual = {form: spelling for form, spelling in written if not spelling.isupper()} | names
    forms = tuple(usual.get(form) or _as_in(form, names[bearers[form][0]]) for form in numbers)
    return Occurrences(forms, *np.array(rows, int).reshape(-1, 4).T)


def _bearers(articles: Articles, names: list[str]) -> dict[str, list[str]]:
    """The names that each short form could mean. "Иванова" could be herself, or a form of "Иванов"."""
    bearers: dict[str, list[str]] = defaultdict(list)
    pairs = [
        (name, language, form)
        for name in names
        for language in articles.stretches
        for form in short_forms(name, language)
    ]
    short = {form for *_, form in pairs}.difference(names)
    for name, language, form in pairs:
        for each in sorted(short.intersection(articles.forms_of(form, language))):
            if name not in bearers[each]:
                bearers[each].append(name)
    return dict(bearers)


def _as_in(form: str, full_name: str) -> str:
    start = letter_keys(full_name).rfind(form)
    return full_name[start : start + len(form)] if start >= 0 else form.title()


def _search(articles: Articles, forms: list[str], uncapitalised: set[str]) -> Iterator[_Hit]:
    """The longest matches of whole words that have a capital, where the script has capitals."""
    for language, stretches in articles.stretches.items() if forms else ():
        meanings = {each: form for form in forms[::-1] for each in articles.forms_of(form, language)}
        meanings |= {form: form for form in forms}
        searcher, meant = AhoCorasick(list(meanings)), list(meanings.values())
        for first, last in stretches:
            article, reached = int(stretch_of(articles.starts, first)), 0
            matches = searcher.find_matches_as_indexes(articles.keys[first:last], overlapping=True)
            for pattern, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
                start, end, form = first + start, first + end, meant[pattern]
                is_lower = articles.text[start:end].rpartition(" ")[2].islower() and form not in uncapitalised
                if start >= reached and not (
                    is_lower or articles.is_inside_word(start) or articles.is_inside_word(end)
                ):
                    reached = end
                    yield _Hit(article, start, end, form)


def _resolved(
    articles: Articles, hits: list[_Hit], bearers: dict[str, list[str]]
) -> Iterator[tuple[str, _Hit]]:
    """A short form means a bearer whom its article names in full, or else the one who usually goes by it."""
    named: dict[int, Counter[str]] = defaultdict(Counter)
    strangers: dict[str, set[int]] = defaultdict(set)
    used_in: dict[str, set[int]] = defaultdict(set)
    usable = []
    for hit in hits:
        if hit.form not in bearers:
            named[hit.article][hit.form] += 1
            usable.append(hit)
        elif _after_given_name(articles, hit):
            strangers[hit.form].add(hit.article)
        elif not (
            _runs_on(articles, hit, bearers[hit.form]) or _is_plain_word(articles, hit, bearers[hit.form])
        ):
            used_in[hit.form].add(hit.article)
            usable.append(hit)
    # In how many of the articles that use a short form each bearer is named in full.
    usage = {
        form: {name: sum(name in named[each] for each in users) for name in bearers[form]}
        for form, users in used_in.items()
    }

    for hit in usable:
        if hit.form not in bearers:
            yield hit.form, hit
            continue
        usual, users = usage[hit.form], used_in[hit.form]
        possible = _fitting_title(articles, hit, bearers[hit.form])
        if present := [name for name in possible if name in named[hit.article]]:
            yield max(present, key=lambda name: usual[name] * named[hit.article][name]), hit
        elif possible and hit.article not in strangers[hit.form] and articles.lower_share(hit.form) < 0.25:
            name = max(possible, key=usual.__getitem__)
            least = _USUAL * len(users)
            if _is_surname(articles, hit, name):
                is_titled = articles.is_titled(hit.start, hit.end)
                least = 0 if is_titled or len(users) < 3 else _SOMETIMES * len(users)
            if usual[name] >= max(least, _USUAL * sum(usual[each] for each in possible)):
                yield name, hit


def _fitting_title(articles: Articles, hit: _Hit, names: list[str]) -> list[str]:
    """ "Mrs Clinton" is not Bill, and "King Felipe" is no Felipe who has a surname."""
    title = letter_keys(articles.word_before(hit.start)).rstrip(".")
    if title in words("styles"):
        names = [
            name for name in names if name.endswith(hit.form) or name.split()[-1] in words("generations")
        ]
    gender = (title in words("female")) - (title in words("male"))
    return [name for name in names if gender * given_names().get(name.split()[0], 0) >= 0]


def _is_surname(articles: Articles, hit: _Hit, name: str) -> bool:
    opens = name.startswith(hit.form.split()[0]) and "." not in hit.form
    return opens == (articles.texts[hit.article].language in FAMILY_NAME_FIRST) or " " not in name


def _after_given_name(articles: Articles, hit: _Hit) -> bool:
    """Whether the form ends someone else's name, as in "Michael Brown"."""
    before = articles.word_before(hit.start)
    if not before[:1].isupper():
        return False
    word = letter_keys(before)
    return word in given_names() and word not in words("titles") and articles.lower_share(word) < 0.5


def _is_plain_word(articles: Articles, hit: _Hit, bearers: list[str]) -> bool:
    """Whether a part of a name is used as a word, as in "the West", "the Magic" or "Will he go?"."""
    share, before = articles.lower_share(hit.form), articles.word_before(hit.start)
    if share > 0.9 and not before[-1:].isalpha():
        return not is_title(key(before))
    if share < 0.1 and any(_is_surname(articles, hit, name) for name in bearers):  # "the Clinton campaign"
        return False
    return letter_keys(before) in words_for("before_things", articles.texts[hit.article].language)


def _runs_on(articles: Articles, hit: _Hit, bearers: list[str]) -> bool:
    """Whether the form opens another name, as in "Gordon Smith" or "Trump Tower"."""
    after = _NEXT_NAME.match(articles.text, hit.end)
    if after is None or articles.text[hit.start : hit.end].isupper():
        return False
    nouns = articles.texts[hit.article].language in CAPITALISED_NOUNS
    return not nouns or not any(name.endswith(hit.form) for name in bearers)
