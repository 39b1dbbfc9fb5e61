"""polscale scale"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from polscale_core.analysis.validation.columns import position_columns
from polscale_core.analysis.validation.known import match_rows
from polscale_core.choices import DIMENSIONS, METHODS
from polscale_core.cli import inputs, outputs
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes, graphml_bytes, write_file
from polscale_core.readers import parse_numbers, read_table, read_word_list
from polscale_core.results import Results
from polscale_core.settings.corrections import corrections_from_table
from polscale_core.settings.dimensions import Dimension, dimension_from_table
from polscale_core.settings.scale import Named, ScaleSettings
from polscale_core.settings.vectors import OwnVectors
from polscale_core.study.model import Study
from polscale_core.study.scale_choices import ScaleChoices
from polscale_core.text.language import language_code


def run(arguments: argparse.Namespace) -> list[Notice]:
    study = chosen_study(arguments)
    results, notices = inputs.results_and_notices(study.parties, "scale")
    notices += _option_notices(arguments, study, results)
    if arguments.issues and "issues" not in results:
        raise PolScaleError("--issues needs a built-in dimension. Leave out --dimension and --method.")
    outputs.write_result(results["scale"], arguments.out)
    if arguments.evidence:
        outputs.write_result(results["passages"], arguments.evidence)
    if arguments.issues:
        outputs.write_result(results["issues"], arguments.issues)
    if arguments.graph:
        from polscale_core.report.figures.network import nearest_edges

        edges = nearest_edges(results["similarity"], study.parties.look.links)
        as_graphml = arguments.graph.suffix.lower() == ".graphml"
        write_file(
            arguments.graph, graphml_bytes(results["scale"], edges) if as_graphml else csv_bytes(edges)
        )
    return notices + outputs.write_extras(study, arguments)


def chosen_study(arguments: argparse.Namespace) -> Study:
    """The inputs as a study, with the options of the scale."""
    study = inputs.load_study(arguments, "parties")
    parties, settings = study.parties, _settings(arguments, study)
    labels = {text.label for text in parties.corpus.texts}
    if missing := {*(settings.pivots or ()), *dict(settings.reference_scores)} - labels:
        raise PolScaleError(f"No usable text is called '{min(missing)}'. Choose from the texts' labels.")
    choices = parties.settings
    if settings != study.scale_settings:
        chosen = choices.choosing(settings, parties.corpus)
        # A flip belongs to its axis, and must not pass to another.
        choices = chosen if arguments.flip else replace(chosen, flipped=choices.flipped)
    choices = _taught(arguments, choices)
    if (
        getattr(arguments, "on", None)
        and replace(choices, vectors=parties.settings.vectors) != parties.settings
    ):
        raise PolScaleError(
            "With --on, the study's method stays as it is. Leave out the options that change it."
        )
    parties = replace(parties, settings=choices)
    if arguments.colour_by:
        columns = dict.fromkeys(
            ["language", *(name for text in parties.corpus.texts for name in text.metadata)]
        )
        if arguments.colour_by not in columns:
            raise PolScaleError(f"Cannot colour by {arguments.colour_by}. Choose from: {', '.join(columns)}.")
        parties = replace(parties, look=replace(parties.look, colour_by=arguments.colour_by))
    return replace(study, parties=parties)


def _taught(arguments: argparse.Namespace, choices: ScaleChoices) -> ScaleChoices:
    """With the options that say which passages count, and what they mean."""
    axis = choices.axis
    if rules := inputs.given(arguments, Dimension):
        if axis not in choices.own:
            raise PolScaleError(
                "Keywords and --relevance need your own dimension. Give one with --dimension."
            )
        choices = choices.writing(replace(choices.own[axis], **rules), axis)
    if path := arguments.corrections:
        if axis == "auto" or axis in METHODS:
            raise PolScaleError(
                "--corrections needs a built-in dimension or your own. Give one with --dimension."
            )
        choices = choices.correcting(axis, corrections_from_table(read_table(path), str(path)))
    return choices


def _option_notices(arguments: argparse.Namespace, study: Study, results: Results) -> list[Notice]:
    notices, axis = [], study.parties.settings.axis
    if (arguments.measure or arguments.vectors) and axis != "auto":
        notices.append(
            Notice("Method", "--measure and --vectors set only the graph, unless the dimension is auto.")
        )
    if (arguments.stop_words or arguments.phrases) and isinstance(study.scale_settings.axis, Named):
        notices.append(
            Notice("Method", "A named dimension reads whole passages, so the word lists were not used.")
        )
    if arguments.reference and axis != "wordscores":
        notices.append(Notice("Method", "--reference was not used: only Wordscores takes it."))
    if issue := results.summary.facts.get("covered_by"):
        notices.append(Notice("Dimension", f"A built-in one covers this issue. Try --dimension {issue}."))
    if agreement := results.summary.facts.get("agreement"):
        notices.append(Notice("Corrections", agreement))
    for row in results["translation"].itertuples() if "translation" in results else ():
        precision = f"P@1 {row.p_at_1:.1%} and P@5 {row.p_at_5:.1%} on {row.test_words} held-out words."
        notices.append(Notice(f"{row.source} to {row.target}", precision))
    return notices


def _settings(arguments: argparse.Namespace, study: Study) -> ScaleSettings:
    """The options, laid over the study's settings. One that picks the axis replaces the study's choice whole."""
    choices = inputs.given(arguments, ScaleSettings)
    choices.pop("corrections", None)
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
    for name in choices.keys() & {"stop_words", "phrases"}:
        choices[name] = [entry for file in choices[name] for entry in read_word_list(file)]
    axis = {"method": "semantic", "dimension": None, "as_published": False, "pivots": None}
    if choices.keys() & axis or ("vectors" in choices and not getattr(arguments, "on", None)):
        choices = axis | choices | {"corrections": ()}
    scores = study.parties.settings.settings(study.parties.corpus, "wordscores").reference_scores
    if choices.get("method") == "wordscores":
        choices = {"reference_scores": scores} | choices
    return replace(study.scale_settings, **choices)


def _references(texts: list[str], corpus: Corpus) -> tuple[tuple[str, float], ...]:
    scores: dict[str, float] = {}
    for text in texts:
        if Path(text).is_file():
            table = read_table(text)
            if len(columns := position_columns(table)) != 1:
                raise PolScaleError(f"{text} needs a column of labels and one column of scores that differ.")
            rows = match_rows(corpus.texts, table)
            values = parse_numbers(table[columns[0]])
            unmatched = table[values.notna()].drop(table.index[list(rows.values())], errors="ignore")
            if len(unmatched):
                raise PolScaleError(
                    f"{text} scores a text that is not there: {', '.join(unmatched.iloc[0])}."
                )
            scores |= values.iloc[list(rows.values())].set_axis(list(rows)).dropna().to_dict()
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
