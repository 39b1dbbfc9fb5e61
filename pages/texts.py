"""The corpus page: add texts, and check, rename, exclude or remove them."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.router import route
from pages.widgets.table_options import table_options
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.readers import Upload
from polscale_core.study.inventory import LANGUAGE_CHOICES, edited, inventory, without_files
from polscale_core.study.model import Collection

PREVIEW_CHARACTERS = 20_000


def show() -> None:
    st.header("Texts", anchor=False)
    jobs = {job.title: job for job in (sources.PARTIES, sources.NEWS)}
    st.session_state.setdefault("job", sources.PARTIES.title)
    options: dict[str, Any] = {
        "key": "job",
        "required": True,
        "label_visibility": "collapsed",
        "persist_state": "session",
    }
    job = jobs[st.segmented_control("Which texts", list(jobs), **options)]
    if not sources.needs_texts(job):
        sources.text_uploader(job)
    _more(job)
    if not job.collection.uploads:
        return
    with suppress(PolScaleError):  # Reading the files below reports the same problem.
        table_options(job)
    corpus = sources.corpus(job)
    feedback.notices(corpus.notices, expanded=True)
    if job.collection.found:
        st.button(
            f"Analyse these {len(corpus):,} texts", type="primary", on_click=session.go_to, args=(job.page,)
        )
        _editor(job)


def _more(job: sources.Job) -> None:
    with st.container(horizontal=True):
        with st.popover("Paste a text"), st.form(f"paste-{job.field}", clear_on_submit=True, border=False):
            label, content = st.text_input("Label"), st.text_area("Text")
            if st.form_submit_button("Add"):
                sources.add(
                    job,
                    (Upload(f"{label.strip().replace('/', '∕') or 'Pasted text'}.txt", content.encode()),),
                )
                st.rerun()
        with st.popover("Upload a folder"):
            sources.uploader(
                "Folder", f"folder-{job.field}", partial(sources.add, job), accept_multiple_files="directory"
            )
        if not job.collection.uploads:
            return
        with st.popover("Add metadata"):
            hint = "A row for each file: its name, and columns such as party, country or year."

            def receive(table: Upload | None) -> None:
                session.change_fields(job.field, metadata=table, found=None)

            sources.side_table(
                "Metadata table", f"metadata-{job.field}", job.collection.metadata, receive, hint
            )
        with st.popover("Remove files"):
            names = st.multiselect("Files", sorted({upload.name for upload in job.collection.uploads}))
            remaining = partial(without_files, job.collection, set(names))
            st.button(
                "Remove these", disabled=not names, on_click=lambda: session.change(job.field, remaining())
            )
            st.button("Remove all", on_click=session.change, args=(job.field, Collection()))


def _editor(job: sources.Job) -> None:
    table, name = inventory(job.collection), f"inventory-{job.field}"
    columns: dict[str, Any] = {
        "use": st.column_config.CheckboxColumn("Use", help="Untick to leave a text out for now.", width=45),
        "label": st.column_config.TextColumn("Label", required=True),
        "language": st.column_config.SelectboxColumn("Language", options=LANGUAGE_CHOICES, required=True),
        "words": st.column_config.NumberColumn("Words", format="localized"),
        "flag": "Flag",
        "source": "Source",
        "preview": st.column_config.TextColumn("Preview", width="medium"),
        "remove": st.column_config.CheckboxColumn("Remove", width=65),
    }
    with st.form(name, border=False):
        st.caption("Double-click a label or a language to change it, then apply your changes.")
        fixed = ["words", "flag", "source", "preview"]
        changed = st.data_editor(
            table, column_config=columns, disabled=fixed, hide_index=True, key=session.fresh_key(name)
        )
        if st.form_submit_button("Apply changes"):
            session.change(job.field, edited(job.collection, changed))
            session.fresh_key(name, renew=True)
            st.rerun()
    exhibits.download("CSV", partial(csv_bytes, table.drop(columns="remove")), "texts.csv")
    texts = {text.label: text for text in job.collection.corpus.texts}
    if label := st.selectbox(
        "Read a text as PolScale sees it", list(texts), index=None, placeholder="Choose a text"
    ):
        with st.container(height=320):
            st.text("\n\n".join(part.content for part in texts[label].parts[:200])[:PREVIEW_CHARACTERS])


if __name__ == "__main__":
    route()
