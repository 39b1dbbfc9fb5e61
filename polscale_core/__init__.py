"""PolScale: scale political texts across languages, and split the people in the news into two camps.

Names are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Camp": "analysis.camps",
    "Correction": "settings.corrections",
    "Dimension": "settings.dimensions",
    "NameSettings": "analysis.camps",
    "OwnVectors": "settings.vectors",
    "PolScaleError": "errors",
    "ReadOptions": "readers",
    "ScaleSettings": "settings.scale",
    "agreement": "analysis.scale.lessons",
    "compare": "analysis.validation.evaluation",
    "difference": "analysis.scale_results",
    "counted_passages": "analysis.scale.lessons",
    "evaluate": "analysis.validation.evaluation",
    "explained_by": "analysis.scale.evidence",
    "issue_profile": "analysis.scale.issues",
    "marking_words": "analysis.scale.evidence",
    "open_study": "study.storage",
    "place_texts": "jobs.placing",
    "passages_to_label": "analysis.scale.lessons",
    "read": "readers",
    "read_known": "analysis.validation.known",
    "scale_texts": "analysis.scale.run",
    "split_names": "analysis.camps",
    "study_tables": "jobs.reporting",
    "telling_passages": "analysis.scale.evidence",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
