"""Work on disk between visits: a study file, and the choices beside it, so that a slider writes only those."""

import json
import tempfile
from datetime import datetime
from functools import partial
from operator import attrgetter
from pathlib import Path

from polscale_core.files import write_file
from polscale_core.study import choices_json
from polscale_core.study.model import Study
from polscale_core.study.storage import opened, study_from, write_study

DATA, CHOICES, VERSION_1_SETTINGS = "texts.polscale", "choices.json", "settings.json"
BEFORE = "before"
FOLDER_NAME = "[0-9a-f]" * 32
_DATA_OF = attrgetter("texts.uploads", "texts.metadata", "texts.earlier", "texts.found", "known", "stored")


def kept_study(folder: Path) -> Study:
    """Unlike a study from elsewhere, it may name word vectors by their paths."""
    if not (folder / DATA).exists():
        return Study()
    with opened(folder / DATA) as (manifest, reader):
        beside = folder / (VERSION_1_SETTINGS if manifest["version"] == 1 else CHOICES)
        latest = json.loads(beside.read_bytes()) if beside.exists() else None
        if latest and manifest["version"] == 1:
            manifest["settings"] = latest
        elif latest:
            for job, choices in latest.items():
                manifest[job]["choices"] = choices
        return study_from(manifest, reader)


def keep(study: Study, folder: Path, previous: Study | None) -> None:
    """`previous` is what was last written there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if previous is None or any(
        _DATA_OF(work) != _DATA_OF(previous.works[job]) for job, work in study.works.items()
    ):
        write_file(folder / DATA, partial(write_study, study, compress=False))
    choices = {job: choices_json.dumped(work) for job, work in study.works.items()}
    write_file(folder / CHOICES, json.dumps(choices).encode())
    (folder / VERSION_1_SETTINGS).unlink(missing_ok=True)


def stamp(folder: Path) -> int:
    """Changes whenever any process keeps work in `folder`."""
    return (folder / CHOICES).stat().st_mtime_ns if (folder / CHOICES).exists() else 0


def set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix="unreadable-", dir=folder.parent)) / "work"
    return folder.rename(aside)


def kept_folders(root: Path) -> dict[str, datetime]:
    """When the work of each browser last changed, latest first."""
    changed = {
        data.parent.name: datetime.fromtimestamp(data.parent.stat().st_mtime)
        for data in root.glob(f"{FOLDER_NAME}/{DATA}")
    }
    return dict(sorted(changed.items(), key=lambda item: item[1], reverse=True))
