"""Running text from a PDF: its characters, their places on the page, and what a broken font map hides."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

from polscale_core import limits
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.progress import Step
from polscale_core.readers.contents import Document, listed, parsing
from polscale_core.readers.losses import loss
from polscale_core.readers.news_archives import archive_of
from polscale_core.readers.pdf_fonts import LOST, repaired
from polscale_core.readers.pdf_layout import Page, running_text
from polscale_core.readers.pdf_lines import page_of
from polscale_core.readers.quality import UNREADABLE

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.


def read_pdf(data: bytes) -> Iterator[Document | Notice]:
    with _PDFIUM:
        pages, pictures = _pages(data)
    lines = [line for page in pages for block in page for line in block]
    if len(pictures) == len(pages) or not lines:
        raise PolScaleError("It has no text layer, as in a scan. Run it through OCR, and add it again.")
    texts, broken = repaired([line.text for line in lines])
    for line, text in zip(lines, texts, strict=True):
        line.text = text
    if archive_of(unjoined := "\n".join(texts)):  # Its lines carry meaning, and many of them repeat.
        yield Document(unjoined)
        return
    text = running_text(pages)
    lost, total = len(re.findall(f"{LOST}\\S*", text)), text.count(" ") + 1
    if lost > total / 2:
        raise PolScaleError("Its font map is broken, so its text is unreadable. Run it through OCR.")

    yield Document(text)
    yield from loss([text], texts)
    if broken > 0.02 or lost > total / 200:
        cause = f"{UNREADABLE}: the font map is broken for {max(broken, 0.01):.0%} of its characters."
        result = f"PolScale rebuilt what it could. Still damaged: {counted(lost, 'word')}."
        yield Notice("", f"{cause} {result} Check it, or run it through OCR.")
    if len(pictures) > max(len(pages) / 4, 2):
        yield Notice("", f"No text layer on {listed('page', pictures)}. If they are scanned text, use OCR.")


def _pages(data: bytes) -> tuple[list[Page], list[int]]:
    """The pages, and the numbers of those that are only a picture."""
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        pdf = PdfDocument(data)
    except PdfiumError as error:
        if "password" in str(error).lower():
            raise PolScaleError("It is protected by a password. Save a copy without one.") from error
        raise PolScaleError("It is not a PDF, or it is damaged. Download it again.") from error
    with closing(pdf), parsing("a PDF"):
        if len(pdf) > limits.MAX_PDF_PAGES:
            raise PolScaleError(f"It has over {limits.MAX_PDF_PAGES:,} pages. Split it.")
        pages, pictures, step = [], [], Step("Reading a PDF", len(pdf))
        for number, page in enumerate(pdf, 1):
            with closing(page), closing(page.get_textpage()) as characters:
                pages.append(page_of(characters, page.get_bbox()))
                if characters.count_chars() < 20 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    pictures.append(number)
            step.advance()
    return pages, pictures
