"""From lines on pages to paragraphs: columns in order, without running headers and contents pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from polscale_core.readers.cleaning import join_lines
from polscale_core.text.script import RIGHT_TO_LEFT
from polscale_core.text.sentences import ends_sentence, opens_item

_MARGIN = 0.13  # The share of a page's height, at its top and its foot, where running headers can be.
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
    top: float
    right: float
    bottom: float
    height: float = field(init=False)
    middle: float = field(init=False)

    def __post_init__(self) -> None:
        self.height, self.middle = max(self.bottom - self.top, 1.0), (self.top + self.bottom) / 2


@dataclass
class Page:
    lines: list[Line]
    top: float
    bottom: float
    sideways: list[list[Line]] = field(default_factory=list)

    def place_in_margin(self, line: Line) -> int | None:
        """The line's distance from the top, or minus that from the foot, if it is in a margin."""
        above, below = line.middle - self.top, self.bottom - line.middle
        if min(above, below) > _MARGIN * (self.bottom - self.top):
            return None
        return round(above if above < below else -below)


def running_text(pages: list[Page]) -> str:
    furniture = _furniture(pages)
    columns = []
    for page in pages:
        body = [line for line in page.lines if line.text and line not in furniture]
        on_page = [_rows(column) for lines in (body, *page.sideways) for column in _columns(lines)]
        columns += _without_contents(on_page)
    return join_lines(_paragraphs([column for column in columns if column]))


def _furniture(pages: list[Page]) -> set[Line]:
    """Page numbers, and all lines at a height in the margin where most lines repeat from page to page."""
    in_body: Counter[bytes] = Counter()
    in_margin: dict[Line, tuple[int, bytes]] = {}
    pages_with = defaultdict(set)
    furniture: set[Line] = set()
    for number, page in enumerate(pages):
        furniture.update(_lone_numbers(page.lines))
        for line in page.lines:
            wording = line.text.encode().translate(None, _NOT_WORDING).lower()
            if (place := page.place_in_margin(line)) is None:
                in_body[wording] += 1
            else:
                in_margin[line] = place, wording
                pages_with[wording].add(number)
    spread = Counter(
        {w: len(found) for w, found in pages_with.items() if w and len(found) > max(in_body[w], 1)}
    )
    repeats = {line for line, (_, w) in in_margin.items() if spread[w] or _PAGE_NUMBER.fullmatch(line.text)}

    heights: Counter[int] = Counter()
    repeated: Counter[int] = Counter()
    for line, (place, _) in in_margin.items():
        for near in range(place - 2, place + 3):
            heights[near] += 1
            repeated[near] += line in repeats
    enough = 2 if len(pages) < 6 else 3
    for line, (place, wording) in in_margin.items():
        is_band = repeated[place] >= max(enough, 0.7 * heights[place])
        # Text can reach into the headers' band on a page without them.
        is_prose = ends_sentence(line.text) or line.text[:1].islower() or len(line.text) > 70
        if (is_band and (line in repeats or not is_prose)) or spread[wording] > max(len(pages) / 2, 2):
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
    gutter = _gutter(lines) if depth < 6 else None
    if gutter is None:
        yield lines
        return
    leftwards = sum(bool(RIGHT_TO_LEFT.match(line.text)) for line in lines) > len(lines) / 2
    bands: list[tuple[list[Line], list[Line], list[Line]]] = [([], [], [])]
    for line in sorted(lines, key=lambda line: line.middle):
        across = bands[-1][2]
        if line.left < gutter < line.right or (across and line.middle < across[-1].bottom):
            across.append(line)
        else:
            if across:
                bands.append(([], [], []))
            bands[-1][(line.left >= gutter) != leftwards].append(line)
    for first, second, across in bands:
        yield from _columns(first, depth + 1)
        yield from _columns(second, depth + 1)
        yield from _columns(across, depth + 1)


def _gutter(lines: list[Line]) -> float | None:
    """A place with several lines of prose side by side, and few lines across it."""
    prose = [(line.left, line.right, line.middle) for line in lines if len(line.text) >= _PROSE]
    if len(prose) < 4:
        return None
    left, right, middle = np.array(prose).T
    best, best_merit = None, -np.inf
    for place in np.unique(np.floor(left[left > right.min()] - 0.5)):
        before, after = middle[right <= place], middle[left >= place]
        if len(before) < 2 or len(after) < 2:
            continue
        top, bottom = max(before.min(), after.min()) - 5, min(before.max(), after.max()) + 5
        beside = min(np.count_nonzero((side >= top) & (side <= bottom)) for side in (before, after))
        merit = beside - (len(prose) - len(before) - len(after))
        if beside >= 2 and merit > best_merit:
            best, best_merit = float(place), float(merit)
    return best


def _rows(lines: list[Line]) -> list[Line]:
    """One column from top to bottom, with the pieces at one height joined."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and line.middle - rows[-1][0].middle < min(line.height, rows[-1][0].height) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    joined = []
    for row in rows:
        if len(row) == 1:
            joined += row
            continue
        main = max(row, key=lambda line: len(line.text))
        row.sort(key=lambda line: line.left, reverse=bool(RIGHT_TO_LEFT.match(main.text)))
        # A bold or shadowed heading is sometimes printed twice.
        kept = row[:1] + [b for a, b in pairwise(row) if a.text != b.text or b.left > a.right]
        left, right = min(line.left for line in row), max(line.right for line in row)
        joined.append(Line(" ".join(line.text for line in kept), left, main.top, right, main.bottom))
    return joined


def _without_contents(columns: list[list[Line]]) -> list[list[Line]]:
    """A table of contents is a run of lines that end in rising page numbers."""
    lines = [line for column in columns for line in column]
    entries = {
        i: int(match[1])
        for i, line in enumerate(lines)
        if line.text[-1].isdigit() and (match := _ENTRY.search(line.text[-200:]))
    }
    dropped = {line for line in lines if line.text[-1].isdigit() and _LEADER.search(line.text)}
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
    usual_step = float(np.quantile(steps, 0.3)) if steps else 1.0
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
                is_spaced = (line.middle - before.middle) / line.height > 1.25 * usual_step
                is_short = edge - before.right > (len(line.text.partition(" ")[0]) + 2) * line.height / 2
                is_indented = line.left - before.left > line.height / 2 and len(paragraphs[-1]) > 1
                opens = is_spaced or (ends_sentence(before.text) and (is_short or is_indented))
            if opens:
                paragraphs.append([])
            paragraphs[-1].append(line.text)
            before = line
    return paragraphs
