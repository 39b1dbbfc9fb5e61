"""Bytes to text."""

import io
from typing import IO

import chardet

from polscale_core.errors import PolScaleError

_BLOCK = 65_536


def decode(data: bytes) -> str:
    """`data` as text, in whichever encoding it was saved."""
    return data.decode(_encoding(io.BytesIO(data)), errors="replace")


def decoded(stream: IO[bytes]) -> io.TextIOWrapper:
    """`stream` as text, with every kind of line end read as a line feed."""
    encoding = _encoding(stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="replace")


def _encoding(stream: IO[bytes]) -> str:
    # ASCII reads the same in most encodings, and a large table's first accent may come late.
    sample = block = stream.read(_BLOCK)
    while block and block.isascii():
        block = stream.read(_BLOCK)
    sample = block + stream.read(_BLOCK) if block else sample
    encoding = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        max_bytes=2 * _BLOCK - 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise PolScaleError("It is not a text file. Save it again as UTF-8 text, PDF or DOCX.")
    return encoding
