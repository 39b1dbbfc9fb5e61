"""Files and table rows as records: one data frame with the content, its origin and the user's columns.

A cell is "" where the user left it blank, and missing where the record's file has no such column.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
import pandas as pd

from polscale_core import limits
from polscale_core.corpus import FACTS, Notice, Origin, Text
from polscale_core.errors import PolScaleError
from polscale_core.readers.cleaning import clean, has_words
from polscale_core.readers.columns import NAMES, TablePreview, column_key, signs_of_chair
from polscale_core.readers.contents import Cells, Document, Table, attempted, listed
from polscale_core.readers.dates import with_dates
from polscale_core.readers.inputs import Placed
from polscale_core.readers.losses import cut_message, prose, size, whole_text
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.values import MISSING, mapped
from polscale_core.text.language import language_code
from polscale_core.text.normal import tidy

# No user's column can have these names, as theirs are trimmed.
_INTERNAL = " content", " origin", " file", " unit", " number", " label", " language"
CONTENT, ORIGIN, FILE, UNIT, NUMBER, LABEL, LANGUAGE = _INTERNAL
_ROLE_COLUMNS = {role: role for role in ("title", *FACTS)} | {"language": LANGUAGE, "label": LABEL}
_CHAIR = "The chair's remarks are procedure, not a party's position."
_BATCH = 2000

Found: TypeAlias = dict | pd.DataFrame | TablePreview | Notice
"""Reading gives a record for each document, a frame of records and a preview for each table, and notices."""


def records_of(placed: Iterable[Placed | Notice], options: ReadOptions, articles: bool) -> Iterator[Found]:
    for item in placed:
        if isinstance(item, Notice):
            yield item
        else:
            yield from attempted(item[1].name, _records(item, options, articles))


def _records(placed: Placed, options: ReadOptions, articles: bool) -> Iterator[Found]:
    content, origin, label = placed
    if isinstance(content, Table):
        yield (preview := TablePreview.of(origin.name, content, options))
        yield from _checked_text_column(content, preview, options) if content.sample else ()
        if content.unit:
            yield from _table_records(content, origin, preview.roles, options, articles)
            return
        (record,) = content.sample  # Scrapers save each article as a JSON file with one record.
        facts = {new: record[old] for new, old in role_names(record, preview.roles, options).items()}
        content = Document(record[preview.roles["text"]], metadata=facts)
    text = _content(content.text, content.metadata.get("title", "") if articles else "")
    if not has_words(text):
        raise PolScaleError("It has no words. Check that it is the right file.")
    facts = {name: cell.encode(errors="replace").decode().strip() for name, cell in content.metadata.items()}
    yield {LANGUAGE: content.language, **facts, CONTENT: text, ORIGIN: origin, LABEL: label}


def _table_records(
    table: Table, origin: Origin, roles: dict[str, str], options: ReadOptions, articles: bool
) -> Iterator[Found]:
    column = roles.get("text", "")
    title, signs = roles.get("title", "") if articles else "", signs_of_chair(table.columns, roles)
    owner = roles.get("party") or roles.get("speaker") or roles.get("label", "")
    contents, numbers, batches, left_out, cut = [], [], [], defaultdict(list), defaultdict(list)
    rows = iter(table.rows)
    while batch := list(islice(rows, _BATCH)):
        kept = []
        for number, cells in batch:
            if isinstance(cells, str):
                left_out[cells].append(number)
            elif any(sign.fullmatch(cells.get(name, "").strip()) for name, sign in signs):
                left_out[_CHAIR].append(number)
            elif has_words(content := _content(text := whole_text(cells, column), cells.get(title, ""))):
                kept.append(cells)
                contents.append(content)
                numbers.append(number)
                if message := cut_message(text):
                    cut[message].append(f"{number} ({cells[owner]})" if cells.get(owner) else number)
            else:
                left_out[f'No words in the column "{column}".'].append(number)
        limits.check_rows(origin.name, len(numbers))
        batches.append(_frame(kept))
    for reason, places in (left_out | cut).items():
        yield Notice(f"{origin.name}, {listed(table.unit, places)}", reason, skipped=reason in left_out)
    if not table.sample:
        raise PolScaleError(f"It has no {table.unit} to read. Check that it was saved whole.")
    frame = pd.concat(batches, ignore_index=True)
    frame = frame.reindex(columns=list(dict.fromkeys([*table.columns, *frame]))).astype("str").fillna("")
    frame = pd.DataFrame({new: frame[old] for new, old in role_names(frame, roles, options).items()})
    if "party.facts.id" in frame and "party" in frame:  # ParlSpeech writes NA for a speaker without a party.
        frame.loc[(frame["party"] == "NA") & (frame["party.facts.id"] == "NA"), "party"] = ""
    frame[CONTENT], frame[ORIGIN], frame[NUMBER] = pd.Series(contents, dtype=object), origin, numbers
    frame, notices = standardised(frame, origin.name, roles.get("date", ""), options)
    yield from (frame, *notices)


def _checked_text_column(table: Table, preview: TablePreview, options: ReadOptions) -> Iterator[Notice]:
    if not (column := preview.roles.get("text")):
        columns = ", ".join(table.columns[:12])
        raise PolScaleError(f"None of its columns ({columns}) looks like text. Choose the text column.")
    sizes = {name: size(prose(cells.get(name, "") for cells in table.sample)) for name in table.columns}
    read = sizes.pop(column)
    rival = max(sizes, key=sizes.__getitem__, default="")
    # A column that is named as the text may well stand beside its translation.
    if column_key(column) in NAMES["text"]:
        allowed, how_much = 2 * read, "much more text"
    else:
        allowed, how_much = read // 2, "much text too"
    if sizes.get(rival, 0) > allowed + 300 and not options.text_column:
        yield Notice(preview.name, f'"{column}" was read, but "{rival}" holds {how_much}. Check it.')


def _content(text: str, title: str) -> bytes:
    """The clean text, with any headline as its first paragraph."""
    content = b"" if len(text) < 6 and text.strip().lower() in MISSING else clean(text)
    headline = b"" if title.strip().lower() in MISSING else clean(tidy(title))
    if not headline or content.partition(b"\n")[0] == headline:
        return content
    return b"\n\n".join([headline, content]).strip()


def _frame(rows: list[Cells]) -> pd.DataFrame:
    columns = {name: [cells.get(name, "").strip() for cells in rows] for name in dict.fromkeys(chain(*rows))}
    try:
        return pd.DataFrame(columns, range(len(rows)), dtype="str")
    except UnicodeError:  # JSON can hold half of an emoji.
        return _frame([{name: tidy(cell) for name, cell in cells.items()} for cells in rows])


def role_names(columns: Iterable[str], roles: dict[str, str], options: ReadOptions) -> dict[str, str]:
    """Each column that records get, with the table's column that fills it. A role has one of its own name."""
    of_roles = {name: roles[role] for role, name in _ROLE_COLUMNS.items() if role in roles}
    # A column that has a role's name without the role, such as "party" beside a chosen "group", makes way.
    taken = {*of_roles, *(role for role in ("party", "speaker", "date") if options.chosen().get(role) == "")}
    others = [name for name in columns if name not in (roles.get("text"), of_roles.get(column_key(name)))]
    return {f"{name} (column)" if column_key(name) in taken else name: name for name in others} | of_roles


