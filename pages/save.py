"""The report, the tables and the study file, and where work is kept."""

import io
from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.router import route
from polscale_core.places import cache_folder
from polscale_core.readers import Upload
from polscale_core.report.document import build_report, report_html, tables_zip
from polscale_core.study.model import Study
from polscale_core.study.storage import open_study, write_study


def show() -> None:
    st.header("Save and export", anchor=False)
    has_texts = bool(session.study().parties.uploads or session.study().news.uploads)
    publish, keep = st.columns(2, border=True)
    with keep:
        st.subheader("Study file", anchor=False)
        st.markdown(
            "One file with your texts, edits and settings. It gives the same numbers on any computer."
        )
        if has_texts:
            exhibits.download(
                "Save the study", partial(_study_bytes, session.study()), "study.polscale", type="primary"
            )
        sources.uploader("Open a study" + " in place of the current one" * has_texts, "study", _open)
    _storage()
    with publish:
        st.subheader("Report", anchor=False)
        st.markdown(
            "One page that works offline, with the charts, tables, evidence and a methods paragraph to cite."
        )
        if not has_texts:
            st.info("There is nothing to report yet. Upload texts on the Home page, or open a study.")
            return
        for job in (sources.PARTIES, sources.NEWS):
            sources.corpus(job)
        with feedback.working("report"):
            report = build_report(session.study())
        feedback.notices(report.problems)
        with st.container(horizontal=True):
            exhibits.download(
                "Download the report", partial(report_html, report), "report.html", type="primary"
            )
            exhibits.download(
                "All tables as a ZIP", partial(tables_zip, report), "tables.zip", type="secondary"
            )


def _study_bytes(study: Study) -> bytes:
    stream = io.BytesIO()
    write_study(study, stream)
    return stream.getvalue()


def _open(files: tuple[Upload, ...]) -> None:
    study = open_study(files[0], folder=session.workspace().folder)
    session.change("", study.without_own_pipeline() if session.is_shared() else study)
    st.session_state["writing"] = False
    session.go_to("camps" if study.news.uploads and not study.parties.uploads else "scale")


def _storage() -> None:
    st.subheader("Where your work is kept", anchor=False)
    workspace = session.workspace()
    if workspace.is_kept:
        st.markdown(
            "On this computer only, so that this browser finds it again after a refresh or a restart."
        )
        st.text(
            f"Texts and settings: {workspace.folder}\nModels, and numbers computed from texts: {cache_folder('')}"
        )
    else:
        st.markdown(
            "This is a shared server. It cannot restore your work, so **save the study before you refresh or "
            "leave**. Your texts stay in its memory for a while, and numbers computed from them in its cache."
        )
    with st.popover("Delete my work", icon=":material/delete:"):
        st.markdown("This deletes your texts, edits and settings. Files that you downloaded stay.")
        others = workspace.is_kept and st.checkbox("Also the work kept for other browsers on this computer")
        st.button("Delete for good", type="primary", on_click=_erase, args=(others,))


def _erase(other_browsers: bool) -> None:
    workspace = session.workspace()
    workspace.erase(other_browsers=other_browsers)
    st.session_state.clear()
    st.session_state["workspace"] = workspace
    session.go_to("home")


if __name__ == "__main__":
    route()
