"""Folders in the user's cache that are either whole or built again."""

import json
import shutil
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from polscale_core.places import cache_folder
from polscale_core.progress import QUIET_SECONDS, Step

CHECKSUMS = "checksums.json"
UNUSED_DAYS = 30


def built_once(kind: str, name: str, build: Callable[[Path], None], *, family: str = "") -> Path:
    """The cache folder `kind/name`, which `build` fills on first use, and again if a file is lost or changed.

    It is built under another name and then renamed, so a killed process leaves nothing half made, and a
    second process waits for the first. Other builds whose names match the pattern `family` are removed once
    they have lain unused for a while: until then, another installed version may need them.
    """
    folder = cache_folder(kind) / name
    if not is_whole(folder):
        _build(folder, build)
    if family:
        with suppress(OSError):  # The cache may be read-only, or another process may be tidying it too.
            folder.touch()
            for other in folder.parent.glob(f"{family}/"):
                if time.time() - other.stat().st_mtime > UNUSED_DAYS * 86_400:
                    _remove(other)
    return folder


def _build(folder: Path, build: Callable[[Path], None]) -> None:
    name = folder.name
    lock, waiting = FileLock(folder.with_name(f"{name}.lock")), Step("Waiting for another job's download", 1)
    while not lock.is_locked:
        waiting.advance(0)
        with suppress(Timeout):
            lock.acquire(timeout=QUIET_SECONDS)
    draft = folder.with_name(f"{name}.draft")
    try:
        if not is_whole(folder):
            _remove(draft)
            draft.mkdir()
            build(draft)
            _write_checksums(draft)
            _remove(folder)
            draft.rename(folder)
    finally:
        _remove(draft)
        lock.release()


def _write_checksums(folder: Path) -> None:
    files = {
        file.relative_to(folder).as_posix(): (_size_and_time(file), _checksum(file))
        for file in folder.rglob("*")
        if file.is_file()
    }
    (folder / CHECKSUMS).write_text(json.dumps(files))


def is_whole(folder: Path) -> bool:
    """Only a file whose size or time has changed is read, as after a copy to another computer."""
    try:
        return all(
            _size_and_time(folder / name) == seen or _checksum(folder / name) == checksum
            for name, (seen, checksum) in json.loads((folder / CHECKSUMS).read_bytes()).items()
        )
    except (OSError, ValueError):
        return False


def _size_and_time(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _remove(path: Path) -> None:
    if path.is_file():
        path.unlink()
    shutil.rmtree(path, ignore_errors=True)
