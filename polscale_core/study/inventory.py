"""A collection as an editable table, and a changed cell back on the collection."""

from collections import defaultdict
from typing import Any

import pandas as pd

from polscale_core.corpus import Text
from polscale_core.study.collection import Collection
from polscale_core.text.language import LANGUAGE_NAMES, language_code
from polscale_core.text.script import UNSPACED_LANGUAGES

LANGUAGE_CHOICES = sorted(LANGUAGE_NAMES.values())
BYTES_PER_UNSPACED_WORD = 5
COLUMNS = ["use", "label", "language", "words", "flag", "source", "preview", "remove"]


def inventory(collection: Collection) -> pd.DataFrame:
    """A row for each text that is not removed, indexed by its id."""
    used, rows = {text.id: text for text in collection.corpus.texts}, {}
    flags = defaultdict(list)
    for notice in collection.corpus.notices:
        if not notice.skipped:
            flags[notice.subject].append(notice.message)
    for listed in collection.listed:
        text = used.get(listed.id, listed)
        flag = " ".join(flags[text.label])
        if len(text.parts) < len(listed.parts):
            flag = f"It has only {len(text.parts):,} of its {len(listed.parts):,} rows in use. {flag}"
        language = LANGUAGE_NAMES.get(text.language, text.language)
        preview = " ".join(text.parts[0].utf8[:300].decode(errors="ignore").split())
        is_used, words = text.id in used, _rough_length(text)
        rows[text.id] = is_used, text.label, language, words, flag, text.source, preview, False
    return pd.DataFrame.from_dict(rows, orient="index", columns=COLUMNS)


def _rough_length(text: Text) -> int:
    if text.language in UNSPACED_LANGUAGES:
        return text.size // BYTES_PER_UNSPACED_WORD
    return sum(p.utf8.count(b" ") + p.utf8.count(b"\n") - p.utf8.count(b"\n\n") + 1 for p in text.parts)


def with_cell(collection: Collection, text_id: str, column: str, value: Any) -> Collection:
    if column == "label":
        return collection.renaming(text_id, value or "")
    if column == "language" and (language := language_code(value or "")):
        return collection.in_language(text_id, language)
    if column == "use":
        return collection.using(text_id, value)
    return collection.removing(text_id) if column == "remove" and value else collection
