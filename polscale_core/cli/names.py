"""polscale names"""

import argparse
from dataclasses import replace

from polscale_core.analysis.camps import LIST_COLUMNS, Camp, NameSettings, edits_from_list
from polscale_core.cli import inputs, outputs
from polscale_core.corpus import Notice
from polscale_core.readers import read_table


def run(arguments: argparse.Namespace) -> list[Notice]:
    choices = inputs.given(arguments, NameSettings)
    if arguments.camp:
        choices["camps"] = tuple(map(Camp.parse, arguments.camp))
    if arguments.names:
        choices |= {
            "edits": edits_from_list(read_table(arguments.names, expected=LIST_COLUMNS)),
            "listed_only": True,
        }
    study = inputs.load_study(arguments, "news")
    study = replace(study, news=replace(study.news, settings=replace(study.name_settings, **choices)))
    results, notices = inputs.results_and_notices(study.news, "camps")
    outputs.write_result(results["names"], arguments.out)
    return notices + outputs.write_extras(study, arguments)
