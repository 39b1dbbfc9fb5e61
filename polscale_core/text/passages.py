"""Cut running text into passages: sentences, with short ones joined and long ones divided."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polscale_core.text.script import UNSPACED_LANGUAGES
from polscale_core.text.sentences import BULLETS, SENTENCE_END
from polscale_core.text.words import SPACE_MARK, Segmenter, spaced

MIN_WORDS, MAX_WORDS = 6, 50
_PARAGRAPH, _PART = "\ufdd0", "\ufdd1"  # Unicode reserves these for a program's own use.


@dataclass(frozen=True)
class Passages:
    """Passage `i` is `strings[ids[starts[i] : starts[i + 1]]]`, and comes from part `parts[i]`."""

    strings: pa.Array
    ids: np.ndarray
    starts: np.ndarray
    parts: np.ndarray
    language: str

    def quoted(self, rows: np.ndarray) -> pa.Array:
        ids = pa.ListArray.from_arrays(self.starts, self.ids).take(rows)
        lists = pa.ListArray.from_arrays(ids.offsets, self.strings.take(ids.values))
        if self.language not in UNSPACED_LANGUAGES:
            return pc.binary_join(lists, " ")
        return pc.utf8_trim_whitespace(pc.replace_substring(pc.binary_join(lists, ""), SPACE_MARK, " "))


def split_passages(parts: list[str], language: str, segment: Segmenter) -> Passages:
    """Split `parts`, all in one language. Where the lines happen to wrap makes no difference."""
    joined = pa.array([f" {_PART} ".join(spaced(part, language, segment) for part in parts)])
    marked = pc.replace_substring(joined, "\n\n", f" {_PARAGRAPH} ")
    # The normaliser leaves no space but ASCII's.
    tokens = pc.ascii_split_whitespace(marked).flatten().dictionary_encode()
    strings, ids = tokens.dictionary, tokens.indices.to_numpy()

    def where(test: pa.Array) -> np.ndarray:
        """For each token, from a test of each distinct string."""
        return test.to_numpy(zero_copy_only=False)[ids]

    first = pc.utf8_slice_codeunits(strings, 0, 1)
    is_mark = where(pc.is_in(strings, pa.array([_PARAGRAPH, _PART, ""])))
    part = np.cumsum(where(pc.equal(strings, _PART)), dtype=np.int32)[~is_mark]
    after_mark = np.roll(is_mark, 1)[~is_mark]
    ids = ids[~is_mark]

    opens = after_mark | np.roll(where(pc.match_substring_regex(strings, SENTENCE_END)), 1)
    # A small letter shows that the sentence goes on, unless the text has next to no capitals.
    if where(pc.utf8_is_upper(first))[opens].sum() > opens.sum() / 10:
        opens &= ~where(pc.utf8_is_lower(first))
    opens |= where(pc.is_in(first, pa.array(list(BULLETS))))
    starts = _sized(opens, np.diff(part, prepend=-1) > 0)
    return Passages(strings, ids, np.r_[starts, len(ids)].astype(np.int32), part[starts], language)


def _sized(opens_sentence: np.ndarray, opens_part: np.ndarray) -> np.ndarray:
    """Starts of passages: a short sentence runs on into the next, and a long one is cut into equal pieces."""
    total = len(opens_part)
    starts = np.flatnonzero(opens_sentence | opens_part)
    starts = starts[(np.diff(starts, prepend=0) >= MIN_WORDS) | opens_part[starts]]
    lengths = np.diff(starts, append=total)
    pieces = -(-lengths // MAX_WORDS)
    sentence = np.repeat(np.arange(len(starts)), pieces)
    piece = np.arange(len(sentence)) - (np.cumsum(pieces) - pieces)[sentence]
    return starts[sentence] + piece * lengths[sentence] // pieces[sentence]
