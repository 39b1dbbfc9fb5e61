"""What the analyst does to a dimension from the page: try its poles, and label a quoted passage."""

import pandas as pd

from polscale_core.analysis.scale.own import first_matches
from polscale_core.analysis.scale.run import indexed
from polscale_core.corpus import Corpus
from polscale_core.settings.corrections import Correction
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import ScaleSettings


def preview(corpus: Corpus, dimension: Dimension) -> pd.DataFrame:
    """A few passages that the poles match, with the `label` of their text and their `side`."""
    texts = list(corpus.texts)
    index, rows = indexed(texts, ScaleSettings(dimension=dimension))
    matches = first_matches(index, dimension)
    return matches.assign(
        label=matches["text"].map({row: t.label for row, t in zip(rows, texts, strict=True)})
    )


def correction_of(corpus: Corpus, label: str, source: str, passage: str, verdict: str) -> Correction:
    """It remembers the passage's file or row, so that it leaves with that text."""
    parts = [part for text in corpus.texts if text.label == label for part in text.parts]
    quoted = next((part for part in parts if part.source == source), None)
    return Correction(passage, verdict, quoted.id if quoted else "")
