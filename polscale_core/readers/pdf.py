"""Running text from a PDF: its characters, their places on the page, and what a broken font map hides."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, pairwise, repeat
from typing import Any

import numpy as np

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.progress import Step
from polscale_core.readers.contents import Document
from polscale_core.readers.failures import listed, parsing
from polscale_core.readers.news_archives import is_export
from polscale_core.readers.pdf_fonts import LOST, repaired, unmapped
from polscale_core.readers.pdf_layout import Line, Page, running_text
from polscale_core.readers.quality import UNREADABLE, loss
from polscale_core.text.script import RIGHT_TO_LEFT

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_CONTROL = re.compile(r"[\x01\x03-\x08\x0b\x0c\x0e-\x1f]")
_GUTTER = 0.9  # A gap of this many line heights between two words may divide columns.


def read_pdf(data: bytes) -> Document:
    pages, pictures = _pages(data)
    if len(pictures) == len(pages) or not any(page.lines for page in pages):
        raise PolScaleError("It has no text layer, as in a scan. Run it through OCR, and add it again.")

    lines = [line for page in pages for line in page.lines]
    texts, broken = repaired([line.text for line in lines])
    for line, text in zip(lines, texts, strict=True):
        line.text = text
    if is_export(unjoined := "\n".join(texts)):  # Its lines carry meaning, and many of them repeat.
        return Document(unjoined)
    text = running_text(pages)
    words = text.split()
    lost, total = sum(LOST in word for word in words), len(words)
    if lost > total / 2:
        raise PolScaleError("Its font map is broken, so its text is unreadable. Run it through OCR.")

    warnings = list(loss(len(text), len(unjoined)))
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
                    pages.append(_page(characters, page.get_bbox()))
                    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                    if characters.count_chars() < 20 and any(True for _ in images):
                        pictures.append(index + 1)
                step.advance()
    return pages, pictures


def _page(characters: Any, box: tuple[float, float, float, float]) -> Page:
    from pypdfium2 import raw

    text = _letters(characters)
    spans = np.array([word.span() for word in _WORD.finditer(text)], int).reshape(-1, 2)
    lines = np.searchsorted([line.start() for line in _LINE.finditer(text)], spans[:, 0], "right")
    _, firsts, lines = np.unique(lines, return_index=True, return_inverse=True)
    angles = np.array(
        [raw.FPDFText_GetCharAngle(characters.raw, start) for start in spans[firsts, 0].tolist()]
    )
    turns = (np.round(angles / (np.pi / 2)).astype(int) % 4)[lines]
    by_turn = {
        turn: list(_pieces(characters, text, spans[turns == turn], lines[turns == turn], turn))
        for turn in dict.fromkeys(turns.tolist())
    }
    sizes = Counter({turn: sum(len(line.text) for line in lines) for turn, lines in by_turn.items()})
    turn = max(sizes, key=sizes.__getitem__, default=0)
    _, top, _, bottom = _upright(*box, turn)
    # A few words set sideways are a credit or a tab in the margin.
    sideways = [lines for other, lines in by_turn.items() if other != turn and sizes[other] > 200]
    return Page(by_turn.get(turn, []), top, bottom, sideways)


def _letters(characters: Any) -> str:
    """One letter for each of the page's characters."""
    from pypdfium2 import raw

    handle, places = repeat(characters.raw), range(characters.count_chars())
    letters = list(characters.get_text_range())
    if len(letters) != len(places):  # The page's whole text has left some out.
        letters = [chr(min(code, 0x10FFFF)) for code in map(raw.FPDFText_GetUnicode, handle, places)]
    is_unmapped = np.fromiter(map(raw.FPDFText_HasUnicodeMapError, handle, places), int) == 1
    for place in np.flatnonzero(is_unmapped).tolist():
        letters[place] = unmapped(raw.FPDFText_GetUnicode(characters.raw, place))
    return _CONTROL.sub(lambda control: unmapped(ord(control[0])), "".join(letters))


