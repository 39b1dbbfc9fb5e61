"""Is the difference real?"""

from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback
from polscale_core.analysis.scale.difference import difference_in, groups_of
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.report.exhibit import Exhibit, Shown


def view(shown: Shown) -> None:
    results = shown.results
    options = [*sorted(results["scale"].dropna(subset="position")["label"]), *groups_of(results)]
    first, second = (
        place.multiselect(
            label, options, key=f"side-{label}", placeholder="Texts or groups", persist_state="session"
        )
        for label, place in zip(("Compare", "With"), st.columns(2), strict=True)
    )
    if not (first and second):
        st.caption("Choose a text, several texts or a group on each side.")
        return
    try:
        found = difference_in(results, first, second)
    except PolScaleError as error:
        st.warning(feedback.plain(error))
        return
    (st.success if found.is_real else st.info)(feedback.plain(found.verdict))
    st.caption("The passages that pull each side away from the other.")
    passages = Exhibit("difference-passages", "", "", found.passages)
    exhibits.quotations_by(passages, "side", (found.first, found.second), source=["label", "source"])
    with st.container(horizontal=True):
        exhibits.download("CSV", partial(csv_bytes, found.table), "difference.csv")
        exhibits.download(
            "CSV of the passages", partial(csv_bytes, found.passages), "difference-passages.csv"
        )
