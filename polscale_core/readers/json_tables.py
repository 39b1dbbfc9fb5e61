"""JSON and JSON Lines as tables. Nested fields become columns such as "source.name"."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.columns import KNOWN_NAMES, NAMES, column_key, guess_roles
from polscale_core.readers.contents import Content, Row, Table, only
from polscale_core.readers.delimited import lines_of
from polscale_core.readers.losses import loss, prose
from polscale_core.readers.manifesto_project import from_api
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.sources import Source
from polscale_core.text.normal import tidy

# Numbers stay as they were written, and line breaks inside a string are let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "", strict=False)
_DEEPEST, _NOT_SPACE = 5, re.compile(r"\S")
TWITTER_ARCHIVE = re.compile(rb"window\.YTD\.tweets?\.\w+ *=")
_AUTHORS = {*NAMES["speaker"], *NAMES["party"]}
_INHERITED = {*_AUTHORS, *NAMES["country"], *NAMES["debate"], "date"}


def read_json(source: Source) -> Iterator[Content]:
    """The content decides between JSON and JSON Lines, as each is often saved under the other's extension."""
    lines = ((number, line) for number, line in enumerate(lines_of(source), 1) if line.strip())
    if not (first := list(islice(lines, 3))):
        raise PolScaleError("It has no records. Check that it was saved with its content.")
    records = only(dict, (_parsed(line) for _, line in first if line.startswith("{")))
    if len(first) > 1 and not first[0][1].lstrip().startswith("[") and not all(map(_is_wrapper, records)):
        yield Table(_rows((number, _parsed(line)) for number, line in chain(first, lines)), "line")
        return
    limits.check_size(source.size)
    text = "".join(line for _, line in chain(first, lines)).rstrip()
    values, end = [], text.index("=") + 1 if TWITTER_ARCHIVE.match(source.start()) else 0
    try:
        while start := _NOT_SPACE.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            values.append(value)
        held, manifestos = prose(json.dumps(values, ensure_ascii=False).split('"')), list(from_api(values))
    except json.JSONDecodeError as error:
        near = tidy(text[max(error.pos - 20, 0) : error.pos + 20])
        raise PolScaleError(f"It is not valid JSON near “{near}”. Correct it, or export it again.") from error
    except RecursionError as error:
        raise PolScaleError("Its JSON is nested too deeply. Export a flat list of records.") from error
    if manifestos:
        yield from manifestos
        return
    rows = list(_rows(enumerate(_records(values[0] if len(values) == 1 else values), 1)))
    yield (table := Table(rows, "" if len(rows) == 1 and isinstance(rows[0][1], dict) else "item"))
    yield from loss(prose(cell for row in table.whole_rows() for cell in row.values()), held)


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line.strip("\ufeff\x1a \t\n,"))
    except (ValueError, RecursionError):
        return None


def _records(value: Any, depth: int = 0) -> list[Any]:
    """The list of records, in the shapes that APIs and pandas write."""
    match value:
        case _ if depth > _DEEPEST or not isinstance(value, dict | list):
            return [value]
        case list():
            nested = (_records(item, depth + 1) if _is_wrapper(item) else [item] for item in value)
            return list(chain.from_iterable(nested))
        case {"columns": list(names), "data": list(grid)}:
            return [dict(zip(map(str, names), row, strict=False)) for row in only(list, grid)]
        case {"includes": dict(), "data": _}:
            return list(_tweets(value))
    if rows := _from_columns(value):
        return rows
    lists = {key: rows for key, rows in value.items() if isinstance(rows, list) and only(dict, rows[:1])}
    objects = {key: inner for key, inner in value.items() if isinstance(inner, dict)}
    has_prose = prose(only(str, value.values()))
    # An envelope may have a "message" of its own.
    if _has_text(value) and (has_prose or not any(_has_text(rows[0]) for rows in lists.values())):
        return [value]
    if len(lists) == len(value) > 1 and len({frozenset(rows[0]) for rows in lists.values()}) == 1:
        return [{"group": key, **row} for key in lists for row in only(dict, _records(lists[key], depth))]
    if len(objects) == len(value) > 1 and set.intersection(*map(set, objects.values())):
        return _records([{"label": key, **inner} for key, inner in objects.items()], depth)
    if not lists and len(set(map(column_key, value)) & KNOWN_NAMES) > 1:
        return [value]
    if not lists and not objects:
        return [{"label": key, "text": text} for key, text in value.items()] if has_prose or not depth else []
    found = [only(dict, _records(inner, depth + 1)) for inner in (lists | objects).values()]
    shared = {key: value[key] for key in value if column_key(key) in _INHERITED and _is_text(value[key])}
    return [shared | row for row in _together(found) or max(found, key=len)]


