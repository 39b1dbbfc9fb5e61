"""A PDF page's characters as lines, each with its place."""

import ctypes
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import compress, groupby, repeat
from typing import Any

import numpy as np

from polscale_core.readers.pdf_fonts import unmapped
from polscale_core.readers.pdf_layout import Line, Page
from polscale_core.text.script import RIGHT_TO_LEFT

_Box = tuple[float, float, float, float]
_HYPHEN = 2  # PDFium's mark for one that ends a line.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_IS_CONTROL = np.array([code not in b"\0\2\t\n\r " for code in range(33)])
_MARGIN = 0.13  # The share of a page's height, at its top and its foot, where running headers can be.
_GUTTER = 0.9  # A gap of this many line heights between two words may divide columns.


def page_of(characters: Any, box: _Box) -> Page:
    codes = _codes(characters)
    in_word = ~_IS_SPACE.take(codes, mode="clip")
    if not in_word.any():
        return [[]]
    starts, lasts = _runs(in_word[:-1] & in_word[1:] & (codes[:-1] != _HYPHEN))
    breaks = np.flatnonzero((codes == ord("\n")) | (codes == ord("\r")) | (codes == _HYPHEN))
    words = np.array([starts, lasts + 1, breaks.searchsorted(starts)])[:, in_word[starts]]
    openings, closings = _runs(words[2, 1:] == words[2, :-1])
    angles = _for_each("FPDFText_GetCharAngle", characters, words[0, openings].tolist(), gives=ctypes.c_float)
    turns = (np.rint(np.fromiter(angles, float) / (np.pi / 2)).astype(int) % 4).repeat(
        closings - openings + 1
    )
    text = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass").replace(chr(_HYPHEN), "-")
    sizes = np.bincount(turns, words[1] - words[0] + 1)
    # A few words set sideways are a credit or a tab in the margin.
    kept = dict.fromkeys([int(sizes.argmax()), *np.flatnonzero(sizes > 200).tolist()])
    return [_pieces(characters, text, turn, box, words[:, turns == turn]) for turn in kept]


def _runs(runs_on: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last item of each run, given whether each item but the last runs on into the next."""
    edges = np.concatenate(([True], ~runs_on, [True])).nonzero()[0]
    return edges[:-1], edges[1:] - 1


def _for_each(
    name: str, characters: Any, *arguments: Iterable[Any], gives: Any = ctypes.c_int
) -> Iterator[Any]:
    """A function of PDFium, called for many characters. Checking the types would triple its cost."""
    from pypdfium2 import raw

    function = ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(gives))
    return map(function, repeat(ctypes.byref(characters.raw.contents)), *arguments)


def _codes(characters: Any) -> np.ndarray:
    """The code point of each of the page's characters."""
    places = range(characters.count_chars())
    codes = np.frombuffer(characters.get_text_range().encode("utf-32-le"), "<u4").copy()
    if len(codes) != len(places):  # The page's whole text has left some out.
        codes = np.fromiter(_for_each("FPDFText_GetUnicode", characters, places), int).clip(0, 0x10FFFF)
    codes[codes == 0xFFFE] = _HYPHEN
    broken = _IS_CONTROL.take(codes, mode="clip")
    # Each one is asked about: a broken glyph's number can equal a sound letter, even in the same font.
    broken[list(compress(places, _for_each("FPDFText_HasUnicodeMapError", characters, places)))] = True
    codes[broken] = unmapped(codes[broken])
    return codes


def _boxes(characters: Any, places: np.ndarray, turn: int) -> tuple[np.ndarray, ...]:
    boxes = np.zeros((len(places), 4), np.float32)
    rows = map(ctypes.byref, repeat(ctypes.c_float.from_buffer(boxes.data)), range(0, boxes.nbytes, 16))
    list(_for_each("FPDFText_GetLooseCharBox", characters, places.tolist(), rows))
    left, top, right, bottom = boxes.T.astype(float)
    return _upright(left, bottom, right, top, turn)


def _pieces(characters: Any, text: str, turn: int, box: _Box, words: np.ndarray) -> list[Line]:
    """PDFium's lines, cut at wide gaps, as they may run across two columns."""
    starts, ends, lines = words
    first, last = _boxes(characters, starts, turn), _boxes(characters, ends - 1, turn)
    boxes = np.array([np.minimum(first[0], last[0]), first[1], np.maximum(first[2], last[2]), first[3]])
    if RIGHT_TO_LEFT.search(text):
        letters = [_boxes(characters, np.arange(*span), turn) for span in zip(starts, ends, strict=True)]
        spelled = [_spelled(text[a:b], each[0]) for a, b, each in zip(starts, ends, letters, strict=True)]
        # The first and last letters need not be the outermost.
        boxes = np.array([(each[0].min(), each[1].min(), each[2].max(), each[3].max()) for each in letters]).T
        order = _reading_order(spelled, lines, boxes[0])
        text, boxes = " ".join(spelled[place] for place in order), boxes[:, order]
        ends = np.cumsum([len(spelled[place]) + 1 for place in order]) - 1
        starts = np.append(0, ends[:-1] + 1)
    left, top, right, bottom = boxes
    gaps = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    is_level = (top[1:] < bottom[:-1]) & (bottom[1:] > top[:-1]) & (lines[1:] == lines[:-1])
    firsts, lasts = _runs(is_level & (gaps < _GUTTER * np.maximum(bottom - top, 1)[:-1]))
    spans = map(slice, starts[firsts].tolist(), ends[lasts].tolist())
    # A bullet or an initial is no measure of the line.
    main = np.where((ends - starts)[firsts] < 3, np.minimum(firsts + 1, lasts), firsts)
    middle, height = (top + bottom)[main] / 2, np.maximum(bottom - top, 1)[main]
    _, head, _, foot = _upright(*box, turn)
    above, below = middle - head, foot - middle
    in_margin = np.minimum(above, below) <= _MARGIN * (foot - head)
    margin = np.where(in_margin, np.where(above < below, above, -below), 0).round().astype(int)
    sides = np.minimum.reduceat(left, firsts), np.maximum.reduceat(right, firsts), middle, height, margin
    return list(map(Line, (_one_line(text[span]) for span in spans), *(side.tolist() for side in sides)))


def _one_line(piece: str) -> str:
    if piece.isprintable() and "  " not in piece:
        return piece
    # PDFium gives a character beyond the basic plane in two halves.
    return " ".join(piece.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())


def _spelled(word: str, lefts: np.ndarray) -> str:
    """A word among Hebrew or Arabic, from right to left. PDFium may give its letters in either direction."""
    letters = lefts[[found.start() for found in RIGHT_TO_LEFT.finditer(word)]]
    if not len(letters) and word[0] not in ".,:":
        return word
    shapes = {left: "".join(compress(word, lefts == left)) for left in sorted(lefts, reverse=True)}.values()
    # Where PDFium has turned a word round, it has turned each ligature too. Lam-alef always starts with lam.
    is_turned = len(letters) and letters[0] >= letters[-1]
    word = "".join(s[::-1] if is_turned and not re.fullmatch("ل[اأإآ]", s) else s for s in shapes)
    word = re.sub(r"[\dA-Za-z]+(?:[-.,:/][\dA-Za-z]+)*", lambda run: run[0][::-1], word)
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
    top, bottom = -top, -bottom
    for _ in range(turn):
        left, top, right, bottom = top, -right, bottom, -left
    return left, top, right, bottom
