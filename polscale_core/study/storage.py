"""The study file: a ZIP of JSON and the uploaded files. `docs/study-file.md` describes it."""

import io
import json
import tempfile
import zipfile
import zlib
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter

from polscale_core.corpus import Corpus, Notice, Origin, Part, Text
from polscale_core.errors import PolScaleError
from polscale_core.limits import MAX_UNPACKED_MB, MB
from polscale_core.models.own_vectors import OwnVectors, save_joined
from polscale_core.readers import ReadOptions, Upload
from polscale_core.study.model import Collection, Settings, Study, TextEdit
from polscale_core.text.index import index_corpus

FORMAT, VERSION = "polscale-study", 1
MANIFEST, VECTORS = "study.json", "vectors.bin"
MAX_STUDY_MB = 3 * MAX_UNPACKED_MB  # It holds the files, and their texts too.


@dataclass(frozen=True)
class _File:
    name: str
    member: str


@dataclass(frozen=True)
class _Collection:
    uploads: list[_File]
    metadata: _File | None
    options: ReadOptions
    texts: str | None
    notices: tuple[Notice, ...]
    edits: dict[str, TextEdit]


@dataclass(frozen=True)
class _Manifest:
    format: str
    version: int
    parties: _Collection
    news: _Collection
    known_positions: _File | None
    known_camps: _File | None
    settings: Settings


@dataclass(frozen=True)
class _Text:
    label: str
    source: str
    metadata: dict[str, str]
    parts: list[tuple[str, str, str]]


def write_study(study: Study, stream: IO[bytes], *, compress: bool = True) -> None:
    """The texts are stored as read, so that a later reader cannot change a study's numbers."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:

        def stored(upload: Upload) -> _File:
            member = f"files/{len(archive.filelist)}"
            archive.writestr(member, upload.data)
            return _File(upload.name, member)

        def collection(given: Collection, member: str) -> _Collection:
            uploads = [stored(upload) for upload in given.uploads]
            metadata = stored(given.metadata) if given.metadata else None
            if given.found is None:
                return _Collection(uploads, metadata, given.options, None, (), given.edits)
            with archive.open(member, "w", force_zip64=True) as lines:
                for text in given.found.texts:
                    parts = [(part.content, part.language, part.source) for part in text.parts]
                    row = _Text(text.label, text.source, dict(text.metadata), parts)
                    lines.write(json.dumps(vars(row), ensure_ascii=False).encode() + b"\n")
            return _Collection(uploads, metadata, given.options, member, given.found.notices, given.edits)

        settings = study.settings
        if own := settings.scale.vectors:
            # The vectors of these texts' words travel with the study, in place of gigabytes and local paths.
            texts = (study.parties.found or Corpus(())).texts + study.parties.corpus.texts
            with tempfile.TemporaryDirectory() as folder:
                if texts:
                    save_joined(index_corpus(Corpus(texts)), own, Path(folder) / VECTORS)
                    archive.write(Path(folder) / VECTORS, VECTORS)
            settings = with_vectors(settings, None)
        manifest = _Manifest(
            FORMAT,
            VERSION,
            collection(study.parties, "parties.jsonl"),
            collection(study.news, "news.jsonl"),
            stored(study.known_positions) if study.known_positions else None,
            stored(study.known_camps) if study.known_camps else None,
            settings,
        )
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), ensure_ascii=False, indent=1))


def open_study(source: Path | str | Upload, *, folder: Path | None = None) -> Study:
    """Read a study file. Any word vectors in it are unpacked into `folder`, or a temporary one."""
    name = source.name if isinstance(source, Upload) else Path(source).name
    try:
        with zipfile.ZipFile(io.BytesIO(source.data) if isinstance(source, Upload) else source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_STUDY_MB * MB:
                raise PolScaleError(f"{name} unpacks to more than {MAX_STUDY_MB:,} MB, which is the limit.")
            return _opened(archive, name, folder or Path(_scratch().name))
    except OSError as error:
        raise PolScaleError(f"Could not open {name}: {error.strerror}. Check the path.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise PolScaleError(f"{name} is damaged, or is not a PolScale study. Check the file.") from error


def _opened(archive: zipfile.ZipFile, name: str, folder: Path) -> Study:
    raw = json.loads(archive.read(MANIFEST))
    if raw["format"] != FORMAT:
        raise ValueError("Another format.")
    if raw["version"] > VERSION:
        raise PolScaleError(f"{name} was saved by a newer PolScale. Update PolScale to open it.")
    manifest, text_reader = TypeAdapter(_Manifest).validate_python(raw), TypeAdapter(_Text)

    @cache  # A manifest that names one member many times must not multiply its size.
    def content(member: str) -> bytes:
        return archive.read(member)

    def upload(file: _File) -> Upload:
        return Upload(file.name, content(file.member))

    def text(line: bytes) -> Text:
        row = text_reader.validate_json(line)
        if not row.parts:
            raise ValueError("A text has no parts.")
        parts = tuple(
            Part(words.encode(), language, Origin(source, source)) for words, language, source in row.parts
        )
        return Text(row.label, parts, row.source, row.metadata)

    def collection(stored: _Collection) -> Collection:
        found = None
        if stored.texts:
            with archive.open(stored.texts) as lines:
                found = Corpus(tuple(map(text, io.BufferedReader(lines))), stored.notices)  # type: ignore[type-var]
        metadata = upload(stored.metadata) if stored.metadata else None
        return Collection(tuple(map(upload, stored.uploads)), metadata, stored.options, found, stored.edits)

    vectors = None  # A path inside a study is never followed.
    if VECTORS in archive.namelist():
        folder.mkdir(parents=True, exist_ok=True)
        path = archive.extract(VECTORS, tempfile.mkdtemp(prefix="vectors-", dir=folder))
        vectors = OwnVectors((("", path),))
    return Study(
        collection(manifest.parties),
        collection(manifest.news),
        upload(manifest.known_positions) if manifest.known_positions else None,
        upload(manifest.known_camps) if manifest.known_camps else None,
        with_vectors(manifest.settings, vectors),
    )


def with_vectors(settings: Settings, vectors: OwnVectors | None) -> Settings:
    return replace(settings, scale=replace(settings.scale, vectors=vectors))


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="polscale-")
