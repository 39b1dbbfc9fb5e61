"""Texts that come after a scale was fitted. They never pool with earlier ones, which would then move."""

from collections.abc import Iterable
from dataclasses import replace

from polscale_core.corpus import Corpus, Notice, Part, Text, unused_label

REPEATS = "New texts"


def unseen(new: Corpus, old: Iterable[Text]) -> Corpus:
    """`new` without the files and dated rows that `old` has, since a tracker's folder or table grows."""
    seen = {_identity(part) for text in old for part in text.parts}
    texts = [
        replace(text, parts=parts)
        for text in new.texts
        if (parts := tuple(part for part in text.parts if _identity(part) not in seen))
    ]
    if not (known := sum(len(text.parts) for text in new.texts) - sum(len(text.parts) for text in texts)):
        return new
    gone = {text.label for text in new.texts} - {text.label for text in texts}
    notice = Notice(
        REPEATS, f"Files or rows that are on the scale already, and were not added again: {known:,}."
    )
    return Corpus(tuple(texts), (*(each for each in new.notices if each.subject not in gone), notice))


def _identity(part: Part) -> tuple[object, ...]:
    facts = tuple(part.facts.get(name) for name in ("speaker", "party", "date", "year"))
    return part.utf8, facts if part.origin.unit and any(facts[2:]) else part.id


def followed_by(old: Corpus, new: Corpus, batch: int) -> Corpus:
    """A new text with an old one's label, such as a party's next month, is told apart by its dates."""
    ids, labels = {text.id for text in old.texts}, {text.label for text in old.texts}
    texts, called = [], {}
    for text in new.texts:
        period = _period(text) if text.label in labels else ""
        dated = f"{text.label} ({period})"
        is_new = period and dated not in labels
        called[text.label] = dated if is_new else unused_label(text.label, labels, first=batch + 1)
        labels.add(called[text.label])
        text_id = f"{text.id}-{batch}" if text.id in ids else text.id
        texts.append(replace(text, label=called[text.label], id=text_id, batch=batch))
    notices = (replace(each, subject=called.get(each.subject, each.subject)) for each in new.notices)
    earlier = (each for each in old.notices if each.subject != REPEATS)
    return Corpus((*old.texts, *texts), tuple(dict.fromkeys((*earlier, *notices))))


def _period(text: Text) -> str:
    """Such as "2024-03", or "2024-03 to 2024-05"."""
    months = sorted({part.facts.get("date", part.facts.get("year", ""))[:7] for part in text.parts} - {""})
    return " to ".join(dict.fromkeys(months[:1] + months[-1:]))
