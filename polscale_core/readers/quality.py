"""Flag texts that are duplicates, very short or garbled."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from polscale_core.corpus import Notice, Text
from polscale_core.text.script import UNSPACED

SHORT_WORDS, SHORT_ARTICLE_WORDS = 100, 20
UNREADABLE = "Part of the text is unreadable"
_DAMAGE = re.compile(r"[\ufffd\ue000-\uf8ff\x80-\x9f]|Ã[\xa1-\xbf]|â€|\(cid:\d")
_FORMULA = 300  # Bytes. Shorter speeches repeat by custom.
_WINDOW, _WINDOWS = 1000, 16


def quality_notices(texts: Sequence[Text], known: Sequence[Notice], *, articles: bool) -> Iterator[Notice]:
    """What is not `known` already from the files' readers."""
    unreadable = {notice.subject for notice in known if notice.message.startswith(UNREADABLE)}
    consequence = "Remove one, or it counts twice." if articles else "The two share one position."
    fewest = SHORT_ARTICLE_WORDS if articles else SHORT_WORDS
    first: dict[int, str] = {}
    lengths = Counter(text.size + 2 * len(text.parts) for text in texts)
    for text in texts:
        is_suspect = lengths[text.size + 2 * len(text.parts)] > 1
        if is_suspect and (original := first.setdefault(hash(text.content), text.label)) != text.label:
            yield Notice(text.label, f'A duplicate of "{original}". {consequence}')
        sample = _sample(text, 2 if articles else _WINDOWS)
        long_parts = [part.utf8 for part in text.parts if len(part.utf8) > _FORMULA]
        if len(long_parts) > 1 and (repeats := len(long_parts) - len(set(long_parts))):
            message = f"Duplicates of earlier rows: {repeats:,} of its {len(text.parts):,}. They count twice."
            yield Notice(text.label, message)
        if text.size < fewest * 20 and (words := _word_count(sample)) < fewest:
            advice = "Check that it is complete." if articles else "Its position will be uncertain."
            yield Notice(text.label, f"Very short: {words} {'word' if words == 1 else 'words'}. {advice}")
        if text.label not in unreadable and (flaw := _flaw(sample)):
            yield Notice(text.label, f"{UNREADABLE}: {flaw}. Check it against the original.")


def _sample(text: Text, windows: int) -> str:
    parts = text.parts[:: len(text.parts) // windows + 1] if text.size > windows * _WINDOW else text.parts
    each = max(windows // len(parts), 1)
    pieces = [
        part.utf8[start : start + _WINDOW]
        for part in parts
        for start in range(0, len(part.utf8), max(len(part.utf8) // each, _WINDOW))
    ]
    return (b"" if len(parts) == 1 else b" ").join(pieces).decode(errors="ignore")


def _word_count(sample: str) -> int:
    return max(len(sample.split()), len(UNSPACED.findall(sample)) // 2)


def _flaw(sample: str) -> str:
    if (not sample.isascii() or "(cid:" in sample) and len(_DAMAGE.findall(sample)) > len(sample) / 1000:
        return "some characters were lost or changed when it was saved"
    if len(sample) < 300 or UNSPACED.search(sample[::10]):
        return ""
    words = sample.split()
    if len(words) > len(sample) / 2.6:
        return "its letters stand apart"
    runs = (word for word in words if len(word) > 40 and "/" not in word and "...." not in word)
    return "its words run together" if sum(map(len, runs)) > len(sample) / 8 else ""
