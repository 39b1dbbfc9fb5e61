"""Files, a data frame or a mapping, all as one stream of documents, tables and notices."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack

from polscale_core.corpus import Notice, Origin, short_id
from polscale_core.progress import Step
from polscale_core.readers.archives import unpacked
from polscale_core.readers.columns import NAMES, find_column
from polscale_core.readers.contents import Document, Table, attempted, only
from polscale_core.readers.formats import read_file
from polscale_core.readers.parlamint import Lists
from polscale_core.readers.sources import Source
from polscale_core.text.normal import tidy

Placed = tuple[Document | Table, Origin, str]
"""With where it is from, and the label that it gets if it is one text."""


def from_files(files: list[Source], text_column: str | None) -> Iterator[Placed | Notice]:
    """A table must be read before the next is asked for, as its archive may then be closed."""
    with ExitStack() as stack:
        members, lists = list(unpacked(files, stack)), Lists()
        found = lists.taking(sorted(only(Source, members), key=lambda source: source.name))
        yield from only(Notice, members + found)
        step = Step("Reading files", sum(source.size for source in only(Source, found)))
        for source in only(Source, found):
            yield from attempted(source.name, _placed(source, lists, text_column or "text"))
            step.advance(source.size)


def _placed(source: Source, lists: Lists, text_column: str) -> Iterator[Placed | Notice]:
    contents = read_file(source, lists)
    names = [*NAMES["text"], *NAMES["party"], *NAMES["speaker"], text_column]
    parts = [content for content in contents if not isinstance(content, Notice)]
    notes = [sheet for sheet in only(Table, parts) if not any(find_column(n, sheet.columns) for n in names)]
    for content in contents:
        part = content.subject if isinstance(content, Notice) else content.name
        name = f"{source.name}, {part}" if part else source.name
        if isinstance(content, Notice):
            yield Notice(name, content.message, content.skipped)
        elif content in notes and notes != parts:  # Beside a sheet that names its columns.
            yield Notice(name, 'The sheet looks like notes. To use it, name a column "text".', skipped=True)
        else:
            unit = content.unit if isinstance(content, Table) else ""
            yield content, Origin(f"{source.id}/{part}", name, unit), part or source.stem


def from_mapping(texts: Mapping[str, str]) -> Iterator[Placed]:
    pairs = [(tidy(str(key)) or "text", text if isinstance(text, str) else "") for key, text in texts.items()]
    seen: Counter[str] = Counter()
    for name, text in sorted(pairs):
        seen[name] += 1
        yield Document(text), Origin(f"{short_id(name, seen[name], text)}/", name), name
