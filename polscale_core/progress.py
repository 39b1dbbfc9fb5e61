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
        self._started = self._reported = time.monotonic()
        self._listener = _listener.get()

    def advance(self, amount: float = 1) -> None:
        self._done += amount
        now = time.monotonic()
        if self._listener is None or self._done <= 0 or now - self._reported < QUIET_SECONDS:
            return
        self._reported = now
        share = min(self._done / self._total, 1.0)
        left = (now - self._started) * (1 - share) / share
        wait = f"{left / 60:.0f} min" if left > 90 else f"{max(left, 1):.0f} s"
        self._listener(f"{self._label}: about {wait} left", share)
