"""What the analyst can choose about a name split."""

import re
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral, Real

from polscale_core.errors import PolScaleError

BLOCKS = ("paragraph", "article")
MOST_NAMES = 200
MOST_AXES = 5
MOST_CAMPS = 7


def _tidy(words: object, what: str) -> tuple[str, ...]:
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise PolScaleError(f"{what} must be a list of words, not {words!r}.")
    return tuple(dict.fromkeys(" ".join(word.split()) for word in words if word.strip()))


def _required(name: object, what: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise PolScaleError(f"{what} has no name. Give it one.")
    return " ".join(name.split())


@dataclass(frozen=True)
class Camp:
    """A side, with words that stand beside its people's names, or the names of known members."""

    name: str
    words: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", _required(self.name, "A camp"))
        object.__setattr__(
            self, "words", _tidy(self.words, f"The words of the camp {self.name}") or (self.name,)
        )

    @classmethod
    def parse(cls, text: str) -> "Camp":
        """From "Labour=Labour,minister". A camp without words uses its name."""
        name, _, words = text.partition("=")
        return cls(name, tuple(cls.words_in(words)))

    @staticmethod
    def words_in(text: str) -> list[str]:
        return [word.strip() for word in re.split("[,，、]", text) if word.strip()]


@dataclass(frozen=True)
class NameEdit:
    """A person as the analyst wants them.

    The edit takes over every found person whose full name is its `identity` or among its `spellings`. If
    there is no such person, it adds one. People with one `name` are merged.
    """

    name: str
    spellings: tuple[str, ...] = ()
    include: bool = True
    dropped: tuple[str, ...] = ()
    """Mentions that are spelled so belong to no one."""
    id: str = ""
    """The full name under which the person was found or added. With it, `name` is only what is shown."""
    pinned: bool = False
    """Whether the person is placed even if not among the most mentioned."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", _required(self.name, "A person in the table of names"))
        for field in ("spellings", "dropped"):
            object.__setattr__(self, field, _tidy(getattr(self, field), f"The spellings of {self.name}"))

    @property
    def identity(self) -> str:
        return self.id or self.name


@dataclass(frozen=True, kw_only=True)
class NameSettings:
    alpha: float = 0.8
    """From 0 to 1: the weight of the blocks in which two people do not both occur."""
    beta: float = 0.3
    """From 0 to 1: a block that is less similar than this to the average block is off topic."""
    top: int = 30
    """How many of the most mentioned people to place."""
    block: str = "paragraph"
    as_published: bool = False
    camps: tuple[Camp, ...] = ()
    """None, or two or more. Of two, the first has the positive loadings."""
    camp_count: int = 2
    """How many camps to look for, if no `camps` are given."""
    axis: int = 1
    """Which eigenvector to follow. Camp words decide instead, except as published."""
    edits: tuple[NameEdit, ...] = ()
    listed_only: bool = False
    """Use only the people in `edits`. No spaCy pipeline is then needed."""
    pipeline: str | None = None
    """An installed spaCy pipeline or its folder; None chooses one for each language."""

    def __post_init__(self) -> None:
        limits = {
            "alpha": (0, 1),
            "beta": (0, 1),
            "top": (2, MOST_NAMES),
            "axis": (1, MOST_AXES),
            "camp_count": (2, MOST_CAMPS),
        }
        for field, (low, high) in limits.items():
            value, whole = getattr(self, field), low > 0
            if not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
                kind = "a whole number" if whole else "a number"
                raise PolScaleError(f"{field} must be {kind} from {low} to {high}, not {value}.")
            object.__setattr__(self, field, int(float(value)) if whole else float(value))
        if self.block not in BLOCKS:
            raise PolScaleError(f"A block must be a paragraph or an article, not '{self.block}'.")
        object.__setattr__(self, "camps", tuple(self.camps or ()))
        object.__setattr__(self, "edits", tuple(self.edits))
        object.__setattr__(self, "pipeline", str(self.pipeline or "").strip() or None)
        if len(self.camps) == 1 or not all(isinstance(camp, Camp) for camp in self.camps):
            raise PolScaleError("Give at least two camps, each with a name and some words, or give none.")
        if self.count > MOST_CAMPS:
            raise PolScaleError(f"There can be at most {MOST_CAMPS} camps, not {self.count}.")
        if self.as_published and self.count > 2:
            raise PolScaleError(
                f"The published method makes two camps, not {self.count}. Ask for two, or do not use it."
            )
        for first, second in combinations(self.camps, 2):
            if first.name.casefold() == second.name.casefold():
                raise PolScaleError(f"Two camps are called {first.name}. Rename one.")
            if shared := set(map(str.casefold, first.words)) & set(map(str.casefold, second.words)):
                raise PolScaleError(
                    f"'{min(shared)}' is given for both {first.name} and {second.name}. Remove it from one."
                )
        if self.listed_only and not any(edit.include for edit in self.edits):
            raise PolScaleError("The list of names is empty. Give some names, or let PolScale find them.")

    @property
    def count(self) -> int:
        return len(self.camps) or self.camp_count

    @property
    def is_guided(self) -> bool:
        """Whether camp words place people. As published, they only name the two sides."""
        return bool(self.camps) and not self.as_published


DEFAULTS = NameSettings()
