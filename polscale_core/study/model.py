"""Everything that an analyst has given or chosen."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from polscale_core.analysis.camps import NameSettings
from polscale_core.corpus import Corpus
from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, read
from polscale_core.settings.dimensions import Dimension
from polscale_core.settings.scale import ScaleSettings

CHART_WIDTHS = 480, 2400
CHART_HEIGHTS = 300, 8000


@dataclass(frozen=True)
class TextEdit:
    """The analyst's changes to one text. An empty label or language leaves it as read."""

    label: str = ""
    language: str = ""
    excluded: bool = False
    removed: bool = False


@dataclass(frozen=True)
class Collection:
    """The texts for one job. `found` is what the uploads gave, or None until they have been read."""

    uploads: tuple[Upload, ...] = ()
    metadata: Upload | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    found: Corpus | None = None
    edits: dict[str, TextEdit] = field(default_factory=dict)

    def read(self, *, articles: bool) -> "Collection":
        if self.found is not None or not self.uploads:
            return self
        return replace(
            self, found=read(self.uploads, self.options, metadata=self.metadata, articles=articles)
        )

    def adding(self, uploads: tuple[Upload, ...]) -> "Collection":
        """The same file uploaded again is not added twice."""
        return replace(self, uploads=tuple(dict.fromkeys(self.uploads + uploads)), found=None)

    @cached_property
    def corpus(self) -> Corpus:
        """The texts as edited."""
        if self.found is None:
            return Corpus(())
        if not self.edits:
            return self.found
        texts, gone = {}, set()
        for text in self.found.texts:
            edit = self.edits.get(text.label, TextEdit())
            label = edit.label or text.label
            if edit.excluded or edit.removed:
                gone.add(text.label)
            elif label in texts:
                raise PolScaleError(f"Two texts are called '{label}'. Give each its own label.")
            else:
                edited = text.in_language(edit.language) if edit.language else text
                texts[label] = replace(edited, label=label) if edit.label else edited
        return Corpus(tuple(texts.values()), tuple(n for n in self.found.notices if n.subject not in gone))


@dataclass(frozen=True)
class ChartEdit:
    title: str = ""
    width: int = 860
    height: int | None = None

    def __post_init__(self) -> None:
        for size, (least, most) in ((self.width, CHART_WIDTHS), (self.height, CHART_HEIGHTS)):
            if size is not None and not least <= size <= most:
                raise PolScaleError(f"A chart cannot be {size} pixels. Choose from {least} to {most}.")


@dataclass(frozen=True)
class Look:
    """How the charts are drawn. `plane` names the two dimensions to cross, where "" is the current scale."""

    colour_by: str = ""
    group_rows: bool = False
    colours: dict[str, str] = field(default_factory=dict)
    links: int = 2
    plane: tuple[str, str] | None = None
    series: tuple[str, ...] = ()
    charts: dict[str, ChartEdit] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.links < 1 or not all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in self.colours.values()):
            raise PolScaleError("Links must be 1 or more, and colours written like #0072B2.")


@dataclass(frozen=True)
class Check:
    """How known positions are compared. `rows` holds matches that the analyst set, with −1 for none."""

    column: str = ""
    rows: dict[str, int] = field(default_factory=dict)
    rivals: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """`own_dimension` keeps the analyst's statements while another dimension is chosen."""

    scale: ScaleSettings = field(default_factory=ScaleSettings)
    own_dimension: Dimension | None = None
    names: NameSettings = field(default_factory=NameSettings)
    look: Look = field(default_factory=Look)
    check: Check = field(default_factory=Check)


@dataclass(frozen=True)
class Study:
    parties: Collection = field(default_factory=Collection)
    news: Collection = field(default_factory=Collection)
    known_positions: Upload | None = None
    known_camps: Upload | None = None
    settings: Settings = field(default_factory=Settings)

    def read(self) -> "Study":
        """With any uploads that are still unread, read."""
        return replace(self, parties=self.parties.read(articles=False), news=self.news.read(articles=True))

    @property
    def scale_settings(self) -> ScaleSettings:
        """The settings, without pivots or reference scores for texts that are no longer in use."""
        scale, labels = self.settings.scale, {text.label for text in self.parties.corpus.texts}
        references = tuple(pair for pair in scale.reference_scores if pair[0] in labels)
        pivots = scale.pivots if scale.pivots and labels.issuperset(scale.pivots) else None
        return replace(scale, reference_scores=references, pivots=pivots)

    def without_own_pipeline(self) -> "Study":
        """For a shared server, where a study must not choose code or folders to load."""
        names = replace(self.settings.names, pipeline=NameSettings().pipeline)
        return replace(self, settings=replace(self.settings, names=names))
