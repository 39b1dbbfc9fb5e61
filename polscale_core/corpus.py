"""Texts as every method receives them, whatever files they came from."""

import hashlib
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

FACTS = ("speaker", "party", "date", "year", "country", "debate", "outlet")


def short_id(*pieces: object) -> str:
    """An id that depends on `pieces` alone."""
    return hashlib.sha256(ascii(pieces).encode()).hexdigest()[:16]


def unused_label(label: str, taken: Container[str], first: int = 2) -> str:
    """`label`, or else the first of "label (2)", "label (3)" and so on that is not taken."""
    others = (f"{label} ({number})" for number in count(first))
    return next(each for each in chain([label], others) if each not in taken)


def numbered(labels: Mapping[str, str]) -> dict[str, str]:
    """Each key's label, with namesakes told apart in their order: "Tax", "Tax (2)"."""
    keys: dict[str, str] = {}
    for key, label in labels.items():
        keys[unused_label(label, keys)] = key
    return {key: label for label, key in keys.items()}


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, a sheet or a table. `unit` is what its records are called, such as "row", if it has several.

    The id is that of the file that the user gave, then "/" and the path inside that file.
    """

    id: str
    name: str
    unit: str = ""

    @property
    def file_id(self) -> str:
        return self.id.partition("/")[0]

    @property
    def file_name(self) -> str:
        """That of the file that the user gave, which may be an archive or a workbook."""
        member, _, sheet = self.id.partition("/")[2].rpartition("/")
        return self.name.removesuffix(f", {sheet}").removesuffix(f"/{member}")

    def place(self, number: int) -> str:
        """For example "speeches.csv, row 12", or a file's name alone."""
        return f"{self.name}, {self.unit} {number}" if self.unit else self.name


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a text with one language and one origin, such as a file or a table's row.

    A blank line separates paragraphs. The text is held as UTF-8, because one curly quote would double the
    size of a `str`. `facts` has those of FACTS that are known, and is shared by parts for which it is equal.
    """

    utf8: bytes = field(repr=False)
    language: str
    origin: Origin
    number: int = 0
    facts: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def id(self) -> str:
        return f"{self.origin.id}#{self.number}"

    @property
    def source(self) -> str:
        return self.origin.place(self.number)

    @property
    def content(self) -> str:
        return self.utf8.decode()


@dataclass(frozen=True)
class Text:
    """One thing to place or to read: a manifesto, a party's pooled speeches or a news article.

    A label is only what is shown. The id is that of the text's one record, or of the values that it was
    pooled by, so it outlives a change of label, filter or other files.

    A scale is fitted on the texts of `batch` 0. Those of later batches are placed on it, and have no say in it.
    """

    label: str
    parts: tuple[Part, ...] = field(repr=False)
    source: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    id: str = ""
    batch: int = 0

    def __post_init__(self) -> None:
        if not self.id and self.parts:
            object.__setattr__(self, "id", self.parts[0].id)

    @classmethod
    def of(cls, label: str, content: str, language: str, **metadata: str) -> "Text":
        origin = Origin(f"{short_id(label, content)}/", label)
        facts = {name: metadata[name] for name in FACTS if metadata.get(name)}
        return cls(label, (Part(content.encode(), language, origin, 0, facts),), label, metadata)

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
        return Text("", self.parts, batch=self.batch)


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
    """Texts with unique labels and ids, and what happened while they were read.

    Corpora with the same texts are equal, so `functools.lru_cache` can key on one.
    """

    texts: tuple[Text, ...] = field(repr=False)
    notices: tuple[Notice, ...] = ()
    group_by: tuple[str, ...] | None = None
    """The pooling that was asked for, so that later files can be pooled alike."""

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for text in self.texts:
            about = text.id, text.label, text.digest, text.batch, sorted(text.metadata.items())
            digest.update(repr(about).encode())
            shared = {id(part.facts): part.facts for part in text.parts}
            facts = {key: str(sorted(mapping.items())) for key, mapping in shared.items()}
            for part in text.parts:
                digest.update(f"{part.id}\n{part.origin.name}\n{facts[id(part.facts)]}".encode())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Corpus) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __len__(self) -> int:
        return len(self.texts)
