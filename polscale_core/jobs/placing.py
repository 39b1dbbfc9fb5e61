"""Place new texts on a study's scale, without moving the old ones."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from polscale_core.analysis.scale.anchoring import anchors_of
from polscale_core.analysis.scale.result import Scale
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.files import write_file
from polscale_core.jobs.results import results_of
from polscale_core.jobs.saving import save_study
from polscale_core.readers import Inputs, ReadOptions
from polscale_core.study.collection import Collection
from polscale_core.study.model import Parties, Study
from polscale_core.study.scale_choices import ScaleChoices
from polscale_core.study.storage import open_study


def place_texts(
    new: Corpus | Inputs, on: Scale | Study | Path | str, *, save: Path | str | None = None
) -> Scale:
    """The scale `on`, with its numbers as they are, and the `new` texts placed on it.

    `on` is a scale, a study or a study's file. `save` writes a study that can take more texts in turn.
    """
    study = _as_study(on).read()
    corpus = new if isinstance(new, Corpus) else study.parties.texts.read_later(new)
    study = replace(study, parties=with_placed(study.parties, corpus))
    both = replace(study.parties.corpus, group_by=study.parties.texts.options.group_by)
    scale = scale_texts(both, study.scale_settings)
    if save:
        write_file(Path(save), partial(save_study, study, everything=bool(study.parties.texts.uploads)))
    return scale


def with_placed(parties: Parties, new: Corpus) -> Parties:
    """The numbers that the job shows now, saved or computed, become the anchors of their axes."""
    if not parties.texts:
        raise PolScaleError("The study has no party texts, so it has no scale to place texts on.")
    if not new.texts:
        raise PolScaleError(" ".join(["There is no new text to place.", *map(str, new.notices[:3])]))
    choices, corpus, tables = parties.settings, parties.corpus, {}
    if choices.plane:
        with suppress(PolScaleError):  # That view may never have had a result.
            plane = results_of(parties, "plane")
            tables = {
                choices.plane[0] or choices.axis: plane["across"],
                choices.plane[1] or choices.axis: plane["up"],
            }
    tables[choices.axis] = results_of(parties, "scale")["scale"]
    anchors = {
        axis: anchors_of(table, corpus.texts, choices.settings(corpus, axis))
        for axis, table in tables.items()
    }
    settings = replace(choices, anchors=choices.anchors | anchors)
    return replace(parties, texts=parties.texts.placing(new), settings=settings, saved=None)


def refitted(parties: Parties) -> Parties:
    """With the scale fitted anew on all texts."""
    return replace(parties.recomputed(), texts=parties.texts.as_one_batch())


def _as_study(source: Scale | Study | Path | str) -> Study:
    if not isinstance(source, Scale):
        return source if isinstance(source, Study) else open_study(source)
    corpus, settings = source.corpus, source.settings
    choices = ScaleChoices().choosing(settings, corpus)
    choices = replace(choices, anchors={choices.axis: settings.anchors} if settings.anchors else {})
    texts = Collection(earlier=corpus, options=ReadOptions(group_by=corpus.group_by), found=corpus)
    return Study(Parties(texts, choices))
