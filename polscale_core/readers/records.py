"""Files and table rows as records: one data frame with the content, its origin and the user's columns.

A cell is "" where the user left it blank, and missing where the record's file has no such column.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa

from polscale_core import limits
from polscale_core.corpus import Notice, Origin, Text
from polscale_core.errors import PolScaleError
from polscale_core.limits import LimitError
from polscale_core.readers.cleaning import clean
from polscale_core.readers.columns import column_key, guess_roles
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.quality import has_words
from polscale_core.readers.tables import Table, listed
from polscale_core.readers.values import MISSING, mapped, parse_dates
from polscale_core.text.language import language_code
from polscale_core.text.normal import tidy

# No user's column can have these names, as theirs are trimmed.
CONTENT, ORIGIN, FILE, UNIT, NUMBER, LABEL, LANGUAGE = OWN = (
    " content",
    " origin",
    " file",
    " unit",
    " number",
    " label",
    " language",
)
SAMPLE_ROWS = 200
_BATCH = 2000


@dataclass(frozen=True, eq=False)
class TablePreview:
    name: str
    columns: tuple[str, ...]
    roles: dict[str, str]
    """The column of each role that has one: text, party, speaker, date, year, language, title, label…"""
    rows: pd.DataFrame = field(repr=False)
    """The first rows, with long cells cut."""


def preview_of(table: Table, options: ReadOptions) -> TablePreview:
    rows = table.peek(SAMPLE_ROWS)
    shown = [[tidy(cell[:300]) for cell in row] for row in rows[:20]]
    roles = guess_roles(table.columns, rows, options)
    return TablePreview(table.name, tuple(table.columns), roles, pd.DataFrame(shown, columns=table.columns))


def table_records(
    table: Table,
    origin: Origin,
    roles: dict[str, str],
    options: ReadOptions,
    notices: list[Notice],
    report: Callable[[], None],
    *,
    articles: bool,
) -> pd.DataFrame:
    if not table.peek(1):
        notices += left_out(table)
        raise PolScaleError("The table has no rows under its header. Check that it was saved with them.")
    if "text" not in roles:
        columns = ", ".join(table.columns[:12])
        raise PolScaleError(f"None of its columns ({columns}) looks like text. Choose the text column.")
    text = table.columns.index(roles["text"])
    title = table.columns.index(roles["title"]) if articles and "title" in roles else None
    contents: list[bytes] = []
    numbers: list[int] = []
    batches = []
    while batch := list(islice(table.rows, _BATCH)):
        kept = []
        for number, cells in batch:
            cells += [""] * (len(table.columns) - len(cells))
            content = (
                b"" if len(cells[text]) < 6 and cells[text].strip().lower() in MISSING else clean(cells[text])
            )
            if title is not None:
                content = headed(content, cells[title])
            if has_words(content):
                cells[text] = ""
                kept.append(cells)
                contents.append(content)
                numbers.append(number)
            else:
                table.leave_out(number, f'No words in the column "{roles["text"]}".')
        if len(numbers) > limits.MAX_ROWS:
            raise LimitError(f"{table.name} has over {limits.MAX_ROWS:,} rows. Split it, or filter it first.")
        columns_of_batch = zip(table.columns, zip_longest(*kept, fillvalue=""), strict=False)
        batches.append(pd.DataFrame({name: _strings(cells) for name, cells in columns_of_batch}))
        report()
    notices += left_out(table)
    frame = pd.concat(batches, ignore_index=True).reindex(columns=table.columns).astype("str").fillna("")
    frame = with_roles(frame.drop(columns=roles["text"]), roles, table.name, options, notices)
    own = {CONTENT: pd.Series(contents, dtype=object), ORIGIN: origin, NUMBER: numbers}
    return frame.assign(**own)


def left_out(table: Table) -> list[Notice]:
    def subject(numbers: list[int]) -> str:
        if table.row_names:
            return listed(table.unit, (table.row_names[number] for number in numbers))
        return f"{table.name}, {listed(table.unit, numbers)}"

    return [Notice(subject(rows), reason, skipped=True) for reason, rows in table.left_out.items() if rows]


def headed(content: bytes, title: str) -> bytes:
    """An article with its headline as the first paragraph."""
    headline = b"" if title.strip().lower() in MISSING else clean(tidy(title))
    if not headline or content.partition(b"\n")[0] == headline:
        return content
    return b"\n\n".join([headline, content]).strip()


def _strings(cells: Sequence[str]) -> pd.Series:
    try:
        array = pa.array(cells, pa.large_string())
    except UnicodeError:  # JSON can hold half of an emoji.
        array = pa.array([cell.encode(errors="replace") for cell in cells], pa.large_string())
    return pd.Series(array, dtype="str").str.strip()


def with_roles(
    frame: pd.DataFrame, roles: dict[str, str], name: str, options: ReadOptions, notices: list[Notice]
) -> pd.DataFrame:
    """`frame` with columns under the roles' own names, and dates and languages in standard form."""
    found = {role: frame[column] for role, column in roles.items() if column in frame}
    added: dict[str, pd.Series] = {
        role: found[role] for role in ("party", "speaker", "title", "country", "debate") if role in found
    }
    if "date" in found:
        dates = _dates(found["date"], name, options.day_first, notices)
        added.update(date=dates.where(dates.str.len() > 4, ""), year=dates.str[:4])
    if "year" in found:
        # A session such as 2019/20 stays as it is.
        years = mapped(found["year"], {value: _year(value) for value in found["year"].unique()})
        added["year"] = years.where(years != "", added.get("year", ""))
    if "language" in found:
        codes = {value: language_code(value) or "" for value in found["language"].unique()}
        added[LANGUAGE] = mapped(found["language"], codes)
        if unknown := sorted(
            value for value, code in codes.items() if not code and value.lower() not in MISSING
        ):
            message = (
                f"Unknown {listed('language', unknown)}: the language of those rows was detected instead."
            )
            notices.append(Notice(name, message))
    if "label" in found:
        added[LABEL] = found["label"]
    # A column that has a role's name without the role, such as "party" beside a chosen "group", makes way.
    taken = {
        *added,
        *(role for role in ("party", "speaker", "date") if getattr(options, f"{role}_column") == ""),
    }
    clashes = [column for column in frame if column_key(column) in taken]
    frame = frame.drop(columns=[column for column in clashes if roles.get(column_key(column)) == column])
    return frame.rename(columns={column: f"{column} (column)" for column in clashes}).assign(**added)


