"""Everything that decides a scale, with each default written once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from polscale_core.choices import DIMENSIONS, MEASURES, METHODS
from polscale_core.errors import PolScaleError
from polscale_core.models.own_vectors import OwnVectors
from polscale_core.settings.dimensions import Dimension, built_in


@dataclass(frozen=True, kw_only=True)
class ScaleSettings:
    """How to scale.

    `dimension` is a built-in name, a `Dimension`, or "auto" to let the texts decide. Left out, it is
    "left-right", unless `as_published`, `pivots` or `vectors` ask for "auto". `measure` sets the similarity
    graph, and the scale too under "auto". `pivots` are the labels of the texts at −1 and +1.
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

    def __post_init__(self) -> None:
        paper_only = self.as_published or self.pivots is not None
        if self.dimension is None:
            unsupervised = paper_only or self.vectors is not None or self.method != "semantic"
            object.__setattr__(self, "dimension", "auto" if unsupervised else "left-right")
        if isinstance(self.reference_scores, Mapping):
            object.__setattr__(self, "reference_scores", tuple(self.reference_scores.items()))
        if self.pivots is not None:
            object.__setattr__(self, "pivots", tuple(self.pivots))
        for name, choices in (("method", METHODS), ("measure", MEASURES), ("dimension", DIMENSIONS)):
            value = getattr(self, name)
            if not isinstance(value, Dimension) and value not in choices:
                raise PolScaleError(f"There is no {name} '{value}'. Choose from {', '.join(choices)}.")
        if self.method != "semantic" and (self.dimension != "auto" or paper_only):
            raise PolScaleError(f"{METHODS[self.method]} takes no dimension, pivots or 'as published'.")
        if paper_only and self.dimension != "auto":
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
    def poles(self) -> Dimension | None:
        """The statements of a named dimension, or None where the texts decide."""
        if isinstance(self.dimension, str):
            return None if self.dimension == "auto" else built_in(self.dimension)
        return self.dimension

    @property
    def title(self) -> str:
        if self.method != "semantic":
            return METHODS[self.method]
        if self.poles:
            return self.poles.title
        return f"Main difference ({self.measure}{', as published' if self.as_published else ''})"
