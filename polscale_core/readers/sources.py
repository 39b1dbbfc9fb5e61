"""Find the files in what the user gave: uploads, paths and folders."""

import hashlib
import io
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from polscale_core import limits
from polscale_core.corpus import Notice, short_id
from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import attempted, only

PACKING = re.compile(r"(?i)\.(gz|bz2|xz)$")
_CLUTTER = re.compile(r"(?i)(?:\.|~\$).*|__macosx|thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Upload:
    """An uploaded file, or pasted text as UTF-8."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def of(cls, path: Path | str) -> "Upload":
        try:
            return cls(Path(path).name, Path(path).read_bytes())
        except OSError as error:
            raise PolScaleError(f"Could not open {path}: {error.strerror}. Check the name.") from error

    @cached_property
    def id(self) -> str:
        """Depends on the name and the bytes alone."""
        return Source(tidy_path(self.name), len(self.data), partial(io.BytesIO, self.data)).id


File = Path | str | Upload


@dataclass(frozen=True)
class Source:
    """One file, wherever it is kept. `open` gives a binary stream."""

    name: str
    size: int
    open: Callable[[], Any]
    known_id: str = ""
    folder: str = ""

    @classmethod
    def of(cls, file: File, name: str = "") -> "Source":
        if isinstance(file, Upload):
            return cls(tidy_path(file.name), len(file.data), partial(io.BytesIO, file.data), file.id)
        path = Path(file).absolute()
        # A hidden file that was asked for by name is read, and so must its upload be.
        folder, name = path.parent.name.lstrip("."), tidy_path(name or path.name.lstrip("."))
        return cls(name, path.stat().st_size, partial(path.open, "rb"), folder=folder)

    @cached_property
    def id(self) -> str:
        """Found on demand, as a file that cannot be used need not be read through."""
        if self.known_id:
            return self.known_id
        with self.open() as stream:
            return short_id(self.name, hashlib.file_digest(stream, "sha256").hexdigest())

    @cached_property
    def suffix(self) -> str:
        """The extension in lower case and before any ".gz", or "" for a name such as "Speech of 1.2.2020"."""
        suffix = PurePosixPath(PACKING.sub("", self.name)).suffix.lower()
        return suffix if suffix[1:].isalnum() and not suffix[1:].isdigit() and len(suffix) <= 9 else ""

    @property
    def stem(self) -> str:
        return PACKING.sub("", self.name).rpartition("/")[2][: -len(self.suffix) or None].strip()

    def start(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self) -> bytes:
        limits.check_size(self.size)
        return self.start(-1)


def tidy_path(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\\", "/")
    steps = (" ".join(step.split()) for step in name.split("/"))
    return "/".join(step for step in steps if step not in ("", ".", "..")) or "text"


def is_clutter(name: str) -> bool:
    """Whether a file is hidden, in a hidden folder, or left by a program beside the user's own."""
    return any(map(_CLUTTER.fullmatch, tidy_path(name).split("/")))


def uploads_from(paths: Iterable[Path | str], ignore: Collection[File] = ()) -> tuple[Upload, ...]:
    """The files that `read` finds at `paths`, named so that they give the same labels and ids."""
    uploads = []
    for source in only(Source, given_files(paths, ignore)):
        with suppress(OSError):
            uploads.append(Upload(source.name, source.start(-1)))
    return tuple(uploads)


def given_files(files: Iterable[File], ignore: Collection[File]) -> list[Source | Notice]:
    """The uploads and the files in the folders, each once and in order of name, with archives left packed."""
    visited = {os.path.realpath(file) for file in ignore if not isinstance(file, Upload)}
    found: list[Source | Notice] = []
    for file in files:
        if not isinstance(file, Upload):
            walk = attempted(tidy_path(str(file)), _walk(Path(file), "", visited))
            found += islice(walk, limits.MAX_FILES + 1)
        elif file not in ignore and not is_clutter(file.name):
            found.append(Source.of(file))
    sources = only(Source, found)
    repeats = Counter(source.name for source in sources)
    pages = {source.name.rpartition(".")[0] for source in sources if source.suffix in (".htm", ".html")}
    distinct: dict[tuple[str, str], Source] = {}
    for source in sources:
        if "_files/" in source.name and source.name.partition("_files/")[0] in pages:
            continue  # A browser saves a page's pictures and scripts beside it.
        if repeats[source.name] > 1:
            source = replace(source, name=f"{source.folder}/{source.name}".lstrip("/"))
            with suppress(OSError):  # It is reported when it is read.
                source = replace(source, known_id=source.id)
        distinct[source.name, source.known_id] = source
    return [*only(Notice, found), *(distinct[key] for key in sorted(distinct))]


def _walk(path: Path, name: str, visited: set[str]) -> Iterator[Source | Notice]:
    # Links can lead in a circle, and a file can be named both alone and through its folder.
    if (real := os.path.realpath(path)) in visited:
        return
    visited.add(real)
    if path.is_dir():
        children = sorted(child.name for child in path.iterdir() if not is_clutter(child.name))
        if not children and not name:
            raise PolScaleError("The folder is empty. Put the texts in it.")
        for child in children:
            inside = tidy_path(f"{name}/{child}")
            yield from attempted(inside, _walk(path / child, inside, visited))
    elif path.exists() and not path.is_file():
        raise PolScaleError("It is not an ordinary file. Save its content as a file first.")
    else:
        yield Source.of(path, name)
