"""Getting texts in: uploads, pasted text and the examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import feedback, session, studies
from polscale_core.corpus import Corpus
from polscale_core.plurals import counted
from polscale_core.readers import Upload
from polscale_core.study.collection import Collection
from polscale_core.study.model import Work
from polscale_core.study.signature import SUFFIX

FORMATS = (
    "TXT, Markdown, PDF, Word, ODT, RTF, EPUB, HTML, subtitles, CSV, Excel, JSON, "
    "Nexis, Factiva, ParlaMint, Hansard, ZIP or GZ"
)


@dataclass(frozen=True)
class Job:
    """`field` is where the study has this job's work."""

    field: str
    title: str
    what: str
    page: str
    example: str

    @property
    def work(self) -> Work:
        return session.study().works[self.field]

    def update_texts(self, change: Callable[[Collection], Collection]) -> None:
        session.update(f"{self.field}.texts", change)


PARTIES = Job("parties", "Party texts", "manifestos or speeches", "scale", "manifestos")
NEWS = Job("news", "News articles", "news articles", "camps", "election news")


def uploader(
    label: str,
    name: str,
    receive: Callable[[tuple[Upload, ...]], None],
    *,
    offers_studies: bool = True,
    **options: Any,
) -> None:
    """An uploader that hands its files over and empties, since Streamlit would lose them on another page."""
    key = session.fresh_key(name)

    def take() -> None:
        given = st.session_state[key]
        files = given if isinstance(given, list) else [given] if given else []
        # Until a long run ends, the browser still shows this uploader, and sends its spent files with any click.
        files = [file for file in files if isinstance(file, UploadedFile)]
        if not files:
            return
        session.fresh_key(name, renew=True)
        uploads = [Upload(file.name, file.getvalue()) for file in files]
        if (
            context := get_script_run_ctx()
        ):  # Streamlit would keep its own copies for the rest of the session.
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        saved = [upload for upload in uploads if offers_studies and upload.name.lower().endswith(SUFFIX)]
        if saved:
            st.session_state["offered"] = saved[0]
        if others := tuple(upload for upload in uploads if upload not in saved):
            session.guarded(receive, others)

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
    session.update("", lambda study: study.adding(job.field, uploads))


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
    def is_real(work: Work) -> bool:
        return bool(work.texts) and not work.is_example

    def load() -> None:
        session.update(job.field, lambda work: work if is_real(work) else work.example())
        session.go_to(job.page)

    hint = "Remove your own texts first, on the Texts page." if is_real(job.work) else None
    st.button(
        f"Try the fictional {job.example}", on_click=load, type="primary", disabled=bool(hint), help=hint
    )


def corpus(job: Job) -> Corpus:
    """The job's texts, read now if they have not been."""
    while (before := job.work.texts) and before.found is None:
        with feedback.working(f"read-{job.field}"):
            found = before.read()
        session.update(f"{job.field}.texts", partial(_unless_changed, before, found), undoable=False)
    return job.work.corpus


def _unless_changed(before: Collection, found: Collection, now: Collection) -> Collection:
    """More files may have arrived during the reading."""
    return found if now is before else now


def needs_texts(job: Job) -> bool:
    """If there are no texts yet, say what to do."""
    if job.work.texts:
        return False
    st.info(f"Upload {job.what} to begin, or try the example.")
    text_uploader(job)
    example_button(job)
    return True


def summary(job: Job, texts: Corpus) -> None:
    languages = len({text.language for text in texts.texts})
    counts = f"{counted(len(texts), 'text')} in {counted(languages, 'language')}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"{counts} These texts are fictional and model-written." if job.work.is_example else counts,
            width="content",
        )
        st.button(
            "Review or add texts", type="tertiary", icon=":material/edit:", on_click=partial(_review, job)
        )
    with st.container():
        studies.provenance(job.field)


def _review(job: Job) -> None:
    st.session_state["job"] = job.title
    session.go_to("texts")
