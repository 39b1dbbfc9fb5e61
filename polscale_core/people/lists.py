"""Uploaded lists of people."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.people.lexicon import key
from polscale_core.settings.names import NameEdit, NameSettings

_HEADINGS = {
    "name": ("name", "names", "person", "people", "full name"),
    "spellings": ("spellings", "spelling", "aliases", "alias"),
    "include": ("include",),
    "id": ("id",),
    "camp": ("camp", "side", "party", "team"),
}
LIST_COLUMNS = tuple(heading for headings in _HEADINGS.values() for heading in headings)
"""What to pass as `expected` to `read_table`, for a list of names or of known camps."""
_NO = {"false", "no", "n", "0", "0.0", "exclude"}


def with_list(settings: NameSettings, table: pd.DataFrame) -> NameSettings:
    """Settings that use the people of a list in place of the finder. Earlier edits stay, and win over it."""
    edits = list(settings.edits)
    for listed in edits_from_list(table):
        for number, edit in enumerate(edits[: len(settings.edits)]):
            if {key(edit.identity), key(edit.name)} & {
                key(form) for form in (listed.name, *listed.spellings)
            }:
                forms = [
                    form
                    for form in (listed.name, *listed.spellings)
                    if form not in (edit.identity, edit.name)
                ]
                edits[number] = replace(edit, spellings=(*edit.spellings, *forms))
                break
        else:
            edits.append(listed)
    return replace(settings, edits=tuple(edits), listed_only=True)


def edits_from_list(table: pd.DataFrame) -> tuple[NameEdit, ...]:
    """The people of an uploaded list: names, then perhaps spellings separated by ; or | or commas."""
    spellings: dict[str, list[str]] = defaultdict(list)
    firsts: dict[str, NameEdit] = {}
    for row in listed_rows(table, second="spellings"):
        firsts.setdefault(key(row["name"]), NameEdit(row["name"], include=is_included(row)))
        spellings[key(row["name"])] += split_spellings(row["spellings"])
    if not firsts:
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


def is_included(row: dict[str, str]) -> bool:
    return row["include"].lower() not in _NO
