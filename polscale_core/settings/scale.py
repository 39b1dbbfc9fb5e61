"""Everything that decides a scale: the settings of each method, and the one constructor that users call."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from polscale_core.choices import DIMENSIONS, MEASURES, METHODS
from polscale_core.errors import PolScaleError
from polscale_core.settings.anchors import Anchors
from polscale_core.settings.corrections import Correction, latest
from polscale_core.settings.dimensions import Dimension, built_in
from polscale_core.settings.vectors import OwnVectors
from polscale_core.text.word_lists import NO_LISTS, WordLists, entries

TextKey = TypeVar("TextKey", str, int)
"""A text is named by its label, and inside an analysis by its row."""


@dataclass(frozen=True)
class Named:
    """A built-in dimension by its name, or the analyst's own."""

    dimension: str | Dimension
    corrections: tuple[Correction, ...] = ()

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.dimension, str)

    @property
    def poles(self) -> Dimension:
        return built_in(self.dimension) if isinstance(self.dimension, str) else self.dimension

    @property
    def title(self) -> str:
        return self.poles.title


@dataclass(frozen=True)
class Unsupervised(Generic[TextKey]):
    """The texts decide. `pivots` are the texts at −1 and +1."""

    measure: str
    as_published: bool
    pivots: tuple[TextKey, TextKey] | None

    @property
    def title(self) -> str:
        return f"Main difference ({self.measure}{', as published' if self.as_published else ''})"


@dataclass(frozen=True)
class Wordfish:
    title = METHODS["wordfish"]


@dataclass(frozen=True)
class Wordshoal:
    title = METHODS["wordshoal"]


@dataclass(frozen=True)
class Wordscores(Generic[TextKey]):
    references: tuple[tuple[TextKey, float], ...]
    title = METHODS["wordscores"]


Axis = Named | Unsupervised[TextKey] | Wordfish | Wordshoal | Wordscores[TextKey]


@dataclass(frozen=True, kw_only=True)
class ScaleSettings:
    """How to scale. The fields keep what was given, so `dataclasses.replace` works; `axis` is what they mean.

    `dimension` is a built-in name, a `Dimension`, or "auto" to let the texts decide. Left out, it is
    "left-right", unless `as_published`, `pivots` or `vectors` ask for "auto". `measure` sets the similarity
    graph, and the scale too under "auto". `pivots` and `reference_scores` name texts by their labels.
    `stop_words` are not counted, and `phrases` count as one word; a named dimension uses neither.
    `anchors` has the numbers that texts had on this scale before more were placed on it.
    `corrections` teach a named dimension what single passages mean.
    """

    method: str = "semantic"
    dimension: str | Dimension | None = None
    measure: str = "aggregation"
    as_published: bool = False
    pivots: tuple[str, str] | None = None
    flip: bool = False
    reference_scores: tuple[tuple[str, float], ...] = ()
    vectors: OwnVectors | None = None
    intervals: bool = True
    seed: int = 0
    stop_words: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    anchors: Anchors | None = None
    corrections: tuple[Correction, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.reference_scores, Mapping):
            object.__setattr__(self, "reference_scores", tuple(self.reference_scores.items()))
        for name in ("stop_words", "phrases"):
            object.__setattr__(self, name, entries(getattr(self, name)))
        object.__setattr__(self, "corrections", latest(self.corrections))
        if self.pivots is not None:
            object.__setattr__(self, "pivots", tuple(self.pivots))
        for name, choices in (("method", METHODS), ("measure", MEASURES), ("dimension", DIMENSIONS)):
            value = getattr(self, name)
            if not isinstance(value, Dimension | None) and value not in choices:
                raise PolScaleError(f"There is no {name} '{value}'. Choose from {', '.join(choices)}.")
        is_named, paper_only = self.dimension not in (None, "auto"), self.as_published or self.pivots
        if self.method != "semantic" and (is_named or paper_only):
            raise PolScaleError(f"{METHODS[self.method]} takes no dimension, pivots or 'as published'.")
        if paper_only and is_named:
            raise PolScaleError("Pivots and 'as published' belong to the dimension 'auto'. Choose that one.")
        if self.as_published and self.measure == "passage":
            raise PolScaleError("The paper has no passage measure. Choose aggregation or alignment.")
        if self.pivots is not None and len(set(self.pivots)) != 2:
            raise PolScaleError("Choose two different texts as pivots.")
        if not all(math.isfinite(score) for _, score in self.reference_scores):
            raise PolScaleError("A reference score is not a number. Give one such as -1 or 7.5.")
        if self.seed < 0:
            raise PolScaleError(f"The seed is {self.seed}. Give a whole number, 0 or more.")

    @property
    def axis(self) -> Axis[str]:
        if self.method == "wordfish":
            return Wordfish()
        if self.method == "wordshoal":
            return Wordshoal()
        if self.method == "wordscores":
            return Wordscores(self.reference_scores)
        default = "auto" if self.as_published or self.pivots or self.vectors else "left-right"
        if (dimension := self.dimension or default) != "auto":
            return Named(dimension, self.corrections)
        return Unsupervised(self.measure, self.as_published, self.pivots)

    @property
    def word_lists(self) -> WordLists:
        if isinstance(self.axis, Named):
            return NO_LISTS
        return WordLists(frozenset(self.stop_words), frozenset(self.phrases))

    @property
    def title(self) -> str:
        return self.axis.title
