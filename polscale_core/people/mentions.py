"""Every mention of every person, by one search for all their spellings. No model runs here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick

from polscale_core.people.articles import Articles, stretch_of
from polscale_core.people.lexicon import CAPITALISED_NOUNS, Lexicon, fold, is_unspaced, key, lexicon
from polscale_core.people.people import Person

_NEARBY = 300  # Characters within which the person last named is the likeliest to be meant.
_CLEAR_OWNER = 0.6
_LONGEST_BYLINE = 90


@dataclass(frozen=True, eq=False)
class Mentions:
    """Mentions in the order of the text. People are numbered from the most mentioned."""

    articles: Articles
    people: tuple[Person, ...]
    person: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def number_of(self, name: str) -> int | None:
        """The most mentioned person who goes by `name`. A full name beats someone else's short form."""
        return self._numbers.get(key(name))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        people = list(enumerate(self.people))[::-1]
        short = {key(form): number for number, person in people for form in person.short_forms}
        full = {key(form): number for number, person in people for form in person.spellings}
        return short | full | {key(person.name): number for number, person in people}


class _Hit(NamedTuple):
    article: int
    start: int
    end: int
    form: str
    before: str


def find_mentions(articles: Articles, people: Sequence[Person], excluded: Sequence[Person] = ()) -> Mentions:
    """`excluded` people still claim their mentions, so that a namesake does not inherit them."""
    everyone = [*people, *excluded]
    named: dict[str, list[int]] = defaultdict(list)
    shortened: dict[str, list[int]] = defaultdict(list)
    for number, person in enumerate(everyone):
        for owners, forms in ((named, person.spellings), (shortened, person.short_forms)):
            for form in dict.fromkeys(map(fold, forms)):
                owners[form].append(number)
    sure = {form: owners[0] for form, owners in named.items() if len(owners) == 1}
    for form in named.keys() - sure.keys():
        shortened[form] += named[form]

    hits = list(_search(articles, sorted({*named, *shortened})))
    resolver = _Resolver(articles, everyone, sure, shortened, hits)
    found = [
        mention
        for _, group in groupby(hits, lambda hit: hit.article)
        for mention in resolver.resolve(list(group))
    ]
    person_of, start, end = np.array(found, int).reshape(-1, 3).T
    counts = np.bincount(person_of, minlength=len(everyone))
    order = sorted(
        np.flatnonzero(counts[: len(people)]).tolist(),
        key=lambda number: (-counts[number], people[number].name),
    )
    rank = np.full(len(everyone), -1)
    rank[order] = np.arange(len(order))
    kept = rank[person_of] >= 0
    return Mentions(
        articles, tuple(people[number] for number in order), rank[person_of][kept], start[kept], end[kept]
    )


def _search(articles: Articles, forms: list[str]) -> Iterator[_Hit]:
    """The longest whole-word matches, outside bylines. A form may be in capitals, or have a case ending."""
    endings = sorted(articles.lexicon.endings.listed)
    meanings = {form + ending: form for form in forms for ending in endings}
    meanings |= {form.upper(): form for form in forms if len(form) > 3}
    meanings |= {form.title(): form for form in forms if form.islower() or " " in form}
    meanings |= {form: form for form in forms}
    if not meanings:
        return
    searcher, meant = AhoCorasick(list(meanings)), list(meanings.values())
    for article, offset in enumerate(articles.starts[:-1].tolist()):
        text = articles.folded[offset : articles.starts[article + 1]]
        words = lexicon(articles.languages[article])
        reached = 0
        matches = searcher.find_matches_as_indexes(text, overlapping=True)
        for pattern, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if start < reached or _touch(text[start - 1], text[start]) or _touch(text[end], text[end - 1]):
                continue
            reached = end
            before = articles.word_before(offset + start)
            if not _in_byline(articles, offset + start, before, words):
                yield _Hit(article, offset + start, offset + end, meant[pattern], before)


def _touch(outside: str, inside: str) -> bool:
    return outside.isalnum() and not is_unspaced(inside) and not is_unspaced(outside)


@cache
def _byline(words: Lexicon) -> re.Pattern[str]:
    """Text that ends where an author's or a photographer's name starts."""
    openers = "|".join(word.title() for word in sorted(words.bylines.listed)) or "(?!)"
    if is_unspaced(openers[0]):
        return re.compile(f"(?:{openers})[ :：/／]?$")
    credited = "(?i:reporting|editing|written|writing|edited|photo|photograph) by"
    return re.compile(
        rf"(?:(?:^|\n|\()(?:{openers}):?|(?:{openers}):|{credited}) (?:(?:[A-Z]\S+ ){{2,3}}\w{{1,3}} )?$"
    )


def _in_byline(articles: Articles, place: int, before: str, words: Lexicon) -> bool:
    found = _byline(words).search(articles.text[max(place - 50, 0) : place] if before.isascii() else before)
    if found is None or not (found[0].startswith("\n") or place < 50):
        return found is not None
    # A sentence may open with "By" too, but it is longer than a byline or ends with a full stop.
    line, ended, _ = articles.text[place : place + _LONGEST_BYLINE].partition("\n")
    return bool(ended) and not line.endswith(".")


