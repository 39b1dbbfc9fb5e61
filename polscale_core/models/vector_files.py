"""Word vector files, read once and then kept in a form that opens at once."""

import re
import shutil
import zipfile
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

from polscale_core.corpus import short_id
from polscale_core.errors import PolScaleError
from polscale_core.limits import MB
from polscale_core.progress import Step
from polscale_core.store import built_once

MAX_UNZIPPED_MB = 20_000
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
FORMATS = "word2vec, GloVe or fastText vectors"


@dataclass(frozen=True, eq=False)
class VectorFile:
    """Words in the file's order, which is commonest first, and their vectors. The words are `spelled` alike."""

    words: pa.ChunkedArray
    vectors: np.ndarray

    def rows(self, words: list[str]) -> np.ndarray:
        """The first row of each word, or −1."""
        return pc.index_in(pa.array(map(spelled, words), pa.string()), self.words).fill_null(-1).to_numpy()

    @property
    def prefixed(self) -> bool:
        """Whether words carry their language, as in SemScale's `en__word`."""
        return bool(pc.mean(pc.match_substring_regex(self.words[:1000], "^[a-z]{2,3}__")).as_py() > 0.5)


def spelled(word: str) -> str:
    """In lower case, and with word2vec's underscore in a phrase: its binary format has no room for a space."""
    return word.lower().replace(" ", "_")


def stamp(path: str) -> str:
    """Changes whenever the file does."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise PolScaleError(f"There is no vector file at {path}. Check the path.")
    status = file.stat()
    return short_id(file.resolve(), status.st_size, status.st_mtime_ns)


def load_vectors(path: str) -> VectorFile:
    folder = built_once("vectors", stamp(path), partial(_convert, Path(path).expanduser()), family="*")
    words = feather.read_table(folder / "words.arrow")["word"]
    return VectorFile(words, np.load(folder / "vectors.npy", mmap_mode="r"))


def _convert(file: Path, folder: Path) -> None:
    try:
        plain = _unzipped(file, folder / "unzipped") if file.suffix.lower() == ".zip" else file
        words, vectors = _read(plain)
    except PolScaleError:
        raise
    except Exception as error:  # gensim fails in many ways on a file of another kind.
        raise PolScaleError(f"{file.name} is damaged, or does not hold {FORMATS}. Check the file.") from error
    shutil.rmtree(folder / "unzipped", ignore_errors=True)
    if not vectors.size or not np.isfinite(vectors.sum(axis=1)).all():
        raise PolScaleError(f"{file.name} has missing or infinite numbers. Check that it holds {FORMATS}.")
    np.save(folder / "vectors.npy", vectors)
    feather.write_feather(pa.table({"word": list(map(spelled, words))}), folder / "words.arrow")


def _unzipped(file: Path, target: Path) -> Path:
    with zipfile.ZipFile(file) as archive:
        members = [
            each for each in archive.infolist() if not each.is_dir() and "__MACOSX" not in each.filename
        ]
        if len(members) != 1 or members[0].file_size > MAX_UNZIPPED_MB * MB:
            raise PolScaleError(f"{file.name} holds several files, or a huge one. Unzip it and choose one.")
        return Path(archive.extract(members[0], target))


def _read(file: Path) -> tuple[list[str], np.ndarray]:
    """gensim must be told the format. Its own `.load()` is never used, because that unpickles."""
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors
    from gensim.utils import open as open_compressed

    path = str(file.resolve())
    with open_compressed(path, "rb") as stream:
        start = re.sub(rb"\r\n?", b"\n", stream.read(100_000).removeprefix(BOM_UTF8))
    header = re.match(rb"(\d+) (\d+) *\n", start)
    if header and int(header[1]) * int(header[2]) > 100 * file.stat().st_size:
        raise ValueError("The header promises more than the file can hold.")
    if start.startswith(FASTTEXT_MAGIC):
        model = load_facebook_vectors(path)
    elif header and not re.match(rb".*\n.*?(?:[ \t][-+.\deE]+){%s}[ \t]*(?:\n|$)" % header[2], start):
        model = KeyedVectors.load_word2vec_format(path, binary=True, unicode_errors="replace")
    else:
        width = int(header[2]) if header else _commonest_width(start)
        with open_compressed(path, "rb") as stream:
            lines = chain.from_iterable(map(bytes.splitlines, stream))
            words, vectors = _read_lines(islice(lines, bool(header), None), width)
        if header and len(words) < int(header[1]):
            raise ValueError("The file is cut short.")
        return words, vectors
    size = len(model.key_to_index)  # Repeated words leave empty places at the end.
    return model.index_to_key[:size], model.vectors[:size]


def _commonest_width(start: bytes) -> int:
    return mode(len(line.split()) - 1 for line in start.splitlines() if line.strip())


def _read_lines(lines: Iterable[bytes], width: int) -> tuple[list[str], np.ndarray]:
    """The numbers are counted from the right, because a token may hold spaces. gensim fails on those."""
    words, numbers, step = [], array("f"), Step("Reading the word vectors (once)", 1)
    for line in lines:
        if fields := line.removeprefix(BOM_UTF8).rsplit(maxsplit=width):
            words.append(fields[0].decode(errors="replace") if len(fields) > width else "")
            numbers.fromlist(list(map(float, fields[-width:])))
            step.advance(0)
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), width)
