"""Filter records, and pool them into texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from polscale_core.corpus import FACTS, Notice, Part, Text, short_id
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.progress import Step
from polscale_core.readers.columns import column_key, find_column
from polscale_core.readers.contents import listed, only
from polscale_core.readers.records import CONTENT, FILE, LABEL, LANGUAGE, NUMBER, ORIGIN, UNIT, user_columns
from polscale_core.readers.values import unified
from polscale_core.text.language import detect_languages
from polscale_core.text.normal import folded, tidy

_PLACES = "parliament", "country"


def column_named(name: str, records: pd.DataFrame) -> str:
    columns = user_columns(records)
    if column := find_column(name, columns):
        return column
    if column_key(name) == "file":
        return FILE
    choices = f"Choose from: {', '.join(columns[:30])}" if columns else "Add a metadata table to plain files"
    raise PolScaleError(f'There is no column "{name}". {choices}.')


def filtered(
    records: pd.DataFrame, filters: Sequence[tuple[str, Sequence[str]]]
) -> tuple[pd.DataFrame, list[Notice]]:
    notices = []
    for name, allowed in filters:
        column, wanted = records[column_named(name, records)], set(map(folded, allowed))
        present = {value: folded(value) for value in sorted(column.dropna().unique())}
        if wanted.isdisjoint(present.values()):
            choices = listed("value", filter(None, present)) if any(present) else "no values"
            raise PolScaleError(f'Nothing is left by the filter on "{name}", which has {choices}. Change it.')
        kept = column.isin([value for value in present if present[value] in wanted]) | column.isna()
        subject = f'Filter on "{name}"'
        if absent := [value for value in allowed if folded(value) not in present.values()]:
            notices.append(Notice(subject, f"Nothing has the {listed('value', absent)}. Check the spelling."))
        if len(files := records[FILE][column.isna()].unique()):
            notices.append(Notice(subject, f"Not applied to the {listed('file', files)}: no such column."))
        if not kept.all():
            notices.append(Notice(subject, f"Kept {kept.sum():,} of {len(kept):,} rows and files."))
        records = _where(records, kept)
    return records, notices


def _where(records: pd.DataFrame, kept: pd.Series) -> pd.DataFrame:
    return records if kept.all() else records[kept]  # A large table has no room for needless copies.


def default_grouping(records: pd.DataFrame) -> tuple[str, ...]:
    """Party, or else speaker, unless each row is a document of its own. Plain files are never pooled."""
    rows = _where(records, records[UNIT] != "")
    # Beside other texts, one party's table is one text; alone, it must be compared within itself.
    fewest = 2 if len(rows) == len(records) else 1
    if _distinct(rows, "party") < fewest:
        return ("speaker",) if _distinct(rows, "speaker") >= fewest else ()
    rows = _where(rows, rows["party"].fillna("") != "")
    # A party has one manifesto for each election in its country, and now and then a year has two elections.
    election = [name for name in ("party", "country", "year") if name in rows]
    if not _distinct(rows, "speaker") and rows.duplicated(election).mean() < 0.15 and _telling_apart(rows):
        return ()
    # Parties of one name in two countries' parliaments are two parties. A group in one parliament is one.
    return ("party", "country") if all(_spans(rows, ["party"], name) for name in _PLACES) else ("party",)


def _spans(rows: pd.DataFrame, columns: list[str], other: str) -> bool:
    """Whether rows that agree in `columns` differ in `other`."""
    if _distinct(rows, other) < 2:
        return False
    return bool((rows[other].replace("", None).groupby([rows[name] for name in columns]).nunique() > 1).any())


def _telling_apart(rows: pd.DataFrame) -> list[str]:
    """The party and the fewest other columns that no two rows have alike, or none."""
    extras: list[list[str]] = [[], ["year"], ["country"], ["country", "year"], ["date"], ["country", "date"]]
    choices = (["party", *extra] for extra in extras if set(extra) <= set(rows))
    return next((columns for columns in choices if not rows.duplicated(columns).any()), [])


def _distinct(rows: pd.DataFrame, name: str) -> int:
    return len(set(rows[name].dropna().unique()) - {""}) if name in rows else 0


def pooled_texts(
    records: pd.DataFrame, group_by: tuple[str, ...] | None, articles: bool
) -> tuple[list[Text], list[Notice]]:
    """Texts with unique labels, in the order of their labels."""
    found: list[Text | Notice] = []
    if group_by:
        columns = list(dict.fromkeys(column_named(name, records) for name in group_by))
        cells = records[columns]
        is_alone = cells.isna().any(axis=1) | ((cells == "").any(axis=1) & (records[UNIT] == ""))
        rows, records = _where(records, ~is_alone), records[is_alone]
        found = list(_pool(rows, columns))
        if "party" in columns and all(_spans(rows, columns, name) for name in _PLACES):
            found.append(_pooling_notice(rows, only(Text, found), columns))
        message = f"Not pooled, as it has no {' and '.join(group_by)}."
        found += [Notice(file, message) for file in records[FILE].unique()]
    elif group_by is None and not articles:
        # A table without parties may still have speakers.
        while columns := list(default_grouping(records)):
            is_pooled = (records[UNIT] != "") & records[columns].notna().all(axis=1)
            rows = _where(records, is_pooled)
            pooled = list(_pool(rows, columns))
            if any(len(text.parts) > 1 for text in only(Text, pooled)):
                pooled.append(_pooling_notice(rows, only(Text, pooled), columns))
            found, records = found + pooled, records[~is_pooled]
    return _labelled_apart([*only(Text, found), *_single_texts(records, articles)]), only(Notice, found)


def _pooling_notice(rows: pd.DataFrame, texts: list[Text], columns: list[str]) -> Notice:
    pooled, column = sum(len(text.parts) for text in texts), " and ".join(columns)
    message = f"{pooled:,} rows were pooled by {column} into {counted(len(texts), 'text')}."
    for other in ("year", "country"):
        if _spans(rows, columns, other):
            message += f" Some span more than one {other}: pool by {column} and {other} to keep those apart."
    return Notice(_files(rows[FILE]), message)


def _files(column: pd.Series) -> str:
    files = column.unique()
    return files[0] if len(files) == 1 else f"{len(files):,} files"


def _pool(records: pd.DataFrame, columns: list[str]) -> Iterator[Text | Notice]:
    records = records.assign(**{name: unified(records[name]) for name in columns})
    for (file, unit), rows in records[(records[columns] == "").any(axis=1)].groupby([FILE, UNIT]):
        message = f"No {' or no '.join(columns)} to pool by. Fill in the cells, or pool by another column."
        yield Notice(f"{file}, {listed(unit, rows[NUMBER])}", message, skipped=True)
    contents = records[[CONTENT, ORIGIN, NUMBER, LANGUAGE]].assign(facts=_facts(records))
    codes = {name: records[name].factorize()[0].astype(np.int32) for name in user_columns(records)}
    step = Step("Detecting languages", len(records))
    for key, rows in records.groupby(columns).indices.items():
        values = dict(zip(columns, key if isinstance(key, tuple) else (key,), strict=True))
        if all(values.values()):
            words = (PurePosixPath(value).stem if name == FILE else value for name, value in values.items())
            shared = {name: records[name].iat[rows[0]] for name in codes if np.ptp(codes[name][rows]) == 0}
            metadata = {name: value for name, value in shared.items() if isinstance(value, str) and value}
            pool = short_id(*sorted((column_key(name), folded(value)) for name, value in values.items()))
            parts = _parts(contents.take(rows), one_author=True)
            yield Text(" ".join(words), parts, _files(records[FILE].take(rows)), metadata, f"pool-{pool}")
        step.advance(len(rows))


def _facts(records: pd.DataFrame) -> np.ndarray:
    """Each record's facts. Equal mappings and equal values are one object, as a table has millions."""
    found = {name: column for name in FACTS if (column := find_column(name, user_columns(records)))}
    if not found:
        return np.full(len(records), {})
    codes, values = pd.DataFrame(), {}
    for name, column in found.items():
        codes[name], distinct = records[column].fillna("").factorize()
        values[name] = np.array(distinct, dtype=object)
    first = codes.drop_duplicates()
    rows = zip(*(values[name][first[name]] for name in found), strict=True)
    facts = [{name: value for name, value in zip(found, row, strict=True) if value} for row in rows]
    return np.array(facts, dtype=object)[codes.groupby(list(codes), sort=False).ngroup()]


