"""Find the articles that repeat one wire report, perhaps trimmed, lightly edited or under a new headline."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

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
_CANDIDATES = 3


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
        sentences = map(_WORD.findall, _SENTENCE_END.split(_without_credits(bodies[place]).lower()))
        keys = dict.fromkeys(hash(tuple(words)) for words in sentences if words)
        holders = sorted((kept_with[key] for key in keys), key=len)
        # An original has half of the sentences, and so one of the rarer half. That leaves boilerplate out.
        likeliest = Counter(chain(*holders[: len(holders) // 2 + 1])).most_common(_CANDIDATES)
        originals = (
            other
            for other, _ in likeliest
            if len(bodies[place]) >= max(_SHORTEST, _OF_ORIGINAL * len(bodies[other]))
            and (all(other in each for each in holders) or _is_light_edit(bodies[place], bodies[other]))
        )
        if (original := next(originals, None)) is not None:
            yield place, original
        else:
            for holder in holders:
                holder.append(place)


def _without_credits(body: bytes) -> str:
    return _CREDITS.sub("", body.decode())


def _is_light_edit(copy: bytes, original: bytes) -> bool:
    """Whether few words are the copy's own, and no name or number is, as in reports from one template."""
    written = _WORD.findall(" ".join(dict.fromkeys(_SENTENCE_END.split(_without_credits(copy)))))
    words, source = [word.lower() for word in written], _WORD.findall(original.decode().lower())
    names_and_numbers = [word.lower() for word in written if not word.islower()]
    return (
        len(words) >= _FEWEST_EDITED
        and LCSseq.similarity(words, source) >= _UNEDITED * len(words)
        and LCSseq.similarity(names_and_numbers, source) == len(names_and_numbers)
    )
