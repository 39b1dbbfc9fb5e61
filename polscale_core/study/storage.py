"""The study file: a ZIP of JSON, texts and tables. `docs/study-file.md` describes it."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import IO, Any

from polscale_core.errors import PolScaleError
from polscale_core.limits import MAX_UNPACKED_MB, MB
from polscale_core.readers import Upload
from polscale_core.study import choices_json, migration
from polscale_core.study.archive import Entry, Reader, Writer
from polscale_core.study.collection import NO_TEXTS
from polscale_core.study.model import Study, Work
from polscale_core.study.signature import BROKEN_ZIP, FORMAT, MANIFEST
from polscale_core.version import VERSION as POLSCALE

VERSION = 2
VECTORS = "vectors.bin"
MAX_STUDY_MB = 3 * MAX_UNPACKED_MB  # It may hold the files, and their texts too.
_WRONG_CONTENT = LookupError, AttributeError, ValueError, TypeError


def write_study(
    study: Study, stream: IO[bytes], *, vectors: Path | None = None, compress: bool = True
) -> None:
    """Write all of `study`, with the word vectors in the file `vectors` in place of any paths."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION}
        manifest |= {job: _written(work, job, Writer(archive)) for job, work in study.works.items()}
        manifest["parties"]["choices"]["settings"]["vectors"] = None
        if vectors:
            archive.write(vectors, VECTORS)
        archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1))


def _written(work: Work, job: str, writer: Writer) -> Entry:
    texts = work.texts
    found = earlier = writer.corpus(texts.found, f"{job}.jsonl")
    if texts.earlier != texts.found:
        earlier = writer.corpus(texts.earlier or None, f"{job}-earlier.jsonl")
    return {
        "polscale": work.saved.version if work.saved and work.stored else POLSCALE,
        "uploads": [writer.upload(upload) for upload in texts.uploads],
        "metadata": writer.upload(texts.metadata),
        "known": writer.upload(work.known),
        "texts": found,
        "earlier": earlier,
        "choices": choices_json.dumped(work),
        "results": {name: writer.results(each, f"results/{name}") for name, each in work.stored.items()},
    }


def open_study(source: Path | str | Upload, *, folder: Path | None = None) -> Study:
    """Read a study file. Any word vectors in it are unpacked into `folder`, or a temporary one."""
    with opened(source) as (manifest, reader):
        vectors = None  # A path inside a study is never followed.
        if VECTORS in reader.archive.namelist():
            folder = folder or Path(_scratch().name)
            folder.mkdir(parents=True, exist_ok=True)
            path = reader.archive.extract(VECTORS, tempfile.mkdtemp(prefix="vectors-", dir=folder))
            vectors = {"files": [["", path]]}
        if manifest["version"] == 1:
            manifest["settings"]["scale"]["vectors"] = vectors
        else:
            manifest["parties"]["choices"]["settings"]["vectors"] = vectors
        return study_from(manifest, reader)


@contextmanager
def opened(source: Path | str | Upload) -> Iterator[tuple[Entry, Reader]]:
    """The manifest and members of a study file. Any damage that shows inside the block is named."""
    name = source.name if isinstance(source, Upload) else Path(source).name
    try:
        with zipfile.ZipFile(io.BytesIO(source.data) if isinstance(source, Upload) else source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_STUDY_MB * MB:
                raise PolScaleError(f"{name} unpacks to more than {MAX_STUDY_MB:,} MB, which is the limit.")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("Another format.")
            if manifest["version"] > VERSION:
                raise PolScaleError(f"{name} was saved by a newer PolScale. Update PolScale to open it.")
            yield manifest, Reader(archive)
    except OSError as error:
        raise PolScaleError(
            f"Could not open {name}: {error.strerror or 'damaged'}. Check the file."
        ) from error
    except BROKEN_ZIP + _WRONG_CONTENT as error:
        raise PolScaleError(f"{name} is damaged, or is not a PolScale study. Check the file.") from error


def study_from(manifest: Entry, reader: Reader) -> Study:
    if manifest["version"] == 1:
        return migration.from_version_1(manifest, reader)
    return Study().with_works(
        {job: _read(work, manifest[job], reader) for job, work in Study().works.items()}
    )


def _read(empty: Work, entry: Entry, reader: Reader) -> Work:
    found = reader.corpus(entry["texts"])
    earlier = found if entry["earlier"] == entry["texts"] else reader.corpus(entry["earlier"])
    texts = replace(
        empty.texts,
        uploads=tuple(filter(None, map(reader.upload, entry["uploads"]))),
        metadata=reader.upload(entry["metadata"]),
        found=found,
        earlier=earlier or NO_TEXTS,
    )
    work = choices_json.loaded(
        replace(empty, texts=texts, known=reader.upload(entry["known"])), entry["choices"]
    )
    results = {name: reader.results(each) for name, each in entry["results"].items()}
    return work.with_saved(str(entry["polscale"]), results)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="polscale-")
