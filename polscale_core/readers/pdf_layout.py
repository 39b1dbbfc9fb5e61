"""From lines on pages to paragraphs: columns in order, without running headers and contents pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median

import numpy as np

from polscale_core.readers.cleaning import join_lines
from polscale_core.text.script import RIGHT_TO_LEFT
from polscale_core.text.sentences import ends_sentence, opens_item

_PROSE = 14  # Characters in the shortest line that counts towards a column.
_PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?:(?:[ps]|page?|p[aá]g|p[aá]gina|seite|side)\W*)?\d{1,4}(?:(?: ?[/|] ?| \w{2,3} )\d{1,4})?"
    r"[-–—|\]). ]*|[ivx]{1,5}",
    re.I,
)
_NOT_WORDING = bytes(code for code in range(128) if not chr(code).isalpha())
_ENTRY = re.compile(r"[^\W\d_].*[\s.…](\d{1,3})$")
_LEADER = re.compile(r"(?:[.…_] ?){5} ?\d{1,3}$")


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    middle: float
    height: float
    margin: int
    """The line's distance from the top, or minus that from the foot, if it is in a margin; or else 0."""


Page = list[list[Line]]
"""The lines of the main text, and then those of any that is set sideways."""


def running_text(pages: list[Page]) -> str:
    furniture, columns = _furniture([page[0] for page in pages]), []
    for page in pages:
        blocks = ([line for line in lines if line.text and line not in furniture] for lines in page)
        columns += _without_contents([_rows(column) for lines in blocks for column in _columns(lines)])
    return join_lines(_paragraphs([column for column in columns if column]))


def _furniture(pages: list[list[Line]]) -> set[Line]:
    """Page numbers, and all lines at a height in the margin where most lines repeat from page to page."""
    wording = {line: line.text.encode().translate(None, _NOT_WORDING).lower() for line in chain(*pages)}
    in_margin = [line for line in wording if line.margin]
    in_body = Counter(wording[line] for line in wording if not line.margin)
    on_pages = Counter(chain(*({wording[line] for line in page if line.margin} for page in pages)))
    spread = Counter({words: n for words, n in on_pages.items() if words and n > max(in_body[words], 1)})
    repeats = {line for line in in_margin if spread[wording[line]] or _PAGE_NUMBER.fullmatch(line.text)}
    heights = Counter(line.margin + near for line in in_margin for near in range(-2, 3))
    repeated = Counter(line.margin + near for line in repeats for near in range(-2, 3))
    furniture = {line for page in pages for line in _lone_numbers(page)}
    for line in in_margin:
        is_band = repeated[line.margin] >= max(2 if len(pages) < 6 else 3, 0.7 * heights[line.margin])
        # Text can reach into the headers' band on a page without them.
        is_prose = ends_sentence(line.text) or line.text[:1].islower() or len(line.text) > 70
        if (is_band and (line in repeats or not is_prose)) or spread[wording[line]] > max(len(pages) / 2, 2):
            furniture.add(line)
    return furniture


def _lone_numbers(lines: list[Line]) -> Iterator[Line]:
    """A number above or below everything else on its page."""
    ordered = sorted(lines, key=lambda line: line.middle)
    for outer, inner in (ordered[:2], ordered[:-3:-1]) if len(lines) > 1 else ():
        if _PAGE_NUMBER.fullmatch(outer.text) and abs(outer.middle - inner.middle) > 1.5 * outer.height:
            yield outer


def _columns(lines: list[Line], depth: int = 0) -> Iterator[list[Line]]:
    """The lines in blocks, in reading order. A line across the gutter divides the page into bands."""
    if depth > 5 or (gutter := _gutter(lines)) is None:
        yield lines
        return
    leftwards = sum(bool(RIGHT_TO_LEFT.match(line.text)) for line in lines) > len(lines) / 2
    bands: list[tuple[list[Line], list[Line], list[Line]]] = [([], [], [])]
    for line in sorted(lines, key=lambda line: line.middle):
        across = bands[-1][2]
        is_level = across and line.middle - across[-1].middle < across[-1].height / 2
        if line.left < gutter < line.right or is_level:
            across.append(line)
        else:
            if across:
                bands.append(([], [], []))
            bands[-1][(line.left >= gutter) != leftwards].append(line)
    for block in chain(*bands):
        yield from _columns(block, depth + 1)


