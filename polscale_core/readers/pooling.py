"""Filter records, and pool them into texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from polscale_core.corpus import Notice, Part, Text
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.columns import column_key, find_column
from polscale_core.readers.records import CONTENT, FILE, LABEL, LANGUAGE, NUMBER, UNIT, origins, user_columns
from polscale_core.readers.tables import listed
from polscale_core.readers.values import folded, tidy, unified
from polscale_core.text.language import detect_languages


def column_named(name: str, records: pd.DataFrame) -> str:
    columns = user_columns(records)
    if column := find_column(name, columns):
        return column
    if column_key(name) == "file":
        return FILE
    if not columns:
        raise PolScaleError(
            f'There is no column "{name}": plain files need a metadata table to give them one.'
        )
    raise PolScaleError(f'There is no column "{name}". Choose from: {", ".join(columns[:30])}.')


def filtered(
    records: pd.DataFrame, filters: Sequence[tuple[str, Sequence[str]]], notices: list[Notice]
) -> pd.DataFrame:
    for name, allowed in filters:
        column = records[column_named(name, records)]
        wanted = set(map(folded, allowed))
        present = sorted(column.dropna().unique())
        matching = [value for value in present if folded(value) in wanted]
        if not matching:
            choices = listed("value", filter(None, present)) if any(present) else "no values"
            raise PolScaleError(f'Nothing is left by the filter on "{name}", which has {choices}. Change it.')
        subject = f'Filter on "{name}"'
        if absent := [value for value in allowed if folded(value) not in set(map(folded, matching))]:
            notices.append(Notice(subject, f"Nothing has the {listed('value', absent)}. Check the spelling."))
        if len(without := records[FILE][column.isna()].unique()):
            notices.append(
                Notice(subject, f"Not applied to the {listed('file', without)}, without that column.")
            )
        kept = column.isin(matching) | column.isna()
        if not kept.all():
            notices.append(Notice(subject, f"Kept {kept.sum():,} of {len(kept):,} rows and files."))
        records = records[kept]
    return records


def default_grouping(records: pd.DataFrame) -> tuple[str, ...]:
    """Party, or else speaker, unless each row is a document of its own. Plain files are never pooled."""
    rows = records[records[UNIT] != ""]
    varied = [name for name in ("party", "speaker", "country", "year") if _distinct(rows, name) > 1]
    if "party" not in varied:
        return ("speaker",) if "speaker" in varied else ()
    if not _distinct(rows, "speaker"):
        # Manifestos: a party has one row for each election, and two countries can have the same party name.
        rows = rows[rows["party"].fillna("") != ""]
        if not rows.duplicated(varied).any():
            return ()
    return ("party",)


def _distinct(rows: pd.DataFrame, name: str) -> int:
    return rows[name][rows[name] != ""].nunique() if name in rows else 0


def pooled_texts(
    records: pd.DataFrame, group_by: tuple[str, ...] | None, notices: list[Notice], *, articles: bool
) -> list[Text]:
    """Texts with unique labels, in the order of their labels."""
    texts: list[Text] = []
    if group_by:
        columns = list(dict.fromkeys(column_named(name, records) for name in group_by))
        texts, records = _pool(records, columns, records[UNIT] != "", notices)
        for file in records[FILE].unique():
            notices.append(Notice(file, f"Not pooled, as it has no {' and '.join(group_by)}."))
    elif group_by is None and not articles:
        # A table without parties may still have speakers.
        while columns := list(default_grouping(records)):
            rows = records[(records[UNIT] != "") & records[columns[0]].notna()]
            pooled, _ = _pool(rows, columns, rows[UNIT] != "", notices)
            notices.append(_pooling_notice(rows, pooled, columns[0]))
            texts, records = texts + pooled, records.drop(index=rows.index)
    return _labelled_apart(texts + list(_single_texts(records, articles)))


def _pooling_notice(rows: pd.DataFrame, texts: list[Text], column: str) -> Notice:
    count = sum(len(text.parts) for text in texts)
    message = f"{count:,} rows were pooled by {column} into {len(texts):,} texts."
    for other in ("year", "country"):
        if other in rows and (rows[rows[other] != ""].groupby(column)[other].nunique() > 1).any():
            message += f" Some span more than one {other}: pool by {column} and {other} to keep those apart."
    files = rows[FILE].unique()
    return Notice(files[0] if len(files) == 1 else f"{len(files):,} files", message)


def _pool(
    records: pd.DataFrame, columns: list[str], is_row: pd.Series, notices: list[Notice]
) -> tuple[list[Text], pd.DataFrame]:
    """The pooled texts, and the files that have nothing to be pooled by."""
    records = records.assign(**{name: unified(records[name]) for name in columns})
    blank = (records[columns].fillna("") == "").any(axis=1)
    alone = blank & (~is_row | records[columns].isna().any(axis=1))
    for (file, unit), rows in records[blank & ~alone].groupby([FILE, UNIT]):
        message = f"No {' or no '.join(columns)} to pool by. Fill in the cells, or pool by another column."
        notices.append(Notice(f"{file}, {listed(unit, rows[NUMBER])}", message, skipped=True))

    rows = records[~blank]
    groups = rows.groupby(columns)
    names = user_columns(rows)
    shared = groups[names].first().where(groups[names].nunique(dropna=False) == 1, "") if names else None
    contents, sources = rows[CONTENT].to_numpy(), origins(rows).to_numpy()
    files, languages = rows[FILE].to_numpy(), rows[LANGUAGE].to_numpy()
    step = Step("Detecting languages", len(rows))
    texts = []
    for key, places in groups.indices.items():
        values = key if isinstance(key, tuple) else (key,)
        words = [PurePosixPath(v).stem if c == FILE else v for c, v in zip(columns, values, strict=True)]
        found = _languages(contents[places], languages[places], one_author=True)
        parts = tuple(map(Part, contents[places], found, sources[places]))
        metadata = {} if shared is None else shared.loc[key].dropna().to_dict()
        origin = list(dict.fromkeys(files[places]))
        source = origin[0] if len(origin) == 1 else f"{len(origin):,} files"
        texts.append(Text(" ".join(words), parts, source, {k: v for k, v in metadata.items() if v}))
        step.advance(len(places))
    return texts, records[alone]


def _languages(contents: np.ndarray, declared: np.ndarray, *, one_author: bool = False) -> list[str]:
    found = iter(detect_languages(contents[declared == ""].tolist(), one_author=one_author))
    codes = {code: code for code in set(declared)}  # One string for each language, not for each row.
    return [codes[code] or next(found) for code in declared]


def _single_texts(records: pd.DataFrame, articles: bool) -> Iterator[Text]:
    names = user_columns(records)
    contents, sources = records[CONTENT].to_numpy(), origins(records)
    languages = _languages(contents, records[LANGUAGE].to_numpy())
    cells = records[names].fillna("").to_numpy().tolist()
    labels = _row_labels(records, articles).where(lambda labels: labels != "", sources)
    for label, content, language, source, row in zip(
        labels.tolist(), contents, languages, sources.tolist(), cells, strict=True
    ):
        metadata = {name: cell for name, cell in zip(names, row, strict=True) if cell}
        yield Text(tidy(label), (Part(content, language, source),), source, metadata)


def _row_labels(records: pd.DataFrame, articles: bool) -> pd.Series:
    """A row's label column; but a party and year say more than a running number."""
    labels = records[LABEL]
    is_row = records[UNIT] != ""
    if "title" in records:
        labels = labels.where(labels != "", records["title"].fillna("").str[:80])
    if articles or "party" not in records:
        return labels
    rows = records[is_row & (records["party"].fillna("") != "")]
    for extra in ([], ["year"], ["country"], ["country", "year"]):
        columns = ["party", *extra]
        if set(extra) <= set(rows) and not rows.duplicated(columns).any():
            named = rows["party"]
            for name in extra:
                named = named + " " + rows[name].fillna("")
            unnamed = rows[LABEL].str.fullmatch(r"\d*")
            return named[unnamed].reindex(labels.index).fillna(labels)
    return labels


def _labelled_apart(texts: list[Text]) -> list[Text]:
    """Texts with the same label are told apart by their folder, their extension or else a number."""
    alike: dict[str, list[Text]] = {}
    for text in texts:
        alike.setdefault(text.label, []).append(text)
    taken = set(alike)
    result = {}
    for label, group in alike.items():
        if len(group) == 1:
            result[label] = group[0]
            continue
        paths = [PurePosixPath(text.source.split(", ")[0]) for text in group]
        choices = ([p.parent.name for p in paths], [p.suffix[1:] for p in paths], [str(p) for p in paths])
        marks = next((marks for marks in choices if len(Counter(marks)) == len(group)), [""] * len(group))
        number = 1
        for text, mark in zip(group, marks, strict=True):
            new = f"{label} ({mark})" if mark else label
            while new in result or (new != label and new in taken):
                number += 1
                new = f"{label} ({number})"
            result[new] = Text(new, text.parts, text.source, text.metadata)
    return [result[label] for label in sorted(result)]
