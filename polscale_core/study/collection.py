"""The texts of one job: the files, how they are read, and the analyst's edits.

Edits are keyed by id, never by label. A label belongs to a text. Leaving out, removing and languages belong to
its records (files and rows), so they hold however those are pooled.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from polscale_core.corpus import Corpus, Notice, Text, numbered
from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.readers import Inputs, Preview, ReadOptions, Records, Upload, is_clutter, read_records
from polscale_core.study.batches import followed_by, unseen

NO_TEXTS = Corpus(())


@dataclass(frozen=True)
class Edits:
    labels: dict[str, str] = field(default_factory=dict)
    languages: dict[str, str] = field(default_factory=dict)
    excluded: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Collection:
    """`found` is all texts as read, or None until they are.

    `earlier` has texts that came without their files, and those of later batches, whose files are not kept.
    """

    articles: bool = False
    uploads: tuple[Upload, ...] = ()
    earlier: Corpus = NO_TEXTS
    metadata: Upload | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    found: Corpus | None = None
    edits: Edits = field(default_factory=Edits)

    def __bool__(self) -> bool:
        return bool(self.uploads or self.earlier)

    @property
    def files(self) -> dict[str, str]:
        """The name of each file, by its id."""
        origins = {part.origin for text in self.earlier.texts for part in text.parts}
        return {origin.file_id: origin.file_name for origin in origins} | {u.id: u.name for u in self.uploads}

    def read(self) -> "Collection":
        """Options that no longer fit the files become a notice, so that they can still be corrected."""
        if self.found is not None or not self:
            return self
        try:
            found = self._pooled(self.options)
        except PolScaleError as error:
            found = Corpus((), (Notice("every text", str(error), skipped=True),))
        return replace(self, found=found)

    @cached_property
    def preview(self) -> Preview:
        return self._records().preview(self.options)

    def _pooled(self, options: ReadOptions) -> Corpus:
        """Each later batch is pooled apart, or stays as it came if it lacks the columns."""
        corpus = self._first_batch(options)
        for batch in sorted({text.batch for text in self.earlier.texts} - {0}):
            later = Corpus(tuple(text for text in self.earlier.texts if text.batch == batch))
            if options.group_by is not None:
                with suppress(PolScaleError):
                    records = read_records((), earlier=later.texts)
                    later = Corpus(records.corpus(ReadOptions(group_by=options.group_by)).texts)
            corpus = followed_by(corpus, later, batch)
        return corpus

    def _first_batch(self, options: ReadOptions) -> Corpus:
        try:
            return self._records().corpus(options)
        except PolScaleError as error:
            corpus = self._records().corpus(replace(options, group_by=None))
            return replace(corpus, notices=(Notice("Not pooled as you chose", str(error)), *corpus.notices))

    def _records(self) -> Records:
        roles = replace(self.options, group_by=None, filters=(), language=None, keep_copies=False)
        earlier = Corpus(tuple(text for text in self.earlier.texts if text.batch == 0))
        return _records(self.uploads, earlier, self.metadata, roles, self.articles)

    @cached_property
    def listed(self) -> tuple[Text, ...]:
        """The texts as edited, with those that are left out for now."""
        edits, found = self.edits, (self.found or NO_TEXTS).texts
        if edits == Edits():
            return found
        texts = [self._edited(text) for text in _without(found, edits.removed)]
        # A label that the analyst gave outranks the same one from a later upload.
        ranked = sorted(texts, key=lambda text: text.id not in edits.labels)
        labels = numbered({text.id: text.label for text in ranked})
        return tuple(replace(text, label=labels[text.id]) for text in texts)

    def _edited(self, text: Text) -> Text:
        parts, languages = text.parts, self.edits.languages
        if languages:
            parts = tuple(replace(part, language=languages.get(part.id, part.language)) for part in parts)
        return replace(text, label=self.edits.labels.get(text.id, text.label), parts=parts)

    @cached_property
    def corpus(self) -> Corpus:
        """The texts that are analysed."""
        found = self.found if self.found is not None else NO_TEXTS
        if self.edits == Edits():
            return found
        texts = _without(self.listed, self.edits.excluded)
        labels = {text.id: text.label for text in texts}
        now_called = {text.label: labels.get(text.id) for text in found.texts}
        notices = (
            replace(notice, subject=subject)
            for notice in found.notices
            if (subject := now_called.get(notice.subject, notice.subject))
        )
        return Corpus(texts, tuple(notices))

    def reading(self, **options: object) -> "Collection":
        return replace(self, options=replace(self.options, **options), found=None)  # type: ignore[arg-type]

    def with_metadata(self, table: Upload | None) -> "Collection":
        return replace(self, metadata=table, found=None)

    def adding(self, uploads: Iterable[Upload]) -> "Collection":
        """A file that is uploaded again is there once, and whole. A text keeps its label when a namesake comes."""
        new = {upload.id: upload for upload in uploads if not is_clutter(upload.name)}
        stems = {PurePosixPath(upload.name).stem for upload in new.values()}
        labels = self.edits.labels | {text.id: text.label for text in self.listed if text.label in stems}
        edits = replace(self.edits, labels=labels, removed=frozenset(_outside(self.edits.removed, new)))
        return replace(
            self, uploads=tuple(dict.fromkeys((*self.uploads, *new.values()))), found=None, edits=edits
        )

    def read_later(self, inputs: Inputs, chosen: Mapping[str, Any] | None = None, **sides: Any) -> Corpus:
        """Read and pool later files like the first, but for the `chosen` options. Filters were for the first alone."""
        options = replace(self.options, **{"filters": (), "group_by": None, **(chosen or {})})
        records = read_records(inputs, options, **sides)
        if options.group_by is None:
            with suppress(PolScaleError):  # They may lack those columns.
                return records.corpus(
                    replace(options, group_by=self.preview.group_by or self.options.group_by)
                )
        return records.corpus(options)

    def placing(self, new: Corpus) -> "Collection":
        """With a later batch. The texts that are here are not read again, so they cannot change."""
        found = self.read().found or NO_TEXTS
        batch = 1 + max((text.batch for text in found.texts), default=0)
        both = followed_by(found, unseen(new, found.texts), batch)
        return replace(self, found=both, earlier=Corpus(self.earlier.texts + both.texts[len(found) :]))

    def as_one_batch(self) -> "Collection":
        earlier = Corpus(tuple(replace(text, batch=0) for text in self.earlier.texts))
        return replace(self, earlier=earlier, found=None)

    def without_files(self, ids: Iterable[str]) -> "Collection":
        gone, edits = set(ids), self.edits
        records = (
            part.id for text in self.earlier.texts for part in text.parts if part.origin.file_id in gone
        )
        return replace(
            self,
            uploads=tuple(upload for upload in self.uploads if upload.id not in gone),
            earlier=Corpus(_without(self.earlier.texts, frozenset(records))),
            found=None,
            edits=Edits(
                {key: edits.labels[key] for key in _outside(edits.labels, gone)},
                {key: edits.languages[key] for key in _outside(edits.languages, gone)},
                frozenset(_outside(edits.excluded, gone)),
                frozenset(_outside(edits.removed, gone)),
            ),
        )

    def renaming(self, text_id: str, label: str) -> "Collection":
        if not (label := " ".join(label.split())):
            raise PolScaleError("A text needs a label. Type one.")
        if any(text.label == label and text.id != text_id for text in self.read().listed):
            raise PolScaleError(f"Another text is called '{label}'. Give each its own label.")
        return self._editing(labels=self.edits.labels | {text_id: label})

    def in_language(self, text_id: str, language: str) -> "Collection":
        return self._editing(
            languages=self.edits.languages | dict.fromkeys(self._records_of(text_id), language)
        )

    def using(self, text_id: str, used: bool) -> "Collection":
        records, excluded = self._records_of(text_id), self.edits.excluded
        return self._editing(excluded=excluded - records if used else excluded | records)

    def removing(self, text_id: str) -> "Collection":
        return self._editing(removed=self.edits.removed | self._records_of(text_id))

    def restoring(self) -> "Collection":
        return self._editing(removed=frozenset())

    def _editing(self, **edits: object) -> "Collection":
        return replace(self, edits=replace(self.edits, **edits))  # type: ignore[arg-type]

    def _records_of(self, text_id: str) -> frozenset[str]:
        """With those that a filter hides: to remove a speaker is to remove their speeches of every year."""
        texts = (self.read().found or NO_TEXTS).texts
        if self.options.filters and (group_by := self.preview.group_by):
            texts += self._pooled(replace(self.options, filters=(), group_by=group_by)).texts
        if not (records := frozenset(part.id for text in texts if text.id == text_id for part in text.parts)):
            raise PolScaleError("That text was pooled anew or removed in another tab. Make the change again.")
        return records


@remembered(2)
def _records(
    uploads: tuple[Upload, ...], earlier: Corpus, metadata: Upload | None, roles: ReadOptions, articles: bool
) -> Records:
    return read_records(uploads, roles, metadata=metadata, articles=articles, earlier=earlier.texts)


def _without(texts: tuple[Text, ...], records: frozenset[str]) -> tuple[Text, ...]:
    if not records:
        return texts
    kept = ((text, tuple(part for part in text.parts if part.id not in records)) for text in texts)
    return tuple(replace(text, parts=parts) for text, parts in kept if parts)


def _outside(ids: Iterable[str], file_ids: Iterable[str]) -> list[str]:
    files = set(file_ids)
    return [each for each in ids if each.partition("/")[0] not in files]
