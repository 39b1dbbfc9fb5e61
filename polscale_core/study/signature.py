"""What marks a file as a study. It stands apart from the storage, which is slow to import."""

import zipfile
import zlib
from pathlib import Path

SUFFIX, FORMAT, MANIFEST = ".polscale", "polscale-study", "study.json"
BROKEN_ZIP = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError


def is_study(path: Path) -> bool:
    """By its ending or, since it may have been saved under any name, by its manifest."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():  # A pipe can be read only once.
        return False
    try:
        with zipfile.ZipFile(path) as archive, archive.open(MANIFEST) as manifest:
            return f'"{FORMAT}"'.encode() in manifest.read(100)
    except (OSError, KeyError, *BROKEN_ZIP):
        return False
