"""The methods paragraphs, which say what was run."""

from polscale_core.analysis.camps import NameSplit
from polscale_core.analysis.scale.counting import REFITS
from polscale_core.analysis.scale.named import passages_per_text
from polscale_core.analysis.scale.result import Scale
from polscale_core.methods.bootstrap import resample_count
from polscale_core.models.conversion import MODEL, REVISION
from polscale_core.models.pipelines import VERSION, default_pipeline
from polscale_core.settings.scale import Named, Wordfish, Wordscores
from polscale_core.text.language import LANGUAGE_NAMES
from polscale_core.version import VERSION as POLSCALE


def scale_methods(scale: Scale) -> str:
    settings, table = scale.settings, scale.table
    languages = ", ".join(sorted(LANGUAGE_NAMES.get(code, code) for code in set(table["language"])))
    said = [f"PolScale {POLSCALE} placed {len(table)} texts ({languages}; {table['words'].sum():,} words)."]
    axis = settings.axis
    if isinstance(axis, Wordfish):
        said.append(
            "Positions are Wordfish estimates (Slapin & Proksch 2008), from words in two or more texts."
        )
    elif isinstance(axis, Wordscores):
        references = "; ".join(f"{label} = {score:g}" for label, score in axis.references)
        said.append(
            f"Positions are raw Wordscores (Laver, Benoit & Garry 2003), with the references {references}."
        )
    elif isinstance(axis, Named):
        poles = axis.poles
        origin = "built-in, model-written" if isinstance(axis.dimension, str) else "analyst's"
        said.append(
            f"The dimension ({poles.title}) is defined by the {origin} statements listed below, {len(poles.low)} "
            f"for the low pole and {len(poles.high)} for the high pole. Up to {passages_per_text(scale.index)} "
            "passages of each text were compared with them. A position is the log ratio of the text's support "
            "for the two poles, smoothed over similar texts and standardised over these texts."
        )
    elif scale.pivots:
        said.append(
            "Positions come from harmonic propagation over the similarity graph, between the "
            f"{'chosen' if settings.pivots else 'least similar'} texts {scale.pivots[0]} and {scale.pivots[1]}"
            f"{', exactly as published' if settings.as_published else ', with PolScale’s rule for the pivots'}."
        )
    removed = "" if settings.as_published else ", with differences between languages removed"
    said.append(
        f"The graph follows Glavaš, Nanni & Ponzetto (2017), using {settings.measure} similarity{removed}."
    )
    if settings.vectors:
        said.append("Word vectors were the analyst's own.")
    said.append(f"The sentence encoder was {MODEL}, revision {REVISION}, in 8-bit precision.")
    if settings.flip:
        said.append("The axis was reversed.")
    if settings.intervals:
        draws = REFITS if settings.method == "wordfish" else resample_count(scale.index.text_count)
        said.append(
            f"Intervals are 95% bootstrap intervals over passages ({draws} resamples, seed {settings.seed})."
        )
    return " ".join(said)


def names_methods(split: NameSplit) -> str:
    settings, texts = split.settings, split.cast.mentions.articles.texts
    pipelines = ", ".join(sorted({f"{default_pipeline(text.language)} {VERSION}" for text in texts}))
    found = (
        "listed by the analyst"
        if settings.listed_only
        else f"found with spaCy ({settings.pipeline or pipelines})"
    )
    method = "the method of Chen & Wu (2010), exactly as published"
    if not settings.as_published:
        method = "the method of Chen & Wu (2010), extended with the wording around the names"
    said = [
        f"PolScale {POLSCALE} split the {len(split.table)} most mentioned people in {len(texts):,} articles by {method}.",
        f"People were {found}, with {len(settings.edits)} entries by the analyst.",
        f"Blocks were {settings.block}s, α was {settings.alpha:g}, the off-topic threshold was {settings.beta:g} "
        f"(keeping {split.blocks_kept:,} of {split.blocks_total:,} blocks), and the axis was number {settings.axis}.",
        *(f"The words for {camp.name} were: {', '.join(camp.words)}." for camp in settings.camps),
        "Stability is the share of seeded bootstrap resamples of the articles that put a person on the same side.",
    ]
    return " ".join(said)
