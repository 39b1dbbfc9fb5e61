"""JSON and JSON Lines as tables. Nested fields become columns such as "source.name"."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, NAMES, column_key
from polscale_core.readers.contents import Row, Table
from polscale_core.readers.delimited import lines_of
from polscale_core.text.normal import tidy

# Numbers stay as they were written, and line breaks inside a string are let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)
_DEEPEST = 4


def read_json(name: str, stream: IO[bytes], size: int) -> Iterator[Table]:
    """The content decides between JSON and JSON Lines, as each is often saved under the other's extension."""
    lines = ((number, line) for number, line in enumerate(lines_of(stream), 1) if line.strip())
    first = list(islice(lines, 3))
    if not first:
        raise PolScaleError("It has no records. Check that it was saved with its content.")
    if (
        len(first) > 1
        and not first[0][1].lstrip().startswith("[")
        and any(_is_record_line(line) for _, line in first)
    ):
        yield Table.of(name, _rows((number, _parsed(line)) for number, line in chain(first, lines)), "line")
        return
    limits.check_size(size)
    text = "".join(line for _, line in chain(first, lines)).strip()
    values, end = [], 0
    try:
        while end < len(text):
            value, end = _DECODER.raw_decode(text, end)
            values.append(value)
            while text[end : end + 1].isspace():
                end += 1
    except json.JSONDecodeError as error:
        near = tidy(text[max(error.pos - 20, 0) : error.pos + 20])
        raise PolScaleError(f"It is not valid JSON near “{near}”. Correct it, or export it again.") from error
    except RecursionError as error:
        raise PolScaleError("Its JSON is nested too deeply. Export a flat list of records.") from error
    records = _records(values[0]) if len(values) == 1 else values
    is_alone = len(records) == 1 and isinstance(records[0], dict | str)
    yield Table.of(name, _rows(enumerate(records, 1)), "" if is_alone else "item")


def _is_record_line(line: str) -> bool:
    return line.startswith("{") and line.rstrip().endswith("}") and _parsed(line) is not None


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip("\ufeff\x1a \t\n,"))
    except (ValueError, RecursionError):
        return None


def _records(value: Any, depth: int = 0) -> list[Any]:
    """The list of records, in the shapes that APIs and pandas write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if rows := _from_columns(value):
        return rows
    if any(column_key(key) in NAMES["text"] and _is_text(inner) for key, inner in value.items()):
        return [value]
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
    if lists := [inner for inner in lists if all(isinstance(row, dict) for row in inner)]:
        if len(lists) == len(value) > 1 and len({frozenset(inner[0]) for inner in lists}) == 1:
            return [{"group": key, **row} for key, inner in value.items() for row in inner]
        return max(lists, key=len)
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if len(objects) == len(value) > 1 and set.intersection(*map(set, objects)):
        return [{"label": key, **inner} for key, inner in value.items()]
    if len(set(map(column_key, value)) & KNOWN_NAMES) > 1:
        return [value]
    if objects and depth < _DEEPEST:
        return max((_records(inner, depth + 1) for inner in objects), key=len)
    return [{"label": key, "text": inner} for key, inner in value.items()]


def _from_columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that is stored as a header and a grid, or column by column."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]
    columns = {
        name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()
    }
    if not set(map(column_key, value)) & set(NAMES["text"]) or not all(
        isinstance(cells, dict) and not any(isinstance(cell, dict) for cell in cells.values())
        for cells in columns.values()
    ):
        return []
    rows = dict.fromkeys(row for cells in columns.values() for row in cells)
    return [{name: cells.get(row) for name, cells in columns.items()} for row in rows]


def _is_text(value: Any) -> bool:
    return isinstance(value, str | None) or (
        isinstance(value, list) and all(isinstance(item, str) for item in value)
    )


def _rows(records: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    names: dict[str, str] = {}  # Fields that differ only in case are one column.
    for number, record in records:
        if not isinstance(record, dict | str):
            yield number, "Not a valid JSON record. Correct it, or export the file again."
            continue
        cells = {}
        for field, value in _fields(record if isinstance(record, dict) else {"text": record}):
            if (key := column_key(field)) not in names:
                names[key] = tidy(field) or f"column {len(names) + 1}"
                limits.check_width(len(names))
            cells[names[key]] = value
        yield number, cells


def _fields(record: dict[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if depth < _DEEPEST:
                yield from _fields(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list):
            items = [
                item.get("text") or item.get("name") if isinstance(item, dict) else item for item in value
            ]
            strings = [item for item in items if isinstance(item, str)]
            is_prose = column_key(key) in NAMES["text"] or any(len(item) > 60 for item in strings)
            yield prefix + key, ("\n\n" if is_prose else ", ").join(strings)
        else:
            yield prefix + key, "" if value is None else str(value)
