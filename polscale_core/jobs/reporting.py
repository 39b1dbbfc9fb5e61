"""A study's results, with their look, as pages and the report show them."""

from collections import defaultdict

import pandas as pd

from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.jobs.results import analyses, provenance, results_of, unused_choices
from polscale_core.report.document import CHAPTERS, Report, chapter, tables
from polscale_core.report.exhibit import Shown
from polscale_core.report.figures.palette import MAX_GROUPS
from polscale_core.study.model import Parties, Study, Work

FICTION = Notice("Example", "These texts are fictional and model-written.")


def shown(work: Work, name: str) -> Shown:
    subject = ""
    if isinstance(work, Parties):
        subject = work.settings.plane_subject if name == "plane" else work.settings.axis
    return Shown(results_of(work, name), work.look, work.JOB, subject, _group_places(work))


def _group_places(work: Work) -> dict[str, int]:
    """Each value's place in its column of metadata. Where two columns share a value, the one that colours wins."""
    if not isinstance(work, Parties):
        return {}
    columns: dict[str, set[str]] = defaultdict(set)
    for text in work.corpus.texts:
        for column, value in {"language": text.language, **text.metadata}.items():
            columns[column].add(value)
    return {
        value: place
        for column in sorted(columns, key=lambda name: (name == work.look.colour_by, name == "party"))
        if len(columns[column]) <= MAX_GROUPS
        for place, value in enumerate(sorted(columns[column] - {""}))
    }


def build_report(study: Study) -> Report:
    """Raises PolScaleError only if no chapter can be made."""
    chapters, problems = [], []
    for work in study.unmixed().read().works.values():
        about_texts = [FICTION if work.is_example else None, provenance(work), *work.corpus.notices]
        notices = (*filter(None, about_texts), *unused_choices(work))
        for name in analyses(work):
            try:
                chapters.append(chapter(name, shown(work, name), notices))
                notices = ()
            except PolScaleError as error:
                problems.append(Notice(CHAPTERS[name][0], str(error), skipped=True))
    if not chapters:
        raise PolScaleError(problems[0].message if problems else "The study has no texts. Add some first.")
    return Report(chapters, problems)


def study_tables(study: Study, *, recompute: bool = False) -> dict[str, pd.DataFrame]:
    """Every table of the study's report, by the name that it has in the ZIP."""
    if recompute:
        study = study.with_works({job: work.recomputed() for job, work in study.works.items()})
    return tables(build_report(study))