class _Resolver:
    """Decides whom a short form means, from the people that its article names in full."""

    def __init__(
        self,
        articles: Articles,
        people: Sequence[Person],
        sure: dict[str, int],
        shortened: dict[str, list[int]],
        hits: list[_Hit],
    ) -> None:
        self.articles, self.sure, self.shortened = articles, sure, shortened
        self.given = {fold(person.name).split()[0] for person in people if " " in person.name}
        self.surnames = {fold(name).split()[-1] for person in people for name in person.spellings}
        self.named: dict[int, Counter[int]] = defaultdict(Counter)
        for hit in hits:
            if hit.form in sure:
                self.named[hit.article][sure[hit.form]] += 1

        # Articles that name just one bearer of a form show who usually goes by it, and their gender.
        self.uses: Counter[str] = Counter()
        self.things: Counter[str] = Counter()
        self.goes_by: dict[str, Counter[int]] = defaultdict(Counter)
        self.gender: Counter[int] = Counter()
        for hit in hits:
            if hit.form not in sure and not self._in_longer_name(hit):
                self.uses[hit.form] += 1
                self.things[hit.form] += hit.before.lower() in self._words(hit).determiners
                if len(present := self._present(hit)) == 1:
                    self.goes_by[hit.form][present[0]] += 1
                    self.gender[present[0]] += self._gender(hit)

    def resolve(self, hits: list[_Hit]) -> Iterator[tuple[int, int, int]]:
        """The person, start and end of the mentions in one article."""
        last_named: dict[int, int] = {}
        strangers: set[str] = set()
        for hit in hits:
            if hit.form in self.sure:
                person: int | None = self.sure[hit.form]
                last_named[self.sure[hit.form]] = hit.start
            elif self._in_longer_name(hit):
                person = None
                if self._after_given_name(hit):
                    strangers.add(hit.form)
            else:
                person = self._meant(hit, last_named, stranger=hit.form in strangers)
            if person is not None:
                yield person, hit.start, hit.end

    def _meant(self, hit: _Hit, last_named: dict[int, int], *, stranger: bool) -> int | None:
        titled = hit.before.lower().rstrip(".") in self._words(hit).titles
        speaks = self.articles.word_after(hit.end) in self._words(hit).speech
        if not titled and not speaks and 2 * self.things[hit.form] > self.uses[hit.form]:
            return None
        if hit.form not in self.surnames and hit.before.lower() in self._words(hit).determiners:
            return None
        usual, gender = self.goes_by[hit.form], self._gender(hit)
        present = [person for person in self._present(hit) if gender * self.gender[person] >= 0]
        if present:
            latest = max(present, key=lambda person: last_named.get(person, -1))

            def likelihood(person: int) -> float:
                nearby = person == latest and hit.start - last_named.get(person, -_NEARBY) < _NEARBY
                return (
                    (1 + usual[person]) ** 0.25
                    * self.named[hit.article][person] ** 0.5
                    * (3 if nearby else 1.2 if person == latest else 1)
                )

            return max(present, key=likelihood)
        if stranger or (not titled and not is_unspaced(hit.form[0]) and self.articles.is_common(hit.form)):
            return None
        bearers = self.shortened[hit.form]
        owner = max(bearers, key=usual.__getitem__)
        if hit.form.split()[-1] not in self.surnames and not is_unspaced(hit.form[0]):
            clear = usual[owner] >= _CLEAR_OWNER * self.uses[hit.form]
        else:
            clear = usual[owner] >= _CLEAR_OWNER * usual.total() and (
                titled or len(bearers) == 1 or 5 * usual[owner] >= self.uses[hit.form]
            )
        return owner if clear and gender * self.gender[owner] >= 0 else None

    def _words(self, hit: _Hit) -> Lexicon:
        return lexicon(self.articles.languages[hit.article])

    def _present(self, hit: _Hit) -> list[int]:
        return [person for person in self.shortened[hit.form] if person in self.named[hit.article]]

    def _gender(self, hit: _Hit) -> int:
        title, words = hit.before.lower().rstrip("."), self._words(hit)
        return (title in words.female) - (title in words.male)

    def _after_given_name(self, hit: _Hit) -> bool:
        word = hit.before
        if (
            not word[:1].isupper()
            or word.endswith((".", "'s", "'"))
            or word.lower() in self._words(hit).titles
        ):
            return False
        if word in self.given or word.lower() in self._words(hit).peerages:
            return word.lower() not in self._words(hit).peerages
        return (
            not self.articles.is_common(word)
            and not self._opens_sentence(hit.start - len(word) - 1)
            and not word.isupper()
            and self.articles.languages[hit.article] not in CAPITALISED_NOUNS
        )

    def _opens_sentence(self, place: int) -> bool:
        return self.articles.sentences[stretch_of(self.articles.sentences, place)] >= place - 1

    def _in_longer_name(self, hit: _Hit) -> bool:
        """Whether the form is part of another name, as in "Michael Brown" or "Trump Tower"."""
        if self._after_given_name(hit):
            return True
        after = self.articles.word_after(hit.end) if self.articles.folded[hit.end] == " " else ""
        words = self._words(hit)
        if not after[:1].isupper() or after.lower() in words.plain:
            return False
        if (
            after.lower() in words.things
            or after.lower() in words.generations
            or hit.form.split()[-1] not in self.surnames
        ):
            return True
        return self.articles.languages[hit.article] not in CAPITALISED_NOUNS and not self.articles.is_common(
            after
        )
