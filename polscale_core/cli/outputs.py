"""Check and write a command's outputs."""

import argparse
import re
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes, write_file
from polscale_core.study.model import Study
from polscale_core.study.signature import is_study

OUTPUTS = ("out", "report", "tables", "evidence", "issues", "matches", "graph", "save", "charts")
PRINTABLE = ("out", "evidence", "issues", "matches")  # The CSV tables, for which "-" is standard output.
SIDE_INPUTS = (
    "on",
    "stop_words",
    "phrases",
    "metadata",
    "dimension",
    "reference",
    "vectors",
    "dictionary",
    "gold",
    "names",
    "corrections",
)
# How each kind of output begins. Among the inputs, only such a file is an earlier result that may be replaced.
_OUR_OUTPUT = re.compile(
    rb"\xef\xbb\xbf(label,(language,position|toward,|dimension,|row,how)|source,target,similarity|name,camp,loading"
    rb"|first,second,measure,|metric,value,low|method,texts,)"
    rb"|<\?xml[^>]*>\s*<graphml|PK.{28}(scale|names)\.csv|.*<title>PolScale|.*window\.PlotlyConfig",
    re.DOTALL,
)


def paths_of(arguments: argparse.Namespace, options: Iterable[str]) -> set[Path]:
    values = [getattr(arguments, name, None) or [] for name in options]
    given = [str(each) for value in values for each in (value if isinstance(value, list) else [value])]
    # --vectors may put a language before its file.
    return {Path(form).resolve() for each in given for form in (each, each.partition("=")[2]) if form}


def check_outputs(arguments: argparse.Namespace) -> None:
    """Fail before the long work. No output may take the place of an input, or of another output."""
    _check_printed(arguments)
    inputs = [path for path in paths_of(arguments, ["inputs", "study", *SIDE_INPUTS]) if path.exists()]
    taken: set[str] = set()
    for name in OUTPUTS:
        path = getattr(arguments, name, None)
        if path is None or str(path) == "-" or path.is_char_device():
            continue
        # Some file systems ignore case.
        if (place := str(path.resolve()).casefold()) in taken:
            raise PolScaleError(f"Two outputs would be written to {path}. Give each its own name.")
        taken.add(place)
        if name != "charts" and not path.parent.is_dir():
            raise PolScaleError(f"There is no folder {path.parent}. Create it, or choose another place.")
        if path.exists() and path.is_dir() != (name == "charts"):
            raise PolScaleError(f"{path} is a {'folder' if path.is_dir() else 'file'}. Choose another name.")
        if not (name == "save" and is_study(path)):
            _check_not_input(path, inputs, is_folder=name == "charts")


def _check_printed(arguments: argparse.Namespace) -> None:
    printed = [name for name in OUTPUTS if str(getattr(arguments, name, None)) == "-"]
    if not set(printed).issubset(PRINTABLE):
        raise PolScaleError(
            "A study, report, graph, ZIP or chart cannot go to standard output. Give it a name."
        )
    if len(printed) > 1 or (printed and arguments.out is None):
        raise PolScaleError("Two tables would go to standard output. Give one a file, as with --out.")


def _check_not_input(path: Path, inputs: list[Path], *, is_folder: bool) -> None:
    for file in path.rglob("*") if is_folder and path.is_dir() else [path]:
        if not file.is_file():
            continue
        with file.open("rb") as stream:
            is_ours = _OUR_OUTPUT.match(stream.read(600))
        in_folder = any(file.resolve().is_relative_to(each) for each in inputs if each.is_dir())
        if any(map(file.samefile, inputs)) or (in_folder and not is_ours):
            raise PolScaleError(f"{file} is one of the inputs. Choose another place for the output.")


def write_result(table: pd.DataFrame, out: Path | None) -> None:
    if out is None or str(out) == "-":
        sys.stdout.buffer.write(csv_bytes(table).decode("utf-8-sig").encode())
    else:
        write_file(out, csv_bytes(table))


def write_extras(study: Study, arguments: argparse.Namespace) -> list[Notice]:
    """The study, the report, the tables and the charts, where they were asked for."""
    if save := getattr(arguments, "save", None):
        from polscale_core.jobs.saving import save_study

        # Saving a study over itself must lose nothing of it.
        everything = arguments.save_everything or save.resolve() in paths_of(arguments, ["inputs", "on"])
        write_file(save, partial(save_study, study, everything=everything))
    if not (arguments.report or arguments.tables or arguments.charts):
        return []
    from polscale_core.jobs.reporting import build_report
    from polscale_core.report.document import chart_pages, report_html, tables_zip

    report = build_report(study)
    if arguments.charts:
        pages = {arguments.charts / name: page for name, page in chart_pages(report)}
        if clashes := {path.resolve() for path in pages} & paths_of(arguments, OUTPUTS):
            raise PolScaleError(f"Two outputs would be written to {min(clashes)}. Give each its own name.")
        arguments.charts.mkdir(parents=True, exist_ok=True)
        for path, page in pages.items():
            write_file(path, page.encode())
    if arguments.report:
        write_file(arguments.report, report_html(report).encode())
    if arguments.tables:
        write_file(arguments.tables, tables_zip(report))
    return list(report.problems)
