"""The largest inputs that PolScale accepts."""

from polscale_core.errors import PolScaleError

MAX_UPLOAD_MB = 1000
"""One file sent to the dashboard. Files named on the command line are streamed, and have no such limit."""

MAX_UNPACKED_MB = 2000
"""Everything inside the ZIP archives of one job."""

MAX_DOCUMENT_MB = 500
"""One file that cannot be streamed, such as a PDF, a workbook or a JSON file, after unpacking."""

MAX_FILES = 100_000
MAX_ARCHIVE_DEPTH = 3
MAX_PDF_PAGES = 10_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2000
MAX_SHEET_CELLS = 30_000_000
MAX_TEXT_CHARACTERS = 100_000_000
"""One plain file, or one line or cell of a table."""

MAX_SCALED_TEXTS = 5000

MB = 1_000_000


class LimitError(PolScaleError):
    """The job as a whole is too large, so skipping one file would not help."""


def check_size(size: int) -> None:
    if size > MAX_DOCUMENT_MB * MB:
        raise PolScaleError(
            f"It holds {size // MB:,} MB, over the limit of {MAX_DOCUMENT_MB} MB for its kind. "
            "Split it, or save a table as CSV."
        )


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise PolScaleError(f"It has over {MAX_COLUMNS:,} columns. Keep only those that you need.")


def check_rows(name: str, count: int) -> None:
    if count > MAX_ROWS:
        raise LimitError(f"{name} has over {MAX_ROWS:,} rows. Split it, or filter it first.")