def _together(lists: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """The first list of texts and those like it, which may have other names for the same fields."""
    first = next((rows for rows in lists if any(map(_has_text, rows))), None)
    if first is None:
        return []
    names, together = _roles(first), list[dict[str, Any]]()
    for rows in filter(None, lists):
        roles, is_alike = _roles(rows), 2 * len(first[0].keys() & rows[0].keys()) >= len(rows[0])
        if any(map(_has_text, rows)) or (is_alike and "text" in roles):
            renamed = {column: names.get(role, column) for role, column in roles.items()}
            together += ({renamed.get(key, key): cell for key, cell in row.items()} for row in rows)
    return together


def _roles(rows: list[dict[str, Any]]) -> dict[str, str]:
    return guess_roles(Table(_rows(enumerate(rows)), "item"), ReadOptions())


def _has_text(record: dict[str, Any]) -> bool:
    return any(column_key(key) in NAMES["text"] and _is_text(inner) for key, inner in record.items())


def _is_wrapper(item: Any) -> bool:
    """Whether an item only holds records: a debate its speeches, or a page of results its tweets."""
    if not isinstance(item, dict) or _has_text(item):
        return False
    if ("data" in item and ("meta" in item or "includes" in item)) or list(item) == ["tweet"]:
        return True
    rows = [row for inner in only(list, item.values()) for row in only(dict, inner[:3])]
    return any(_has_text(row) and _AUTHORS & set(map(column_key, row)) for row in rows)


def _tweets(page: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Twitter's second API keeps the authors, and the tweets that were retweeted, apart."""
    known = {str(item.get("id")): item for item in only(dict, chain(*only(list, page["includes"].values())))}
    for tweet in only(dict, page["data"] if isinstance(page["data"], list) else [page["data"]]):
        links = only(dict, tweet.get("referenced_tweets") or [])
        retweeted = "".join(str(link.get("id")) for link in links if link.get("type") == "retweeted")
        author = known.get(str(tweet.get("author_id")), {}).get("username")
        yield tweet | {"username": author, "retweeted": known.get(retweeted)}


def _from_columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that is stored column by column."""
    columns = {key: dict(enumerate(each)) if isinstance(each, list) else each for key, each in value.items()}
    is_flat = all(isinstance(cells, dict) and not only(dict, cells.values()) for cells in columns.values())
    has_text = any(column_key(key) in NAMES["text"] for key in value)
    rows = dict.fromkeys(chain(*columns.values())) if is_flat and has_text else ()
    return [{key: cells.get(row) for key, cells in columns.items()} for row in rows]


def _is_text(value: Any) -> bool:
    return isinstance(value, str | None) or (isinstance(value, list) and only(str, value) == value)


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
            strings = only(str, (v.get("text") or v.get("name") if isinstance(v, dict) else v for v in value))
            is_prose = column_key(key) in NAMES["text"] or any(len(item) > 60 for item in strings)
            yield prefix + key, ("\n\n" if is_prose else ", ").join(strings)
        else:
            yield prefix + key, "" if value is None else str(value)
