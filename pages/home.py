"""What PolScale does, and the ways in."""

import streamlit as st

from pages.widgets import session, sources
from pages.widgets.router import page, route
from polscale_core.study.keeping import kept_folders

OFFERED = 5
JOBS = {
    sources.PARTIES: (
        "Place parties on a scale",
        "From manifestos or speeches: left–right, economic, social, EU integration or a dimension of your "
        "own, with a graph of which texts are alike. One text is enough to start.",
    ),
    sources.NEWS: (
        "Split the people in the news",
        "From articles on one contest, such as an election or a referendum: who is in which camp, and how "
        "sure that is. A hundred articles or more work best.",
    ),
}


def show() -> None:
    st.title("PolScale")
    st.markdown(
        "Measure politics from text, in any mix of languages. Every result comes with its uncertainty, the "
        "passages behind it, and a chart that you can publish."
    )
    for (job, (heading, summary)), place in zip(JOBS.items(), st.columns(2, border=True), strict=True):
        with place:
            st.subheader(heading, anchor=False)
            st.markdown(summary)
            sources.text_uploader(job, then="texts")
            with st.container(horizontal=True, vertical_alignment="center"):
                sources.example_button(job)
                if job.work.texts:
                    st.page_link(page(job.page), label="Continue your work")
    _earlier_work()
    where = "this server" if session.is_shared() else "this computer"
    st.caption(
        f"PolScale reads {sources.FORMATS}. Your texts never leave {where}. Each language model is "
        "downloaded when it is first needed (1.6 GB for the first scale), and then works offline."
    )
    st.page_link(page("save"), label="Open a saved study, or see where your work is kept")


def _earlier_work() -> None:
    """A browser may drop its cookie. On the user's own computer, the work can still be found."""
    workspace = session.workspace()
    if not workspace.is_kept or workspace.study:
        return
    kept = [
        item for item in kept_folders(workspace.folder.parent).items() if item[0] != workspace.folder.name
    ]
    for folder, changed in kept[:OFFERED]:
        st.button(
            f"Continue the work of {changed:%Y-%m-%d, %H:%M} on this computer",
            key=f"continue-{folder}",
            icon=":material/history:",
            on_click=session.use_kept,
            args=(folder,),
        )


if __name__ == "__main__":
    route()
