"""Folders in the user's cache that are either whole or absent."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from polscale_core.places import cache_folder


def built_once(kind: str, name: str, build: Callable[[Path], None]) -> Path:
    """The cache folder `kind/name`, which `build` fills on first use.

    It is built under another name and then renamed, so a killed process leaves nothing half made, and a
    second process waits for the first.
    """
    folder = cache_folder(kind) / name
    if not folder.is_dir():
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                draft = folder.with_name(f"{name}.draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    build(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    return folder
