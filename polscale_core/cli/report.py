"""polscale report"""

import argparse

from polscale_core.cli import job
from polscale_core.corpus import Notice


def run(arguments: argparse.Namespace) -> list[Notice]:
    job.check_outputs(arguments)
    return job.write_extras(job.saved_study(arguments.study), arguments)
