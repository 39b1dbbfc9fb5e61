"""Join a table of facts to the records: by file name, by speaker or by a column that both have."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import numpy as np
import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import NAMES, TablePreview, column_key, find_column
from polscale_core.readers.contents import Table, listed
from polscale_core.readers.formats import SUFFIXES
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.records import FILE, LABEL, LANGUAGE, role_names, standardised, user_columns
from polscale_core.readers.side_tables import read_table
from polscale_core.readers.sources import File, Upload
from polscale_core.readers.values import mapped
from polscale_core.text.normal import folded, name_key

_EXTENSION = re.compile(rf"(?<=.)\.(?:{'|'.join(SUFFIXES)}|doc)$")
_SPEAKERS = "speaker", "speakerid", "memberid", "personid", "mpid", "politicianid"


class _Join:
    """The records' column `target` beside the table's `column`, with the key of each row and of each record."""

    def __init__(self, target: str, column: str, keys: pd.Series, matched: pd.Series) -> None:
        self.target, self.column, self.keys, self.matched = target, column, keys, matched
        first = keys[keys != ""].drop_duplicates()
        self.rows = np.append(first.index, -1)[pd.Index(first).get_indexer(matched)]  # Of each record, or −1.
        self.found = self.rows >= 0


def read_facts(file: File, options: ReadOptions) -> tuple[TablePreview, pd.DataFrame]:
    table, name = read_table(file), file.name if isinstance(file, Upload) else Path(file).name
    preview = TablePreview.of(name, Table(enumerate(table.to_dict("records")), "row", table), options)
    roles = {role: column for role, column in preview.roles.items() if role not in ("text", "label")}
    return replace(preview, roles=roles), table


def joined(
    records: pd.DataFrame, table: pd.DataFrame, preview: TablePreview, options: ReadOptions
) -> tuple[pd.DataFrame, list[Notice]]:
    """`records` with the columns of `table`. The column that matches the most records is the key."""
    name, roles = preview.name, preview.roles
    facts = pd.DataFrame({new: table[old] for new, old in role_names(table, roles, options).items()})
    facts, notices = standardised(facts, name, roles.get("date", ""), options)
    if not (join := _best_join(records, table, roles)):
        example = records[FILE].iloc[0].rpartition("/")[2]
        advice = f'Add one with values such as "{example}".'
        raise PolScaleError(f"{name}: No column names the files or the speakers. {advice}")
    key, target, used = join.column, join.target.strip(), set(join.matched.unique())
    distinct = table.assign(**{key: join.keys}).drop_duplicates()[key]
    if len(twice := distinct[distinct.duplicated() & distinct.isin(used - {""})]):
        raise PolScaleError(f'{name}: "{table[key][twice.index[0]]}" has two different rows. Keep one.')
    matched = f"{join.found.sum():,} of {len(records):,} rows and files matched"
    notices.append(Notice(name, f'Its column "{key}" was joined to the {target}: {matched}.'))
    if not join.found.all():
        lacking = records[join.target].fillna(records[FILE])[~join.found].unique()
        notices.append(Notice(name, f'No row for the {listed(target, lacking)}. Check the column "{key}".'))
    if len(unused := table[key][~join.keys.isin([*used, ""])]):
        notices.append(Notice(name, f'No text for the {listed("name", unused)} in the column "{key}".'))

    facts = facts.reindex(join.rows).fillna("").set_axis(records.index)
    for column in facts:
        filled = column if column == LANGUAGE else find_column(column, user_columns(records)) or column
        theirs, ours = facts[column], records.get(filled, pd.Series("", records.index)).fillna("")
        # A speech's own date or party is more exact than one in a table of speakers.
        first, second = (theirs, ours) if join.target == FILE else (ours, theirs)
        records = records.assign(**{filled: first.where(first != "", second)})
    return records, notices


def _best_join(records: pd.DataFrame, table: pd.DataFrame, roles: dict[str, str]) -> _Join | None:
    joins = [join for join in _joins(records, table, roles) if join.found.any()]
    by_speaker = [join for join in joins if column_key(join.target) in _SPEAKERS]
    speaker = max(by_speaker, key=_merit, default=None)

    def is_chance(join: _Join) -> bool:
        """Running numbers always match, but then give speeches to other speakers."""
        if join.keys.str.isdigit().mean() < 0.5 or "speaker" not in records:
            return False
        if speaker is None:  # A table of speakers has far fewer rows than there are speeches.
            return "party" in roles and join.target != "party" and join.found.mean() < 0.5
        differ = speaker.keys.to_numpy()[join.rows] != speaker.matched.to_numpy()
        return 2 * (differ & join.found & speaker.found).sum() > (join.found & speaker.found).sum()

    return max(filterfalse(is_chance, joins), key=_merit, default=None)


def _merit(join: _Join) -> tuple[int, ...]:
    is_key = join.keys.nunique() > len(join.keys) / 2
    return is_key, join.found.sum(), join.target == FILE, column_key(join.column) in NAMES["label"]


def _joins(records: pd.DataFrame, table: pd.DataFrame, roles: dict[str, str]) -> Iterator[_Join]:
    """Every way to pair a column of `table` with the records' files, labels, speakers or columns."""
    columns = user_columns(records)
    speakers = {name: mapped(records[name], _name) for name in columns if column_key(name) in _SPEAKERS}
    aliases = {file: _endings(file) for file in records[FILE].unique()}
    known, labels = set().union(*aliases.values()), mapped(records[LABEL], _label)
    for column, cells in table.items():
        paths = mapped(cells, lambda cell: next(filter(known.__contains__, _endings(cell)), _label(cell)))
        present = set(paths)
        best = {file: next((alias for alias in aliases[file] if alias in present), "") for file in aliases}
        matched = mapped(records[FILE], best.__getitem__)
        yield _Join(FILE, column, paths, matched.where(matched != "", labels))
        yield from (_Join(target, column, mapped(cells, _name), speakers[target]) for target in speakers)
        shared = find_column("party" if column == roles.get("party") else column, columns)
        if shared and shared not in speakers:
            yield _Join(shared, column, mapped(cells, folded), mapped(records[shared], folded))


def _name(name: str) -> str:
    """Equal for "Falkbridge, Renée" and "Renee Falkbridge"."""
    return " ".join(sorted(map(name_key, name.replace(",", " ").split())))


def _label(label: str) -> str:
    """A spreadsheet turns the name 007 into the number 7."""
    return label.lstrip("0") or "0" if label.isdigit() else _endings(label)[0]


def _endings(path: str) -> list[str]:
    """The ways to name a file, the most exact first. A table may have other folders or extensions."""
    steps = folded(path).replace("\\", "/").split("/")
    endings = ["/".join(steps[start:]) for start in range(len(steps))]
    return [form for ending in endings for form in (ending, _EXTENSION.sub("", ending))]
