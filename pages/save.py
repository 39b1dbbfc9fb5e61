"""The report, the tables and the study file, and where work is kept."""

import io
from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources, studies
from pages.widgets.router import route
from polscale_core.jobs.deleting import delete_work
from polscale_core.jobs.reporting import build_report
from polscale_core.jobs.saving import save_study
from polscale_core.places import cache_folder
from polscale_core.report.document import report_html, tables_zip
from polscale_core.study.workspace import Workspace


def show() -> None:
    """Each download is made from the study as it is at the click, which another tab may have changed."""
    st.header("Save and export", anchor=False)
    workspace = session.workspace()
    publish, keep = st.columns(2, border=True)
    with keep:
        _study_file(workspace)
    _storage()
    with publish:
        st.subheader("Report", anchor=False)
        st.markdown(
            "One page that works offline, with the charts, tables, evidence and a methods paragraph to cite."
        )
        if not workspace.study:
            st.info("There is nothing to report yet. Upload texts on the Home page, or open a study.")
            return
        for job in (sources.PARTIES, sources.NEWS):
            sources.corpus(job)
        with feedback.working("report"):
            feedback.notices(build_report(workspace.study).problems)
        with st.container(horizontal=True):
            exhibits.download(
                "Download the report",
                lambda: report_html(build_report(workspace.study)),
                "report.html",
                type="primary",
            )
            exhibits.download(
                "Tables and charts as a ZIP",
                lambda: tables_zip(build_report(workspace.study)),
                "tables.zip",
                type="secondary",
            )


def _study_file(workspace: Workspace) -> None:
    st.subheader("Study file", anchor=False)
    st.markdown(
        "One file with the texts in use, your settings and the results. It opens with the same numbers on any computer."
    )
    if workspace.study:
        everything = st.checkbox(
            "Also include the original files, with all that was skipped, filtered out or removed",
            help="Tick this for your own archive. Leave it off for a study that you share.",
        )
        exhibits.download(
            "Save the study", partial(_study_bytes, workspace, everything), "study.polscale", type="primary"
        )
    label = "Open a study in place of the current one" if workspace.study else "Open a study"
    sources.uploader(label, "study", lambda files: studies.open_file(files[0]), offers_studies=False)


def _study_bytes(workspace: Workspace, everything: bool) -> bytes:
    stream = io.BytesIO()
    save_study(workspace.study, stream, everything=everything)
    return stream.getvalue()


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
        st.markdown(
            "This deletes your texts, edits and settings, and cannot be undone. Files that you downloaded stay."
        )
        others = workspace.is_kept and st.checkbox("Also the work kept for other browsers on this computer")
        st.button("Delete for good", type="primary", on_click=_erase, args=(others,))


def _erase(other_browsers: bool) -> None:
    session.release(other_browsers=other_browsers)
    delete_work(session.workspace(), other_browsers=other_browsers)
    session.go_to("home")


if __name__ == "__main__":
    route()
