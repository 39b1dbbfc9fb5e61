"""The corpus page: add texts, and check, rename, exclude or remove them."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.editor import editor
from pages.widgets.router import route
from pages.widgets.table_options import table_options
from pages.widgets.text_viewer import text_viewer
from polscale_core.analysis.scale.suggestion import Suggestion, suggestion
from polscale_core.choices import METHODS
from polscale_core.corpus import numbered
from polscale_core.errors import PolScaleError
from polscale_core.plurals import counted
from polscale_core.readers import Upload
from polscale_core.study.collection import Collection
from polscale_core.study.inventory import LANGUAGE_CHOICES, inventory, with_cell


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
    if not job.work.texts:
        return
    corpus = sources.corpus(job)
    with st.container(), suppress(PolScaleError):  # Reading the files has made a notice of the same problem.
        table_options(job)
    # How a table was joined must not be lost among many notes.
    joined = job.work.texts.metadata.name if job.work.texts.metadata else None
    feedback.notices([notice for notice in corpus.notices if notice.subject == joined], expanded=True)
    feedback.notices([notice for notice in corpus.notices if notice.subject != joined], expanded=True)
    suggested = suggestion(corpus) if corpus and job is sources.PARTIES else Suggestion("")
    st.caption(suggested.reason)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Analyse these {len(corpus):,} texts" if len(corpus) > 1 else "Analyse"
        st.button(
            label,
            key="analyse",
            type="primary",
            on_click=session.go_to,
            args=(job.page,),
            disabled=not corpus,
        )
        if suggested.method:
            st.button(
                f"Analyse with {METHODS[suggested.method]}", on_click=_analyse_with, args=(suggested.method,)
            )
        if job.work.texts.edits.removed:
            st.button("Bring back removed texts", on_click=job.update_texts, args=(Collection.restoring,))
    if job.work.texts.listed:
        _editor(job)
    else:
        st.info("No text is left. Upload more, change the filters, or bring back what you removed.")


def _analyse_with(method: str) -> None:
    session.change("parties.settings.axis", method)
    session.go_to("scale")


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
        if not job.work.texts:
            return
        with st.popover("Add metadata"):
            hint = "A row for each file or speaker: its name, and columns such as party, country or year."

            def receive(table: Upload | None) -> None:
                job.update_texts(lambda texts: texts.with_metadata(table))

            sources.side_table(
                "Metadata table", f"metadata-{job.field}", job.work.texts.metadata, receive, hint
            )
        with st.popover("Remove files"):
            names = numbered(job.work.texts.files)
            chosen = st.multiselect(
                "Files", sorted(names, key=names.__getitem__), format_func=names.__getitem__
            )
            st.button("Remove these", disabled=not chosen, on_click=_remove, args=(job, chosen))
            st.button("Remove all", on_click=_remove, args=(job, list(names)))


def _remove(job: sources.Job, file_ids: list[str]) -> None:
    session.update(job.field, lambda work: work.without_files(file_ids))
    feedback.done(f"Removed {counted(len(file_ids), 'file')}. Undo, at the top right, reverses this.")


def _editor(job: sources.Job) -> None:
    table = inventory(job.work.texts)
    columns: dict[str, Any] = {
        "use": st.column_config.CheckboxColumn("Use", help="Untick to leave a text out for now.", width=45),
        "label": st.column_config.TextColumn("Label", required=True),
        "language": st.column_config.SelectboxColumn("Language", options=LANGUAGE_CHOICES, required=True),
        "words": st.column_config.NumberColumn("Words", format="localized"),
        "flag": exhibits.flag_column(table["flag"].rename("Flag")),
        "source": "Source",
        "preview": st.column_config.TextColumn("Preview", width="medium"),
        "remove": st.column_config.CheckboxColumn("Remove", width=65),
    }

    def apply(text_id: str, column: str, value: Any) -> None:
        job.update_texts(lambda texts: with_cell(texts, text_id, column, value))

    st.caption("Double-click a label or a language to change it. Changes count at once.")
    fixed = ["words", "flag", "source", "preview"]
    editor(f"inventory-{job.field}", table, apply, column_config=columns, disabled=fixed)
    exhibits.csv(table.drop(columns="remove"), "texts")
    text_viewer(job.work.corpus)


if __name__ == "__main__":
    route()
