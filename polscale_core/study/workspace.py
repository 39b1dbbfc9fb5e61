"""One browser's study in progress, kept on disk unless the server is shared."""

import json
import shutil
import tempfile
import threading
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from polscale_core.errors import PolScaleError
from polscale_core.files import write_file
from polscale_core.models import vector_cache
from polscale_core.places import cache_folder
from polscale_core.study.model import Settings, Study
from polscale_core.study.storage import open_study, write_study

DATA, SETTINGS = "texts.polscale", "settings.json"


class Workspace:
    """With a `folder`, every change is saved there. The settings have a small file of their own, so that
    moving a slider does not write the texts again."""

    def __init__(self, folder: Path | None) -> None:
        self.is_kept = folder is not None
        self._temporary = None if folder else tempfile.TemporaryDirectory(prefix="polscale-")
        self.folder = folder or Path(self._temporary.name if self._temporary else "")
        self.problem = ""
        self._lock = threading.Lock()
        self.study = self._saved = self._restored()

    def _restored(self) -> Study:
        try:
            study = open_study(self.folder / DATA) if (self.folder / DATA).exists() else Study()
            if not (self.folder / SETTINGS).exists():
                return study
            settings = TypeAdapter(Settings).validate_json((self.folder / SETTINGS).read_bytes())
        except (PolScaleError, ValueError, OSError):
            aside = Path(tempfile.mkdtemp(prefix="unreadable-", dir=self.folder.parent)) / "work"
            self.folder.rename(aside)
            self.problem = f"Your earlier work could not be opened. It was moved to {aside}."
            return Study()
        return replace(study, settings=settings)

    def update(self, study: Study) -> None:
        with self._lock:
            self.study = study
            if self.is_kept:
                try:
                    self._save(study)
                except (PolScaleError, OSError) as error:
                    self.problem = f"Your work is not being kept between visits, so save the study. {error}"

    def _save(self, study: Study) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(
            value is not vars(self._saved)[name] for name, value in vars(study).items() if name != "settings"
        ):
            data = replace(study, settings=Settings())
            write_file(self.folder / DATA, partial(write_study, data, compress=False))
        write_file(self.folder / SETTINGS, json.dumps(asdict(study.settings)).encode())
        self._saved = study

    def erase(self, *, other_browsers: bool = False) -> None:
        """Delete the study and, on the user's own machine, the vectors that were computed from texts."""
        with self._lock:
            self.study = self._saved = Study()
            shutil.rmtree(self.folder, ignore_errors=True)
            if self.is_kept:
                # A browser that lost its cookie leaves work behind that nothing else can reach.
                for pattern in ("[0-9a-f]" * 32, "unreadable-*") if other_browsers else ():
                    for folder in self.folder.parent.glob(pattern):
                        shutil.rmtree(folder, ignore_errors=True)
                vector_cache.forget()
                shutil.rmtree(cache_folder("vectors"), ignore_errors=True)
