"""Progress of long steps, shown by whoever listens: a terminal, a page or nobody."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]
"""Receives a sentence and the share done. It may raise to cancel the job."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
QUIET_SECONDS = 0.3


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of everything inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Step:
    """A long step. It stays quiet if it ends quickly, and otherwise says how much time is left."""

    def __init__(self, label: str, total: float) -> None:
        self._label, self._total, self._done = label, max(total, 1), 0.0
        self._reported = time.monotonic()
        self._first: tuple[float, float] | None = None
        self._listener = _listener.get()

    def advance(self, amount: float = 1) -> None:
        self._done += amount
        now = time.monotonic()
        # The pace is measured from the first advance, which often includes loading a model.
        since, done_then = self._first = self._first or (now, self._done)
        if self._listener is None or now - self._reported < QUIET_SECONDS:
            return
        self._reported, message = now, self._label
        if self._done > done_then:
            left = (now - since) * (self._total - self._done) / (self._done - done_then)
            message += (
                f": about {left / 60:.0f} min left" if left > 90 else f": about {max(left, 1):.0f} s left"
            )
        self._listener(message, min(self._done / self._total, 1.0))
