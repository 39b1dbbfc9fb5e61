"""polscale report"""

import argparse

from polscale_core.cli import inputs, outputs
from polscale_core.corpus import Notice
from polscale_core.jobs.results import provenance


def run(arguments: argparse.Namespace) -> list[Notice]:
    outputs.check_outputs(arguments)
    study = inputs.saved_study(arguments.study, arguments)
    origins = dict.fromkeys(filter(None, map(provenance, study.works.values())))
    return [*origins, *outputs.write_extras(study, arguments)]
