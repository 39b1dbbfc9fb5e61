"""PolScale: scale political texts across languages, and split the people in the news into two camps.

Names are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Camp": "names",
    "Dimension": "scaling.dimensions",
    "NameSettings": "names",
    "OwnVectors": "vectors.own",
    "PolScaleError": "errors",
    "ReadOptions": "readers",
    "ScaleSettings": "scaling.settings",
    "compare": "validation.evaluation",
    "evaluate": "validation.evaluation",
    "explained_by": "scaling.evidence",
    "marking_words": "scaling.evidence",
    "open_study": "study.storage",
    "read": "readers",
    "scale_texts": "scaling.run",
    "split_names": "names",
    "telling_passages": "scaling.evidence",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
