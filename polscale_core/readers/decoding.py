"""Bytes to text."""

import codecs
import io
import re
from typing import IO, Any

from polscale_core.errors import PolScaleError

_BLOCK = 65_536
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")  # As in UTF-16, ISO-2022 and files that are not text.
_WESTERN = re.compile("[\xa0-\xff\u2010-\u2026]")


def _stray(error: Any) -> tuple[str, int]:
    """In a UTF-8 file, a stray byte was nearly always pasted from Windows."""
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error("stray", _stray)


def decode(data: bytes) -> str:
    """`data` as text, in whichever encoding it was saved."""
    return decoded(io.BytesIO(data)).read()


def decoded(stream: IO[bytes]) -> io.TextIOWrapper:
    """`stream` as text, with every kind of line end read as a line feed."""
    encoding = _encoding(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="stray")


def _encoding(stream: IO[bytes]) -> str:
    # ASCII reads the same in most encodings, and a large table's first accent may come late.
    sample = block = stream.read(_BLOCK)
    while block and block.isascii():
        block = stream.read(_BLOCK)
    sample = block + stream.read(_BLOCK) if block else sample
    # One stray byte makes chardet rule out UTF-8. Other encodings seldom spell its Western letters by chance.
    text = sample.decode(errors="replace")
    strays, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    if strays and (3 * strays <= beyond_ascii or strays <= 4 * len(_WESTERN.findall(text))):
        return "utf-8-sig"
    # No other encoding is valid UTF-8 by chance, and chardet takes a tenth of a second to start.
    if not strays and not _CONTROL.search(sample):
        return "utf-8-sig"
    import chardet

    encoding = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        max_bytes=2 * _BLOCK - 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise PolScaleError("It is not a text file. Save it again as UTF-8 text, PDF or DOCX.")
    return encoding
