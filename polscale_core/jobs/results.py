"""The results of a study: the stored ones while they hold, and otherwise computed."""

from collections.abc import Callable
from typing import Any

from polscale_core.analysis.scale_results import plane_results, scale_results
from polscale_core.analysis.validation.known import Known, match_known
from polscale_core.analysis.validation_results import validation_results
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.models.own_vectors import stamps
from polscale_core.results import Results
from polscale_core.study.model import News, Parties, Work
from polscale_core.version import VERSION


def results_of(work: Work, name: str) -> Results:
    """`name` is one of `analyses(work)`. Stored and computed numbers are never mixed."""
    if not (stored := work.stored):
        return _ANALYSES[name](work)
    if name not in stored:
        raise PolScaleError("This result was not saved with the study. Recompute to see it.")
    return stored[name]


def analyses(work: Work) -> list[str]:
    if not work.texts:
        return []
    if not isinstance(work, Parties):
        return ["camps"]
    wanted = {
        "scale": True,
        "plane": work.settings.plane,
        "validation": work.known or work.settings.axis in work.check.columns,
    }
    return [name for name, is_wanted in wanted.items() if is_wanted]


def provenance(work: Work) -> Notice | None:
    """Where the numbers of a study that was opened come from."""
    if work.saved is None or not work.texts:
        return None
    version = work.saved.version
    if work.stored:
        return Notice("Saved numbers", f"These are the numbers that PolScale {version} saved with the study.")
    if work.saved.results:
        cause = f"The texts or settings have changed since PolScale {version} saved this study"
    elif version != VERSION:
        cause = f"This study comes from PolScale {version}, and has no saved numbers"
    else:
        return None
    return Notice("Recomputed", f"{cause}. PolScale {VERSION} computed these, and they may differ.")


def unused_choices(work: Work) -> list[Notice]:
    """Pivots, reference scores and corrections wait for a text that is left out. The analyst is told."""
    if not isinstance(work, Parties):
        return []
    choices, in_use = work.settings, {text.id for text in work.corpus.texts}
    if choices.axis == "auto" and len(choices.pivots) == 2 and not in_use.issuperset(choices.pivots):
        return [
            Notice(
                "Pivots", "One that you chose is not in use now, so the two least alike texts are the pivots."
            )
        ]
    if choices.axis == "wordscores" and not in_use.issuperset(choices.references):
        return [Notice("Reference scores", "Some are for texts that are not in use now, and do not count.")]
    if choices.corrections_in(work.corpus).get(choices.axis) != choices.corrections.get(choices.axis):
        return [Notice("Corrections", "Some are of texts that are not in use now, and do not count.")]
    return []


def known_positions(parties: Parties) -> Known:
    axis, check = parties.settings.axis, parties.check
    return match_known(
        parties.known,
        parties.corpus,
        parties.texts.found,
        dimension=axis,
        column=check.columns.get(axis),
        corrections=check.rows,
        country=check.country,
        year=check.year,
    )


def _scale(parties: Parties) -> Results:
    settings = parties.settings.settings(parties.corpus)
    return _remembered(scale_results, parties.corpus, settings, files=stamps(settings.vectors))


def _plane(parties: Parties) -> Results:
    across, up = (parties.settings.settings(parties.corpus, axis) for axis in parties.settings.plane or ())
    return _remembered(plane_results, parties.corpus, across, up, files=stamps(across.vectors))


def _validation(parties: Parties) -> Results:
    settings = parties.settings.settings(parties.corpus)
    references = parties.settings.settings(parties.corpus, "wordscores").reference_scores
    return validation_results(
        parties.corpus, settings, known_positions(parties), parties.check.rivals, references
    )


def _camps(news: News) -> Results:
    from polscale_core.analysis.camp_results import camp_results

    return _remembered(camp_results, news.corpus, news.settings, news.known)


@remembered(12)
def _remembered(
    analysis: Callable[..., Results], corpus: Corpus, *settings: Any, files: object = ()
) -> Results:
    """`files` tells apart the states of any files that the settings name."""
    return analysis(corpus, *settings)


_ANALYSES: dict[str, Callable[[Any], Results]] = {
    "scale": _scale,
    "plane": _plane,
    "validation": _validation,
    "camps": _camps,
}
