"""Cut running text into passages: sentences, with short ones joined and long ones divided."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polscale_core.text.words import SPACE_MARK, UNSPACED, spaced

MIN_WORDS, MAX_WORDS = 6, 50
_PARAGRAPH, _PART = "\ufdd0", "\ufdd1"  # Unicode reserves these for a program's own use.
_SENTENCE_END = r"""(?:[\pL\pN\pM)"”»’%]{2}[.!?;;…।؟]+|^[.!?]+|[。！？；])[)"'”“»’」]*$"""


@dataclass(frozen=True)
class Passages:
    """Passage `i` is `strings[ids[starts[i] : starts[i + 1]]]`, and comes from part `parts[i]`."""

    strings: pa.Array
    ids: np.ndarray
    starts: np.ndarray
    parts: np.ndarray
    language: str

    def quoted(self, rows: np.ndarray) -> pa.Array:
        lists = pa.ListArray.from_arrays(self.starts, self.strings.take(self.ids)).take(rows)
        if self.language not in UNSPACED:
            return pc.binary_join(lists, " ")
        return pc.utf8_trim_whitespace(pc.replace_substring(pc.binary_join(lists, ""), SPACE_MARK, " "))


def split_passages(parts: list[str], language: str) -> Passages:
    """Split `parts`, all in one language. Where the lines happen to wrap makes no difference."""
    marked = f" {_PART} ".join(spaced(part, language) for part in parts).replace("\n\n", f" {_PARAGRAPH} ")
    tokens = pc.utf8_split_whitespace(pa.array([marked])).flatten().dictionary_encode()
    strings, ids = tokens.dictionary, tokens.indices.to_numpy()

    def having(pattern: str) -> np.ndarray:
        return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)

    is_mark = having(f"^[{_PARAGRAPH}{_PART}]?$")[ids]
    part = np.cumsum(having(f"^{_PART}$")[ids], dtype=np.int32)[~is_mark]
    after_mark = np.r_[True, is_mark[:-1]][~is_mark]
    ids = ids[~is_mark]

    after_end = np.r_[True, having(_SENTENCE_END)[ids[:-1]]][: len(ids)]
    lower_case = having(r"^\p{Ll}")[ids]
    # Some texts are all in lower case; in the others, a small letter shows that the sentence goes on.
    goes_on = lower_case if having(r"^\p{Lu}").any() else False
    opens = ((after_end | after_mark) & np.logical_not(goes_on)) | having("^[•▪■●►➢]")[ids]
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
