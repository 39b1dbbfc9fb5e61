"""What the words around mentions say about sides: labels, links between two names, and camp words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from polscale_core.memory import remembered
from polscale_core.people.articles import stretch_of
from polscale_core.people.lexicon import Lexicon, fold, is_han, is_unspaced, key, lexicon
from polscale_core.people.mentions import Mentions

JOINED, OPPOSED, UNMARKED = range(3)
_NEAR, _NEAR_UNSPACED, _APPOSITION = 40, 13, 60
_LABEL_WORDS, _CLAUSE_WORDS, _FUNCTION_WORDS = 4, 7, 60
_IN_LABEL, _IN_REACH, _IN_SENTENCE = 1.0, 0.3, 0.1
_WORD = re.compile(r"[^\W\d]\w+")
_BREAK = re.compile(r"[,，。：:;\"“”«»「」—–|]")
_APPOSED = re.compile(r"(?:, | ?[(（])(?:[^\s,()（）]+ ?){1,6}")


def words_of(text: str) -> list[str]:
    if any(map(is_han, text)):
        from rjieba import cut

        return [word for word in cut(text) if len(word) > 1 and word.isalpha()]
    return _WORD.findall(text)


class Wording:
    """The surroundings of every mention. None of it depends on a slider."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions, self.articles = mentions, mentions.articles
        self.article = stretch_of(self.articles.starts, mentions.start)
        self.sentence = stretch_of(self.articles.sentences, mentions.start)
        # A word belongs to the nearest name, so a mention's reach ends at its neighbours.
        unspaced = [is_unspaced(self.articles.folded[start]) for start in mentions.start.tolist()]
        near = mentions.start - np.where(unspaced, _NEAR_UNSPACED, _NEAR)
        floor = np.maximum(self.articles.sentences[self.sentence], np.r_[0, mentions.end[:-1]])
        ceiling = np.minimum(
            self.articles.sentences[self.sentence + 1], np.r_[mentions.start[1:], self.articles.starts[-1]]
        )
        self.near_start = np.maximum(near, floor)
        self._room = (np.maximum(near - _NEAR, floor), np.minimum(mentions.end + _APPOSITION, ceiling))

    @cached_property
    def label_spans(self) -> np.ndarray:
        """The start and end of each mention with its description: "Tory leader X", "X, the minister"."""
        text, spans = self.articles.folded, []
        columns = (self.article, self._room[0], self.mentions.start, self.mentions.end, self._room[1])
        for article, low, start, end, high in zip(*(column.tolist() for column in columns), strict=True):
            words = lexicon(self.articles.languages[article])
            spans.append(
                (
                    start - self._before(text[low:start], text[start], words),
                    end + self._after(text[end:high], words),
                )
            )
        return np.array(spans, int).reshape(-1, 2).T

    @cached_property
    def labels(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Proper nouns in descriptions, once for each person and article: mentions, label numbers, labels."""
        text, mentions = self.articles.folded, self.mentions
        names = {key(word) for person in mentions.people[:100] for word in person.name.split()}
        numbers: dict[str, int] = {}
        found: dict[tuple[int, int, int], int] = {}
        is_label = lru_cache(maxsize=None)(lambda word: word.lower() not in names and self._is_proper(word))
        first, last = self.label_spans
        for mention in np.flatnonzero((first < mentions.start) | (last > mentions.end)).tolist():
            start, end = mentions.start[mention], mentions.end[mention]
            around = f"{text[first[mention] : start]} {text[end : last[mention]]}"
            for word in filter(is_label, words_of(around)):
                number = numbers.setdefault(word.lower(), len(numbers))
                found.setdefault((mentions.person[mention], self.article[mention], number), mention)
        return (
            np.array(list(found.values()), int),
            np.array([number for *_, number in found], int),
            list(numbers),
        )

    @cached_property
    def links(self) -> tuple[np.ndarray, np.ndarray]:
        """The mentions that another person follows in the same sentence, and how the two are linked."""
        text, mentions = self.articles.folded, self.mentions
        followed = (np.diff(self.sentence) == 0) & (np.diff(mentions.person) != 0)
        # A sentence that several articles repeat, such as a link to another story, counts once.
        distinct: dict[str, int] = {}
        for mention in np.flatnonzero(followed).tolist():
            distinct.setdefault(text[self.near_start[mention] : self._room[1][mention + 1]], mention)
        kinds = [
            _link(
                text[mentions.end[mention] : mentions.start[mention + 1]],
                lexicon(self.articles.languages[self.article[mention]]),
            )
            for mention in distinct.values()
        ]
        return np.array(list(distinct.values()), int), np.array(kinds, int)

    def closeness(self, words: Sequence[str]) -> np.ndarray:
        """For each mention, how closely one of `words` stands beside it."""
        places = np.array(sorted(place for word in words for place in self.places(word)), int)

        def has(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            return np.searchsorted(places, starts) < np.searchsorted(places, ends)

        first, last = self.label_spans
        sentences, start, end = self.articles.sentences, self.mentions.start, self.mentions.end
        after = has(end, last)
        return (
            _IN_LABEL * (has(first, start) | after)
            + _IN_REACH * (has(np.minimum(first, self.near_start), start) | after)
            + _IN_SENTENCE * has(sentences[self.sentence], sentences[self.sentence + 1])
        )

    def places(self, word: str) -> list[int]:
        """Where a camp word is used. "Democrat" finds "Democratic", but "Leave" does not find "leave"."""
        text, word = self.articles.folded, fold(word)
        forms = {word, word.upper(), word.title(), word[0].upper() + word[1:]}
        counts = self.articles.word_counts
        if 5 * (counts[word.title()] + counts[word.upper()]) < counts[word.lower()]:
            forms.add(word.lower())  # Typed with a capital, but written without.
        ending = r"s?\b" if len(word) < 5 or word.isupper() else r"\w{0,3}\b"
        pattern = "|".join(re.escape(form) for form in sorted(forms))
        if is_unspaced(word[0]):
            return [found.start() for found in re.finditer(pattern, text)]
        found = re.finditer(f"(?:{pattern}){ending if word[-1].isalnum() else ''}", text)
        return [
            place
            for match in found
            if not text[(place := match.start()) - 1].isalnum() or is_unspaced(text[place - 1])
        ]

    @cached_property
    def function_words(self) -> frozenset[str]:
        short = Counter(
            {
                word: count
                for word, count in self.articles.word_counts.items()
                if len(word) < 6 and word.islower()
            }
        )
        commonest = [
            word for word, _ in short.most_common(_FUNCTION_WORDS) if word not in self.articles.lexicon.titles
        ]
        return frozenset(commonest) | self.articles.lexicon.speech.listed

    def _is_proper(self, word: str) -> bool:
        lower, counts, words = word.lower(), self.articles.word_counts, self.articles.lexicon
        if lower in words.male or lower in words.female or lower in words.plain:
            return False
        return is_han(word[0]) or counts[word.title()] + counts[word.upper()] > counts[lower]

    def _before(self, text: str, initial: str, words: Lexicon) -> int:
        """How many of the characters before a name describe it."""
        *earlier, clause = _BREAK.split(text)
        if is_unspaced(initial):
            return min(len(clause), _NEAR_UNSPACED)
        if text.endswith(", "):
            # "The leader of the Greens, X" describes X; "After the vote, X" does not.
            described = earlier[-1].split(" ")[-_CLAUSE_WORDS:]
            titles = [place for place, word in enumerate(described) if word.lower() in words.titles]
            return len(" ".join(described[max(titles[0] - 2, 0) :])) + 2 if titles else 0
        length = 0
        for word in clause.split()[: -_LABEL_WORDS - 1 : -1]:
            if word.lower() in self.function_words:
                break
            length += len(word) + 1
        return min(length, len(clause))

    def _after(self, text: str, words: Lexicon) -> int:
        """How many of the characters after a name describe it."""
        found = _APPOSED.match(text)
        if found is None:
            return 0
        opening = found[0].lstrip(", ").split()[0]
        lower = opening.lower()
        describes = (
            opening[0] in "(（"
            or opening[0].isupper()
            or lower in words.determiners
            or lower in words.titles
            or lower in words.describing
        )
        return found.end() if describes else 0


def _link(between: str, words: Lexicon) -> int:
    """ "X and Y" and "X's adviser Y" are joined; "X accused Y" are opposed."""
    if any(map(is_han, between)) or between == "、":
        if any(word in between for word in words.against.listed):
            return OPPOSED
        return (
            JOINED
            if len(between) < _NEAR_UNSPACED and between.startswith(tuple(words.joining.listed))
            else UNMARKED
        )
    tokens = re.findall(r"[\w&]+|,", between)
    lower = [token.lower() for token in tokens]
    if any(token in words.against for token in lower):
        return OPPOSED
    fillers = (words.titles, words.joining, words.determiners, words.describing)
    others = [
        token
        for token in tokens
        if token.islower() and len(token) > 1 and not any(token in kind for kind in fillers)
    ]
    listed = 0 < len(tokens) < 7 and (lower[0] == "," or lower[0] in words.joining) and len(others) <= 1
    serving = (
        0 < len(tokens) < 5
        and lower[-1] in words.titles
        and lower[-1] not in words.male
        and lower[-1] not in words.female
        and len(others) <= 1
        and (between.startswith("'") or not others or tokens[0] == "campaign")
    )
    return JOINED if listed or serving else UNMARKED


wording_of = remembered(4)(Wording)
