"""Is the difference real?"""

from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, session
from polscale_core.errors import PolScaleError
from polscale_core.jobs.reporting import comparable
from polscale_core.report import scale_exhibits
from polscale_core.report.exhibit import Shown


def _choose(side: int, chosen: list[str]) -> None:
    session.update("parties.look.compared", lambda now: (*now[:side], tuple(chosen), *now[side + 1 :]))


def view(shown: Shown) -> None:
    parties = session.study().parties
    names = comparable(parties, shown.results)
    options = {"options": list(names), "format_func": names.get, "placeholder": "Texts or groups"}
    for side, (label, place) in enumerate(zip(("Compare", "With"), st.columns(2), strict=True)):
        chosen = [each for each in shown.look.compared[side] if each in names]
        session.bound(place.multiselect, label, f"side-{side}", chosen, partial(_choose, side), **options)
    try:
        found, passages = scale_exhibits.difference(shown), scale_exhibits.separating_passages(shown)
    except PolScaleError as error:
        st.warning(feedback.plain(error))
        return
    if found is None or passages is None:
        st.caption("Choose a text, several texts or a group on each side.")
        return
    row = found.table.iloc[0]
    (st.success if row["real"] else st.info)(feedback.plain(found.reading))
    st.caption(passages.reading)
    exhibits.quotations_by(passages, "side", (row["first"], row["second"]), source=["label", "source"])
    with st.container(horizontal=True):
        exhibits.csv(found.table, found.key)
        exhibits.csv(passages.table, passages.key, "CSV of the passages")
