"""Where PolScale finds its own files, and where it keeps things on the user's machine."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the dashboard inside the package; a checkout has it beside the package.
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
ASSETS = DASHBOARD / "assets"


def cache_folder(name: str) -> Path:
    """A folder for things that can be fetched or computed again."""
    folder = Path(os.environ.get("POLSCALE_CACHE") or platformdirs.user_cache_dir("polscale")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def data_folder() -> Path:
    """The folder for the work that the dashboard keeps between visits."""
    return Path(os.environ.get("POLSCALE_DATA") or platformdirs.user_data_dir("polscale"))
