"""The methods paragraph of a scale, which says what was run."""

from polscale_core.analysis.scale.anchoring import FIXED
from polscale_core.analysis.scale.lessons import teaching_said
from polscale_core.analysis.scale.measures import borrows_passages
from polscale_core.analysis.scale.result import Scale
from polscale_core.models.conversion import SMALL
from polscale_core.settings.scale import Named, Wordscores
from polscale_core.text.language import LANGUAGE_NAMES
from polscale_core.version import VERSION as POLSCALE


def scale_methods(scale: Scale) -> str:
    """The fit says what it did. Added here is what it cannot know: labels, the flip and the graph."""
    settings, table = scale.settings, scale.placed
    languages = ", ".join(sorted(LANGUAGE_NAMES.get(code, code) for code in set(table["language"])))
    said = [f"PolScale {POLSCALE} placed {len(table)} texts ({languages}; {table['words'].sum():,} words)."]
    if silent := len(scale.table) - len(table):
        said.append(f"Another {silent} said nothing on this, and got no position.")
    axis = settings.axis
    if isinstance(axis, Named):
        poles = axis.poles
        origin = "built-in, model-written" if isinstance(axis.dimension, str) else "analyst's"
        said.append(
            f"The dimension ({poles.title}) is described by the {origin} statements listed below, {len(poles.low)} "
            f"for the low pole and {len(poles.high)} for the high pole."
        )
    said += [*scale.fit.said, *teaching_said(scale)]
    if isinstance(axis, Wordscores):
        said.append(
            f"The references were {'; '.join(f'{label} = {score:g}' for label, score in axis.references)}."
        )
    if scale.pivots:
        origin = "chosen by the analyst" if settings.pivots else "the least similar texts"
        said.append(f"The pivots were {origin}: {scale.pivots[0]} and {scale.pivots[1]}.")
    lists = settings.word_lists
    if lists.stop_words:
        said.append(f"The analyst's stop words ({len(lists.stop_words):,}) were not counted.")
    if lists.phrases:
        said.append(f"Each of the analyst's phrases ({len(lists.phrases):,}) counted as one word.")
    said += [notice.message for notice in scale.method_notices if notice.subject == FIXED]
    if settings.flip:
        said.append("The axis was reversed.")
    removed = "" if settings.as_published else ", with differences between languages removed"
    said.append(
        f"The graph follows Glavaš, Nanni & Ponzetto (2017), using {settings.measure} similarity{removed}."
    )
    if settings.vectors:
        said.append("The graph's word vectors were the analyst's own.")
    if _used_encoder(scale):
        said.append(f"The sentence encoder was {SMALL.name}, revision {SMALL.revision}, in 8-bit precision.")
    return " ".join(said)


def _used_encoder(scale: Scale) -> bool:
    settings, own = scale.settings, scale.settings.vectors
    if own is None or isinstance(settings.axis, Named) or settings.measure == "passage":
        return True
    unpaired = {language for language, _ in own.files} - {own.target, *(pair[0] for pair in own.dictionary)}
    return bool(unpaired) or borrows_passages(scale.index, settings.measure, settings.as_published)
