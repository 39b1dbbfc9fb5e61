"""The frame around every page."""

from functools import partial
from importlib import import_module

import streamlit as st

from pages.widgets import feedback, session, studies
from polscale_core.errors import PolScaleError
from polscale_core.places import ASSETS

PAGES = {
    "home": "Home",
    "texts": "Texts",
    "scale": "Party scale",
    "camps": "Name camps",
    "check": "Validation",
    "save": "Save and export",
}


def page(name: str) -> st.Page:
    return st.Page(partial(_show, name), title=PAGES[name], url_path=name, default=name == "home")


def route() -> None:
    """Each page file calls this too: on a fresh server, Streamlit runs a deep link's file instead of app.py."""
    current = st.navigation([page(name) for name in PAGES], position="top")
    # A Material icon, here or on a page, would be fetched from an outside host for the browser's tab.
    st.set_page_config(page_title=f"{current.title} · PolScale", page_icon=ASSETS / "icon.svg", layout="wide")
    st.html(ASSETS / "dashboard.css")
    script = (ASSETS / "dashboard.js").read_text(encoding="utf-8") + session.cookie_script()
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    if destination := st.session_state.pop("destination", None):
        st.switch_page(page(destination))
    with st.container():
        if problem := session.take_problem():
            feedback.error(problem)
        if message := st.session_state.pop("done", None):
            st.success(message)
        studies.offer()
        st.button(
            "Undo",
            key="undo",
            type="tertiary",
            icon=":material/undo:",
            on_click=session.workspace().undo,
            disabled=not session.workspace().can_undo,
        )
    _rerun_after_a_restart()
    current.run()


@st.fragment(run_every="24h")
def _rerun_after_a_restart() -> None:
    """A tab with a timer reruns when it reconnects. Any other would keep the old server's download links."""


def _show(name: str) -> None:
    try:
        import_module(f"pages.{name}").show()
    except (PolScaleError, OSError) as error:
        feedback.error(str(error))
