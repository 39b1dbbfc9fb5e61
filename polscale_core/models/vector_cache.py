"""Encoded vectors on disk, so that nothing is encoded twice.

Keys are digests, so the file holds no text. SQLite keeps it whole when a process is killed, and when several
write at once.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from polscale_core.places import cache_folder

MAX_VECTORS = 600_000  # About 500 MB.
KEYS_PER_QUERY = 5_000


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(cache_folder("encoded") / "vectors.sqlite", timeout=60)) as database:
        # A forgotten vector must not linger in the file's free pages.
        database.execute("PRAGMA secure_delete = ON")
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        with database:
            yield database


def fetch(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    with _database() as database:
        for start in range(0, len(keys), KEYS_PER_QUERY):
            batch = keys[start : start + KEYS_PER_QUERY]
            marks = ",".join("?" * len(batch))
            found.update(database.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", batch))
    return found


def keep(vectors: Mapping[bytes, bytes]) -> None:
    """Store `vectors`, and drop the oldest beyond the bound."""
    with _database() as database:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MAX_VECTORS]
        )


def forget() -> None:
    with _database() as database:
        database.execute("DELETE FROM vectors")
