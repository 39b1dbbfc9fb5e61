"""polscale scale"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from polscale_core.analysis.scale.evidence import telling_passages
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.matching import known_positions, match_rows, position_columns
from polscale_core.choices import DIMENSIONS
from polscale_core.cli import job
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes, graphml_bytes, write_file
from polscale_core.models.own_vectors import OwnVectors, translation_quality
from polscale_core.readers import parse_numbers, read_table
from polscale_core.settings.dimensions import dimension_from_table
from polscale_core.settings.scale import ScaleSettings
from polscale_core.study.model import Study
from polscale_core.text.language import language_code


def run(arguments: argparse.Namespace) -> list[Notice]:
    study, scale, notices = scaled(arguments)
    job.write_result(scale.table, arguments.out)
    if arguments.evidence:
        write_file(arguments.evidence, csv_bytes(telling_passages(scale)))
    if arguments.graph:
        from polscale_core.report.figures.network import nearest_edges

        edges = nearest_edges(scale.similarity(), study.settings.look.links)
        as_graphml = arguments.graph.suffix.lower() == ".graphml"
        write_file(arguments.graph, graphml_bytes(scale.table, edges) if as_graphml else csv_bytes(edges))
    return notices + job.write_extras(study, arguments)


def scaled(arguments: argparse.Namespace) -> tuple[Study, Scale, list[Notice]]:
    study = job.load_study(arguments, "parties")
    corpus, look = study.parties.corpus, study.settings.look
    with job.explaining(corpus):
        scale = scale_texts(corpus, _settings(arguments, study))
    settings, notices = scale.settings, list(scale.notices)
    if arguments.colour_by:
        if arguments.colour_by not in scale.metadata_columns:
            raise PolScaleError(
                f"Cannot colour by {arguments.colour_by}. Choose from: {', '.join(scale.metadata_columns)}."
            )
        look = replace(look, colour_by=arguments.colour_by)
    if (arguments.measure or arguments.vectors) and (settings.poles or settings.method != "semantic"):
        notices.append(
            Notice("Method", "--measure and --vectors set only the graph, unless the dimension is auto.")
        )
    if settings.vectors:
        notices += [
            Notice(
                f"{row.source} to {row.target}",
                f"P@1 {row.p_at_1:.1%} and P@5 {row.p_at_5:.1%} on {row.test_words} held-out words.",
            )
            for row in translation_quality(settings.vectors).itertuples()
        ]
    return replace(study, settings=replace(study.settings, scale=settings, look=look)), scale, notices


def _settings(arguments: argparse.Namespace, study: Study) -> ScaleSettings:
    """The options, laid over the study's settings. One that picks the axis replaces the study's choice whole."""
    choices = job.given(arguments, ScaleSettings)
    if arguments.dimension and arguments.dimension not in DIMENSIONS:
        if not Path(arguments.dimension).is_file():
            raise PolScaleError(
                f"{arguments.dimension} is neither a file nor one of: {', '.join(DIMENSIONS)}."
            )
        choices["dimension"] = dimension_from_table(read_table(arguments.dimension), arguments.dimension)
    if arguments.reference:
        choices = {"method": "wordscores"} | choices
        choices["reference_scores"] = _references(arguments.reference, study.parties.corpus)
    if arguments.vectors:
        choices["vectors"] = _vectors(arguments.vectors, arguments.dictionary or [])
    elif arguments.dictionary:
        raise PolScaleError("A dictionary joins your own word vectors. Give them with --vectors.")
    axis = {"method": "semantic", "dimension": None, "as_published": False, "pivots": None}
    if choices.keys() & {*axis, "vectors"}:
        choices = axis | choices
    return replace(study.scale_settings, **choices)


def _references(texts: list[str], corpus: Corpus) -> tuple[tuple[str, float], ...]:
    scores: dict[str, float] = {}
    for text in texts:
        if Path(text).is_file():
            table = read_table(text)
            if len(columns := position_columns(table)) != 1:
                raise PolScaleError(f"{text} needs a column of labels and one column of scores that differ.")
            rows = match_rows(corpus.texts, table)
            unmatched = table[parse_numbers(table[columns[0]]).notna()].drop(
                table.index[list(rows.values())], errors="ignore"
            )
            if len(unmatched):
                raise PolScaleError(
                    f"{text} scores a text that is not there: {', '.join(unmatched.iloc[0])}."
                )
            scores |= known_positions(table, columns[0], rows).to_dict()
        elif "=" in text:
            label, _, score = text.rpartition("=")
            scores[label] = float(parse_numbers(pd.Series([score], name="--reference"))[0])
        else:
            raise PolScaleError(f"--reference {text} is neither LABEL=SCORE nor a table.")
    return tuple(scores.items())


def _vectors(texts: list[str], dictionaries: list[Path]) -> OwnVectors:
    files = []
    for text in texts:
        name, _, path = text.partition("=")
        language = language_code(name) if path else None
        files.append((language, path) if language else ("", text))
    vectors = OwnVectors(tuple(files))
    for dictionary in dictionaries:
        vectors = vectors.with_dictionary(read_table(dictionary))
    return vectors
