"""A file that cannot be read becomes a notice, so that it does not cost the others."""

import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.limits import LimitError

Item = TypeVar("Item")


def attempted(name: str, items: Iterable[Item]) -> Iterator[Item | Notice]:
    """What a generator gives until it fails, and then why it failed."""
    try:
        with explained():
            yield from items
    except LimitError:
        raise
    except PolScaleError as error:
        yield Notice(name, str(error), skipped=True)


def only(kind: type[Item], items: Iterable[object]) -> list[Item]:
    return [item for item in items if isinstance(item, kind)]


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise PolScaleError("There is no such file or folder. Check the name.") from error
    except OSError as error:
        reason = error.strerror or "damaged"
        raise PolScaleError(f"It cannot be opened ({reason}). Close it elsewhere, or copy it.") from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        raise PolScaleError("It is damaged inside its archive. Pack or download it again.") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything at a damaged file."""
    try:
        yield
    except (PolScaleError, MemoryError):
        raise
    except Exception as error:
        message = f"It is damaged, protected by a password or not {kind}. Open it and save it again."
        raise PolScaleError(message) from error


def listed(unit: str, numbers: Iterable[object]) -> str:
    """For example "rows 3, 8, 9, 12, 20 and 14 more"."""
    names = list(map(str, numbers))
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    plural = "" if len(names) == 1 else "es" if unit.endswith("ch") else "s"
    return f"{unit}{plural} {', '.join(names[:5])}{more}".strip()
