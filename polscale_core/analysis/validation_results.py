"""A comparison with known positions, as the tables that are shown and stored."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import (
    MIN_MATCHED,
    compare_with_rivals,
    evaluate,
    reference_labels,
)
from polscale_core.analysis.validation.known import Known
from polscale_core.analysis.validation.matching import NO_COUNTRY, NO_NAME, NO_YEAR
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.results import Results, Summary
from polscale_core.settings.scale import ScaleSettings


def validation_results(
    corpus: Corpus,
    settings: ScaleSettings,
    known: Known,
    rivals: tuple[str, ...],
    references: tuple[tuple[str, float], ...] = (),
) -> Results:
    """`references` are for Wordscores as a rival."""
    positions = known.positions
    if len(positions) < MIN_MATCHED:
        _explain_few_matches(known)
    scale = scale_texts(corpus, settings)
    evaluation = evaluate(scale, positions)
    tables: dict[str, Callable[[], pd.DataFrame]] = {
        "agreement": lambda: evaluation.scores,
        "validation": lambda: evaluation.points,
        "matches": lambda: known.listing,
        "texts": lambda: scale.table[["label", *scale.metadata_columns]],
    }
    kind = "groups" if known.column in known.groups else "positions"
    said = [
        f"{len(evaluation.points)} of {len(corpus)} texts were compared with the known {kind} in the column "
        f"{known.column}."
    ]
    if len(reference_labels(scale)):
        said.append("The reference texts were left out.")
    if evaluation.flipped:
        apart = " (for each language apart)" if np.unique(np.asarray(scale.fit.free_axis)).size > 1 else ""
        said.append(
            f"The axis has no direction of its own, and was flipped to fit{apart}, as was its chance level."
        )
    notices = (*_on_matches(scale, known), *(Notice("Method", sentence) for sentence in said[1:]))
    if rivals:
        tables["comparison"] = partial(compare_with_rivals, corpus, settings, rivals, positions, references)
        said.append("Methods were compared with the shuffling test of Yeh (2000).")
    facts = {
        "column": known.column,
        "flipped": evaluation.flipped,
        "flip_undone": settings.flip,
        "metadata": scale.metadata_columns,
    }
    return Results(Summary(settings.title, " ".join(said), notices=notices, facts=facts), tables)


def _explain_few_matches(known: Known) -> None:
    missed = Counter(match for match in known.found.values() if match.row is None)
    for lack, fact in ((NO_COUNTRY, "country"), (NO_YEAR, "year")):
        if lack in missed:
            raise PolScaleError(
                f"To find their rows, the texts need a {fact}. Give it once for all (--{fact} on the command "
                "line), or put it in each text's label or metadata."
            )
    for match, count in missed.most_common(1):
        if match != NO_NAME:
            raise PolScaleError(
                f"A check needs {MIN_MATCHED} texts with known positions. For {counted(count, 'text')}, {match.how}."
            )


def _on_matches(scale: Scale, known: Known) -> Iterator[Notice]:
    positions = known.positions
    for label in scale.table["label"]:
        match = known.found[label]
        if match.row is None:
            yield Notice(label, f"No known position matches it: {match.how}.", True)
        elif label not in positions:
            yield Notice(label, f"Its row has nothing in the column {known.column}.", True)
        elif match.in_doubt:
            yield Notice(label, f"Check its match with row {known.row_names[match.row]} ({match.how}).")
