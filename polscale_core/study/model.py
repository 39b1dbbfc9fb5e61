"""Everything that an analyst has given or chosen. Each job holds its own, so no setting outlives its texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import pandas as pd

from polscale_core.corpus import Corpus
from polscale_core.places import ASSETS
from polscale_core.readers import Upload
from polscale_core.results import Results
from polscale_core.settings.look import Look
from polscale_core.settings.names import NameSettings
from polscale_core.settings.scale import ScaleSettings
from polscale_core.study.collection import Collection
from polscale_core.study.scale_choices import Check, ScaleChoices


def example_file(name: str) -> Upload:
    """The examples are fictional and model-written."""
    return Upload(name, (ASSETS / "examples" / name).read_bytes())


@dataclass(frozen=True, eq=False)
class Saved:
    """The results that came with a study, the PolScale version that made them, and what they were made from."""

    version: str
    results: Mapping[str, Results]
    basis: object


@dataclass(frozen=True)
class Work:
    """One job. `known` is a table of known positions or camps."""

    JOB: ClassVar[str]
    EXAMPLE: ClassVar[str]

    texts: Collection
    settings: Any
    known: Upload | None = None
    look: Look = field(default_factory=Look)
    is_example: bool = False
    saved: Saved | None = field(default=None, compare=False)

    @property
    def corpus(self) -> Corpus:
        return self.texts.corpus

    @property
    def basis(self) -> object:
        """All that decides this job's numbers."""
        return self.corpus, self.settings, self.known

    @property
    def stored(self) -> Mapping[str, Results]:
        """The saved results, for as long as nothing behind them has changed."""
        return self.saved.results if self.saved and self.saved.basis == self.basis else {}

    def with_saved(self, version: str, results: Mapping[str, Results]) -> Self:
        return replace(self, saved=Saved(version, results, self.basis))

    def recomputed(self) -> Self:
        """Without the numbers that it holds."""
        return replace(self, saved=None)

    def with_known(self, table: Upload | None) -> Self:
        return replace(self, known=table)

    def emptied(self) -> Self:
        return type(self)()  # type: ignore[call-arg]

    def example(self) -> Self:
        empty = self.emptied()
        return replace(empty, texts=empty.texts.adding([example_file(self.EXAMPLE)]), is_example=True)

    def without_files(self, ids: Iterable[str]) -> Self:
        texts = self.texts.without_files(ids)
        return replace(self, texts=texts) if texts else self.emptied()


@dataclass(frozen=True)
class Parties(Work):
    JOB = "parties"
    EXAMPLE = "manifestos.csv"

    texts: Collection = field(default_factory=Collection)
    settings: ScaleChoices = field(default_factory=ScaleChoices)
    check: Check = field(default_factory=Check)

    @property
    def basis(self) -> object:
        return super().basis, self.check

    def with_known(self, table: Upload | None) -> Self:
        return replace(self, known=table, check=Check())

    def recomputed(self) -> Self:
        return replace(self, saved=None, settings=replace(self.settings, anchors={}))

    def emptied(self) -> Self:
        """Statements that the analyst wrote are about no text, so they stay."""
        return type(self)(settings=ScaleChoices(own=self.settings.own))


@dataclass(frozen=True)
class News(Work):
    JOB = "news"
    EXAMPLE = "election-news.jsonl"

    texts: Collection = field(default_factory=lambda: Collection(articles=True))
    settings: NameSettings = field(default_factory=NameSettings)


@dataclass(frozen=True)
class Study:
    parties: Parties = field(default_factory=Parties)
    news: News = field(default_factory=News)

    def __bool__(self) -> bool:
        return bool(self.parties.texts or self.news.texts)

    @property
    def works(self) -> dict[str, Work]:
        return {work.JOB: work for work in (self.parties, self.news)}

    def with_works(self, works: Mapping[str, Any]) -> "Study":
        return replace(self, **works)

    @property
    def scale_settings(self) -> ScaleSettings:
        return self.parties.settings.settings(self.parties.corpus)

    @property
    def name_settings(self) -> NameSettings:
        return self.news.settings

    @property
    def stored_tables(self) -> dict[str, pd.DataFrame]:
        """The numbers as they were saved, such as "scale" and "names"."""
        results = (each for work in self.works.values() for each in work.stored.values())
        return {name: table for each in results for name, table in each.tables()}

    def read(self) -> "Study":
        """With any uploads that are still unread, read."""
        return self.with_works(
            {job: replace(work, texts=work.texts.read()) for job, work in self.works.items()}
        )

    def recomputed(self) -> "Study":
        return self.with_works({job: work.recomputed() for job, work in self.works.items()})

    def adding(self, job: str, uploads: Iterable[Upload]) -> "Study":
        """Real files replace the examples, and all that was chosen for those."""
        real = self._without_examples()
        work = real.works[job]
        return real.with_works({job: replace(work, texts=work.texts.adding(uploads))})

    def unmixed(self) -> "Study":
        """What to report and save: an example never appears beside real texts."""
        return self._without_examples() or self

    def _without_examples(self) -> "Study":
        return self.with_works({job: work.emptied() for job, work in self.works.items() if work.is_example})

    def without_own_pipeline(self) -> "Study":
        """For a shared server, where a study must not choose code or folders to load."""
        news = replace(self.news, settings=replace(self.news.settings, pipeline=None))
        return replace(
            self, news=news.with_saved(news.saved.version, self.news.stored) if news.saved else news
        )
