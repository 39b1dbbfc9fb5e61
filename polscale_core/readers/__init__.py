"""From the files that analysts have to a corpus: files → records → filtered and pooled texts."""

from polscale_core.readers.decoding import decode
from polscale_core.readers.formats import SUFFIXES, read_table
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.reading import Inputs, Preview, preview_tables, read
from polscale_core.readers.records import TablePreview
from polscale_core.readers.sources import Upload
from polscale_core.readers.values import parse_numbers

__all__ = [
    "SUFFIXES",
    "Inputs",
    "Preview",
    "ReadOptions",
    "TablePreview",
    "Upload",
    "decode",
    "parse_numbers",
    "preview_tables",
    "read",
    "read_table",
]
