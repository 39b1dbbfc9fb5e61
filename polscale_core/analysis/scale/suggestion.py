"""Which method suits the shape of the texts."""

from dataclasses import dataclass

import numpy as np

from polscale_core.analysis.scale.run import MIN_TEXTS
from polscale_core.corpus import Corpus
from polscale_core.models.encoder import UNREADABLE_LANGUAGES

SHORT_TEXT_BYTES = 1500  # Some 250 words.


@dataclass(frozen=True)
class Suggestion:
    """`method` is set where the reason names one other than the default."""

    reason: str
    method: str = ""


def suggestion(corpus: Corpus) -> Suggestion:
    texts = corpus.texts
    debates = {part.facts.get("debate") for text in texts for part in text.parts}
    many_debates = len(debates - {None}) > 1
    if np.mean([text.language in UNREADABLE_LANGUAGES for text in texts]) >= 0.5:
        method = "wordshoal" if many_debates else "wordfish"
        return Suggestion(
            f"The language model cannot read most of these texts, so use {method.title()}.", method
        )
    if len(texts) < MIN_TEXTS:
        return Suggestion("With so few texts, use a built-in dimension, which scores each text by itself.")
    if np.median([text.size for text in texts]) < SHORT_TEXT_BYTES:
        return Suggestion(
            "These texts are short, so each position will be unsure. If you can, pool them by party or speaker."
        )
    if many_debates:
        return Suggestion(
            "These are speeches from many debates. For ideology, use a built-in dimension such as left–right. For "
            "the divide that runs through the debates, often government against opposition, use Wordshoal.",
            "wordshoal",
        )
    if None not in debates:
        return Suggestion(
            "These speeches are from one debate. Write its two sides as a dimension of your own."
        )
    return Suggestion("Start with left–right. For a single issue, choose a built-in one or write your own.")
