"""The people of a corpus, as the analyst has edited them.

Mentions are found for full names, without regard to whose they are. Edits then only say which names belong
to which person, so counts do not depend on the order of the edits.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.people.articles import Articles
from polscale_core.people.lexicon import key
from polscale_core.people.linking import link
from polscale_core.people.mentions import find_occurrences
from polscale_core.people.recognition import recognise
from polscale_core.settings.names import NameEdit, NameSettings

Found = tuple[tuple[str, ...], ...]
"""The full names of each person before any edit, with the one to show first."""


@dataclass(frozen=True)
class Person:
    name: str
    parts: tuple[NameEdit, ...]
    """An edit, which may change nothing, for each of those who are merged under this name."""
    spellings: tuple[str, ...]
    """These always mean this person."""
    short_forms: tuple[str, ...]
    """These, such as a surname, mean this person in some articles."""
    mentions: int

    @property
    def id(self) -> str:
        return self.parts[0].identity

    @property
    def included(self) -> bool:
        return all(part.include for part in self.parts)

    @property
    def forms(self) -> tuple[str, ...]:
        return self.spellings + self.short_forms


@dataclass(frozen=True, eq=False)
class Mentions:
    """Mentions in the order of the text. People are numbered from the most mentioned."""

    articles: Articles
    people: tuple[Person, ...]
    others: tuple[Person, ...]
    """Those who are excluded or never mentioned."""
    person: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def number_of(self, name: str) -> int | None:
        """The person with this name, or else the most mentioned who goes by it."""
        return self._numbers.get(key(name))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        people = list(enumerate(self.people))[::-1]
        short = {key(form): number for number, person in people for form in person.short_forms}
        full = {key(form): number for number, person in people for form in person.spellings}
        return short | full | {key(person.name): number for number, person in people}


def mentions_in(corpus: Corpus, settings: NameSettings) -> Mentions:
    return _edited(_articles(corpus), found_in(corpus, settings), settings.edits)


def found_in(corpus: Corpus, settings: NameSettings) -> Found:
    return () if settings.listed_only else _found(_articles(corpus), settings.pipeline)


def owners_of(found: Found, edits: tuple[NameEdit, ...]) -> dict[str, tuple[str, str]]:
    """For the key of each full name, its spelling and its owner's id.

    A name belongs to the edit that claims it, and a found person's other names follow the first that is
    claimed. A spelling that two edits list is left to be a short form of both.
    """
    listed = Counter(plain for edit in edits for plain in set(map(key, edit.spellings)))
    claims = {key(form): (form, edit.identity) for edit in edits for form in edit.spellings}
    claims = {plain: claim for plain, claim in claims.items() if listed[plain] == 1}
    claims |= {key(edit.identity): (edit.identity, edit.identity) for edit in edits}
    owners: dict[str, tuple[str, str]] = {}
    for names in found:
        heir = next((claims[plain][1] for plain in map(key, names) if plain in claims), names[0])
        owners |= {key(name): (name, claims.get(key(name), (name, heir))[1]) for name in names}
    return owners | {plain: claim for plain, claim in claims.items() if plain not in owners}


_articles = remembered(3)(Articles.of)
_occurrences = remembered(4)(find_occurrences)


@remembered(4)
def _found(articles: Articles, pipeline: str | None) -> Found:
    try:
        groups = link(articles, recognise(articles, pipeline))
    except PolScaleError as error:
        raise PolScaleError(f"{error} Or give a list of names, which needs no name finder.") from error
    return tuple(tuple(dict.fromkeys(name.spelling for name in group)) for group in groups)


def _drops(edit: NameEdit, form: str) -> bool:
    return any(key(dropped) == key(form) for dropped in edit.dropped)


@remembered(6)
def _edited(articles: Articles, found: Found, edits: tuple[NameEdit, ...]) -> Mentions:
    owners = owners_of(found, edits)
    seen = _occurrences(articles, tuple(sorted(spelling for spelling, _ in owners.values())))
    parts = {owner: NameEdit(owner, id=owner) for _, owner in owners.values()}
    parts |= {edit.identity: edit for edit in edits}

    # For each shown name: those who are merged under it, its spellings, and the uses of its short forms.
    merged: dict[str, list[NameEdit]] = defaultdict(list)
    for part in sorted(parts.values(), key=lambda part: (part.name != part.identity, part.identity)):
        merged[key(part.name)].append(part)
    spellings: dict[str, list[str]] = defaultdict(list)
    for spelling, owner in owners.values():
        if not _drops(parts[owner], spelling):
            spellings[key(parts[owner].name)].append(spelling)
    pairs, pair_of_mention, uses = np.unique(
        [seen.name, seen.form], axis=1, return_inverse=True, return_counts=True
    )
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    meant = []
    for name, form, count in zip(*pairs.tolist(), uses.tolist(), strict=True):
        part = parts[owners[key(seen.forms[name])][1]]
        meant.append(None if _drops(part, seen.forms[form]) else key(part.name))
        if shown := meant[-1]:
            forms[shown][seen.forms[form]] += count

    everyone = [
        Person(
            group[0].name,
            tuple(group),
            tuple(spellings[shown]),
            tuple(form for form, _ in forms[shown].most_common() if form not in spellings[shown]),
            forms[shown].total(),
        )
        for shown, group in merged.items()
    ]
    everyone.sort(key=lambda person: (-person.mentions, person.id))
    people = tuple(person for person in everyone if person.included and person.mentions)
    others = tuple(person for person in everyone if not (person.included and person.mentions))
    numbers: dict[str | None, int] = {key(person.name): number for number, person in enumerate(people)}
    person = np.array([numbers.get(shown, -1) for shown in meant], int)[pair_of_mention]
    counted = person >= 0
    return Mentions(articles, people, others, person[counted], seen.start[counted], seen.end[counted])
