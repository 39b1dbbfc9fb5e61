"""The results that stay in memory between calls. Sessions share them, so their arrays are read-only."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from scipy import sparse

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_seams: list[Any] = []


def remembered(size: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's last `size` results. Whatever is computed from users' texts is cached this way or not at all."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def frozen(*arguments: Any, **options: Any) -> Result:
            result = function(*arguments, **options)
            _freeze(result)
            return result

        _seams.append(lru_cache(maxsize=size)(frozen))
        return cast(Callable[Arguments, Result], _seams[-1])

    return decorate


def forget() -> None:
    for seam in _seams:
        seam.cache_clear()


def _freeze(value: object) -> None:
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, sparse.csr_array):
        value.sum_duplicates()  # Or scipy would later sort it in place.
        _freeze((value.data, value.indices, value.indptr))
    elif isinstance(value, tuple):
        for item in value:
            _freeze(item)
    else:
        for name in getattr(value, "__dataclass_fields__", ()):
            _freeze(getattr(value, name))
