"""Find the articles that several outlets printed from one wire report, perhaps trimmed or under a new headline."""

import re
from collections import Counter

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.readers.records import CONTENT, NUMBER, ORIGIN

_CLAUSE = re.compile(r"\w[\w ]{10,}\w")
_SHORTEST, _REPEATED, _OF_ORIGINAL = 100, 0.8, 0.3


def without_copies(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    """A copy's clauses are nearly all in one other article. The longest is kept, and of equals the earliest."""
    blank = pd.Series("", records.index)
    titles, dates = (records.get(name, blank).fillna("").tolist() for name in ("title", "date"))
    bodies = [
        content.partition(b"\n")[2] if title else content
        for content, title in zip(records[CONTENT], titles, strict=True)
    ]
    first_with: dict[int, int] = {}
    sizes, copies = {}, []
    for place in sorted(range(len(bodies)), key=lambda place: (-len(bodies[place]), dates[place])):
        clauses = {hash(clause): len(clause) for clause in _CLAUSE.findall(bodies[place].decode())}
        sizes[place], shared = sum(clauses.values()), Counter[int]()
        for clause in clauses.keys() & first_with.keys():
            shared[first_with[clause]] += clauses[clause]
        if any(
            size >= max(_SHORTEST, _REPEATED * sizes[place], _OF_ORIGINAL * sizes[other])
            for other, size in shared.items()
        ):
            copies.append(place)
        else:
            first_with |= {clause: place for clause in clauses if clause not in first_with}
    if not copies:
        return records, []
    rows = records.iloc[sorted(copies)]
    names = [
        f"{o.name}, {o.unit} {n}" if o.unit else o.name
        for o, n in zip(rows[ORIGIN], rows[NUMBER], strict=True)
    ]
    message = f"{len(copies):,} of {len(records):,} articles repeat another, which is counted once."
    return records.drop(rows.index), [Notice("Wire copies", f"{message} See {'; '.join(names[:5])}.", True)]
