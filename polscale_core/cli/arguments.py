"""The command line's options. One that is left out is None, so that the settings' own default holds."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from polscale_core.choices import DIMENSIONS, KEYWORDS, MEASURES, METHODS
from polscale_core.errors import PolScaleError
from polscale_core.version import VERSION

SWITCH: dict[str, Any] = {"action": "store_true", "default": None}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PolScaleError(f"{message[:1].upper()}{message[1:]}. See '{self.prog} --help'.")


def parser() -> argparse.ArgumentParser:
    main = _Parser(prog="polscale", description="Measure politics from text. Alone, it opens the dashboard.")
    main.add_argument("--version", action="version", version=VERSION)
    main.add_argument(
        "--shared", action="store_true", help="serve several people: keep no work, open no local paths"
    )
    main.add_argument("--port", type=int, help="the dashboard's port")
    main.add_argument("--address", help="listen here instead of on loopback; this implies --shared")
    main.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a host name that browsers use"
    )
    commands = main.add_subparsers(dest="command", metavar="COMMAND")

    scale = _job(commands, "scale", "place texts on a scale")
    _scale_options(scale)
    scale.add_argument("--evidence", type=Path, metavar="CSV", help="write each text's telling passages")
    scale.add_argument(
        "--issues",
        type=Path,
        metavar="CSV",
        help="write each text's score and salience on every built-in dimension",
    )
    scale.add_argument(
        "--graph", type=Path, metavar="FILE", help="write the similarity graph: .graphml or .csv"
    )

    scale.add_argument(
        "--on",
        type=Path,
        metavar="STUDY",
        help="place the inputs on this study's scale, without moving its texts",
    )

    difference = _job(commands, "difference", "say whether two texts or groups really differ")
    _scale_options(difference)
    difference.add_argument(
        "--between",
        nargs=2,
        required=True,
        metavar=("FIRST", "SECOND"),
        help="labels, or groups as COLUMN=VALUE",
    )
    difference.add_argument(
        "--evidence", type=Path, metavar="CSV", help="write the passages that separate them"
    )

    names = _job(commands, "names", "split the people in the news into camps")
    add = names.add_argument_group("method").add_argument
    add(
        "--alpha",
        type=float,
        metavar="A",
        help="0 to 1: the weight of blocks where two people are not together",
    )
    add("--beta", type=float, metavar="B", help="0 to 1: the off-topic threshold")
    add("--top", type=int, metavar="N", help="how many people")
    add("--block", choices=["paragraph", "article"], help="what counts as appearing together")
    add("--as-published", **SWITCH, help="the exact method of Chen & Wu (2010)")
    add(
        "--camp",
        action="append",
        metavar="NAME=WORD,...",
        help="a camp's name and words; give it for each camp",
    )
    add(
        "--camp-count",
        type=int,
        metavar="K",
        help="how many camps to look for without --camp; 2 unless given",
    )
    add("--axis", type=int, metavar="N", help="use the second or third strongest split")
    add(
        "--names",
        type=Path,
        metavar="TABLE",
        help="your own list of people, with the columns name and spellings",
    )
    add("--pipeline", metavar="NAME", help="a spaCy pipeline of your own: an installed name, or a folder")

    evaluate = _job(commands, "evaluate", "compare a scale with known positions")
    _scale_options(evaluate)
    evaluate.add_argument("--gold", type=Path, metavar="TABLE", help="the known positions")
    evaluate.add_argument(
        "--column", help="their column, or one of groups; without --gold, a column of the texts' metadata"
    )
    evaluate.add_argument("--country", help="the country of the texts that name none")
    evaluate.add_argument("--year", type=int, help="the year of the texts that have none")
    evaluate.add_argument(
        "--match", action="append", metavar="LABEL=ROW", help="correct a match; row 0 is none"
    )
    evaluate.add_argument("--matches", type=Path, metavar="CSV", help="write each text's row in --gold")
    evaluate.add_argument(
        "--compare",
        metavar="NAME,...",
        help="any of aggregation, alignment, passage, published, wordfish, wordshoal, wordscores, left-right",
    )

    report = commands.add_parser("report", help="write the report of a saved study")
    report.add_argument("study", type=Path, metavar="STUDY")
    report.add_argument("--out", dest="report", type=Path, required=True, metavar="HTML", help="the report")
    _bundles(report)
    return main


def _job(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    job = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
    job.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders, or one saved study"
    )
    job.add_argument("--out", type=Path, metavar="CSV", help="the result; standard output by default")
    job.add_argument("--report", type=Path, metavar="HTML", help="write the report")
    _bundles(job)
    job.add_argument("--save", type=Path, metavar="STUDY", help="write a .polscale study")
    job.add_argument(
        "--save-everything",
        action="store_true",
        help="with --save: also the files as they came, and all that was filtered out or skipped",
    )
    add = job.add_argument_group("reading").add_argument
    add("--metadata", type=Path, metavar="TABLE", help="a table with a row for each file")
    for role in ("text", "party", "speaker", "date", "language"):
        add(f"--{role}-column", metavar="NAME", help=f"the column that holds the {role}")
    add(
        "--group-by",
        action="append",
        metavar="COLUMN,...",
        help="pool rows by these; '' for a text in each row",
    )
    add("--filter", action="append", metavar="COLUMN=VALUE,...", help="keep only these rows")
    add("--language", metavar="CODE", help="the language of every text, instead of detecting it")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February")
    add("--keep-copies", action="store_true", default=None, help="count an article each time it is repeated")
    return job


def _bundles(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--recompute", action="store_true", help="compute anew, instead of using a study's saved numbers"
    )
    command.add_argument("--tables", type=Path, metavar="ZIP", help="write all tables and charts")
    command.add_argument("--charts", type=Path, metavar="FOLDER", help="write each chart as HTML")


def _scale_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("method").add_argument
    add(
        "--dimension",
        metavar="NAME",
        help=f"{', '.join(DIMENSIONS)}, or a table of statements; left-right by default",
    )
    add(
        "--corrections",
        type=Path,
        metavar="TABLE",
        help="teach the dimension: the columns passage and verdict",
    )
    add(
        "--relevance",
        type=float,
        metavar="R",
        help="above 0, up to 1: what a passage needs on your own dimension",
    )
    for name, rule in KEYWORDS.items():
        add(f"--{name.replace('_', '-')}", metavar="WORD,...", help=f"{rule.lower()} one of these")
    add("--measure", choices=list(MEASURES), help="sets the graph, and the scale under --dimension auto")
    add("--as-published", **SWITCH, help="the exact method of Glavaš et al. (2017)")
    add("--pivots", nargs=2, metavar=("LOW", "HIGH"), help="the labels of the texts at -1 and +1")
    add("--flip", **SWITCH, help="reverse the axis")
    add("--method", choices=list(METHODS))
    add(
        "--reference",
        action="append",
        metavar="LABEL=SCORE",
        help="a Wordscores reference; repeat it, or give a table",
    )
    add(
        "--vectors",
        action="append",
        metavar="[LANGUAGE=]FILE",
        help="your own word vectors; repeat it for each language",
    )
    add(
        "--dictionary", action="append", type=Path, metavar="TABLE", help="word pairs that join those vectors"
    )
    lists: dict[str, Any] = {"action": "append", "type": Path, "metavar": "FILE"}
    add("--stop-words", **lists, help="a list of words not to count")
    add("--phrases", **lists, help="a list of phrases to count as one word, or a Chinese user dictionary")
    add("--no-intervals", dest="intervals", action="store_false", default=None, help="skip the bootstrap")
    add("--seed", type=int, help="the bootstrap's seed")
    add("--colour-by", metavar="COLUMN", help="colour the charts by a metadata column")
