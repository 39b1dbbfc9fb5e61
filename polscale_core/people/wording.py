"""What the words around mentions say: how each person is described, and how two in a sentence are linked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polscale_core.errors import PolScaleError
from polscale_core.memory import remembered
from polscale_core.people.articles import WORD, Span, stretch_of
from polscale_core.people.finding import Mentions
from polscale_core.people.lexicon import (
    CASELESS,
    VERB_LAST,
    inflections,
    is_title,
    key,
    letter_keys,
    simplified,
    words,
    words_for,
)
from polscale_core.people.networks import ATTACK, OFFICE, OTHER, PARTY, ROLES, TITLE, word_kinds
from polscale_core.text.script import HAN, UNSPACED

JOINED, UNMARKED, OPPOSED = 1, 0, -2
"""What each kind of link says for two people being allies. Rivals too are often listed together."""
MOST_KINDS, FUNCTION_WORDS = 2500, 50
_MOST_DOUBT = 0.2
_STEM = 7  # Labels that open with this many of the same letters are one, like "Democrat" and "Democratic".
_REACH, _NEXT_WORD = 80, 20  # In letters.
_TITLED_WORDS, _PLAIN_WORDS = 8, 3
_BREAK = re.compile(r"[,，、。：:;\"“”„«»「」—–|\n]")
_QUOTE = re.compile('["“”„«»「」:;]')
_APPOSED = re.compile(r"(?:,| ?[(（]) ?([^,，()（）\"“”„«»:;—–\n]*)")


def word_spans(text: str, start: int, end: int) -> list[Span]:
    """Chinese and Japanese are cut by a dictionary."""
    if not HAN.search(text, start, end):
        return [word.span() for word in WORD.finditer(text, start, end)]
    from rjieba import tokenize

    found = tokenize(simplified(text[start:end]))
    return [(start + first, start + last) for word, first, last in found if word.isalpha()]


def _with_endings(word: str, languages: Iterable[str]) -> str:
    """A pattern for a word's inflections, and for words made from it. The longer the word, the more may change."""
    if len(word) > 7:
        return rf"{re.escape(word[:-2])}\w{{1,5}}"
    if len(word) <= 4 and not CASELESS.match(word):
        return f"{re.escape(word)}s?"
    forms = {
        form for language in languages for form in inflections(word, language) if not form.startswith(word)
    }
    return (
        "(?:"
        + "|".join([rf"{re.escape(word)}\w{{0,3}}", *map(re.escape, sorted(forms, key=len, reverse=True))])
        + ")"
    )


@dataclass(frozen=True, eq=False)
class Labels:
    """The words of the descriptions. All but `uses` have an entry for each word."""

    spellings: list[str]
    kinds: np.ndarray
    is_affiliation: np.ndarray
    """Whether it may say which side someone is on, as the name of a party, a team or a place does."""
    uses: np.ndarray
    """Rows of mentions and of words. A word counts once for each person and article."""


