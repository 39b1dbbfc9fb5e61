"""A text as it was read, from its first word to its last."""

import re

import streamlit as st

from pages.widgets import exhibits, feedback
from polscale_core.corpus import Corpus, Text

_PAGE = re.compile(r"(?s).{1,20000}[^\n]{,5000}")  # It runs on to the end of its paragraph.


def text_viewer(corpus: Corpus) -> None:
    texts = {text.label: text for text in corpus.texts}
    label = st.selectbox(
        "Read a text as PolScale sees it", list(texts), index=None, placeholder="Choose a text"
    )
    if label is None:
        return
    text = texts[label]
    feedback.notices([notice for notice in corpus.notices if notice.subject == label])
    content = _with_sources(text)
    pages, number = _PAGE.findall(content), 1
    if len(pages) > 1:
        key = f"page-{text.id}-{len(pages)}"
        number = st.number_input(f"Page, of {len(pages):,}", 1, len(pages), key=key, width=160)
    with st.container(height=320, key="text-as-read"):
        st.text(pages[number - 1])
    exhibits.download("Whole text", content.encode, "text-as-read.txt")


def _with_sources(text: Text) -> str:
    if len(text.parts) == 1:
        return text.content
    return "\n\n".join(f"[{part.source}]\n{part.content}" for part in text.parts)
