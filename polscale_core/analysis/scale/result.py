"""The one result type of all scaling methods."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from polscale_core.analysis.scale import measures
from polscale_core.analysis.scale.columns import COMPUTED_COLUMNS
from polscale_core.analysis.scale.debates import has_debates
from polscale_core.analysis.scale.fit import Fit
from polscale_core.analysis.scale.members import are_members
from polscale_core.corpus import Corpus, Notice
from polscale_core.errors import PolScaleError
from polscale_core.models.word_space import word_space
from polscale_core.settings.scale import Named, ScaleSettings
from polscale_core.text.index import Index

MIN_COMPARED = 3


@dataclass(frozen=True, eq=False)
class Scale:
    """Texts on a scale.

    `table` runs from the low end to the high end, with `label`, `language`, `position`, the 95% interval
    `low` and `high`, `flag`, `words` and the metadata. `rows` holds each one's place in the index.
    A built-in dimension adds `score` on the expert survey's scale, its interval, and `salience`. A text that
    says nothing on a named dimension comes last, with empty numbers and the reason in `flag`.
    """

    table: pd.DataFrame
    settings: ScaleSettings
    ends: tuple[str, str]
    pivots: tuple[str, str] | None
    method_notices: tuple[Notice, ...]
    corpus: Corpus = field(repr=False)
    rows: np.ndarray = field(repr=False)
    index: Index = field(repr=False)
    fit: Fit = field(repr=False)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.corpus.notices + self.method_notices

    @property
    def placed(self) -> pd.DataFrame:
        """The rows of `table` that have a position."""
        return self.table.dropna(subset="position")

    @property
    def shown_column(self) -> str:
        """The score if there is one, but speakers are placed clearly better by position, which allows for debates."""
        axis = self.settings.axis
        if not isinstance(axis, Named):
            return "position"
        by_debate = axis.is_built_in and are_members(self.table) and has_debates(self.corpus)
        return "position" if by_debate else "score"

    @property
    def sign(self) -> int:
        return -1 if self.settings.flip else 1

    @property
    def metadata_columns(self) -> list[str]:
        """The columns that came with the texts, and the language."""
        return [column for column in self.table if column not in COMPUTED_COLUMNS]

    @property
    def word_weights(self) -> pd.DataFrame | None:
        """Each word's weight under Wordfish, or its score under Wordscores."""
        words = self.fit.word_weights
        return None if words is None else words.assign(weight=self.sign * words["weight"])

    def similarity(self) -> pd.DataFrame:
        """Texts by texts under the chosen measure, in the order of the scale. Computed on first use."""
        if self.index.text_count < MIN_COMPARED:
            raise PolScaleError("Comparing texts with each other takes three or more. Add some.")
        settings = self.settings
        space = word_space(self.index, settings.vectors)
        matrix = measures.similarity(self.index, space, settings.measure, settings.as_published)
        labels = pd.Index(self.table["label"], name="label")
        return pd.DataFrame(matrix[np.ix_(self.rows, self.rows)], labels, labels.rename(None))
