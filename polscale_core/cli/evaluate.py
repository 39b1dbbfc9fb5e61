"""polscale evaluate"""

import argparse
from dataclasses import replace

from polscale_core.analysis.validation.evaluation import compare_with_rivals, evaluate
from polscale_core.cli import job
from polscale_core.cli.scale import scaled
from polscale_core.corpus import Notice
from polscale_core.study.known import known_for
from polscale_core.study.model import Check


def run(arguments: argparse.Namespace) -> list[Notice]:
    study, scale, notices = scaled(arguments)
    check = study.settings.check
    if arguments.gold:
        study, check = replace(study, known_positions=job.upload(arguments.gold)), Check()
    check = replace(
        check,
        column=arguments.column or check.column,
        rivals=job.listed(arguments.compare or "") or check.rivals,
    )
    study = replace(study, settings=replace(study.settings, check=check))
    known = known_for(study).positions
    evaluation = evaluate(scale, known)
    notices += [
        Notice(label, "No known position matches it.", True)
        for label in scale.table["label"]
        if label not in known
    ]
    if evaluation.flipped:
        notices.append(Notice("Method", "The axis has no direction of its own, and was flipped to fit."))
    if arguments.compare:
        job.write_result(
            compare_with_rivals(study.parties.corpus, scale.settings, check.rivals, known), arguments.out
        )
    else:
        job.write_result(evaluation.scores, arguments.out)
    return notices + job.write_extras(study, arguments)
