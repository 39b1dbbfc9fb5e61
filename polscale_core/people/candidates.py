"""Strings that could be names, and one candidate for all the inflections of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

import regex

from polscale_core.people.articles import Articles, Span
from polscale_core.people.lexicon import (
    FAMILY_NAME_FIRST,
    given_names,
    is_title,
    key,
    uninflected,
    words,
    written,
)

MOST_WORDS = 6
RARE = 6
"""A string with fewer uses than this may be an accident."""
_SOMETIMES_LOWER = 0.02


@dataclass(eq=False)
class Candidate:
    spelling: str
    language: str
    spans: list[Span] = field(default_factory=list)
    votes: list[tuple[float, float]] = field(default_factory=list)
    """How far the tagger and the pipeline took it for a name, in each of the uses that they read."""

    def __post_init__(self) -> None:
        self.key = key(self.spelling)

    @property
    def uses(self) -> int:
        return len(self.spans)

    def absorb(self, other: "Candidate") -> None:
        self.spans += other.spans
        self.votes += other.votes


def has_given_name(name: Candidate) -> bool:
    parts = name.key.split()
    if len(parts) == 1:
        return name.language in ("zh", "ko") and len(name.key) == 3 and name.key[0] in given_names()
    given = parts[-1 if name.language in FAMILY_NAME_FIRST else 0]
    return (given in given_names() and given not in words("particles")) or parts[0] in words("styles")


def capitalised_strings(articles: Articles) -> Iterator[Candidate]:
    """What is left of the runs of capitalised words between their titles."""
    for language, stretches in articles.stretches.items():
        runs: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for stretch in stretches:
            for found in _run_pattern().finditer(articles.text, *stretch):
                follows_word = articles.text[found.start() - 2].isalpha()
                runs[found[0], follows_word].append(found.start())
        spans: dict[str, list[Span]] = defaultdict(list)
        for (run, follows_word), starts in runs.items():
            skipped = 0 if follows_word else _plain_opening(articles, run, language)
            for first, last in _between_titles(run, skipped):
                spans[run[first:last]] += [(start + first, start + last) for start in starts]
        yield from (Candidate(string, language, sorted(places)) for string, places in spans.items())


@cache
def _run_pattern() -> regex.Pattern[str]:
    """Capitalised words and initials, which particles may join."""
    particles, styles = "|".join(written("particles")), "|".join(written("styles"))
    initials = r"(?:\p{Lu}\.)+(?= \p{Lu})"
    word = rf"(?:{initials}|(?:[ae]l-|\p{{Lu}}['’](?=\p{{Lu}}))?\p{{Lu}}[\p{{L}}\p{{M}}]*(?:-\p{{L}}+)*)"
    return regex.compile(rf"(?<![\w@#/-])(?:(?:{styles}) )?{word}(?: (?:(?:{particles}) ){{0,2}}{word})*")


def _plain_opening(articles: Articles, run: str, language: str) -> int:
    """The length of a first word that owes its capital to the sentence, as in "If Gore" or "Meine Damen"."""
    first, *rest = run.split()
    if not rest or key(first) in words("particles") | words("styles"):
        return 0
    given = rest[0] if language in FAMILY_NAME_FIRST else first
    is_plain = articles.lower_share(key(first)) > _SOMETIMES_LOWER and key(given) not in given_names()
    return len(first) if is_plain else 0


def _between_titles(run: str, start: int) -> Iterator[Span]:
    """Acronyms part names too. A style stays where it takes the place of a given name, as in "Lord Owen"."""
    pieces: list[list[re.Match[str]]] = [[]]
    for word in re.compile(r"\S+").finditer(run, start):
        plain, piece = key(word[0]), pieces[-1]
        before = piece[-1][0] if piece else ""
        needs_surname = key(before) in (given_names() if len(piece) == 1 else words("particles"))
        ends_name = word.end() == len(run) and needs_surname and before.istitle()
        is_acronym = word[0].isupper() and word[0].isalpha() and 2 < len(plain) < 5
        # A title can be a surname: "Julie Bishop", "Bruno Le Maire".
        if plain in words("generations") or (ends_name and not is_acronym):
            piece.append(word)
        elif plain in words("styles"):
            pieces.append([word])
        elif is_acronym or is_title(plain):
            pieces.append([])
        else:
            piece.append(word)
    for piece in pieces:
        is_styled = bool(piece) and key(piece[0][0]) in words("styles")
        capitals = [word for word in piece[is_styled:] if not word[0].islower()]
        if 0 < len(capitals) <= MOST_WORDS:
            opening = piece[0] if is_styled and len(capitals) == 1 else capitals[0]
            yield opening.start(), capitals[-1].end()


def in_base_forms(articles: Articles, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Candidates that differ only in case, accents or inflection become one, under the usual base form."""
    ranked = sorted(candidates, key=lambda each: (each.spelling.isupper(), -each.uses, each.spelling))
    attested = Counter(word for each in ranked for word in each.spelling.split())
    found: dict[tuple[str, str], Candidate] = {}
    for each in ranked:
        base = Candidate(_nominative(each, attested), each.language)
        found.setdefault((base.language, base.key), base).absorb(each)
    # A form that another can inflect to is no base, unless that other is so rare as to be a slip.
    bases: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for (language, plain), each in found.items():
        for form in ((language, inflected) for inflected in articles.forms_of(plain, language)):
            if form in found and found[form] is not each and 8 * each.uses >= found[form].uses:
                bases[form].append(each)
    for form, sources in bases.items():
        # Where each could be a form of the other, as in Greek, the base has a known given name or is longer.
        rank = (has_given_name(found[form]), len(form[1]))
        roots = [
            each
            for each in sources
            if (others := bases.get((each.language, each.key))) is None
            or (others == [found[form]] and (has_given_name(each), len(each.key)) > rank)
        ]
        if roots:
            max(roots, key=lambda root: root.uses).absorb(found.pop(form))
    return list(found.values())


def _nominative(name: Candidate, attested: Counter[str]) -> str:
    """The base form of a full name whose words are inflected. The articles need not have it as a whole."""
    parts = [word.title() if word.isupper() and len(word) > 3 else word for word in name.spelling.split()]
    options = [uninflected(part, name.language) for part in parts]
    if len(parts) < 2 or not options[-1] or key(parts[0]) in given_names():
        return " ".join(parts)
    known = [[base for base in bases if attested[base]] for bases in options]
    if givens := [base for base in options[0] if key(base) in given_names()]:
        known[0], known[-1] = known[0] or givens, known[-1] or options[-1]
    bases = (
        max(bases, key=attested.__getitem__, default=part) for bases, part in zip(known, parts, strict=True)
    )
    return " ".join(bases)
