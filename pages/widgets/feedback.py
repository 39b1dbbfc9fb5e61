"""Messages and progress."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from polscale_core.corpus import Notice
from polscale_core.progress import listening

MAX_SHOWN_NOTICES = 3


def plain(text: object) -> str:
    """Text that Markdown leaves alone. The invisible joiner stops links, icons and arrows, which survive escapes."""
    joined = re.sub(
        r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>])(?=[->=])", "\u2060", " ".join(str(text).split())
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def error(message: str) -> None:
    st.error(plain(message), icon=":material/error:")


def done(message: str) -> None:
    """Say at the top of the next page what a click did."""
    st.session_state["done"] = message


def notices(items: Sequence[Notice], *, expanded: bool = False) -> None:
    """A few are shown outright, and many in a table."""
    with st.container():
        if len(items) <= MAX_SHOWN_NOTICES:
            for notice in items:
                (st.warning if notice.skipped else st.info)(plain(notice))
            return
        skipped = sum(notice.skipped for notice in items)
        label = f"{len(items)} notes, {skipped} on things left out" if skipped else f"{len(items)} notes"
        with st.expander(label, expanded=expanded, icon=":material/warning:"):
            rows = [(notice.subject, notice.skipped, notice.message) for notice in items]
            st.dataframe(pd.DataFrame(rows, columns=["about", "left out", "note"]), hide_index=True)


@contextmanager
def working(name: str) -> Iterator[None]:
    """Show the progress of long steps, with a button that cancels them."""
    slot, bar = st.empty(), None
    if st.session_state.get("stopped") == name:
        with slot.container():
            st.info("Cancelled. Nothing is lost: change a setting, or start again.")
            st.button("Start again", on_click=st.session_state.update, kwargs={"stopped": False})
        st.stop()

    def show(message: str, share: float) -> None:
        nonlocal bar
        if bar is None:
            with slot.container(horizontal=True, vertical_alignment="center"):
                bar = st.progress(0.0)
                st.button(
                    "Cancel", key=f"cancel-{name}", on_click=st.session_state.update, kwargs={"stopped": name}
                )
        bar.progress(share, message)

    try:
        with listening(show):
            yield
    finally:
        slot.empty()
