"""Find the articles that repeat one wire report, perhaps trimmed or under a new headline."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from polscale_core.corpus import Notice, Origin
from polscale_core.readers.cleaning import clean
from polscale_core.readers.contents import listed
from polscale_core.readers.records import CONTENT, NUMBER, ORIGIN
from polscale_core.text.normal import tidy

# A dateline such as "SKARHOLM, May 16 (Wire) - ", and a closing credit such as "(Reporting by Ann Lee)".
_CREDITS = re.compile(r"\A(?:[^\n.]{0,50}\([^\n()]{1,30}\)|[A-ZÀ-Þİ ,]{2,30}) ?[-–—]+ |\([^\n()]{1,150}\)\Z")
_SENTENCE_END, _WORD = re.compile(r"[.!?]\W*\s|[。！？\n]"), re.compile(r"-?\w+")
_SHORTEST, _OF_ORIGINAL = 120, 0.3  # A copy's bytes, and its share of the original's.


def without_copies(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    """The records that are no copies, a notice that sums up the copies, and one that names each."""
    facts = records.reindex(columns=["title", "date", "outlet", "party", "speaker"]).astype("str").fillna("")
    # A party's text or a speech counts even if another says the same. Beside an outlet, a speaker is a byline.
    is_news = (facts["party"] == "") & ((facts["speaker"] == "") | (facts["outlet"] != ""))
    news = records.loc[is_news, [CONTENT, ORIGIN, NUMBER]]
    titles, dates, outlets = (facts[name][is_news].tolist() for name in ("title", "date", "outlet"))
    headlines = (clean(tidy(title)) + b"\n\n" for title in titles)
    bodies = list(map(bytes.removeprefix, news[CONTENT], headlines))
    if not (originals := dict(sorted(_copies(bodies, dates)))):
        return records, []
    verb = "repeats" if len(originals) == 1 else "repeat"
    message = f"{len(originals):,} of {len(records):,} articles {verb} another, which is counted once."
    message += " To count them all, choose to keep copies."
    if others := [outlets[n] for n, kept in originals.items() if outlets[n] not in ("", outlets[kept])]:
        counts = (f"{outlet} ({count})" for outlet, count in pd.Series(others).value_counts().items())
        message += f" Those kept under another outlet are missing from the {listed('outlet', counts)}."
    places = list(map(Origin.place, news[ORIGIN], news[NUMBER]))
    named = [Notice(places[n], f"A copy of {places[kept]}.", skipped=True) for n, kept in originals.items()]
    return records.drop(news.index[list(originals)]), [Notice("Wire copies", message, skipped=True), *named]


def _copies(bodies: list[bytes], dates: list[str]) -> Iterator[tuple[int, int]]:
    """Each copy, and the article that has all its sentences. The longest is kept, and of equals the earliest.

    No rewording is allowed for, as a single word such as "not" can reverse a report.
    """
    kept_with: dict[int, list[int]] = defaultdict(list)
    for place in sorted(range(len(bodies)), key=lambda place: (-len(bodies[place]), dates[place])):
        body = bodies[place]
        sentences = map(_WORD.findall, _SENTENCE_END.split(_CREDITS.sub("", body.decode()).lower()))
        holders = [kept_with[key] for key in {hash(tuple(words)) for words in sentences if words}]
        with_all = set(holders[0]).intersection(*holders) if holders and all(holders) else ()
        alike = [other for other in with_all if len(body) >= _OF_ORIGINAL * len(bodies[other])]
        if alike and len(body) >= _SHORTEST:
            yield place, min(alike)
        else:
            for holder in holders:
                holder.append(place)
