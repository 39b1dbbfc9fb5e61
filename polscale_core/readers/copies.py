"""Find the articles that repeat one wire report, perhaps trimmed or under a new headline."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from polscale_core.corpus import Notice, Part
from polscale_core.readers.cleaning import clean
from polscale_core.readers.contents import listed
from polscale_core.readers.records import CONTENT, NUMBER, ORIGIN
from polscale_core.text.normal import tidy

# A dateline such as "SKARHOLM, May 16 (Wire) - ", and a closing credit such as "(Reporting by Ann Lee)".
_CREDITS = re.compile(r"\A(?:[^\n.]{0,50}\([^\n()]{1,30}\)|[A-ZÀ-Þİ ,]{2,30}) ?[-–—]+ |\([^\n()]{1,150}\)\Z")
_SENTENCE_END, _WORD = re.compile(r"[.!?]\W*\s|[。！？\n]"), re.compile(r"-?\w+")
_SHORTEST, _OF_ORIGINAL = 120, 0.3


def without_copies(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    facts = records.reindex(columns=["title", "date", "outlet"]).astype("str").fillna("")
    titles, dates, outlets = (facts[name].tolist() for name in facts)
    headlines = (clean(tidy(title)) + b"\n\n" for title in titles)
    bodies = list(map(bytes.removeprefix, records[CONTENT], headlines))
    if not (originals := dict(sorted(_copies(bodies, dates)))):
        return records, []
    rows = records.iloc[list(originals)]
    names = [Part(b"", "", *place).source for place in zip(rows[ORIGIN][:5], rows[NUMBER][:5], strict=True)]
    verb = "repeats" if len(rows) == 1 else "repeat"
    message = f"{len(rows):,} of {len(records):,} articles {verb} another, which is counted once."
    message += f" See {'; '.join(names)}. To count them all, choose to keep copies."
    if others := [outlets[n] for n, kept in originals.items() if outlets[n] not in ("", outlets[kept])]:
        counts = (f"{outlet} ({count})" for outlet, count in pd.Series(others).value_counts().items())
        message += f" Those kept under another outlet are missing from the {listed('outlet', counts)}."
    return records.drop(rows.index), [Notice("Wire copies", message, skipped=True)]


def _copies(bodies: list[bytes], dates: list[str]) -> Iterator[tuple[int, int]]:
    """Each copy, and the article that has all its sentences. The longest is kept, and of equals the earliest."""
    kept_with: dict[int, list[int]] = defaultdict(list)
    for place in sorted(range(len(bodies)), key=lambda place: (-len(bodies[place]), dates[place])):
        sentences = map(_WORD.findall, _SENTENCE_END.split(_CREDITS.sub("", bodies[place].decode()).lower()))
        holders = [kept_with[key] for key in {hash(tuple(words)) for words in sentences if words}]
        with_all = set(holders[0]).intersection(*holders) if holders and all(holders) else ()
        alike = [other for other in with_all if len(bodies[place]) >= _OF_ORIGINAL * len(bodies[other])]
        if alike and len(bodies[place]) >= _SHORTEST:
            yield place, min(alike)
        else:
            for holder in holders:
                holder.append(place)
