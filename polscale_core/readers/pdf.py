"""Running text from a PDF: its characters, their places on the page, and what a broken font map hides."""

import ctypes
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.contents import Document
from polscale_core.readers.failures import listed, parsing
from polscale_core.readers.pdf_fonts import LOST, repaired, unmapped
from polscale_core.readers.pdf_layout import Line, Page, running_text
from polscale_core.readers.quality import UNREADABLE

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_CONTROLS = frozenset(range(32)) - {0, 2, 9, 10, 13}
_GUTTER = 0.9  # A gap of this many line heights between two words may divide columns.


def read_pdf(data: bytes) -> Document:
    pages, pictures = _pages(data)
    if len(pictures) == len(pages) or not any(page.lines for page in pages):
        raise PolScaleError("It has no text layer, as in a scan. Run it through OCR, and add it again.")

    lines = [line for page in pages for line in page.lines]
    texts, broken = repaired([line.text for line in lines])
    for line, text in zip(lines, texts, strict=True):
        line.text = text
    text = running_text(pages)
    words = text.split()
    lost, total = sum(LOST in word for word in words), len(words)
    if lost > total / 2:
        raise PolScaleError("Its font map is broken, so its text is unreadable. Run it through OCR.")

    warnings = []
    if broken > 0.02 or lost > total / 200:
        warnings.append(
            f"{UNREADABLE}: the font map is broken for {max(broken, 0.01):.0%} of its characters. PolScale "
            f"rebuilt what it could, and {lost:,} words are still damaged. Check it, or run it through OCR."
        )
    if len(pictures) > max(len(pages) / 4, 2):
        warnings.append(f"No text layer on {listed('page', pictures)}. If they are scanned text, use OCR.")
    return Document(text, warnings=tuple(warnings))


def _pages(data: bytes) -> tuple[list[Page], list[int]]:
    """The pages, and the numbers of those that are only a picture."""
    import pypdfium2

    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise PolScaleError("It is protected by a password. Save a copy without one.") from error
            raise PolScaleError("It is not a PDF, or it is damaged. Download it again.") from error
        with closing(pdf):
            if len(pdf) > limits.MAX_PDF_PAGES:
                raise PolScaleError(f"It has over {limits.MAX_PDF_PAGES:,} pages. Split it.")
            pages, pictures, step = [], [], Step("Reading a PDF", len(pdf))
            for index in range(len(pdf)):
                with (
                    parsing("a PDF"),
                    closing(pdf[index]) as page,
                    closing(page.get_textpage()) as characters,
                ):
                    pages.append(_page(characters.raw, page.get_bbox()))
                    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                    if characters.count_chars() < 20 and any(True for _ in images):
                        pictures.append(index + 1)
                step.advance()
    return pages, pictures


def _page(characters: Any, box: tuple[float, float, float, float]) -> Page:
    from pypdfium2 import raw

    letters = []
    for index in range(raw.FPDFText_CountChars(characters)):
        code = raw.FPDFText_GetUnicode(characters, index)
        is_unmapped = code in _CONTROLS or raw.FPDFText_HasUnicodeMapError(characters, index) == 1
        letters.append(unmapped(code) if is_unmapped else chr(min(code, 0x10FFFF)))
    text = "".join(letters)

    by_turn: defaultdict[int, list[Line]] = defaultdict(list)
    for match in _LINE.finditer(text):
        if words := list(_WORD.finditer(text, *match.span())):
            turn = round(raw.FPDFText_GetCharAngle(characters, words[0].start()) / (math.pi / 2)) % 4
            by_turn[turn] += _pieces(characters, words, turn)
    sizes = Counter({turn: sum(len(line.text) for line in lines) for turn, lines in by_turn.items()})
    turn = max(sizes, key=sizes.__getitem__, default=0)
    _, top, _, bottom = _upright(*box, turn)
    # A few words set sideways are a credit or a tab in the margin.
    sideways = [lines for other, lines in by_turn.items() if other != turn and sizes[other] > 200]
    return Page(by_turn[turn], top, bottom, sideways)


def _pieces(characters: Any, words: list[re.Match[str]], turn: int) -> Iterator[Line]:
    """One of PDFium's lines, cut at wide gaps, as it may run across two columns."""
    from pypdfium2 import raw

    rectangle = raw.FS_RECTF()
    pointer = ctypes.byref(rectangle)

    def box(index: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(characters, index, pointer)
        return _upright(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top, turn)

    line = None
    for word in words:
        first, last = box(word.start()), box(word.end() - 1)
        left, top, right, bottom = min(first[0], last[0]), first[1], max(first[2], last[2]), first[3]
        text = word[0].replace("\x02", "-").replace("\ufffe", "-")
        if not text.isascii():  # PDFium gives a character beyond the basic plane in two halves.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if (
            line is not None
            and max(left - line.right, line.left - right) < _GUTTER * line.height
            and top < line.bottom
            and bottom > line.top
        ):
            if len(line.text) < 3:  # A bullet or an initial is no measure of the line.
                line.top, line.bottom = top, bottom
            line.text += f" {text}"
            line.left, line.right = min(line.left, left), max(line.right, right)
            continue
        if line is not None:
            yield line
        line = Line(text, left, top, right, bottom)
    if line is not None:
        yield line


def _upright(
    left: float, bottom: float, right: float, top: float, turn: int
) -> tuple[float, float, float, float]:
    """Left, top, right and bottom, measured downwards, as seen by a reader of text turned clockwise."""
    if turn == 0:
        return left, -top, right, -bottom
    if turn == 1:
        return -top, -right, -bottom, -left
    if turn == 2:
        return -right, bottom, -left, top
    return bottom, left, top, right
