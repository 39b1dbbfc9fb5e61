"""A rough chart to look at while a built-in dimension reads a large corpus for the first time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from pages.widgets.exhibits import ON_PAGE
from polscale_core.choices import BUILT_IN_NAMES
from polscale_core.errors import PolScaleError
from polscale_core.jobs.reporting import first_look
from polscale_core.report.scale_exhibits import positions
from polscale_core.study.model import Parties

SEEN = "first-look"


@contextmanager
def meanwhile(parties: Parties) -> Iterator[None]:
    """Shown until the block ends. The passages behind it are the first that the full reading needs."""
    slot, digest = st.empty(), parties.corpus.digest
    with suppress(PolScaleError):  # The full reading will find more, or say what is wrong.
        if st.session_state.get(SEEN) != digest and (shown := first_look(parties)):
            with slot.container():
                st.caption("A first look, from a few passages of each text. It will change.")
                if figure := shown.figure(positions(shown)):
                    st.plotly_chart(figure, theme=None, config=ON_PAGE, height=figure.layout.height)
    yield
    if parties.settings.axis in BUILT_IN_NAMES:
        st.session_state[SEEN] = digest
    slot.empty()
