"""A scale, and two scales crossed, as the tables that are shown and stored."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from polscale_core.analysis.descriptions import scale_methods
from polscale_core.analysis.scale.difference import Difference, Side, difference_in
from polscale_core.analysis.scale.evidence import explained_by, marking_words, telling_passages
from polscale_core.analysis.scale.issues import issue_profile
from polscale_core.analysis.scale.lessons import agreement, counted_passages, passages_to_label
from polscale_core.analysis.scale.members import are_members, members
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus
from polscale_core.models.own_vectors import translation_quality
from polscale_core.results import Results, Summary
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import Named, ScaleSettings


def scale_results(corpus: Corpus, settings: ScaleSettings) -> Results:
    return as_results(scale_texts(corpus, settings))


def difference(scale: Scale, first: Side, second: Side) -> Difference:
    """The difference between two texts or groups, with its 95% interval and the passages that separate them."""
    return difference_in(as_results(scale), first, second)


def as_results(scale: Scale) -> Results:
    settings, axis = scale.settings, scale.settings.axis
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "scale": lambda: scale.table,
        "explained-by": partial(explained_by, scale),
        "passages": partial(telling_passages, scale),
        "marking-words": partial(marking_words, scale),
        "similarity": scale.similarity,
    }
    shown = scale.shown_column
    if are_members(scale.table):
        tables["members"] = partial(members, scale.table, shown)
    if settings.intervals and (gaps := scale.fit.deviations) is not None:
        tables["resamples"] = lambda: pd.DataFrame(gaps.T[scale.rows], scale.table["label"]).rename(
            columns=str
        )
    if scale.fit.word_weights is not None:
        tables["word-weights"] = lambda: scale.word_weights
    if (own := scale.settings.vectors) and len(own.files) > 1:
        tables["translation"] = partial(translation_quality, own)
    if isinstance(axis, Named):
        poles = {"low": pd.Series(axis.poles.low), "high": pd.Series(axis.poles.high)}
        tables["statements"] = lambda: pd.DataFrame(poles).fillna("")
        if axis.is_built_in:
            tables["issues"] = partial(issue_profile, scale)
    facts = {
        "method": type(axis).__name__.lower(),
        "measure": settings.measure,
        "as_published": settings.as_published,
        "metadata": scale.metadata_columns,
        "score_range": list(scale.fit.score_range or ()) if shown == "score" else [],
    }
    if scale.fit.reading is not None:
        tables["counted-passages"] = partial(counted_passages, scale)
        tables["passages-to-label"] = partial(passages_to_label, scale)
        facts["agreement"] = str(agreement(scale) or "")
        if lessons := scale.fit.reading.lessons:
            tables["corrections"] = lambda: lessons.table
    if isinstance(settings.dimension, Dimension):
        from polscale_core.analysis.scale.poles import covering_issue

        facts["covered_by"] = covering_issue(settings.dimension)
    return Results(Summary(axis.title, scale_methods(scale), scale.ends, scale.method_notices, facts), tables)


def plane_results(corpus: Corpus, across: ScaleSettings, up: ScaleSettings) -> Results:
    scales = scale_texts(corpus, across), scale_texts(corpus, up)
    summary = Summary(
        f"{across.title} against {up.title}",
        " ".join(dict.fromkeys(map(scale_methods, scales))),
        facts={
            "titles": [across.title, up.title],
            "ends": [list(scale.ends) for scale in scales],
            "metadata": scales[0].metadata_columns,
        },
    )
    return Results(summary, {"across": lambda: scales[0].table, "up": lambda: scales[1].table})
