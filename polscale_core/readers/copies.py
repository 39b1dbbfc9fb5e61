"""Find the articles that repeat one wire report, perhaps trimmed, lightly edited or under a new headline."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, filterfalse

import pandas as pd
from rapidfuzz.distance import LCSseq

from polscale_core.corpus import Notice, Origin
from polscale_core.readers.cleaning import clean
from polscale_core.readers.contents import listed
from polscale_core.readers.records import CONTENT, NUMBER, ORIGIN
from polscale_core.text.normal import tidy

# A dateline such as "SKARHOLM, May 16 (Wire) - ", and a closing credit such as "(Reporting by Ann Lee)".
_CREDITS = re.compile(r"\A(?:[^\n.]{0,50}\([^\n()]{1,30}\)|[A-ZÀ-Þİ ,]{2,30}) ?[-–—]+ |\([^\n()]{1,150}\)\Z")
_SENTENCE_END, _WORD = re.compile(r"[.!?]\W*\s|[。！？\n]"), re.compile(r"-?\w+")
_SHORTEST, _OF_ORIGINAL = 120, 0.3  # A copy's bytes, and its share of the original's.
_FEWEST_EDITED, _UNEDITED = (
    100,
    0.95,
)  # An edited copy's words, and the share of them that are the original's.


def without_copies(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    facts = records.reindex(columns=["title", "date", "outlet"]).astype("str").fillna("")
    titles, dates, outlets = (facts[name].tolist() for name in facts)
    headlines = (clean(tidy(title)) + b"\n\n" for title in titles)
    bodies = list(map(bytes.removeprefix, records[CONTENT], headlines))
    if not (originals := dict(sorted(_copies(bodies, dates)))):
        return records, []
    rows = records.iloc[list(originals)]
    names = map(Origin.place, rows[ORIGIN][:5], rows[NUMBER])
    verb = "repeats" if len(rows) == 1 else "repeat"
    message = f"{len(rows):,} of {len(records):,} articles {verb} another, which is counted once."
    message += f" See {'; '.join(names)}. To count them all, choose to keep copies."
    if others := [outlets[n] for n, kept in originals.items() if outlets[n] not in ("", outlets[kept])]:
        counts = (f"{outlet} ({count})" for outlet, count in pd.Series(others).value_counts().items())
        message += f" Those kept under another outlet are missing from the {listed('outlet', counts)}."
    return records.drop(rows.index), [Notice("Wire copies", message, skipped=True)]


def _copies(bodies: list[bytes], dates: list[str]) -> Iterator[tuple[int, int]]:
    """Each copy, and the article that it repeats. The longest is kept, and of equals the earliest."""
    kept_with: dict[int, list[int]] = defaultdict(list)
    for place in sorted(range(len(bodies)), key=lambda place: (-len(bodies[place]), dates[place])):
        body = bodies[place]
        pieces = _SENTENCE_END.split(_CREDITS.sub("", body.decode()))
        sentences = {" ".join(words).lower(): words for words in map(_WORD.findall, pieces) if words}
        holders = sorted((kept_with[hash(sentence)] for sentence in sentences), key=len)
        # An original has half of the sentences, and so one of the rarer half. That leaves boilerplate out.
        shared = Counter(chain(*holders[: len(holders) // 2 + 1]))
        alike = [other for other, _ in shared.most_common() if len(body) >= _OF_ORIGINAL * len(bodies[other])]
        originals = [other for other in alike if all(other in holder for holder in holders)]
        if alike and not originals and _is_light_edit(list(chain(*sentences.values())), bodies[alike[0]]):
            originals = alike
        if originals and len(body) >= _SHORTEST:
            yield place, originals[0]
        else:
            for holder in holders:
                holder.append(place)


def _is_light_edit(words: list[str], original: bytes) -> bool:
    """Whether few of `words` are new, and no name or number is, as it would be in reports from one template."""
    names_and_numbers = list(map(str.lower, filterfalse(str.islower, words)))
    text = original.decode().lower()
    if len(words) < _FEWEST_EDITED or not all(word in text for word in reversed(names_and_numbers)):
        return False
    source = _WORD.findall(text)
    keeps_names = LCSseq.similarity(names_and_numbers, source) == len(names_and_numbers)
    return keeps_names and LCSseq.similarity(list(map(str.lower, words)), source) >= _UNEDITED * len(words)
