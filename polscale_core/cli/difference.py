"""polscale difference"""

import argparse

from polscale_core.analysis.scale.difference import difference_in
from polscale_core.cli import inputs, outputs
from polscale_core.cli.scale import chosen_study
from polscale_core.corpus import Notice
from polscale_core.files import csv_bytes, write_file


def run(arguments: argparse.Namespace) -> list[Notice]:
    study = chosen_study(arguments)
    results, notices = inputs.results_and_notices(study.parties, "scale")
    found = difference_in(results, *arguments.between)
    outputs.write_result(found.table, arguments.out)
    if arguments.evidence:
        write_file(arguments.evidence, csv_bytes(found.passages))
    return [*notices, *outputs.write_extras(study, arguments), Notice("Difference", found.verdict)]
