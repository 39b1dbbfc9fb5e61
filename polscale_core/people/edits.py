"""The table in which the analyst merges, splits, renames, adds and excludes people, and uploaded lists."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.people.finding import edited_people, found_people, mentions_in
from polscale_core.people.lexicon import key
from polscale_core.people.people import Person
from polscale_core.settings.names import DEFAULTS, MOST_NAMES, NameEdit, NameSettings

_HEADINGS = {
    "name": ("name", "names", "person", "people", "full name"),
    "spellings": ("spellings", "spelling", "aliases", "alias"),
    "include": ("include",),
    "camp": ("camp", "side", "party", "team"),
}
LIST_COLUMNS = tuple(heading for headings in _HEADINGS.values() for heading in headings)
"""What to pass as `expected` to `read_table`, for a list of names or of known camps."""
_NO = {"false", "no", "n", "0", "0.0", "exclude"}


def name_table(corpus: Corpus, settings: NameSettings = DEFAULTS) -> pd.DataFrame:
    """name, spellings, include and mentions, for the most mentioned people and everyone edited."""
    mentions = mentions_in(corpus, settings)
    counts = dict(zip(mentions.people, np.bincount(mentions.person).tolist(), strict=True))
    included, excluded = edited_people(found_people(corpus, settings)[1], settings.edits)
    edited = {edit.name for edit in settings.edits}
    shown = dict.fromkeys(
        [*mentions.people[:MOST_NAMES], *(person for person in included if person.name in edited)]
    )
    rows = [
        (person.name, "; ".join(_forms(person)), person in shown, counts.get(person, 0))
        for person in [*shown, *excluded]
    ]
    return pd.DataFrame(rows, columns=["name", "spellings", "include", "mentions"]).astype(
        {"name": str, "spellings": str, "include": bool, "mentions": int}
    )


def edits_from_table(
    table: pd.DataFrame, corpus: Corpus, settings: NameSettings = DEFAULTS
) -> tuple[NameEdit, ...]:
    """All the edits in a changed `name_table(corpus, settings)`, to replace `settings.edits`.

    Two rows with one name are merged, and so is a row whose name is typed among another's spellings. A
    spelling moved to a new row is split off. A deleted row is excluded.
    """
    found = found_people(corpus, settings)[1]
    by_spelling = {key(form): person for person in found for form in person.spellings}
    shown = {row.name: row for row in edits_from_list(name_table(corpus, settings), allow_empty=True)}
    rows = {row.name: row for row in edits_from_list(table, allow_empty=True)}
    for row in list(rows.values()):
        before = set(shown[row.name].spellings) if row.name in shown else set()
        for other in [rows[form] for form in row.spellings if form in rows.keys() - before - {row.name}]:
            if other.name in shown and row.name in rows:
                rows[row.name] = NameEdit(row.name, rows[row.name].spellings + other.spellings, row.include)
                del rows[other.name]
    names = {key(name) for name in rows}
    claimed = names | {key(form) for row in rows.values() for form in row.spellings}
    for row in shown.values():
        if key(row.name) not in claimed and key(row.name) in by_spelling:
            rows[row.name] = NameEdit(row.name, row.spellings, include=False)

    edits = []
    earlier = {edit.name: edit for edit in settings.edits}
    for row in rows.values():
        forms = [form for form in row.spellings if key(form) not in names - {key(row.name)}]
        people = {by_spelling[form]: None for form in map(key, [row.name, *forms]) if form in by_spelling}
        if row == shown.get(row.name) and len(forms) == len(row.spellings):
            edits += [earlier[row.name]] if row.name in earlier else []
            continue
        # A short form stays one, so that each article still decides whom it means.
        short = {form for person in people for form in person.short_forms}
        known = [*(form for person in people for form in _forms(person)), *shown.get(row.name, row).spellings]
        dropped = (
            [form for form in known if form not in forms and form != row.name]
            if row.name in shown or set(forms) & short
            else []
        )
        edits.append(
            NameEdit(
                row.name, tuple(form for form in forms if form not in short), row.include, tuple(dropped)
            )
        )
    return tuple(edits)


def edits_from_list(table: pd.DataFrame, *, allow_empty: bool = False) -> tuple[NameEdit, ...]:
    """The people of an uploaded list: names, then perhaps spellings separated by ; or | or commas."""
    spellings: dict[str, list[str]] = defaultdict(list)
    firsts: dict[str, NameEdit] = {}
    for row in listed_rows(table, second="spellings"):
        firsts.setdefault(key(row["name"]), NameEdit(row["name"], include=row["include"].lower() not in _NO))
        spellings[key(row["name"])] += split_spellings(row["spellings"])
    if not firsts and not allow_empty:
        raise PolScaleError("The list has no names. Put one person in each row, in a column called name.")
    return tuple(
        NameEdit(first.name, tuple(spellings[name]), first.include) for name, first in firsts.items()
    )


def listed_rows(table: pd.DataFrame, *, second: str) -> Iterator[dict[str, str]]:
    """The rows that have a name. Without headings, the columns are the name and then `second`."""
    columns = {key(str(column)): column for column in table.columns}
    roles = {
        role: next((columns[name] for name in names if name in columns), None)
        for role, names in _HEADINGS.items()
    }
    if roles["name"] is None:
        spare = [column for column in table.columns if column not in roles.values()]
        roles |= dict(zip(["name", second] if roles[second] is None else ["name"], spare, strict=False))
    for cells in table.to_dict("records"):
        row = {
            role: "" if pd.isna(cells.get(column)) else str(cells[column]).strip()
            for role, column in roles.items()
        }
        if row["name"]:
            yield row


def split_spellings(cell: str) -> list[str]:
    return [
        form.strip()
        for form in re.split(r"[;|；、]" if re.search("[;|]", cell) else "[,，；、]", cell)
        if form.strip()
    ]


def _forms(person: Person) -> list[str]:
    return list(dict.fromkeys([*person.spellings, *person.short_forms]))
