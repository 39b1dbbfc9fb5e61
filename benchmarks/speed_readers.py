"""Time the readers: PDFs beside PDFium's bare text extraction, and the refusal of a table with too many rows.

python -m benchmarks.speed_readers FOLDER_WITH_PDFS
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pypdfium2

from polscale_core import limits
from polscale_core.readers import Upload, read

ROUNDS = 5
ROWS = {
    "csv": b'Lantern,2023-05-16,"We will build homes, and hire nurses."\n',
    "jsonl": b'{"party": "Lantern", "date": "2023-05-16", "text": "We will build homes, and hire nurses."}\n',
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    with suppress(limits.LimitError):
        work()
    return time.process_time() - start


def bare(uploads: list[Upload]) -> list[str]:
    return [
        page.get_textpage().get_text_range()
        for upload in uploads
        for page in pypdfium2.PdfDocument(upload.data)
    ]


def main(folder: Path) -> None:
    uploads = [Upload(path.name, path.read_bytes()) for path in sorted(folder.glob("*.pdf"))]
    uploads = [upload for upload in uploads if read(upload).texts]
    ours, theirs = (min(seconds(partial(work, uploads)) for _ in range(ROUNDS)) for work in (read, bare))
    print(
        f"{len(uploads)} PDFs: {ours:.2f} s, bare extraction {theirs:.2f} s, {ours / theirs:.1f} times as long"
    )
    for suffix, row in ROWS.items():
        table = Upload(
            f"long.{suffix}",
            (b"party,date,text\n" if suffix == "csv" else b"") + row * (limits.MAX_ROWS + 100),
        )
        print(f"A {suffix} file past the row limit is refused in {seconds(partial(read, table)):.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