def _year(value: str) -> str:
    return "" if value.lower() in MISSING else re.sub(r"[.,]0+$|-\d\d-\d\d.*", "", tidy(value))


def _dates(column: pd.Series, name: str, day_first: bool | None, notices: list[Notice]) -> pd.Series:
    dates, ambiguous = parse_dates(column.unique().tolist(), day_first)
    if ambiguous:
        message = (
            f'In "{column.name}", {ambiguous[0]} could have the day or the month first, so only the year of '
            "such dates is used. Say which comes first, or write them as yyyy-mm-dd."
        )
        notices.append(Notice(name, message))
    if unread := [
        f'"{value[:40]}"' for value, day in dates.items() if not day and value.lower() not in MISSING
    ]:
        message = f'In "{column.name}", no date was found in the {listed("value", unread)}. Write yyyy-mm-dd.'
        notices.append(Notice(name, message))
    return mapped(column, dates)


def combined(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One frame, in which columns that differ only in case and spaces are one."""
    names: dict[str, str] = {}
    renamed = [
        frame.rename(columns=lambda name: name if name in OWN else names.setdefault(column_key(name), name))
        for frame in frames
        if len(frame)
    ]
    records = pd.concat(renamed, ignore_index=True) if renamed else pd.DataFrame()
    records = records.reindex(columns=[*names.values(), *OWN])
    records = records.astype({name: "str" for name in records if name not in (CONTENT, ORIGIN, NUMBER)})
    records = records.fillna({LABEL: "", LANGUAGE: "", NUMBER: 0}).astype({NUMBER: int})
    codes, origins = records[ORIGIN].factorize()
    records[FILE] = pd.array([origin.name for origin in origins], dtype="str").take(codes)
    records[UNIT] = pd.array([origin.unit for origin in origins], dtype="str").take(codes)
    # The order depends on the records alone, whether they come from files or from earlier texts.
    ranks = pd.Series([(not origin.unit, origin.name, origin.id) for origin in origins]).argsort().argsort()
    order = np.lexsort((records[NUMBER], ranks.to_numpy()[codes]))
    return records if (np.diff(order) > 0).all() else records.take(order).reset_index(drop=True)


def earlier_records(texts: Iterable[Text], without: Collection[str]) -> pd.DataFrame:
    """The parts of texts as records again, except those from the files whose ids are in `without`."""
    return pd.DataFrame(
        {
            **text.metadata,
            **part.facts,
            CONTENT: part.utf8,
            ORIGIN: part.origin,
            NUMBER: part.number,
            LABEL: text.label if text.id == part.id else "",
            LANGUAGE: part.language,
        }
        for text in texts
        for part in text.parts
        if part.origin.file_id not in without
    )


def user_columns(records: pd.DataFrame) -> list[str]:
    return [name for name in records if name not in OWN]
