"""The analyst's own word vectors."""

import hashlib
import re
from functools import partial
from pathlib import Path

import streamlit as st

from pages.widgets import session, sources
from polscale_core.files import write_file
from polscale_core.models.own_vectors import stamps
from polscale_core.readers import Upload, read_table
from polscale_core.settings.vectors import OwnVectors
from polscale_core.text.language import LANGUAGE_NAMES

VECTORS = "parties.settings.vectors"


def vector_controls() -> None:
    own = session.at(VECTORS)
    languages = sorted({text.language for text in sources.PARTIES.work.corpus.texts})
    st.caption(
        "word2vec, GloVe or fastText. They are used for the graph, and when the texts decide the axis."
    )
    language = st.selectbox("For", ["", *languages], format_func=_language_name)
    sources.uploader("Vector file", "vectors", partial(_keep, language))
    if not session.is_shared():  # On a shared server, a path would reach other people's files.
        session.bound(
            st.text_input, "Or its path on this computer", "vector-path", "", partial(_use, language)
        )
    if own is None:
        return
    for code, path in own.files:
        st.text(f"{_language_name(code)}: {Path(path).name}")
    if len(own.files) > 1:

        def add_dictionary(files: tuple[Upload, ...]) -> None:
            session.change(VECTORS, own.with_dictionary(read_table(files[0])))

        hint = "A table with a column for each language, such as de and en. Without one, PolScale finds word pairs."
        sources.uploader("Dictionary (optional)", "dictionary", add_dictionary, help=hint)
    st.button("Stop using my vectors", on_click=session.change, args=(VECTORS, None))


def _language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code, code or "All languages in one file")


def _keep(language: str, files: tuple[Upload, ...]) -> None:
    # The name is kept, in safe letters: messages show it, and its ending tells gensim about compression.
    name = re.sub(r"[^\w .()+-]", "_", files[0].name)[-60:].strip(" .") or "vectors"
    folder = session.workspace().folder / f"uploaded-{hashlib.sha256(files[0].data).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    write_file(path, files[0].data)
    _use(language, str(path))


def _use(language: str, path: str) -> None:
    own = session.at(VECTORS)
    others = {code: file for code, file in own.files if code} if own and language else {}
    chosen = OwnVectors(tuple((others | {language: path.strip().strip('"')}).items()))
    stamps(chosen)
    session.change(VECTORS, chosen)
