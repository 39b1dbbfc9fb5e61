"""Archives are read in place. Nothing is written to disk, so a member's name cannot point anywhere."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any

from polscale_core import limits
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import attempted, only, parsing
from polscale_core.readers.sources import PACKING, Source, is_clutter, tidy_path


def unpacked(files: Iterable[Source], stack: ExitStack) -> Iterator[Source | Notice]:
    """The files, with each archive replaced by its members. Archives stay open on `stack`."""
    queue, size = [(source, 0) for source in files], 0
    for source, depth in queue:
        if len(queue) > limits.MAX_FILES:
            raise limits.LimitError(f"There are over {limits.MAX_FILES:,} files. Put the texts in one table.")
        if source.suffix != ".zip" and not PACKING.search(source.name):
            yield source
            continue
        found = list(attempted(source.name, _members(source, depth, stack)))
        if PACKING.search(source.name):
            yield from found
        else:
            yield from only(Notice, found)
            queue += [(member, depth + 1) for member in only(Source, found)]
        size += sum(member.size for member in only(Source, found))
        if size > limits.MAX_UNPACKED_MB * limits.MB:
            raise limits.LimitError(
                f"{source.name} unpacks past the limit of {limits.MAX_UNPACKED_MB:,} MB. "
                "Unpack it yourself, and give the folder to the command line."
            )


def _members(source: Source, depth: int, stack: ExitStack) -> Iterator[Source]:
    if PACKING.search(source.name):
        yield decompressed(source)
        return
    if depth >= limits.MAX_ARCHIVE_DEPTH:
        raise PolScaleError(f"Archives are nested over {limits.MAX_ARCHIVE_DEPTH} deep. Unpack it first.")
    # Seeking in a packed stream unpacks it again, so an inner archive is held in memory.
    stream = stack.enter_context(io.BytesIO(source.read()) if depth else source.open())
    with parsing("a ZIP archive"):
        archive = zipfile.ZipFile(stream)
    seen: Counter[str] = Counter()
    for member in archive.infolist():
        name = tidy_path(member.filename)
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without the flag that says so.
            with suppress(UnicodeError):
                name = tidy_path(member.filename.encode("cp437").decode())
        if not member.is_dir() and not is_clutter(name):
            seen[name] += 1  # Two members can have one name.
            key = f"{source.id}/{name}" if seen[name] == 1 else f"{source.id}/{name}//{seen[name]}"
            yield Source(f"{source.name}/{name}", member.file_size, partial(_opened, archive, member), key)
    if not seen:
        raise PolScaleError("The archive is empty. Pack the texts again.")


def decompressed(source: Source) -> Source:
    """A compressed file does not declare its size, so it is measured, but no further than the limit."""
    if not (packing := PACKING.search(source.name)):
        return source
    codec: Any = {"gz": gzip, "bz2": bz2, "xz": lzma}[packing[1].lower()]

    @contextmanager
    def opened() -> Iterator[Any]:
        with source.open() as packed, codec.open(packed) as stream:
            yield stream

    with opened() as stream:
        return Source(source.name, stream.seek(limits.MAX_UNPACKED_MB * limits.MB + 1), opened, source.id)


def _opened(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks the other methods without a bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PolScaleError("It is packed by an unusual method. Unpack the archive, and add its files.")
    if member.flag_bits & 1:
        raise PolScaleError("It is protected by a password. Unpack the archive, and add its files.")
    with parsing("packed as a ZIP archive"):
        return archive.open(member)


def package(data: bytes) -> zipfile.ZipFile:
    """An Office file or a book is a ZIP archive. It is refused if it would unpack past the limit."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    return archive
