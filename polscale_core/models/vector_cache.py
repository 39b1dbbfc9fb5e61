"""Encoded vectors on disk, so that nothing is encoded twice.

Keys are digests, so the file holds no text. SQLite keeps it whole when a process is killed, and when several
write at once.
"""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

from polscale_core.errors import PolScaleError
from polscale_core.places import cache_folder

MAX_VECTORS = 600_000  # At most about 1 GB.
KEYS_PER_QUERY = 5_000
_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
Result = TypeVar("Result")


def fetch(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    def select(database: sqlite3.Connection) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        for start in range(0, len(keys), KEYS_PER_QUERY):
            batch = keys[start : start + KEYS_PER_QUERY]
            marks = ",".join("?" * len(batch))
            found.update(database.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", batch))
        return found

    return _run(select)


def keep(vectors: Mapping[bytes, bytes]) -> None:
    """Store `vectors`, and drop the oldest beyond the bound."""

    def insert(database: sqlite3.Connection) -> None:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MAX_VECTORS]
        )

    _run(insert)


def forget() -> None:
    _run(lambda database: database.execute("DELETE FROM vectors"))


def _run(work: Callable[[sqlite3.Connection], Result], *, may_rebuild: bool = True) -> Result:
    """Do `work` in one transaction. A damaged file is deleted, and the work starts again on an empty one."""
    file = cache_folder("encoded") / "vectors.sqlite"
    try:
        with closing(sqlite3.connect(file, timeout=60)) as database, database:
            # A forgotten vector must not linger in the file's free pages.
            database.execute("PRAGMA secure_delete = ON")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            return work(database)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if not may_rebuild or getattr(error, "sqlite_errorcode", None) in _NOT_DAMAGE:
            raise PolScaleError(
                f"The cache {file} cannot be used: {error}. Check the disk, or set POLSCALE_CACHE to another folder."
            ) from error
    for part in file.parent.glob(f"{file.name}*"):
        part.unlink(missing_ok=True)
    return _run(work, may_rebuild=False)
