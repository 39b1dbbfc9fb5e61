"""JSON and JSON Lines as tables. Nested fields become columns such as "source.name"."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, NAMES, column_key
from polscale_core.readers.delimited import lines_of
from polscale_core.readers.sources import check_size
from polscale_core.readers.tables import Row, Table, check_width
from polscale_core.readers.values import tidy

# Numbers stay as they were written, and line breaks inside a string are let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)
_DEEPEST = 4


def read_json(name: str, stream: IO[bytes], size: int) -> Iterator[Table]:
    """The content decides between JSON and JSON Lines, as each is often saved under the other's extension."""
    lines = ((number, line) for number, line in enumerate(lines_of(stream), 1) if line.strip())
    first = [line for _, line in zip(range(3), lines, strict=False)]
    if not first:
        raise PolScaleError("The file is empty. Check that it was saved with its content.")
    if len(first) > 1 and any(
        _is_record_line(line) for _, line in first[: 1 if "[" in first[0][1][:2] else 3]
    ):
        yield _table(name, ((n, _parsed(line)) for part in (first, lines) for n, line in part), "line")
        return
    check_size(size)
    text = "".join(line for part in (first, lines) for _, line in part).strip()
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
    yield _table(name, enumerate(_records(values[0]) if len(values) == 1 else values, 1), "item")


def _is_record_line(line: str) -> bool:
    return line.startswith("{") and line.rstrip().endswith("}") and _parsed(line) is not None


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip("\ufeff\x1a \t\n"))
    except (ValueError, RecursionError):
        return None


def _records(value: Any, depth: int = 0) -> list[Any]:
    """The list of records, in the shapes that APIs and pandas write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    keys = set(map(column_key, value))
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [
            dict(zip(map(str, value["columns"]), row, strict=False))
            for row in value["data"]
            if isinstance(row, list)
        ]
    if keys & set(NAMES["text"]) and all(isinstance(inner, list) for inner in value.values()):
        if len({len(inner) for inner in value.values()}) == 1 and not any(
            isinstance(cell, dict) for inner in value.values() for cell in inner[:1]
        ):
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    if "text" in keys and all(isinstance(inner, dict) for inner in value.values()):
        rows = dict.fromkeys(row for inner in value.values() for row in inner)
        return [{column: inner.get(row) for column, inner in value.items()} for row in rows]
    if any(column_key(key) in NAMES["text"][:11] and isinstance(inner, str) for key, inner in value.items()):
        return [value]
    if lists := [
        inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)
    ]:
        if len(lists) == len(value) > 1 and len({frozenset(inner[0]) for inner in lists}) == 1:
            return [
                {"group": key, **row} for key, rows in value.items() for row in rows if isinstance(row, dict)
            ]
        return max(lists, key=len)
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if len(objects) == len(value) > 1 and set.intersection(*map(set, objects)):
        return [{"label": key, **inner} for key, inner in value.items()]
    if objects and depth < _DEEPEST and not keys & set(NAMES["text"]):
        return max((_records(inner, depth + 1) for inner in objects), key=len)
    if len(keys & KNOWN_NAMES) > 1 or keys & set(NAMES["text"]):
        return [value]
    return [{"label": key, "text": inner} for key, inner in value.items()]


def _table(name: str, records: Iterable[tuple[int, Any]], unit: str) -> Table:
    table = Table(name, [], iter(()), unit)
    places: dict[str, int] = {}
    by_key: dict[str, int] = {}

    def rows() -> Iterator[Row]:
        for number, record in records:
            if not isinstance(record, dict | str):
                table.leave_out(number, "Not a valid JSON record. Correct it, or export the file again.")
                continue
            cells = [""] * len(table.columns)
            for field, value in _fields(record if isinstance(record, dict) else {"text": record}):
                if field not in places:
                    places[field] = by_key.setdefault(column_key(field), len(by_key))
                    if places[field] == len(cells):
                        table.columns.append(tidy(field.encode(errors="replace").decode()))
                        check_width(len(table.columns))
                        cells.append("")
                cells[places[field]] = value
            yield number, cells

    table.rows = rows()
    return table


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
