"""polscale evaluate"""

import argparse
from dataclasses import replace

from polscale_core.cli import inputs, outputs
from polscale_core.cli.scale import chosen_study
from polscale_core.corpus import Notice


def run(arguments: argparse.Namespace) -> list[Notice]:
    study = chosen_study(arguments)
    parties = study.parties.with_known(inputs.upload(arguments.gold)) if arguments.gold else study.parties
    check = parties.check
    if arguments.column:
        check = replace(check, columns=check.columns | {parties.settings.axis: arguments.column})
    if arguments.compare:
        check = replace(check, rivals=inputs.listed(arguments.compare))
    study = replace(study, parties=replace(parties, check=check))
    _, notices = inputs.results_and_notices(study.parties, "scale")
    results, more = inputs.results_and_notices(study.parties, "validation")
    outputs.write_result(results["comparison" if arguments.compare else "agreement"], arguments.out)
    return [*dict.fromkeys(notices + more), *outputs.write_extras(study, arguments)]
