"""A text as it was read, from its first word to its last."""

import streamlit as st

from pages.widgets import exhibits, feedback
from polscale_core.corpus import Corpus, Text

PAGE_CHARACTERS = 20_000


def text_viewer(corpus: Corpus) -> None:
    texts = {text.label: text for text in corpus.texts}
    label = st.selectbox(
        "Read a text as PolScale sees it", list(texts), index=None, placeholder="Choose a text"
    )
    if label is None:
        return
    text = texts[label]
    subjects = {label, *(part.origin.name for part in text.parts)}
    feedback.notices([notice for notice in corpus.notices if notice.subject in subjects])
    content = _with_sources(text)
    pages = -(-len(content) // PAGE_CHARACTERS)
    page = (
        st.number_input(f"Page, of {pages:,}", 1, pages, key=f"page-{text.id}-{pages}", width=160)
        if pages > 1
        else 1
    )
    with st.container(height=320, key="text-as-read"):
        st.text(content[(page - 1) * PAGE_CHARACTERS : page * PAGE_CHARACTERS])
    exhibits.download("Whole text", content.encode, "text-as-read.txt")


def _with_sources(text: Text) -> str:
    if len(text.parts) == 1:
        return text.content
    return "\n\n".join(f"[{part.source}]\n{part.content}" for part in text.parts)
