"""From the files that analysts have to a corpus: files → records → filtered and pooled texts."""

from polscale_core.readers.columns import TablePreview
from polscale_core.readers.decoding import decode
from polscale_core.readers.formats import SUFFIXES
from polscale_core.readers.options import ReadOptions
from polscale_core.readers.reading import Inputs, Preview, Records, read, read_records
from polscale_core.readers.side_tables import read_table, read_word_list
from polscale_core.readers.sources import Upload, is_clutter, uploads_from
from polscale_core.readers.values import parse_numbers

__all__ = [
    "SUFFIXES",
    "Inputs",
    "Preview",
    "ReadOptions",
    "Records",
    "TablePreview",
    "Upload",
    "decode",
    "is_clutter",
    "parse_numbers",
    "read",
    "read_records",
    "read_table",
    "read_word_list",
    "uploads_from",
]
