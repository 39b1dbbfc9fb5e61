"""Find the files in what the user gave: uploads, paths, folders and ZIP archives.

Archives are read in place. Nothing is written to disk, so a member's name cannot point anywhere.
"""

import hashlib
import io
import os
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from polscale_core import limits
from polscale_core.corpus import Notice, Origin, short_id
from polscale_core.errors import PolScaleError
from polscale_core.limits import MB, LimitError


@dataclass(frozen=True)
class Upload:
    """An uploaded file, or pasted text as UTF-8."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def id(self) -> str:
        """Depends on the name and the bytes alone."""
        return _file_id(_tidy_name(self.name), partial(io.BytesIO, self.data))


File = Path | str | Upload


@dataclass(frozen=True)
class Source:
    """One file, wherever it is kept."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    identify: Callable[[], str]

    @classmethod
    def of(cls, file: File, name: str | None = None) -> "Source":
        if isinstance(file, Upload):
            return cls(_tidy_name(file.name), len(file.data), partial(io.BytesIO, file.data), lambda: file.id)
        path = Path(file)
        name = _tidy_name(name or path.name)
        return cls(
            name,
            path.stat().st_size,
            lambda: path.open("rb"),
            lambda: _file_id(name, lambda: path.open("rb")),
        )

    @cached_property
    def id(self) -> str:
        """Found on demand, as a file that cannot be used need not be read through."""
        return self.identify()

    def origin(self, name: str = "", unit: str = "") -> Origin:
        """Of the file, or of a table in it that has a longer name, such as "book.xlsx, Sheet 1"."""
        inside = name.removeprefix(self.name).removeprefix(", ")
        return Origin(f"{self.id}/{inside}", name or self.name, unit)

    @cached_property
    def suffix(self) -> str:
        """The extension in lower case, or "" for a name such as "Speech of 1.2.2020"."""
        suffix = PurePosixPath(self.name).suffix.lower()
        return suffix if suffix[1:].isalnum() and not suffix[1:].isdigit() and len(suffix) <= 9 else ""

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2][: -len(self.suffix) or None].strip()

    def read(self) -> bytes:
        check_size(self.size)
        with self.open() as stream:
            return stream.read()


def _file_id(name: str, opener: Callable[[], Any]) -> str:
    with opener() as stream:
        return short_id(name, hashlib.file_digest(stream, "sha256").hexdigest())


def check_size(size: int) -> None:
    if size > limits.MAX_DOCUMENT_MB * MB:
        raise PolScaleError(
            f"It holds {size // MB:,} MB, over the limit of {limits.MAX_DOCUMENT_MB} MB for its kind. "
            "Split it, or save a table as CSV."
        )


def check_packed(data: bytes) -> None:
    """Refuse an Office file, which is a ZIP archive, that would unpack past the limit."""
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))


@contextmanager
def skipping(name: str, notices: list[Notice]) -> Iterator[None]:
    """Turn a failure to read one file into a notice, so that it does not cost the others."""
    try:
        with explained():
            yield
    except LimitError:
        raise
    except PolScaleError as error:
        notices.append(Notice(name, str(error), skipped=True))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise PolScaleError("There is no such file or folder. Check the name.") from error
    except OSError as error:
        reason = error.strerror or "damaged"
        raise PolScaleError(f"It cannot be opened ({reason}). Close it elsewhere, or copy it.") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything at a damaged file."""
    try:
        yield
    except (PolScaleError, MemoryError):
        raise
    except Exception as error:
        raise PolScaleError(
            f"It is damaged, protected by a password or not {kind}. Open it and save it again."
        ) from error


def is_clutter(name: str) -> bool:
    """Whether a file is hidden, in a hidden folder, or left by a program beside the user's own."""
    return any(
        step.startswith((".", "~$")) or step.lower() in ("__macosx", "thumbs.db", "desktop.ini")
        for step in _tidy_name(name).split("/")
    )


def uploads_from(paths: Iterable[Path | str], ignore: Collection[File] = ()) -> tuple[Upload, ...]:
    """The files that `read` finds at `paths`, named so that they give the same labels and ids."""
    uploads = []
    for source in given_files(paths, ignore, []):
        with suppress(OSError), source.open() as stream:
            uploads.append(Upload(source.name, stream.read()))
    return tuple(uploads)