def _gutter(lines: list[Line]) -> float | None:
    """A place with several lines of prose side by side, and few lines across it."""
    prose = [(line.left, line.right, line.middle) for line in lines if len(line.text) >= _PROSE]
    if len(prose) < 4:
        return None
    left, right, middle = np.array(prose).T
    merits = {}
    for place in np.unique(np.floor(left[left > right.min()] - 0.5)).tolist():
        before, after = middle[right <= place], middle[left >= place]
        if min(len(before), len(after)) > 1:
            top, bottom = max(before.min(), after.min()) - 5, min(before.max(), after.max()) + 5
            beside = min(np.count_nonzero((side >= top) & (side <= bottom)) for side in (before, after))
            if beside > 1:
                merits[place] = beside - (len(prose) - len(before) - len(after))
    return max(merits, key=merits.__getitem__, default=None)


def _rows(lines: list[Line]) -> list[Line]:
    """One column from top to bottom, with the pieces at one height joined."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and line.middle - rows[-1][0].middle < min(line.height, rows[-1][0].height) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [row[0] if len(row) == 1 else _joined(row) for row in rows]


def _joined(row: list[Line]) -> Line:
    main = max(row, key=lambda line: len(line.text))
    row.sort(key=lambda line: line.left, reverse=bool(RIGHT_TO_LEFT.match(main.text)))
    # A bold or shadowed heading is sometimes printed twice.
    kept = [row[0].text, *(b.text for a, b in pairwise(row) if a.text != b.text or b.left > a.right)]
    left, right = min(line.left for line in row), max(line.right for line in row)
    return Line(" ".join(kept), left, right, main.middle, main.height, main.margin)


def _without_contents(columns: list[list[Line]]) -> list[list[Line]]:
    """A table of contents is a run of lines that end in rising page numbers."""
    lines = [line for column in columns for line in column]
    numbered = {place: line.text[-200:] for place, line in enumerate(lines) if line.text[-1].isdigit()}
    entries = {place: int(match[1]) for place, text in numbered.items() if (match := _ENTRY.search(text))}
    dropped = {lines[place] for place, text in numbered.items() if _LEADER.search(text)}
    if len(entries) >= 4:
        first, last = min(entries), max(entries)
        rising = sum(a <= b for a, b in pairwise(entries.values()))
        if len(entries) > 0.4 * (last - first) and rising >= 0.85 * (len(entries) - 1):
            dropped.update(lines[first : last + 1])
    if dropped and sum(len(line.text.split()) for line in lines if line not in dropped) < 15:
        return []
    return [[line for line in column if line not in dropped] for column in columns]


def _paragraphs(columns: list[list[Line]]) -> list[list[str]]:
    steps = [(b.middle - a.middle) / b.height for column in columns for a, b in pairwise(column)]
    line_spacing = float(np.quantile(steps, 0.3)) if steps else 1.0
    paragraphs: list[list[str]] = []
    before = None
    for column in columns:
        edge = median(line.right for line in column)
        for line in column:
            if before is None or opens_item(line.text):
                opens = True
            elif line.text[0].islower() and not ends_sentence(before.text):
                opens = False
            elif not 0.87 < line.height / before.height < 1.15:
                opens = True
            elif line is column[0]:
                opens = ends_sentence(before.text)
            else:
                is_spaced = (line.middle - before.middle) / line.height > 1.25 * line_spacing
                is_short = edge - before.right > (len(line.text.partition(" ")[0]) + 2) * line.height / 2
                is_indented = line.left - before.left > line.height / 2 and len(paragraphs[-1]) > 1
                opens = is_spaced or (ends_sentence(before.text) and (is_short or is_indented))
            if opens:
                paragraphs.append([])
            paragraphs[-1].append(line.text)
            before = line
    return paragraphs
