"""The `polscale` command. A job's code is imported only when it runs, so `--help` is instant."""

import argparse
import atexit
import gc
import os
import sys
import time
from collections.abc import Sequence
from importlib import import_module

from polscale_core import progress
from polscale_core.cli.arguments import parser
from polscale_core.errors import PolScaleError

LOG_SECONDS = 20


def main(argv: Sequence[str] | None = None) -> int:
    terminal = _Terminal()
    try:
        arguments = parser().parse_args(argv)
        _prepare(arguments)
        with progress.listening(terminal.show):
            lines = import_module(f"polscale_core.cli.{arguments.command or 'launch'}").run(arguments)
    except (PolScaleError, OSError) as error:
        terminal.say(f"polscale: {error}")
        return 1
    except MemoryError:
        terminal.say("polscale: There is not enough memory for this job. Pool or filter the texts.")
        return 1
    except KeyboardInterrupt:
        terminal.say("polscale: Cancelled.")
        return 130
    for line in lines:
        terminal.say(str(line))
    return 0


def _prepare(arguments: argparse.Namespace) -> None:
    # Imports and jobs make many small objects and few cycles, so collections only cost time, even at exit.
    gc.set_threshold(1_000_000 if arguments.command else 100_000)
    atexit.register(gc.freeze)
    # After each product, OpenBLAS's idle threads would spin on the cores that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    if getattr(arguments, "method", "") in (None, "semantic"):
        from polscale_core.models.encoder import preload_splitter

        preload_splitter()


class _Terminal:
    """Progress rewrites one line on a terminal, and adds a line now and then in a log."""

    def __init__(self) -> None:
        self._logged, self._width = time.monotonic(), 0

    def show(self, message: str, share: float) -> None:
        line = f"{share:4.0%} {message}"
        if sys.stderr.isatty():
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._width = len(line)
        elif time.monotonic() - self._logged > LOG_SECONDS or (
            message.startswith("Download") and not self._width
        ):
            print(line, file=sys.stderr, flush=True)
            self._logged, self._width = time.monotonic(), 1

    def say(self, message: str) -> None:
        # File names and cells may hold line breaks or terminal controls.
        line = "".join(letter if letter.isprintable() else " " for letter in message)
        print(line.ljust(self._width), file=sys.stderr)
        self._width = 0
