"""A comparison with known positions, as the tables that are shown and stored."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import compare_with_rivals, evaluate
from polscale_core.analysis.validation.known import Known
from polscale_core.corpus import Corpus, Notice
from polscale_core.results import Results, Summary
from polscale_core.settings.scale import ScaleSettings


def validation_results(
    corpus: Corpus, settings: ScaleSettings, known: Known, rivals: tuple[str, ...]
) -> Results:
    scale, positions = scale_texts(corpus, settings), known.positions
    evaluation = evaluate(scale, positions)
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "agreement": lambda: evaluation.scores,
        "validation": lambda: evaluation.points,
        "texts": lambda: scale.table[["label", *scale.metadata_columns]],
    }
    methods = (
        f"{len(evaluation.points)} texts were compared with the known positions in the column {known.column}."
    )
    if rivals:
        tables["comparison"] = partial(compare_with_rivals, corpus, settings, rivals, positions)
        methods += " Methods were compared with the shuffling test of Yeh (2000)."
    unmatched = [label for label in scale.table["label"] if label not in positions]
    notices = [Notice(label, "No known position matches it.", True) for label in unmatched]
    if evaluation.flipped:
        notices.append(Notice("Method", "The axis has no direction of its own, and was flipped to fit."))
    facts = {"column": known.column, "flipped": evaluation.flipped, "metadata": scale.metadata_columns}
    return Results(Summary(settings.title, methods, notices=tuple(notices), facts=facts), tables)
