"""The people of a corpus, with the analyst's edits. The model reads a corpus once, whatever changes later."""

from collections.abc import Sequence

from polscale_core.corpus import Corpus
from polscale_core.memory import remembered
from polscale_core.people.articles import Articles
from polscale_core.people.lexicon import key
from polscale_core.people.mentions import Mentions, find_mentions
from polscale_core.people.people import Person, find_people, short_forms
from polscale_core.settings.names import NameEdit, NameSettings


@remembered(4)
def _found(corpus: Corpus, pipeline: str | None, listed_only: bool) -> tuple[Articles, tuple[Person, ...]]:
    articles = Articles.of(corpus)
    return articles, () if listed_only else find_people(articles, pipeline)


def found_people(corpus: Corpus, settings: NameSettings) -> tuple[Articles, tuple[Person, ...]]:
    """The articles, and the people in them before any edit."""
    return _found(corpus, settings.pipeline, settings.listed_only)


def mentions_in(corpus: Corpus, settings: NameSettings) -> Mentions:
    return _mentions(*found_people(corpus, settings), settings.edits)


@remembered(6)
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
