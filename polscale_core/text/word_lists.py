"""The analyst's stop words, and phrases to count as one word."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from polscale_core.text.normal import tidy
from polscale_core.text.script import HAN

# jieba's dictionaries follow a word with its frequency, its part of speech, or both.
_JIEBA_ENTRY = re.compile(rf"(\S*{HAN.pattern}\S*)(?: \d+)?(?: [a-z]{{1,4}})?")


def comparable(text: str) -> str:
    return text.lower().replace("’", "'")


def entries(given: str | Iterable[str]) -> tuple[str, ...]:
    """A list in the form that it is matched in. One string is cut at line ends, commas and semicolons."""
    if isinstance(given, str):
        lines = (line for line in given.splitlines() if not line.lstrip().startswith("#"))
        given = re.split(r"[\n\t,;，、；]", "\n".join(lines))
    plain = (comparable(tidy(entry)).strip('"“” ') for entry in given)
    bare = (match[1] if (match := _JIEBA_ENTRY.fullmatch(entry)) else entry for entry in plain)
    return tuple(dict.fromkeys(entry for entry in bare if any(map(str.isalnum, entry))))


@dataclass(frozen=True)
class WordLists:
    stop_words: frozenset[str] = frozenset()
    phrases: frozenset[str] = frozenset()

    @cached_property
    def whole(self) -> frozenset[str]:
        """What must not be cut up. A stop word such as "don't" or "Mr Speaker" is found whole, then dropped."""
        return self.phrases | {word for word in self.stop_words if not word.isalpha()}

    def split(self, passage: str, *, spaced: bool) -> list[str]:
        """Like `re.split`: other text, a phrase, other text and so on. The longest phrase wins.

        One pattern of all phrases would take minutes with a dictionary of thousands.
        """
        text, pieces, done = comparable(passage), [], 0
        for opening in self._openings[spaced].finditer(text):
            if (start := opening.start()) < done:
                continue
            for length in self._lengths[opening[0]]:
                end = start + length
                if text[start:end] in self.whole and not (spaced and text[end : end + 1].isalnum()):
                    pieces += [text[done:start], text[start:end]]
                    done = end
                    break
        return [*pieces, text[done:]]

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """For each first letter, the lengths of its phrases, longest first."""
        lengths: dict[str, list[int]] = {}
        for length, first in sorted({(len(phrase), phrase[0]) for phrase in self.whole}, reverse=True):
            lengths.setdefault(first, []).append(length)
        return lengths

    @cached_property
    def _openings(self) -> dict[bool, re.Pattern[str]]:
        first = f"[{re.escape(''.join(self._lengths))}]"
        return {False: re.compile(first), True: re.compile(rf"(?<!\w){first}")}


NO_LISTS = WordLists()
