"""polscale names"""

import argparse
from dataclasses import replace

from polscale_core.analysis.camps import LIST_COLUMNS, Camp, NameSettings, edits_from_list, split_names
from polscale_core.cli import job
from polscale_core.corpus import Notice
from polscale_core.readers import read_table


def run(arguments: argparse.Namespace) -> list[Notice]:
    choices = job.given(arguments, NameSettings)
    if arguments.camp:
        choices["camps"] = tuple(map(Camp.parse, arguments.camp))
    if arguments.names:
        choices |= {
            "edits": edits_from_list(read_table(arguments.names, expected=LIST_COLUMNS)),
            "listed_only": True,
        }
    study = job.load_study(arguments, "news")
    corpus, settings = study.news.corpus, replace(study.settings.names, **choices)
    with job.explaining(corpus):
        split = split_names(corpus, settings)
    job.write_result(split.table, arguments.out)
    study = replace(study, settings=replace(study.settings, names=settings))
    return [*corpus.notices, *split.notices, *job.write_extras(study, arguments)]
