"""polscale names"""

import argparse
from dataclasses import replace

from polscale_core.analysis.camps import LIST_COLUMNS, Camp, NameSettings, with_list
from polscale_core.cli import inputs, outputs
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers import read_table


def run(arguments: argparse.Namespace) -> list[Notice]:
    choices = inputs.given(arguments, NameSettings)
    if arguments.camp:
        choices["camps"] = tuple(map(Camp.parse, arguments.camp))
    if arguments.camp and arguments.camp_count not in (None, len(arguments.camp)):
        raise PolScaleError(
            f"--camp-count is {arguments.camp_count}, but --camp is given {len(arguments.camp)} times."
        )
    if arguments.camp_count and not arguments.camp:
        choices["camps"] = ()  # Or a study's own camps would set the number.
    study = inputs.load_study(arguments, "news")
    settings = replace(study.name_settings, **choices)
    if arguments.names:
        settings = with_list(settings, read_table(arguments.names, expected=LIST_COLUMNS))
    study = replace(study, news=replace(study.news, settings=settings))
    results, notices = inputs.results_and_notices(study.news, "camps")
    outputs.write_result(results["names"], arguments.out)
    return notices + outputs.write_extras(study, arguments)
