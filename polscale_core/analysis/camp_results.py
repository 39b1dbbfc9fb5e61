"""A name split, as the tables that are shown and stored."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from polscale_core.analysis import camps
from polscale_core.analysis.camps import NameSettings, NameSplit
from polscale_core.analysis.descriptions import names_methods
from polscale_core.corpus import Corpus
from polscale_core.readers import Upload, read_table
from polscale_core.results import Results, Summary

QUOTED = 12


def camp_results(corpus: Corpus, settings: NameSettings, known_camps: Upload | None) -> Results:
    split = camps.split_names(corpus, settings)

    def known() -> pd.DataFrame | None:
        return read_table(known_camps, expected=camps.LIST_COLUMNS) if known_camps else None

    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "names": lambda: split.table,
        "correlation": lambda: split.correlation,
        "camp-words": partial(camps.typical_words, split),
        "camp-passages": partial(camps.typical_passages, split),
        "suggested-words": partial(camps.suggested_camp_words, split),
        "dropped-blocks": partial(camps.dropped_blocks, split),
        "mentions-over-time": partial(camps.mentions_over_time, split),
        "relations": partial(_for_each_person, split, camps.allies_and_opponents),
        "person-passages": partial(_for_each_person, split, partial(camps.passages_about, limit=QUOTED)),
        "sliders": lambda: camps.slider_map(split, known()),
    }
    if not settings.as_published:
        tables["affinity"] = partial(_affinity, split)
    if known_camps:
        tables["camp-accuracy"] = lambda: _accuracy(split, known())
    facts = {
        "block": settings.block,
        "blocks_kept": split.blocks_kept,
        "blocks_total": split.blocks_total,
        "stable": camps.STABLE,
    }
    return Results(
        Summary("Two camps in the news", names_methods(split), split.camps, split.notices, facts), tables
    )


def _for_each_person(split: NameSplit, table_of: Callable[[NameSplit, str], pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(
        [table_of(split, name).assign(person=name) for name in split.table["name"]], ignore_index=True
    )


def _affinity(split: NameSplit) -> pd.DataFrame:
    people = [person.name for person in split.cast.mentions.people[: split.cast.people]]
    order = split.table["name"].to_list()
    return pd.DataFrame(split.placement.affinity, people, people).loc[order, order]


def _accuracy(split: NameSplit, known: pd.DataFrame) -> pd.DataFrame:
    scores = camps.accuracy_against(split, known)
    rows = [
        ("ignoring neutrals", scores.ignoring_neutrals, scores.baseline_ignoring_neutrals),
        ("strict", scores.strict, scores.baseline_strict),
    ]
    return pd.DataFrame(rows, columns=["counting", "accuracy", "everyone in one camp"])