def _parts(rows: pd.DataFrame, *, one_author: bool = False) -> tuple[Part, ...]:
    contents, declared = rows[CONTENT].to_numpy(), rows[LANGUAGE].to_numpy()
    found = iter(detect_languages(contents[declared == ""].tolist(), one_author=one_author))
    codes = {code: code for code in set(declared)}  # One string for each language, not for each row.
    languages = [codes[code] or next(found) for code in declared]
    return tuple(map(Part, contents, languages, rows[ORIGIN], rows[NUMBER].tolist(), rows["facts"]))


def _single_texts(records: pd.DataFrame, articles: bool) -> Iterator[Text]:
    names = user_columns(records)
    parts = _parts(records.assign(facts=_facts(records)))
    cells = records[names].fillna("").to_numpy().tolist()
    for label, part, row in zip(_row_labels(records, articles).tolist(), parts, cells, strict=True):
        metadata = {name: cell for name, cell in zip(names, row, strict=True) if cell}
        yield Text(tidy(label) or part.source, (part,), part.source, metadata)


def _row_labels(records: pd.DataFrame, articles: bool) -> pd.Series:
    """A row's label column; but a party and year say more than a running number."""
    labels = records[LABEL]
    if "title" in records:
        labels = labels.where(labels != "", records["title"].fillna("").str[:80])
    if articles or "party" not in records:
        return labels
    rows = records[(records[UNIT] != "") & (records["party"].fillna("") != "")]
    if not (columns := _telling_apart(rows)):
        return labels
    unnamed = rows[rows[LABEL].str.fullmatch(r"\d*")][columns].fillna("")
    names = pd.Series(map(" ".join, unnamed.to_numpy()), unnamed.index, "str")
    return names.reindex(labels.index).fillna(labels)


def _labelled_apart(texts: list[Text]) -> list[Text]:
    """Texts with the same label are told apart by their folder, their extension or else a number."""
    alike: dict[str, list[Text]] = {}
    for text in texts:
        alike.setdefault(text.label, []).append(text)
    result = {label: group[0] for label, group in alike.items() if len(group) == 1}
    for label, group in (item for item in alike.items() if len(item[1]) > 1):
        paths = [PurePosixPath(text.source.split(", ")[0]) for text in group]
        choices = ([p.parent.name for p in paths], [p.suffix[1:] for p in paths], [str(p) for p in paths])
        marks = next((marks for marks in choices if len(set(marks)) == len(group)), [""] * len(group))
        numbers = count(2)
        for text, mark in zip(group, marks, strict=True):
            new = f"{label} ({mark})" if mark else label
            while new in result or (new != label and new in alike):
                new = f"{label} ({next(numbers)})"
            result[new] = replace(text, label=new)
    return [result[label] for label in sorted(result)]
