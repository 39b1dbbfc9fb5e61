"""The members of a study file: uploads, texts and results, each to and from the ZIP."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass
from functools import cache, partial
from operator import attrgetter
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from polscale_core.corpus import Corpus, Notice, Origin, Part, Text
from polscale_core.readers import Upload
from polscale_core.results import Results, Summary

Entry = dict[str, Any]
"""What the manifest says about a member."""
_ORIGIN = attrgetter("id", "name", "unit")


@dataclass(frozen=True)
class _Line:
    """A part is its content, language, origin (id, name and unit), number and facts."""

    id: str
    label: str
    source: str
    metadata: dict[str, str]
    parts: list[tuple[str, str, tuple[str, str, str], int, dict[str, str]]]
    batch: int = 0


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def upload(self, upload: Upload | None) -> Entry | None:
        if upload is None:
            return None
        member = f"files/{len(self._archive.filelist)}"
        self._archive.writestr(member, upload.data)
        return {"name": upload.name, "member": member}

    def corpus(self, corpus: Corpus | None, member: str) -> Entry | None:
        if corpus is None:
            return None
        with self._archive.open(member, "w", force_zip64=True) as lines:
            for text in corpus.texts:
                parts = [
                    (p.content, p.language, _ORIGIN(p.origin), p.number, dict(p.facts)) for p in text.parts
                ]
                line = _Line(text.id, text.label, text.source, dict(text.metadata), parts, text.batch)
                lines.write(json.dumps(vars(line), ensure_ascii=False).encode() + b"\n")
        return {"member": member, "notices": [asdict(notice) for notice in corpus.notices]}

    def results(self, results: Results, folder: str) -> Entry:
        members = {}
        for name, table in results.tables():
            members[name] = f"{folder}/{name}.parquet"
            self._archive.writestr(members[name], table.to_parquet())
        return {"summary": asdict(results.summary), "tables": members}


class Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        # A manifest that names one member many times must not multiply its size.
        self._content = cache(archive.read)

    def upload(self, entry: Entry | None) -> Upload | None:
        return None if entry is None else Upload(str(entry["name"]), self._content(entry["member"]))

    def lines(self, member: str, kind: type) -> list[Any]:
        adapter: TypeAdapter[Any] = TypeAdapter(kind)
        with self.archive.open(member) as stream:
            lines = [adapter.validate_json(line) for line in io.BufferedReader(stream)]  # type: ignore[type-var]
        if not all(line.parts for line in lines):
            raise ValueError("A text has no parts.")
        return lines

    def corpus(self, entry: Entry | None) -> Corpus | None:
        if entry is None:
            return None
        shared_origin, texts = cache(Origin), []
        for line in self.lines(entry["member"], _Line):
            parts = tuple(
                Part(content.encode(), language, shared_origin(*origin), number, facts)
                for content, language, origin, number, facts in line.parts
            )
            texts.append(Text(line.label, parts, line.source, line.metadata, line.id, line.batch))
        return Corpus(tuple(texts), notices_of(entry))

    def results(self, entry: Entry) -> Results:
        tables = {
            name: pd.read_parquet(io.BytesIO(self._content(member)))
            for name, member in entry["tables"].items()
        }
        summary = TypeAdapter(Summary).validate_python(entry["summary"])
        return Results(summary, {name: partial(pd.DataFrame, table) for name, table in tables.items()})


def notices_of(entry: Entry) -> tuple[Notice, ...]:
    return TypeAdapter(tuple[Notice, ...]).validate_python(entry["notices"])
