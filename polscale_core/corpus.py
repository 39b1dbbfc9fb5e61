"""Texts as every method receives them, whatever files they came from."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a text with one language and one origin, such as a file or a table's row.

    A blank line separates paragraphs. The text is held as UTF-8, because one curly quote would double the
    size of a `str`.
    """

    utf8: bytes = field(repr=False)
    language: str
    source: str

    @property
    def content(self) -> str:
        return self.utf8.decode()


@dataclass(frozen=True)
class Text:
    """One thing to place or to read: a manifesto, a party's pooled speeches or a news article."""

    label: str
    parts: tuple[Part, ...] = field(repr=False)
    source: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, label: str, content: str, language: str, **metadata: str) -> "Text":
        return cls(label, (Part(content.encode(), language, label),), label, metadata)

    @property
    def content(self) -> str:
        return "\n\n".join(part.content for part in self.parts)

    @cached_property
    def size(self) -> int:
        return sum(len(part.utf8) for part in self.parts)

    @cached_property
    def language(self) -> str:
        """The ISO 639 code of the language that most of the text is in."""
        sizes: Counter[str] = Counter()
        for part in self.parts:
            sizes[part.language] += len(part.utf8)
        return max(sorted(sizes), key=sizes.__getitem__)

    @cached_property
    def digest(self) -> str:
        """Identifies the content and its languages, whatever the label."""
        digest = hashlib.sha256()
        for part in self.parts:
            digest.update(f"{part.language}:{len(part.utf8)}:".encode())
            digest.update(part.utf8)
        return digest.hexdigest()

    @cached_property
    def nameless(self) -> "Text":
        """The content alone: a cache key that outlives a change of label or metadata."""
        return Text("", self.parts)

    def in_language(self, language: str) -> "Text":
        return replace(self, parts=tuple(replace(part, language=language) for part in self.parts))


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about a file or a text, in plain words."""

    subject: str
    message: str
    skipped: bool = False

    def __str__(self) -> str:
        return f"{'Skipped ' if self.skipped else ''}{self.subject}: {self.message}"


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts with unique labels, and what happened while they were read.

    Corpora with the same texts are equal, so `functools.lru_cache` can key on one.
    """

    texts: tuple[Text, ...] = field(repr=False)
    notices: tuple[Notice, ...] = ()

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for text in self.texts:
            sources = [part.source for part in text.parts]
            digest.update(repr((text.label, text.digest, sources, sorted(text.metadata.items()))).encode())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Corpus) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __len__(self) -> int:
        return len(self.texts)