def _boxes(characters: Any, places: np.ndarray, turn: int) -> tuple[np.ndarray, ...]:
    from pypdfium2 import raw

    boxes, handle = (raw.FS_RECTF * len(places))(), characters.raw
    for place, box in zip(places.tolist(), boxes, strict=True):
        raw.FPDFText_GetLooseCharBox(handle, place, box)
    left, top, right, bottom = np.frombuffer(boxes, np.float32).reshape(-1, 4).T.astype(float)
    return _upright(left, bottom, right, top, turn)


def _pieces(characters: Any, text: str, spans: np.ndarray, lines: np.ndarray, turn: int) -> Iterator[Line]:
    """PDFium's lines, cut at wide gaps, as they may run across two columns."""
    first, last = _boxes(characters, spans[:, 0], turn), _boxes(characters, spans[:, 1] - 1, turn)
    boxes = np.array([np.minimum(first[0], last[0]), first[1], np.maximum(first[2], last[2]), first[3]])
    words = [text[start:end] for start, end in spans.tolist()]
    if RIGHT_TO_LEFT.search(text):
        words = [
            _spelled(word, _boxes(characters, np.arange(*span), turn)[0])
            if RIGHT_TO_LEFT.search(word)
            else word
            for word, span in zip(words, spans, strict=True)
        ]
        order = _reading_order(words, lines, boxes[0])
        words, boxes = [words[place] for place in order], boxes[:, order]
    left, top, right, bottom = boxes
    gaps = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    joins = (
        (gaps < _GUTTER * np.maximum(bottom - top, 1)[:-1])
        & (top[1:] < bottom[:-1])
        & (bottom[1:] > top[:-1])
    )
    starts = np.flatnonzero(np.r_[True, ~joins | (np.diff(lines) > 0)])
    lefts, rights = np.minimum.reduceat(left, starts).tolist(), np.maximum.reduceat(right, starts).tolist()
    tops, bottoms = top.tolist(), bottom.tolist()
    for place, (start, end) in enumerate(pairwise([*starts.tolist(), len(words)])):
        piece = " ".join(words[start:end]).replace("\x02", "-").replace("\ufffe", "-")
        if not piece.isascii():  # PDFium gives a character beyond the basic plane in two halves.
            piece = piece.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        # A bullet or an initial is no measure of the line.
        main = start + 1 if len(words[start]) < 3 and end > start + 1 else start
        yield Line(piece, lefts[place], tops[main], rights[place], bottoms[main])


def _spelled(word: str, lefts: np.ndarray) -> str:
    """A Hebrew or Arabic word in the order in which it is read. PDFium may give it in either direction."""
    shapes = [
        "".join(word[place] for place in places) for _, places in groupby(range(len(word)), lefts.__getitem__)
    ]
    if lefts[0] < lefts[-1]:
        word = re.sub(r"[\dA-Za-z]+(?:[.,:/]\d+)*", lambda run: run[0][::-1], "".join(reversed(shapes)))
    else:  # It has then also turned round the letters of each ligature, of which lam-alef always starts with lam.
        word = "".join(shape if re.fullmatch("ل[اأإآ]", shape) else shape[::-1] for shape in shapes)
    return unicodedata.normalize("NFKC", word)


def _reading_order(words: list[str], lines: np.ndarray, lefts: np.ndarray) -> list[int]:
    """A line of Hebrew or Arabic runs leftwards, except for runs of Latin words in it."""
    order: list[int] = []
    for _, group in groupby(range(len(words)), lines.__getitem__):
        places = list(group)
        if 2 * sum(bool(RIGHT_TO_LEFT.search(words[place])) for place in places) < len(places):
            order += places
            continue
        places.sort(key=lambda place: -lefts[place])
        for is_latin, run in groupby(places, lambda place: bool(re.match("[A-Za-z]", words[place]))):
            order += list(run)[:: -1 if is_latin else 1]
    return order


def _upright(left: Any, bottom: Any, right: Any, top: Any, turn: int) -> tuple[Any, ...]:
    """Left, top, right and bottom, measured downwards, as seen by a reader of text turned clockwise."""
    if turn == 0:
        return left, -top, right, -bottom
    if turn == 1:
        return -top, -right, -bottom, -left
    if turn == 2:
        return -right, bottom, -left, top
    return bottom, left, top, right
