"""polscale difference"""

import argparse
from dataclasses import replace

from polscale_core.analysis.scale.difference import difference_in, groups_of, labels_of
from polscale_core.cli import inputs, outputs
from polscale_core.cli.scale import chosen_study
from polscale_core.corpus import Notice


def run(arguments: argparse.Namespace) -> list[Notice]:
    study = chosen_study(arguments)
    results, notices = inputs.results_and_notices(study.parties, "scale")
    found = difference_in(results, *arguments.between)
    outputs.write_result(found.table, arguments.out)
    if arguments.evidence:
        outputs.write_result(found.passages, arguments.evidence)
    # The report, the tables and the saved study show this difference too.
    ids = {text.label: text.id for text in study.parties.corpus.texts}
    first, second = (
        (side,) if side in groups_of(results) else tuple(ids[label] for label in labels_of(results, side))
        for side in arguments.between
    )
    look = replace(study.parties.look, compared=(first, second))
    study = replace(study, parties=replace(study.parties, look=look))
    return [*notices, *outputs.write_extras(study, arguments), Notice("Difference", found.verdict)]
