"""polscale evaluate"""

import argparse
from dataclasses import replace

from polscale_core.cli import inputs, outputs
from polscale_core.cli.scale import chosen_study
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.jobs.results import analyses, known_positions
from polscale_core.readers import Upload
from polscale_core.study.model import Parties


def run(arguments: argparse.Namespace) -> list[Notice]:
    study = chosen_study(arguments)
    if not (arguments.gold or arguments.column or "validation" in analyses(study.parties)):
        raise PolScaleError("There are no known positions to compare with. Give a table of them with --gold.")
    parties = study.parties.with_known(Upload.of(arguments.gold)) if arguments.gold else study.parties
    check = parties.check
    if arguments.column:
        check = replace(check, columns=check.columns | {parties.settings.axis: arguments.column})
    if arguments.compare:
        check = replace(check, rivals=inputs.listed(arguments.compare))
    check = replace(
        check,
        country=arguments.country or check.country,
        year=arguments.year or check.year,
        rows=check.rows | dict(_correction(each, parties) for each in arguments.match or ()),
    )
    study = replace(study, parties=replace(parties, check=check))
    if arguments.matches:
        outputs.write_result(known_positions(study.parties).listing, arguments.matches)
    results, more = inputs.results_and_notices(study.parties, "validation")
    _, notices = inputs.results_and_notices(study.parties, "scale")
    outputs.write_result(results["comparison" if arguments.compare else "agreement"], arguments.out)
    return [*dict.fromkeys(notices + more), *outputs.write_extras(study, arguments)]


def _correction(given: str, parties: Parties) -> tuple[str, int]:
    label, _, row = given.rpartition("=")
    ids = {text.label: text.id for text in parties.corpus.texts}
    if label not in ids or not row.isdecimal() or int(row) > len(known_positions(parties).table):
        raise PolScaleError(
            f"--match {given} needs a text's label and the number of a row, counted below the header."
        )
    return ids[label], int(row) - 1
