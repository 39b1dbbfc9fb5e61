"""Join a table of facts about files to those files, by name."""

from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import NAMES, column_key
from polscale_core.readers.contents import Table
from polscale_core.readers.failures import listed
from polscale_core.readers.formats import SUFFIXES
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.records import FILE, LABEL, LANGUAGE, TablePreview, role_names, standardised
from polscale_core.text.normal import folded


def metadata_preview(table: pd.DataFrame, name: str, options: ReadOptions) -> TablePreview:
    preview = TablePreview.of(Table.of(name, enumerate(table.to_dict("records")), header=table), options)
    return replace(
        preview, roles={role: name for role, name in preview.roles.items() if role not in ("text", "label")}
    )


def joined(
    records: pd.DataFrame, table: pd.DataFrame, preview: TablePreview, options: ReadOptions
) -> tuple[pd.DataFrame, list[Notice]]:
    """`records` with the columns of `table`. The column that names the most records is the key."""
    name, roles = preview.name, preview.roles
    facts = pd.DataFrame({new: table[old] for new, old in role_names(table, roles, options).items()})
    facts, notices = standardised(facts, name, roles.get("date", ""), options)
    aliases = [_aliases(file, label) for file, label in zip(records[FILE], records[LABEL], strict=True)]
    known = set().union(*aliases)
    keys = {column: [_path(cell) for cell in table[column]] for column in table}
    # A table made on another machine has that machine's folders, or the extensions from before a conversion.
    keys = {column: [_best(path, known) for path in paths] for column, paths in keys.items()}
    key = max(keys, key=lambda c: (len(set(keys[c]) & known), column_key(c) in NAMES["label"]), default=None)
    if key is None or not set(keys[key]) & known:
        example = records[FILE].iloc[0].rpartition("/")[2]
        raise PolScaleError(f'{name}: No column names the files. Add one with values such as "{example}".')

    places: dict[str, int] = {}
    for place, value in enumerate(keys[key]):
        first = places.setdefault(value, place)
        if value in known and first != place and not table.iloc[first].equals(table.iloc[place]):
            raise PolScaleError(f'{name}: "{table[key].iloc[place]}" has two different rows. Keep one.')
    rows = [next((places[alias] for alias in names if alias in places), -1) for names in aliases]
    if lacking := list(dict.fromkeys(file for file, row in zip(records[FILE], rows, strict=True) if row < 0)):
        notices.append(Notice(name, f'No row for the {listed("file", lacking)}. Check the column "{key}".'))
    if unused := [
        cell for cell, value in zip(table[key], keys[key], strict=True) if value and value not in known
    ]:
        notices.append(Notice(name, f'No text for the {listed("name", unused)} in the column "{key}".'))

    facts = facts.reindex(rows).fillna("").set_axis(records.index)
    present = {column_key(column): column for column in records if column == column.strip()}
    for column in facts:
        own = column if column == LANGUAGE else present.get(column_key(column), column)
        values = (
            facts[column].where(facts[column] != "", records[own].fillna(""))
            if own in records
            else facts[column]
        )
        records = records.assign(**{own: values})
    return records, notices


def _path(name: str) -> str:
    return folded(name).replace("\\", "/")


def _without_extension(path: str) -> str:
    stem, _, extension = path.rpartition(".")
    return stem if stem and extension in (*SUFFIXES, "doc") else path


def _endings(path: str) -> list[str]:
    """The ways to name a file, the most exact first."""
    steps = PurePosixPath(path).parts
    endings = ["/".join(steps[start:]) for start in range(len(steps))]
    return [form for ending in endings for form in (ending, _without_extension(ending))]


def _aliases(file: str, label: str) -> list[str]:
    forms = [*_endings(_path(file)), _path(label)]
    # A spreadsheet turns the name 007 into the number 7.
    return [form for form in forms if form] + [
        form.lstrip("0") for form in forms if form.isdigit() and form.strip("0")
    ]


def _best(path: str, known: set[str]) -> str:
    return next((ending for ending in [path, *_endings(path)] if ending in known), path)
