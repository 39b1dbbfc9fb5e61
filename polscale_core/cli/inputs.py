"""From a command's arguments to a study."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pyarrow

from polscale_core.cli.outputs import OUTPUTS, SIDE_INPUTS, check_outputs, paths_of
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.jobs.results import provenance, results_of, unused_choices
from polscale_core.readers import ReadOptions, Upload, read, uploads_from
from polscale_core.results import Results
from polscale_core.study.collection import Collection
from polscale_core.study.model import Study, Work
from polscale_core.study.signature import is_study
from polscale_core.text.language import release_identifier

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


def load_study(arguments: argparse.Namespace, job: str) -> Study:
    """A saved study, or a new one in which `job` has the inputs."""
    check_outputs(arguments)
    choices = given(arguments, ReadOptions)
    if arguments.group_by:
        choices["group_by"] = listed(",".join(arguments.group_by))
    if arguments.filter:
        choices["filters"] = tuple(named_list(text, "--filter") for text in arguments.filter)
    # An earlier run's output, or the known positions, may lie in the folder of texts.
    others = paths_of(arguments, [*OUTPUTS, *SIDE_INPUTS])
    if getattr(arguments, "on", None):
        return _with_placed(arguments, choices, others)
    if any(map(is_study, arguments.inputs)):
        if len(arguments.inputs) > 1 or choices or arguments.metadata:
            raise PolScaleError("A study holds its texts already. Give it alone, with no reading options.")
        return saved_study(arguments.inputs[0], arguments)
    options, articles = ReadOptions(**choices), job == "news"
    found = read(arguments.inputs, options, metadata=arguments.metadata, articles=articles, ignore=others)
    if sum(text.size for text in found.texts) > LARGE_BYTES:
        release_identifier()
        pyarrow.default_memory_pool().release_unused()
    texts = Collection(articles, earlier=found, options=options, found=found)
    if arguments.save and arguments.save_everything:
        metadata = Upload.of(arguments.metadata) if arguments.metadata else None
        texts = Collection(
            articles, uploads_from(arguments.inputs, others), metadata=metadata, options=options, found=found
        )
    return Study().with_works({job: replace(Study().works[job], texts=texts)})


def _with_placed(arguments: argparse.Namespace, choices: dict[str, Any], others: set[Path]) -> Study:
    from polscale_core.jobs.placing import with_placed

    if any(map(is_study, arguments.inputs)):
        raise PolScaleError("With --on, the inputs are the new texts. Give files or a folder, not a study.")
    study = saved_study(arguments.on, arguments)
    new = study.parties.texts.read_later(
        arguments.inputs, choices, metadata=arguments.metadata, ignore=others
    )
    return replace(study, parties=with_placed(study.parties, new))


def saved_study(path: Path, arguments: argparse.Namespace) -> Study:
    from polscale_core.study.storage import open_study

    study = open_study(path).read()
    return study.recomputed() if arguments.recompute else study


def results_and_notices(work: Work, name: str) -> tuple[Results, list[Notice]]:
    with _explaining(work.corpus):
        results = results_of(work, name)
    origin = provenance(work)
    if origin and work.stored:
        origin = replace(origin, message=f"{origin.message} For new ones, add --recompute.")
    return results, [
        *filter(None, [origin]),
        *work.corpus.notices,
        *unused_choices(work),
        *results.summary.notices,
    ]


@contextmanager
def _explaining(corpus: Corpus) -> Iterator[None]:
    """If the job stops, its one line also says what was skipped, which is often the cause."""
    try:
        yield
    except PolScaleError as error:
        skipped = [str(notice) for notice in corpus.notices if notice.skipped]
        if len(skipped) > NAMED_SKIPS:
            skipped[NAMED_SKIPS:] = [f"{len(skipped) - NAMED_SKIPS} more were skipped."]
        raise PolScaleError(" ".join([str(error), *skipped])) from error
