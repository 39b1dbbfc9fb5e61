"""What the analyst chose for the party scale. Choices for another axis rest here until it is chosen again."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from polscale_core.corpus import Corpus, short_id
from polscale_core.settings.anchors import Anchors
from polscale_core.settings.corrections import Correction, latest
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import Named, ScaleSettings, Unsupervised, Wordscores
from polscale_core.settings.vectors import OwnVectors


@dataclass(frozen=True)
class ScaleChoices:
    """`axis` is a built-in dimension, the id of an `own` one, "auto", or a method such as "wordfish".

    `pivots` and `references` name texts by id. `plane` has the two axes to cross, where "" is the current one.
    `corrections` and `anchors` are kept for each axis.
    """

    axis: str = "left-right"
    own: dict[str, Dimension] = field(default_factory=dict)
    flipped: frozenset[str] = frozenset()
    measure: str = ScaleSettings.measure
    as_published: bool = ScaleSettings.as_published
    pivots: tuple[str, ...] = ()
    references: dict[str, float] = field(default_factory=dict)
    vectors: OwnVectors | None = None
    intervals: bool = ScaleSettings.intervals
    seed: int = ScaleSettings.seed
    stop_words: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    anchors: dict[str, Anchors] = field(default_factory=dict)
    plane: tuple[str, str] | None = None
    corrections: dict[str, tuple[Correction, ...]] = field(default_factory=dict)

    @property
    def plane_subject(self) -> str:
        return ",".join(axis or self.axis for axis in self.plane or ())

    def settings(self, corpus: Corpus, axis: str = "") -> ScaleSettings:
        """For the chosen axis or another, with the pivots, references and corrections that are in `corpus`."""
        axis, labels = axis or self.axis, {text.id: text.label for text in corpus.texts}
        common = ScaleSettings(
            measure=self.measure,
            flip=axis in self.flipped,
            vectors=self.vectors,
            intervals=self.intervals,
            seed=self.seed,
            stop_words=self.stop_words,
            phrases=self.phrases,
            anchors=self.anchors.get(axis),
        )
        if axis == "auto":
            ends = [labels[pivot] for pivot in self.pivots if pivot in labels]
            return replace(
                common,
                dimension=axis,
                as_published=self.as_published and self.measure != "passage",
                pivots=(ends[0], ends[1]) if len(ends) == 2 else None,
            )
        if axis == "wordscores":
            scores = tuple((labels[text], score) for text, score in self.references.items() if text in labels)
            return replace(common, method=axis, reference_scores=scores)
        if axis in ("wordfish", "wordshoal"):
            return replace(common, method=axis)
        corrections = self.corrections_in(corpus).get(axis, ())
        return replace(common, dimension=self.own.get(axis, axis), corrections=corrections)

    def corrections_in(self, corpus: Corpus) -> dict[str, tuple[Correction, ...]]:
        """Without those that quote a file or row which is not in use: what is left out has no say."""
        if not self.corrections:
            return {}
        records = {"", *(part.id for text in corpus.texts for part in text.parts)}
        return {
            axis: tuple(each for each in given if each.record in records)
            for axis, given in self.corrections.items()
        }

    def correcting(self, axis: str, corrections: Iterable[Correction]) -> "ScaleChoices":
        """Add corrections. Each replaces an earlier one of the same passage."""
        given = latest([*self.corrections.get(axis, ()), *corrections])
        return replace(self, corrections=self.corrections | {axis: given}) if given else self

    def withdrawing(self, axis: str, passages: Collection[str]) -> "ScaleChoices":
        """Drop the corrections of `passages`."""
        others = {key: given for key, given in self.corrections.items() if key != axis}
        kept = (each for each in self.corrections.get(axis, ()) if each.passage not in passages)
        return replace(self, corrections=others).correcting(axis, kept)

    def choosing(self, settings: ScaleSettings, corpus: Corpus) -> "ScaleChoices":
        """The choices that give `settings`."""
        ids = {text.label: text.id for text in corpus.texts}
        chosen = replace(self, axis=settings.method)
        match settings.axis:
            case Named(dimension=Dimension() as dimension):
                chosen = self.writing(dimension)
            case Named(dimension=str() as name):
                chosen = replace(self, axis=name)
            case Unsupervised(as_published=published, pivots=pivots):
                pinned = tuple(ids[label] for label in pivots or () if label in ids)
                chosen = replace(self, axis="auto", as_published=published, pivots=pinned)
            case Wordscores(references=scores):
                chosen = replace(
                    chosen, references={ids[label]: score for label, score in scores if label in ids}
                )
        if isinstance(settings.axis, Named):
            chosen = chosen.correcting(chosen.axis, settings.corrections)
        return replace(
            chosen.flipping(chosen.axis, settings.flip),
            measure=settings.measure,
            vectors=settings.vectors,
            intervals=settings.intervals,
            seed=settings.seed,
            stop_words=settings.stop_words,
            phrases=settings.phrases,
        )

    def writing(self, dimension: Dimension, instead_of: str = "") -> "ScaleChoices":
        """Choose a dimension of one's own. It replaces no other, unless that is the one being edited."""
        same = (key for key, other in self.own.items() if other == dimension)
        key = instead_of if instead_of in self.own else next(same, f"own-{short_id(dimension, *self.own)}")
        return replace(self, axis=key, own=self.own | {key: dimension})

    def without(self, own_id: str) -> "ScaleChoices":
        return replace(
            self,
            axis=ScaleChoices.axis if self.axis == own_id else self.axis,
            own={key: dimension for key, dimension in self.own.items() if key != own_id},
            corrections={key: given for key, given in self.corrections.items() if key != own_id},
            plane=None if own_id in (self.plane or ()) else self.plane,
        )

    def flipping(self, axis: str, flip: bool) -> "ScaleChoices":
        return replace(self, flipped=self.flipped | {axis} if flip else self.flipped - {axis})


@dataclass(frozen=True)
class Check:
    """How known positions are compared: the column for each axis, and the row (or −1) for a text's id.

    `country` and `year` are for the texts that give none of their own.
    """

    columns: dict[str, str] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    rivals: tuple[str, ...] = ()
    country: str = ""
    year: int | None = None
