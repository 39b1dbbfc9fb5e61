"""The table in which the analyst merges, splits, renames, adds and excludes people."""

from dataclasses import replace
from typing import Any

import pandas as pd

from polscale_core.corpus import Corpus
from polscale_core.people.finding import Person, found_in, mentions_in, owners_of
from polscale_core.people.lexicon import key
from polscale_core.people.lists import is_included, listed_rows, split_spellings
from polscale_core.settings.names import DEFAULTS, MOST_NAMES, NameEdit, NameSettings

_COLUMNS = {"name": str, "spellings": str, "include": bool, "mentions": int, "id": str}


def name_table(corpus: Corpus, settings: NameSettings = DEFAULTS) -> pd.DataFrame:
    """name, spellings, include, mentions and id, for the most mentioned people and everyone edited."""
    rows = [
        (person.name, "; ".join(person.forms), person.included, person.mentions, person.id)
        for person in _in_table(corpus, settings)
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def edits_from_table(
    table: pd.DataFrame, corpus: Corpus, settings: NameSettings = DEFAULTS
) -> tuple[NameEdit, ...]:
    """All the edits in a changed `name_table(corpus, settings)`, to replace `settings.edits`.

    Two rows with one name are merged, and so is a row whose name is typed among another's spellings. A new
    row takes its spellings from whoever had them. A deleted row is excluded.
    """
    shown, editor = {person.id: person for person in _in_table(corpus, settings)}, _Editor(corpus, settings)
    ids = {key(person.name): person.id for person in shown.values()}
    rows = [
        (row["id"] or ids.get(key(row["name"]), ""), row) for row in listed_rows(table, second="spellings")
    ]
    seen = set()
    for identity, row in rows:
        before = shown.get(identity) if identity not in seen else None
        seen.add(identity)
        identity = before.id if before else editor.add(row["name"])
        old, new = before.forms if before else (), split_spellings(row["spellings"])
        if before and row["spellings"] == "; ".join(old):
            new = list(old)
        editor.respell(
            identity,
            [form for form in old if form not in (*new, row["name"])],
            [form for form in new if form not in old],
        )
        if before and row["name"] != before.name:
            editor.change(identity, name=row["name"])
        if is_included(row) != (before is None or before.included):
            editor.change(identity, include=is_included(row))
    for identity in shown.keys() - seen:
        editor.delete(shown[identity])
    return editor.without_idle_edits()


def edits_adding(name: str, corpus: Corpus, settings: NameSettings = DEFAULTS) -> tuple[NameEdit, ...]:
    """The edits with one more person, who is placed however seldom they are named."""
    editor = _Editor(corpus, settings)
    editor.add(NameEdit(name).name)
    return editor.without_idle_edits()


def _in_table(corpus: Corpus, settings: NameSettings) -> list[Person]:
    mentions, edited = mentions_in(corpus, settings), set(settings.edits)
    rest = (*mentions.people[MOST_NAMES:], *mentions.others)
    return [*mentions.people[:MOST_NAMES], *(each for each in rest if edited.intersection(each.parts))]


class _Editor:
    """Each step changes the edits of the people whom it names, and no others."""

    def __init__(self, corpus: Corpus, settings: NameSettings) -> None:
        self.corpus, self.settings, self.found = corpus, settings, found_in(corpus, settings)
        self.edits = {edit.identity: edit for edit in settings.edits}

    def change(self, identity: str, **fields: Any) -> None:
        for part in self._person(identity).parts:
            self._set(part, **fields)

    def add(self, name: str) -> str:
        """Show someone, and give their id. A name that another person has as a spelling is split off."""
        person = self._bearer(name)
        if person is None or key(person.name) != key(name):
            self._release(name)
            person = self._bearer(name)
            if person is None or key(person.name) != key(name):
                self.edits[name] = NameEdit(name, id=name)
        identity = person.id if person and key(person.name) == key(name) else name
        self.change(identity, include=True, pinned=True)
        return identity

    def respell(self, identity: str, removed: list[str], added: list[str]) -> None:
        if not removed and not added:
            return
        for part in self._person(identity).parts:
            if part.identity != identity and part.identity in removed:
                self._set(part, name=part.identity)
            elif set(removed) & set(part.spellings):
                self._set(part, spellings=tuple(form for form in part.spellings if form not in removed))
        for part in (person := self._person(identity)).parts:
            kept = [form for form in part.dropped if key(form) not in map(key, added)]
            self._set(part, dropped=(*kept, *(form for form in removed if form in person.forms)))
        for form in added:
            person, other = self._person(identity), self._bearer(form)
            if other and other != person and key(form) in (key(other.name), key(other.id)):
                self.change(other.id, name=person.name)
            elif key(form) not in map(key, person.forms):
                self._release(form)
                part = self.edits.get(identity, person.parts[0])
                self._set(part, spellings=(*part.spellings, form))

    def delete(self, person: Person) -> None:
        """Someone whom the analyst only added is forgotten. A row whose name moved to another is merged."""
        now = self._person(person.id)
        is_found = any(name in person.spellings for names in self.found for name in names)
        if not is_found and all(part.pinned for part in now.parts):
            for part in now.parts:
                del self.edits[part.identity]
        elif len(now.parts) == len(person.parts):
            self.change(person.id, include=False)

    def without_idle_edits(self) -> tuple[NameEdit, ...]:
        for identity, edit in list(self.edits.items()):
            if edit == NameEdit(identity, id=identity):
                rest = tuple(other for other in self.edits.values() if other != edit)
                if owners_of(self.found, rest) == owners_of(self.found, (*rest, edit)):
                    del self.edits[identity]
        return tuple(self.edits.values())

    def _release(self, form: str) -> None:
        """Free a full name from the person who has it, who keeps all their others."""
        person = self._bearer(form)
        for part in person.parts if person else ():
            name = part.identity if key(part.identity) == key(form) else part.name
            self._set(
                part, name=name, spellings=tuple(each for each in part.spellings if key(each) != key(form))
            )

    def _set(self, part: NameEdit, **fields: Any) -> None:
        self.edits[part.identity] = replace(part, id=part.identity, **fields)

    def _everyone(self) -> tuple[Person, ...]:
        settings = replace(self.settings, edits=tuple(self.edits.values()))
        mentions = mentions_in(self.corpus, settings)
        return mentions.people + mentions.others

    def _person(self, identity: str) -> Person:
        return next(
            each for each in self._everyone() if any(part.identity == identity for part in each.parts)
        )

    def _bearer(self, name: str) -> Person | None:
        """The person who is shown under a name, or else has it as a full name."""
        everyone, plain = self._everyone(), key(name)
        called = [each for each in everyone if key(each.name) == plain]
        return next(iter(called or [each for each in everyone if plain in map(key, each.spellings)]), None)
