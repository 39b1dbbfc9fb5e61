"""A name split, as the tables that are shown and stored."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from polscale_core.analysis import camps
from polscale_core.analysis.camps import NameSettings, NameSplit
from polscale_core.corpus import Corpus
from polscale_core.models.pipelines import VERSION, default_pipeline
from polscale_core.readers import Upload, read_table
from polscale_core.results import Results, Summary
from polscale_core.version import VERSION as POLSCALE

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
        "mentions-by-outlet": partial(camps.mentions_by_outlet, split),
        "sides-over-time": partial(camps.sides_over_time, split),
        "sides-by-outlet": partial(camps.sides_by_outlet, split),
        "camp-map": lambda: split.map,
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
        "as_published": settings.as_published,
        "copies": [notice.message for notice in corpus.notices if notice.subject == "Wire copies"],
    }
    title = "Two camps in the news" if len(split.camps) == 2 else f"{len(split.camps)} camps in the news"
    return Results(Summary(title, _methods(split), split.camps, split.notices, facts), tables)


def _methods(split: NameSplit) -> str:
    settings, texts = split.settings, split.cast.mentions.articles.texts
    pipelines = ", ".join(sorted({f"{default_pipeline(text.language)} {VERSION}" for text in texts}))
    found = f"found with PolScale's tagger and spaCy ({pipelines})"
    if settings.listed_only or settings.pipeline:
        found = "listed by the analyst" if settings.listed_only else f"found with spaCy ({settings.pipeline})"
    method = (
        "extended with the wording around the names. People without evidence of belonging were given no camp"
    )
    axis = "" if settings.is_guided else f" The first axis used was number {settings.axis}."
    said = [
        f"PolScale {POLSCALE} split {len(split.table)} people in {len(texts):,} articles into {len(split.camps)} camps "
        f"by the method of Chen & Wu (2010), {'exactly as published' if settings.as_published else method}.",
        f"People were {found}, with {len(settings.edits)} entries by the analyst.",
        f"Blocks were {settings.block}s, α was {settings.alpha:g} and the off-topic threshold was {settings.beta:g} "
        f"(keeping {split.blocks_kept:,} of {split.blocks_total:,} blocks).{axis}",
        *(f"The words for {camp.name} were: {', '.join(camp.words)}." for camp in settings.camps),
        f"Stability is the share of {len(split.cast.halves)} seeded random halves of the articles "
        "that put a person in the same camp.",
    ]
    return " ".join(said)


def _for_each_person(split: NameSplit, table_of: Callable[[NameSplit, str], pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(
        [table_of(split, name).assign(person=name) for name in split.table["name"]], ignore_index=True
    )


def _affinity(split: NameSplit) -> pd.DataFrame:
    people = split.cast.names
    order = split.table["name"].to_list()
    return pd.DataFrame(split.placement.affinity, people, people).loc[order, order]


def _accuracy(split: NameSplit, known: pd.DataFrame) -> pd.DataFrame:
    scores = camps.accuracy_against(split, known)
    rows = [
        ("ignoring neutrals", scores.ignoring_neutrals, scores.baseline_ignoring_neutrals),
        ("strict", scores.strict, scores.baseline_strict),
    ]
    return pd.DataFrame(rows, columns=["counting", "accuracy", "everyone in one camp"])
