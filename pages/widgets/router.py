"""The frame around every page."""

from functools import partial
from importlib import import_module

import streamlit as st

from pages.widgets import feedback, session
from polscale_core.errors import PolScaleError
from polscale_core.places import ASSETS

PAGES = {
    "home": ("Home", "home"),
    "texts": ("Texts", "description"),
    "scale": ("Party scale", "linear_scale"),
    "camps": ("Name camps", "groups"),
    "check": ("Validation", "fact_check"),
    "save": ("Save and export", "download"),
}


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(
        partial(_show, name), title=title, icon=f":material/{icon}:", url_path=name, default=name == "home"
    )


def route() -> None:
    """Each page file calls this too: on a fresh server, Streamlit runs a deep link's file instead of app.py."""
    st.set_page_config(page_title="PolScale", page_icon=":material/linear_scale:", layout="wide")
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.html(ASSETS / "dashboard.css")
    script = (ASSETS / "dashboard.js").read_text(encoding="utf-8") + session.cookie_script()
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    if destination := st.session_state.pop("destination", None):
        st.switch_page(page(destination))
    with st.container():
        if problem := session.take_problem():
            feedback.error(problem)
    current.run()


def _show(name: str) -> None:
    try:
        import_module(f"pages.{name}").show()
    except PolScaleError as error:
        feedback.error(str(error))
