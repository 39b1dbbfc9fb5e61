"""A collection as an editable table, and the table's edits back on the collection."""

from dataclasses import replace

import pandas as pd

from polscale_core.corpus import Corpus, Text
from polscale_core.errors import PolScaleError
from polscale_core.study.model import Collection, TextEdit
from polscale_core.text.language import LANGUAGE_NAMES, language_code
from polscale_core.text.script import UNSPACED_LANGUAGES

LANGUAGE_CHOICES = sorted(LANGUAGE_NAMES.values())
BYTES_PER_UNSPACED_WORD = 5


def inventory(collection: Collection) -> pd.DataFrame:
    """A row for each text that is not removed, indexed by its label as read."""
    found, rows = collection.found or Corpus(()), {}
    flags = {notice.subject: notice.message for notice in found.notices if not notice.skipped}
    for text in found.texts:
        edit = collection.edits.get(text.label, TextEdit())
        if not edit.removed:
            language = edit.language or text.language
            rows[text.label] = {
                "use": not edit.excluded,
                "label": edit.label or text.label,
                "language": LANGUAGE_NAMES.get(language, language),
                "words": _rough_length(text),
                "flag": flags.get(text.label, ""),
                "source": text.source,
                "preview": " ".join(text.parts[0].utf8[:300].decode(errors="ignore").split()),
                "remove": False,
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def _rough_length(text: Text) -> int:
    if text.language in UNSPACED_LANGUAGES:
        return text.size // BYTES_PER_UNSPACED_WORD
    return sum(p.utf8.count(b" ") + p.utf8.count(b"\n") - p.utf8.count(b"\n\n") + 1 for p in text.parts)


def edited(collection: Collection, table: pd.DataFrame) -> Collection:
    labels = table["label"].fillna("").str.strip()
    if (repeated := labels[~table["remove"]].duplicated()).any():
        raise PolScaleError(f"Two texts are called '{labels[repeated.idxmax()]}'. Give each its own label.")
    languages = {text.label: text.language for text in (collection.found or Corpus(())).texts}
    edits = dict(collection.edits)
    for (original, row), label in zip(table.to_dict("index").items(), labels, strict=True):
        language = language_code(row["language"]) or ""
        edits[original] = TextEdit(
            label * (label != original),
            language * (language != languages[original]),
            not row["use"],
            row["remove"],
        )
    return replace(collection, edits={label: edit for label, edit in edits.items() if edit != TextEdit()})


def without_files(collection: Collection, names: set[str]) -> Collection:
    uploads = tuple(upload for upload in collection.uploads if upload.name not in names)
    return replace(collection, uploads=uploads, found=None) if uploads else Collection()
