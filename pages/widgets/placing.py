"""Place new texts on the scale that is shown."""

from functools import partial

import streamlit as st

from pages.widgets import feedback, session, sources
from polscale_core.errors import PolScaleError
from polscale_core.jobs.placing import refitted, with_placed
from polscale_core.readers import Upload

WAITING = "to-place"


def controls() -> None:
    parties = session.study().parties
    if parties.is_example:  # Real texts never appear beside fictional ones.
        return
    with st.expander("Place new texts on this scale"):
        st.caption(
            "The texts that are here keep their numbers. Save the study afterwards, to add more next time."
        )
        sources.uploader(
            "New texts", "place", _receive, accept_multiple_files=True, help=f"{sources.FORMATS}."
        )
        if any(text.batch for text in parties.corpus.texts):
            hint = "Every position will change. Undo takes it back."
            st.button("Fit anew on all texts", on_click=session.update, args=("parties", refitted), help=hint)


def _receive(uploads: tuple[Upload, ...]) -> None:
    st.session_state.update({WAITING: uploads, "stopped": False})


def place_waiting() -> None:
    """Reading is done in the page and not in the uploader's callback, so that it shows its progress."""
    if (uploads := st.session_state.get(WAITING)) and st.session_state.get("stopped") != "place":
        try:
            with feedback.working("place"):
                new = session.study().parties.texts.read_later(uploads)
                session.update("parties", partial(with_placed, new=new))
        except PolScaleError as error:  # The scale is as it was, and is still shown.
            feedback.error(str(error))
    st.session_state.pop(WAITING, None)  # Only now: a click during the reading starts it again.