def given_files(files: Iterable[File], ignore: Collection[File], notices: list[Notice]) -> list[Source]:
    """The uploads and the files in the folders, each once, with archives left packed."""
    visited = {os.path.realpath(file) for file in ignore if not isinstance(file, Upload)}
    found: list[tuple[Source, str]] = []
    for file in files:
        if not isinstance(file, Upload):
            found += islice(_walk(Path(file), "", visited, notices), limits.MAX_FILES + 1)
        elif file not in ignore and not is_clutter(file.name):
            found.append((Source.of(file), ""))
    repeats = Counter(source.name for source, _ in found)
    sources = [
        Source.of(path, f"{_visible(Path(path).absolute().parent.name)}/{source.name}")
        if path and repeats[source.name] > 1
        else source
        for source, path in found
    ]
    pages = {source.name.rpartition(".")[0] for source in sources if source.suffix in (".htm", ".html")}
    repeats = Counter(source.name for source in sources)
    distinct: dict[tuple[str, str], Source] = {}
    for source in sources:
        # A browser saves a page's pictures and scripts beside it.
        if "_files/" not in source.name or source.name.partition("_files/")[0] not in pages:
            with skipping(source.name, notices):
                distinct[source.name, source.id if repeats[source.name] > 1 else ""] = source
    return [distinct[key] for key in sorted(distinct)]


def _walk(path: Path, name: str, visited: set[str], notices: list[Notice]) -> Iterator[tuple[Source, str]]:
    with skipping(_tidy_name(name or str(path)), notices):
        # Links can lead in a circle, and a file can be named both alone and through its folder.
        real = os.path.realpath(path)
        if real in visited:
            return
        visited.add(real)
        if path.is_dir():
            children = sorted(child.name for child in path.iterdir() if not is_clutter(child.name))
            if not children and not name:
                raise PolScaleError("The folder is empty. Put the texts in it.")
            for child in children:
                yield from _walk(path / child, f"{name}/{child}".lstrip("/"), visited, notices)
        elif path.exists() and not path.is_file():
            raise PolScaleError("It is not an ordinary file. Save its content as a file first.")
        else:
            yield Source.of(path, name or _visible(path.name)), str(path)


def _visible(name: str) -> str:
    """A hidden file that was asked for by name is read, and so must its upload be."""
    return name.lstrip(".").removeprefix("~$")


def unpacked(files: Iterable[Source], stack: ExitStack, notices: list[Notice]) -> list[Source]:
    """The files, with each archive replaced by its members. Archives stay open on `stack`."""
    finder = _Finder(stack, notices)
    for source in files:
        finder.add(source)
    return sorted(finder.sources, key=lambda source: source.name)


class _Finder:
    def __init__(self, stack: ExitStack, notices: list[Notice]) -> None:
        self.sources: list[Source] = []
        self._stack, self._notices = stack, notices
        self._count = self._unpacked = 0

    def add(self, source: Source, depth: int = 0) -> None:
        self._count += 1
        if self._count > limits.MAX_FILES:
            raise LimitError(f"There are over {limits.MAX_FILES:,} files. Put the texts in one CSV table.")
        if source.suffix != ".zip":
            self.sources.append(source)
            return
        with skipping(source.name, self._notices):
            self._add_archive(source, depth + 1)

    def _add_archive(self, source: Source, depth: int) -> None:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise PolScaleError(f"Archives are nested over {limits.MAX_ARCHIVE_DEPTH} deep. Unpack it first.")
        # Seeking in a packed stream unpacks it again, so an inner archive is held in memory.
        stream = self._stack.enter_context(source.open() if depth == 1 else io.BytesIO(source.read()))
        with parsing("a ZIP archive"):
            archive = self._stack.enter_context(zipfile.ZipFile(stream))
        members = [
            member for member in archive.infolist() if not member.is_dir() and not is_clutter(member.filename)
        ]
        if not members:
            raise PolScaleError("The archive is empty. Pack the texts again.")
        # zipfile never gives more than a member's declared size.
        self._unpacked += sum(member.file_size for member in members)
        if self._unpacked > limits.MAX_UNPACKED_MB * MB:
            raise LimitError(
                f"{source.name} unpacks past the limit of {limits.MAX_UNPACKED_MB:,} MB. "
                "Unpack it yourself, and give the folder to the command line."
            )
        seen: Counter[str] = Counter()
        for member in members:
            inside = _tidy_name(_member_name(member))
            seen[inside] += 1  # An archive can hold two members of one name.
            key = f"{source.id}/{inside}" if seen[inside] == 1 else f"{source.id}/{inside}//{seen[inside]}"
            opener = partial(_open_member, archive, member)
            self.add(Source(f"{source.name}/{inside}", member.file_size, opener, partial(str, key)), depth)


class _Member(io.RawIOBase):
    """An archive's member, whose damage shows only while it is being read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        with parsing("packed as a ZIP archive"):
            data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._stream.close()
        super().close()


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PolScaleError("It is packed by an unusual method. Unpack the archive, and add its files.")
    if member.flag_bits & 1:
        raise PolScaleError("It is protected by a password. Unpack the archive, and add its files.")
    with parsing("packed as a ZIP archive"):
        return io.BufferedReader(_Member(archive.open(member)), 65_536)


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _tidy_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\\", "/")
    steps = (" ".join(step.split()) for step in name.split("/"))
    return "/".join(step for step in steps if step not in ("", ".", "..")) or "text"
