"""What the commands share: reading the inputs, and writing the outputs."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes, write_file
from polscale_core.readers import ReadOptions, Upload, read
from polscale_core.study.model import Collection, Study
from polscale_core.text.language import release_identifier

OUTPUTS = ("out", "report", "tables", "evidence", "graph", "save")
SIDE_INPUTS = ("metadata", "dimension", "reference", "vectors", "dictionary", "gold", "names")
NAMED_SKIPS = 3
LARGE_BYTES = 100_000_000  # Beyond this, the memory that reading used is worth giving back.


def given(arguments: argparse.Namespace, settings: type) -> dict[str, Any]:
    """The options that were given and are fields of `settings`."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("，", ",").split(","))))


def named_list(text: str, option: str) -> tuple[str, tuple[str, ...]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise PolScaleError(f"{option} {text} has no '='. Write it as NAME=VALUE,VALUE.")
    return name.strip(), listed(values)


def upload(path: Path) -> Upload:
    return Upload(path.name, path.read_bytes())


def load_study(arguments: argparse.Namespace, field: str) -> Study:
    """A saved study, or a new one whose collection `field` holds the inputs."""
    check_outputs(arguments)
    choices = given(arguments, ReadOptions)
    if arguments.group_by:
        choices["group_by"] = listed(",".join(arguments.group_by))
    if arguments.filter:
        choices["filters"] = tuple(named_list(text, "--filter") for text in arguments.filter)
    if any(path.suffix == ".polscale" for path in arguments.inputs):
        if len(arguments.inputs) > 1 or choices or arguments.metadata:
            raise PolScaleError("A study holds its texts already. Give it alone, with no reading options.")
        return saved_study(arguments.inputs[0])
    options = ReadOptions(**choices)
    # An earlier run's output, or the known positions, may lie in the folder of texts.
    others = _paths(arguments, [*OUTPUTS, *SIDE_INPUTS])
    found = read(
        arguments.inputs, options, metadata=arguments.metadata, articles=field == "news", ignore=others
    )
    if sum(text.size for text in found.texts) > LARGE_BYTES:
        release_identifier()
        pyarrow.default_memory_pool().release_unused()
    collection = Collection(options=options, found=found)
    if arguments.save:
        metadata = arguments.metadata and upload(arguments.metadata)
        collection = Collection(tuple(_uploads(arguments.inputs, others)), metadata, options, found)
    return Study(news=collection) if field == "news" else Study(parties=collection)


def saved_study(path: Path) -> Study:
    from polscale_core.study.storage import open_study

    return open_study(path).read()


def _uploads(inputs: list[Path], others: set[Path]) -> Iterator[Upload]:
    for path in inputs:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            inside = file.relative_to(path)
            if (
                file.is_file()
                and file.resolve() not in others
                and not any(step.startswith(".") for step in inside.parts)
            ):
                yield Upload(inside.as_posix() if path.is_dir() else file.name, file.read_bytes())


def _paths(arguments: argparse.Namespace, options: Iterable[str]) -> set[Path]:
    values = [getattr(arguments, name, None) or [] for name in options]
    return {
        Path(each).resolve() for value in values for each in (value if isinstance(value, list) else [value])
    }


def check_outputs(arguments: argparse.Namespace) -> None:
    """Fail before the long work, and never write over an input."""
    inputs = _paths(arguments, ["inputs", "study", *SIDE_INPUTS])
    for name in OUTPUTS:
        if path := getattr(arguments, name, None):
            updates_study = name == "save" and path.suffix == ".polscale"
            if path.resolve() in inputs and path.exists() and not updates_study:
                raise PolScaleError(f"{path} is one of the inputs. Choose another name for the output.")
            if not path.parent.is_dir():
                raise PolScaleError(f"There is no folder {path.parent}. Create it, or choose another place.")


@contextmanager
def explaining(corpus: Corpus) -> Iterator[None]:
    """If the job stops, its one line also says what was skipped, which is often the cause."""
    try:
        yield
    except PolScaleError as error:
        skipped = [str(notice) for notice in corpus.notices if notice.skipped]
        more = [f"{len(skipped) - NAMED_SKIPS} more were skipped."] * (len(skipped) > NAMED_SKIPS)
        raise PolScaleError(" ".join([str(error), *skipped[:NAMED_SKIPS], *more])) from error


def write_result(table: pd.DataFrame, out: Path | None) -> None:
    if out is None or str(out) == "-":
        sys.stdout.buffer.write(csv_bytes(table).decode("utf-8-sig").encode())
    else:
        write_file(out, csv_bytes(table))


def write_extras(study: Study, arguments: argparse.Namespace) -> list[Notice]:
    """The study, the report, the tables and the charts, where they were asked for."""
    if getattr(arguments, "save", None):
        from polscale_core.study.storage import write_study

        write_file(arguments.save, partial(write_study, study))
    if not (arguments.report or arguments.tables or arguments.charts):
        return []
    from polscale_core.report.document import build_report, chart_pages, report_html, tables_zip

    report = build_report(study)
    if arguments.report:
        write_file(arguments.report, report_html(report).encode())
    if arguments.tables:
        write_file(arguments.tables, tables_zip(report))
    if arguments.charts:
        arguments.charts.mkdir(parents=True, exist_ok=True)
        for name, page in chart_pages(report):
            write_file(arguments.charts / name, page.encode())
    return list(report.problems)
