"""Getting texts in: uploads, pasted text and the examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import feedback, session
from polscale_core.corpus import Corpus
from polscale_core.readers import Upload
from polscale_core.study.examples import example_news, example_parties
from polscale_core.study.model import Collection

FORMATS = "TXT, Markdown, PDF, Word, HTML, CSV, Excel, JSON, ParlaMint or ZIP"


@dataclass(frozen=True)
class Job:
    """`field` is the study's collection for this job."""

    field: str
    title: str
    what: str
    page: str
    example: Callable[[], Collection]

    @property
    def articles(self) -> bool:
        return self.field == "news"

    @property
    def collection(self) -> Collection:
        return getattr(session.study(), self.field)


PARTIES = Job("parties", "Party texts", "manifestos or speeches", "scale", example_parties)
NEWS = Job("news", "News articles", "news articles", "camps", example_news)


def uploader(label: str, name: str, receive: Callable[[tuple[Upload, ...]], None], **options: Any) -> None:
    """An uploader that hands its files over and empties, since Streamlit would lose them on another page."""
    key = session.fresh_key(name)

    def take() -> None:
        given = st.session_state[key]
        files = given if isinstance(given, list) else [given] if given else []
        session.fresh_key(name, renew=True)
        if files:
            session.guarded(receive, tuple(Upload(file.name, file.getvalue()) for file in files))

    st.file_uploader(label, key=key, on_change=take, **options)


def side_table(
    label: str, path: str, current: Upload | None, receive: Callable[[Upload | None], None], hint: str
) -> None:
    """The uploader for one table, or its name and a way to remove it."""
    if current is None:
        uploader(label, path, lambda files: receive(files[0]), help=hint)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"{label}: {current.name}")
        st.button("Remove", key=f"remove-{path}", on_click=receive, args=(None,))


def add(job: Job, uploads: tuple[Upload, ...]) -> None:
    """The first real upload replaces the example, so that fiction never mixes with it."""
    is_example = job.collection.uploads == job.example().uploads
    session.change(job.field, (Collection() if is_example else job.collection).adding(uploads))


def text_uploader(job: Job, then: str = "") -> None:
    def receive(uploads: tuple[Upload, ...]) -> None:
        add(job, uploads)
        st.session_state["job"] = job.title
        if then:
            session.go_to(then)

    uploader(
        f"Upload {job.what}", f"upload-{job.field}", receive, accept_multiple_files=True, help=f"{FORMATS}."
    )


def example_button(job: Job) -> None:
    def load() -> None:
        session.change(job.field, job.example())
        session.go_to(job.page)

    label = f"Try the fictional {'election news' if job.articles else 'manifestos'}"
    own = bool(job.collection.uploads) and job.collection.uploads != job.example().uploads
    hint = "Remove your own texts first, on the Texts page." if own else None
    st.button(label, on_click=load, type="primary", disabled=own, help=hint)


def corpus(job: Job) -> Corpus:
    """The job's texts, read now if they have not been."""
    with feedback.working(f"read-{job.field}"):
        before = job.collection
        after = before.read(articles=job.articles)
    if after is not before and job.collection is before:  # More files may have arrived meanwhile.
        session.change(job.field, after)
    return after.corpus


def needs_texts(job: Job) -> bool:
    """If there are no texts yet, say what to do."""
    if job.collection.uploads:
        return False
    st.info(f"Upload {job.what} to begin, or try the example.")
    text_uploader(job)
    example_button(job)
    return True


def summary(job: Job, texts: Corpus) -> None:
    fictional = " These texts are fictional and model-written." * (
        job.collection.uploads == job.example().uploads
    )
    languages = len({text.language for text in texts.texts})
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{len(texts):,} texts in {languages} language{'s' * (languages != 1)}.{fictional}",
            width="content",
        )
        st.button(
            "Review or add texts", type="tertiary", icon=":material/edit:", on_click=partial(_review, job)
        )


def _review(job: Job) -> None:
    st.session_state["job"] = job.title
    session.go_to("texts")