class Wording:
    """The surroundings of every mention. None of it depends on a slider."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.articles = mentions, mentions.articles
        self.article = stretch_of(self.articles.starts, mentions.start)
        self.sentence = stretch_of(self.articles.sentences, mentions.start)
        self.problem = ""
        self._places: dict[str, list[int]] = {}
        # A word belongs to the nearest name, so a mention's reach ends at its neighbours.
        is_unspaced = [bool(UNSPACED.match(self.articles.text[start])) for start in mentions.start.tolist()]
        bounds, reach = self.articles.sentences, np.where(is_unspaced, _REACH // 3, _REACH)
        self.floor = np.maximum.reduce(
            [bounds[self.sentence], np.r_[0, mentions.end][:-1], mentions.start - reach]
        )
        self.ceiling = np.minimum.reduce(
            [bounds[self.sentence + 1], np.r_[mentions.start, bounds[-1]][1:], mentions.end + reach]
        )

    @cached_property
    def function_words(self) -> frozenset[str]:
        counts = self.articles.word_counts[1]
        short = (
            word
            for word, count in counts.most_common(4 * FUNCTION_WORDS)
            if count and len(word) < 5 and not is_title(word)
        )
        return frozenset(list(short)[:FUNCTION_WORDS])

    @cached_property
    def kinds(self) -> dict[str, int]:
        """By key, the kind of each of the words that are most used beside names, unless it is of none."""
        text, mentions = self.articles.text, self.mentions
        stretches = {
            *zip(self.floor.tolist(), mentions.start.tolist(), strict=True),
            *zip(mentions.end.tolist(), self.ceiling.tolist(), strict=True),
        }
        uses = Counter(
            text[start:end] for stretch in sorted(stretches) for start, end in word_spans(text, *stretch)
        )
        common = [word for word, _ in uses.most_common(MOST_KINDS) if len(word) > 1]
        try:
            chances = word_kinds([simplified(word) for word in common])
        except PolScaleError as error:  # A list of names is the remedy where no model can be downloaded.
            self.problem = str(error)
            return {}
        kinds = np.where(chances[:, OTHER] < _MOST_DOUBT, chances.argmax(axis=1), OTHER)
        is_acronym = [word.isupper() for word in common]  # The encoder takes those of parties for titles.
        kinds[np.isin(kinds, (TITLE, OFFICE)) & is_acronym] = OTHER
        return {
            letter_keys(word): int(kind)
            for word, kind in zip(common[::-1], kinds[::-1], strict=True)
            if kind != OTHER
        }

    @cached_property
    def descriptions(self) -> np.ndarray:
        """The start and end of each mention with its description: "Tory leader X", "X, the minister"."""
        rows = np.array([self.floor, self.mentions.start, self.mentions.end, self.ceiling]).T.tolist()
        spans = [(self._opening(low, start), self._close(end, high)) for low, start, end, high in rows]
        return np.array(spans, int).reshape(-1, 2).T

    @cached_property
    def labels(self) -> Labels:
        text, keys, mentions = self.articles.text, self.articles.keys, self.mentions
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        uses: dict[tuple[int, int, str], int] = {}
        opening, close = self.descriptions
        opens = self.articles.sentences[self.sentence]
        rows = np.array([mentions.person, self.article, opening, mentions.start, mentions.end, close]).T
        for mention, (person, article, *bounds) in enumerate(rows.tolist()):
            for first, last in word_spans(text, *bounds[:2]) + word_spans(text, *bounds[2:]):
                if len(word := keys[first:last]) > 1 and word not in self.function_words:
                    is_opener = first == opens[mention] and self.articles.lower_share(word) > 0.1
                    spellings[word[:_STEM]][text[first:last].lower() if is_opener else text[first:last]] += 1
                    uses.setdefault((person, article, word[:_STEM]), mention)
        usual = [counter.most_common(1)[0][0] for counter in spellings.values()]
        kinds = np.array([self._kind(letter_keys(spelling)) for spelling in usual], int)
        names = {
            part
            for person in mentions.people[:100]
            for name in person.spellings
            for part in key(name).split()
        }
        is_proper = [not spelling.islower() and key(spelling) not in names for spelling in usual]
        is_affiliation = (kinds == PARTY) | ((kinds == OTHER) & np.array(is_proper, bool))
        numbers = {stem: number for number, stem in enumerate(spellings)}
        pairs = np.array([list(uses.values()), [numbers[stem] for *_, stem in uses]], int)
        return Labels(usual, kinds, is_affiliation, pairs)

    @cached_property
    def links(self) -> tuple[np.ndarray, np.ndarray]:
        """The mentions that another person follows in the same sentence, and how the two are linked."""
        followed = (np.diff(self.sentence) == 0) & (np.diff(self.mentions.person) != 0)
        # A sentence that several articles repeat, such as a link to another story, counts once.
        distinct = {
            self.articles.keys[self.floor[each] : self.ceiling[each + 1]]: each
            for each in np.flatnonzero(followed).tolist()
        }
        return np.array(list(distinct.values()), int), np.array(
            [self._link(each) for each in distinct.values()], int
        )

    def beside(self, word_starts: Sequence[int]) -> np.ndarray:
        """Two rows: whether a word is in each mention's description, and in its sentence."""
        places = np.sort(np.array(word_starts, int))

        def has(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            return np.searchsorted(places, starts) < np.searchsorted(places, ends)

        bounds = self.articles.sentences
        return np.array([has(*self.descriptions), has(bounds[self.sentence], bounds[self.sentence + 1])])

    def places(self, phrase: str) -> list[int]:
        """Where a camp word is used. "Democrat" finds "Democratic", but "Leave" does not find "leave"."""
        if phrase not in self._places:
            parts, articles = key(phrase).split(), self.articles
            inflected = " ".join(_with_endings(part, articles.stretches) for part in parts)
            pattern = re.escape(key(phrase)) if UNSPACED.match(phrase) else inflected
            # A word that the articles hardly ever capitalise may be typed with a capital all the same.
            needs_capital = len(parts) == 1 and phrase[0].isupper() and articles.lower_share(parts[0]) < 0.9
            self._places[phrase] = [
                found.start()
                for found in re.finditer(pattern or "(?!)", articles.keys)
                if not any(map(articles.is_inside_word, found.span()))
                and not (needs_capital and articles.text[slice(*found.span())].islower())
            ]
        return self._places[phrase]

    def _kind(self, word: str) -> int:
        kind = self.kinds.get(word, OTHER)
        return TITLE if kind not in ROLES and is_title(word) else kind

    def _is_attack(self, span: Span) -> bool:
        return self.kinds.get(self.articles.keys[slice(*span)]) == ATTACK

    def _is_role(self, span: Span) -> bool:
        return self._kind(self.articles.keys[slice(*span)]) in ROLES

    def _opening(self, floor: int, start: int) -> int:
        """A description before a name opens just before a title, or else is the few words next to the name."""
        text, keys = self.articles.text, self.articles.keys
        has_comma = text[start - 2 : start] == ", "
        clause = max(
            (found.end() for found in _BREAK.finditer(text, floor, start - 2 * has_comma)), default=floor
        )
        spans = word_spans(text, clause, start)[-_TITLED_WORDS:]
        roles = [place for place, span in enumerate(spans) if self._is_role(span)]
        # "The leader of the Greens, X" describes X; "After the vote, X" and "the minister met with X" do not.
        is_titled = bool(roles) and (
            has_comma or not text[slice(*spans[-1])].islower() or roles[-1] == len(spans) - 1
        )
        if has_comma and not is_titled:
            return start
        anchor = roles[-1] if is_titled else len(spans)
        opening = spans[anchor][0] if is_titled else start
        for first, last in spans[:anchor][: -_PLAIN_WORDS - 1 : -1]:
            if (
                keys[first:last] in self.function_words
                or keys[first:last] in words("speech")
                or self._is_attack((first, last))
            ):
                break
            opening = first
        return opening

    def _close(self, end: int, ceiling: int) -> int:
        """A description after a name is in brackets, or follows a comma and has a title or opens with a capital."""
        text = self.articles.text
        apposed = _APPOSED.match(text, end, ceiling)
        stretch = apposed.span(1) if apposed else (end, min(end + _NEXT_WORD, ceiling))
        spans = word_spans(text, *stretch)[:_TITLED_WORDS]
        if not spans:
            return end
        if apposed is None:  # As in Hungarian, Japanese and Korean.
            return spans[0][1] if self._is_role(spans[0]) else end
        is_marked = text[end] != "," or text[spans[0][0]].isupper()
        return spans[-1][1] if is_marked or any(self._is_role(span) for span in spans[:5]) else end

    def _link(self, first: int) -> int:
        """ "X and Y" and "X, Y" are joined, and "X accused Y" opposed."""
        text, keys, mentions = self.articles.text, self.articles.keys, self.mentions
        end, start = int(mentions.end[first]), int(mentions.start[first + 1])
        spans = word_spans(text, end, start)
        if any(map(self._is_attack, spans)):
            return OPPOSED
        if len(spans) <= _TITLED_WORDS and not _QUOTE.search(text, end, start):
            joining = words_for("joining", self.articles.language_at(start))
            closed, opened = self.descriptions[1, first], self.descriptions[0, first + 1]
            gap = [keys[left:right] for left, right in spans if closed <= left < opened]
            is_plain = len(gap) < 3 and all(word in self.function_words or word in joining for word in gap)
            is_listed = closed == end and text[end] in ",、"
            if is_plain and (is_listed or any(keys[slice(*span)] in joining for span in spans)):
                return JOINED
        after = word_spans(text, int(mentions.end[first + 1]), int(self.ceiling[first + 1]))
        is_verb_last = self.articles.language_at(start) in VERB_LAST
        return OPPOSED if is_verb_last and any(map(self._is_attack, after)) else UNMARKED


wording_of = remembered(4)(Wording)
