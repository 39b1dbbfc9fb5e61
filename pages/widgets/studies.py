"""Open a study, and say where its numbers come from."""

from dataclasses import replace
from functools import partial
from operator import methodcaller

import streamlit as st

from pages.widgets import feedback, session
from polscale_core.readers import Upload
from polscale_core.study.storage import open_study


def open_file(file: Upload) -> None:
    study = open_study(file, folder=session.workspace().folder)
    replaced = bool(session.study())
    session.change("", study.without_own_pipeline() if session.is_shared() else study)
    st.session_state["writing"] = False
    st.session_state.pop("offered", None)
    if replaced:
        feedback.done("The study replaced your earlier work. Undo, at the top right, brings that back.")
    session.go_to("camps" if study.news.texts and not study.parties.texts else "scale")


def offer() -> None:
    """A study that was dropped on another uploader."""
    if (file := st.session_state.get("offered")) is None:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.text(f"{file.name} is a saved study.")
        st.button(
            "Open this study",
            type="primary",
            on_click=session.held("offer", partial(session.guarded, open_file, file)),
        )
        st.button("Not now", on_click=st.session_state.pop, args=("offered", None))


def provenance(job: str) -> None:
    from polscale_core.jobs.results import provenance

    work = session.at(job)
    if notice := provenance(work):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(feedback.plain(notice.message), icon=":material/history:")
            st.button(
                "Recompute" if work.stored else "Dismiss",
                on_click=session.update,
                args=(job, methodcaller("recomputed") if work.stored else partial(replace, saved=None)),
            )
