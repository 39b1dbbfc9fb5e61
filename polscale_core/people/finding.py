"""The people of a corpus, with the analyst's edits. The model reads a corpus once, whatever changes later."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from polscale_core.corpus import Corpus
from polscale_core.people.articles import Articles
from polscale_core.people.lexicon import key
from polscale_core.people.mentions import Mentions, find_mentions
from polscale_core.people.people import Person, find_people, short_forms
from polscale_core.settings.names import NameEdit, NameSettings


class _Finder:
    """A second thread that wants the same people waits for the first."""

    def __init__(self, corpus: Corpus) -> None:
        self.articles = Articles.of(corpus)
        self._lock = threading.Lock()
        self._find = lru_cache(maxsize=4)(lambda pipeline: find_people(self.articles, pipeline))

    def people(self, pipeline: str | None) -> tuple[Person, ...]:
        with self._lock:
            return self._find(pipeline)


_finder = lru_cache(maxsize=4)(_Finder)
_opening = threading.Lock()


def found_people(corpus: Corpus, settings: NameSettings) -> tuple[Articles, tuple[Person, ...]]:
    """The articles, and the people in them before any edit."""
    with _opening:
        finder = _finder(corpus)
    return finder.articles, () if settings.listed_only else finder.people(settings.pipeline)


def mentions_in(corpus: Corpus, settings: NameSettings) -> Mentions:
    return _mentions(*found_people(corpus, settings), settings.edits)


@lru_cache(maxsize=6)
def _mentions(articles: Articles, found: tuple[Person, ...], edits: tuple[NameEdit, ...]) -> Mentions:
    return find_mentions(articles, *edited_people(found, edits))


def edited_people(found: Sequence[Person], edits: Sequence[NameEdit]) -> tuple[list[Person], list[Person]]:
    """The people to report, and the excluded ones."""
    claims: dict[str, int] = {}
    for number, edit in enumerate(edits):
        claims |= dict.fromkeys(map(key, edit.spellings), number)
    claims |= {key(edit.name): number for number, edit in enumerate(edits)}

    taken: list[list[Person]] = [[] for _ in edits]
    included: list[Person] = []
    excluded: list[Person] = []
    for person in found:
        owner = next((claims[form] for form in map(key, person.spellings) if form in claims), None)
        if owner is None:
            unclaimed = tuple(form for form in person.short_forms if key(form) not in claims)
            included.append(Person(person.name, person.spellings, unclaimed))
        else:
            taken[owner].append(person)

    for number, (edit, people) in enumerate(zip(edits, taken, strict=True)):
        gone = set(map(key, edit.dropped))
        inherited = [
            form for person in people for form in person.spellings if claims.get(key(form), number) == number
        ]
        typed = [edit.name, *edit.spellings]
        short = [form for person in people for form in person.short_forms] or _surnames(edit.name)
        short = [form for form in short if key(form) not in gone and form not in typed]
        spellings = [
            form for form in dict.fromkeys([*typed, *inherited]) if form == edit.name or key(form) not in gone
        ]
        (included if edit.include else excluded).append(
            Person(edit.name, tuple(spellings), tuple(dict.fromkeys(short)))
        )
    return included, excluded


def _surnames(name: str) -> list[str]:
    """The short forms of a name that no model has vouched for: all but the given name."""
    return [form for form in short_forms(name) if not name.startswith(form) or " " in form]
