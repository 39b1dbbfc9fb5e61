"""One browser's study in progress, with its history. All tabs of that browser share it."""

import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from polscale_core.errors import PolScaleError
from polscale_core.study import keeping
from polscale_core.study.model import Study

UNDO_STEPS = 100
Change = Callable[[Study], Study]


class Workspace:
    """A change is a function of the current study, so one from a tab that shows an older study loses nothing.

    With a `folder`, every change is kept there, and so is the study from before the last loss of a file.
    """

    def __init__(self, folder: Path | None) -> None:
        self.is_kept = folder is not None
        self._temporary = None if folder else tempfile.TemporaryDirectory(prefix="polscale-")
        self.folder = folder or Path(self._temporary.name if self._temporary else "")
        self.problem = ""
        self._lock = threading.RLock()
        self._history: deque[Study] = deque(maxlen=UNDO_STEPS)
        self._study = Study()
        self._written: Study | None = None
        self._stamp: int | None = None
        with suppress(PolScaleError):
            self._history.extend(filter(None, [keeping.kept_study(self.folder / keeping.BEFORE)]))

    @property
    def study(self) -> Study:
        with self._lock:
            # Starting PolScale twice gives two servers, and one browser may use both.
            if self.is_kept and self._stamp != keeping.stamp(self.folder):
                try:
                    self._study = keeping.kept_study(self.folder)
                except PolScaleError:
                    aside = keeping.set_aside(self.folder)
                    self.problem = f"Your earlier work could not be opened. It was moved to {aside}."
                self._written, self._stamp = None, keeping.stamp(self.folder)
            return self._study

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def change(self, change: Change, *, undoable: bool = True) -> None:
        with self._lock:
            before = self.study
            after = change(before)
            if undoable:
                self._history.append(before)
            self._show(after, lost=before if undoable and _files(before) - _files(after) else None)

    def undo(self) -> None:
        with self._lock:
            if self._history:
                self._show(self._history.pop())
            if not self._history:
                shutil.rmtree(self.folder / keeping.BEFORE, ignore_errors=True)

    def _show(self, study: Study, lost: Study | None = None) -> None:
        self._study = study
        if not self.is_kept:
            return
        try:
            if lost:
                keeping.keep(lost, self.folder / keeping.BEFORE, None)
            keeping.keep(study, self.folder, self._written)
            self._written, self._stamp = study, keeping.stamp(self.folder)
        except (PolScaleError, OSError) as error:
            self.problem = f"Your work is not being kept between visits, so save the study. {error}"

    def erase(self) -> None:
        with self._lock:
            self._history.clear()
            self._study, self._written = Study(), None
            shutil.rmtree(self.folder, ignore_errors=True)


def _files(study: Study) -> set[str]:
    return {file for work in study.works.values() if not work.is_example for file in work.texts.files}
