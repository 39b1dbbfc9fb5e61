"""The choices of a job as JSON: all that is not a file, a text or a result."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar, get_type_hints

from pydantic import TypeAdapter

from polscale_core.study.model import Work

AnyWork = TypeVar("AnyWork", bound=Work)
_OF_TEXTS, _OF_WORK = ("options", "edits"), ("settings", "look", "check", "is_example")


def dumped(work: Work) -> dict[str, Any]:
    return _dumped(work.texts, _OF_TEXTS) | _dumped(work, _OF_WORK)


def loaded(work: AnyWork, choices: dict[str, Any]) -> AnyWork:
    """`work` with `choices`. Raises ValueError if one is of the wrong kind."""
    texts = replace(work.texts, **_loaded(work.texts, _OF_TEXTS, choices))
    return replace(work, texts=texts, **_loaded(work, _OF_WORK, choices))


def _dumped(holder: Any, names: tuple[str, ...]) -> dict[str, Any]:
    adapters = _adapters(holder.__class__, names)
    return {name: each.dump_python(getattr(holder, name), mode="json") for name, each in adapters.items()}


def _loaded(holder: Any, names: tuple[str, ...], choices: dict[str, Any]) -> dict[str, Any]:
    return {
        name: each.validate_python(choices[name]) for name, each in _adapters(holder.__class__, names).items()
    }


@cache
def _adapters(kind: Any, names: tuple[str, ...]) -> dict[str, TypeAdapter[Any]]:
    return {name: TypeAdapter(hint) for name, hint in get_type_hints(kind).items() if name in names}
