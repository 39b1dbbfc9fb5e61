"""Stop words, and phrases to keep whole."""

from functools import partial

import streamlit as st

from pages.widgets import session, sources
from polscale_core.readers import Upload, read_word_list
from polscale_core.text.word_lists import entries

LISTS = {
    "stop_words": ("Words to leave out", "One on each line, such as “Mr Speaker” or the parties' own names."),
    "phrases": (
        "Phrases to keep whole",
        "One on each line, such as “health care”. For Chinese, this is a user dictionary.",
    ),
}


def controls() -> None:
    for name, (label, hint) in LISTS.items():
        path = f"parties.settings.{name}"
        session.bound(st.text_area, label, name, "\n".join(session.at(path)), partial(_type, path), help=hint)
        with st.popover(
            "Add from a file", type="tertiary", icon=":material/upload:", key=f"from-file-{name}"
        ):
            sources.uploader(f"{label}: a list", name, partial(_add, path))


def _type(path: str, text: str) -> None:
    session.change(path, entries(text))


def _add(path: str, files: tuple[Upload, ...]) -> None:
    listed = read_word_list(files[0])
    session.update(path, lambda now: entries([*now, *listed]))