def standardised(
    frame: pd.DataFrame, name: str, date_column: str, options: ReadOptions
) -> tuple[pd.DataFrame, list[Notice]]:
    """`frame` with its dates and languages in standard form."""
    sample = b" ".join(content[:500] for content in frame.get(CONTENT, [])[:5]).decode(errors="ignore")
    frame, faults = with_dates(frame, options.day_first, sample)
    messages = [f'In "{date_column}", {fault}' for fault in faults]
    if LANGUAGE in frame:
        given = [value for value in frame[LANGUAGE].unique() if value.lower() not in MISSING]
        if unknown := sorted(value for value in given if not language_code(value)):
            messages.append(f"Unknown {listed('language', unknown)}: the language was detected instead.")
        frame[LANGUAGE] = mapped(frame[LANGUAGE], lambda value: language_code(value) or "")
    return frame, [Notice(name, message) for message in messages]


def earlier_records(texts: Iterable[Text], without: Collection[str]) -> pd.DataFrame:
    """The parts of texts as records again, except those from the files whose ids are in `without`."""
    return pd.DataFrame(
        {**text.metadata, **part.facts, LABEL: text.label if text.id == part.id else ""}
        | {CONTENT: part.utf8, ORIGIN: part.origin, NUMBER: part.number, LANGUAGE: part.language}
        for text in texts
        for part in text.parts
        if part.origin.file_id not in without
    )


def combined(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One frame, in which columns that differ only in case and spaces are one."""
    names: dict[str, str] = {}
    renamed = []
    for frame in filter(len, frames):
        frame = frame.rename(columns={c: names.setdefault(column_key(c), c) for c in user_columns(frame)})
        # Documents share a frame, so it may have both spellings.
        renamed.append(frame.T.groupby(level=0).first().T if frame.columns.has_duplicates else frame)
    kinds = dict.fromkeys([*names.values(), FILE, UNIT, LABEL, LANGUAGE], "str")
    records = pd.concat(renamed or [pd.DataFrame()], ignore_index=True)
    records = records.reindex(columns=[*names.values(), *_INTERNAL]).astype(kinds)
    records = records.fillna({LABEL: "", LANGUAGE: "", NUMBER: 0}).astype({NUMBER: int})
    codes, origins = records[ORIGIN].factorize()
    records[FILE] = pd.array([origin.name for origin in origins], dtype="str").take(codes)
    records[UNIT] = pd.array([origin.unit for origin in origins], dtype="str").take(codes)
    # The order depends on the records alone, whether they come from files or from earlier texts.
    ranks = pd.Series([(not origin.unit, origin.name, origin.id) for origin in origins]).argsort().argsort()
    order = np.lexsort((records[NUMBER], ranks.to_numpy()[codes]))
    return records if (np.diff(order) > 0).all() else records.take(order).reset_index(drop=True)


def user_columns(records: pd.DataFrame) -> list[str]:
    return [name for name in records if name not in _INTERNAL]
