"""A study's results, with their look, as pages and the report show them."""

from collections import defaultdict
from functools import cache, partial

import pandas as pd

from polscale_core.analysis.scale.difference import difference_in, groups_of
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.scale_results import as_results
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.jobs.results import analyses, provenance, results_of, unused_choices
from polscale_core.report.document import CHAPTERS, Report, chapter, tables
from polscale_core.report.exhibit import Shown
from polscale_core.report.figures.palette import MAX_GROUPS
from polscale_core.results import Results
from polscale_core.study.model import Parties, Study, Work

FICTION = Notice("Example", "These texts are fictional and model-written.")
FULLY_READ_BYTES, SLOW_BYTES, FIRST_PASSAGES = 40_000, 400_000, 1200


def shown(work: Work, name: str) -> Shown:
    results, subject = results_of(work, name), ""
    if isinstance(work, Parties):
        subject = work.settings.plane_subject if name == "plane" else work.settings.axis
    if name == "scale":
        results = _with_difference(work, results)
    return Shown(results, work.look, work.JOB, subject, _group_places(work))


def first_look(parties: Parties) -> Shown | None:
    """A rough scale in a few seconds, where the full one on a built-in dimension takes long."""
    axis, corpus = parties.settings.axis, parties.corpus
    sizes = [min(text.size, FULLY_READ_BYTES) for text in corpus.texts]
    if parties.stored or axis not in BUILT_IN_NAMES or sum(sizes) < SLOW_BYTES:
        return None
    budget = max(FIRST_PASSAGES, 4 * len(corpus))
    results = as_results(scale_texts(corpus, parties.settings.settings(corpus), budget=budget))
    return Shown(results, parties.look, parties.JOB, axis, _group_places(parties))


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


def comparable(parties: Work, results: Results) -> dict[str, str]:
    """The texts and groups that can be compared: each one's name, by what `Look.compared` keeps of it."""
    placed = set(results["scale"].dropna(subset="position")["label"])
    texts = sorted(
        (text for text in parties.corpus.texts if text.label in placed), key=lambda text: text.label
    )
    return {text.id: text.label for text in texts} | {group: group for group in groups_of(results)}


def _with_difference(parties: Work, results: Results) -> Results:
    """With the tables of the two sides that are compared. They follow from the others, so they are not stored."""
    names = comparable(parties, results) if all(parties.look.compared) else {}
    first, second = ([names[each] for each in side if each in names] for side in parties.look.compared)
    if not (first and second):
        return results
    found = cache(partial(difference_in, results, first, second))
    return results.including(
        {
            "difference": lambda: found().table.assign(verdict=found().verdict),
            "difference-passages": lambda: found().passages,
        }
    )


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
    return tables(build_report(study.recomputed() if recompute else study))
