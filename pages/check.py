"""Check the scale against known positions, and against other methods."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import exhibits, feedback, session, sources, studies
from pages.widgets.editor import editor
from pages.widgets.router import route
from polscale_core.analysis.validation.evaluation import RIVALS
from polscale_core.analysis.validation.known import Known
from polscale_core.corpus import Corpus
from polscale_core.jobs import reporting
from polscale_core.jobs.results import known_positions
from polscale_core.readers import Upload
from polscale_core.report import validation_exhibits
from polscale_core.study.model import example_file

CHECK = "parties.check"
NO_ROW = "(no match)"


def show() -> None:
    st.header("Check the scale against known positions", anchor=False)
    if sources.needs_texts(sources.PARTIES):
        return
    corpus, parties = sources.corpus(sources.PARTIES), session.study().parties
    with st.container():
        studies.provenance("parties")
    hint = "A table with a row for each party and a column of positions, such as a Chapel Hill file."
    sources.side_table("Known positions", "known", parties.known, _receive, hint)
    if parties.known is None:
        st.info(f"Upload the positions to compare with. {hint}")
        if parties.is_example:
            intended = example_file("intended-positions.csv")
            st.button(
                "Use the positions that the example was written to have", on_click=_receive, args=(intended,)
            )
        return
    known = known_positions(parties)
    choose = partial(session.change_entry, f"{CHECK}.columns", parties.settings.axis)
    label = "Column of known positions"
    session.bound(st.selectbox, label, "known-column", known.column, choose, options=known.columns, width=360)
    _matches(corpus, known)
    if known.column is None:
        return
    with feedback.working("check"):
        shown = reporting.shown(parties, "validation")
    st.markdown(
        f"Checking **{feedback.plain(shown.results.summary.title)}**, as set on the Party scale page."
    )
    exhibits.show(shown, validation_exhibits.agreement(shown))
    scatter = validation_exhibits.against_known(shown)
    exhibits.show(shown, scatter)
    st.markdown("**The largest misses**")
    exhibits.table(scatter.table.head(5))
    session.bound(
        st.multiselect,
        "Compare with",
        "rivals",
        list(parties.check.rivals),
        lambda names: session.change(f"{CHECK}.rivals", tuple(names)),
        options=list(RIVALS),
        format_func=lambda name: RIVALS[name].title,
        placeholder="Choose methods",
    )
    with feedback.working("compare"):
        exhibits.show(shown, validation_exhibits.comparison(shown))


def _receive(table: Upload | None) -> None:
    session.update("parties", lambda parties: parties.with_known(table))


def _matches(corpus: Corpus, known: Known) -> None:
    names = known.row_names
    rows = {
        text.id: (text.label, names[known.matches[text.label]] if text.label in known.matches else NO_ROW)
        for text in corpus.texts
    }
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["text", "row"])

    def apply(text_id: str, _: str, row: str) -> None:
        session.change_entry(f"{CHECK}.rows", text_id, names.index(row) if row in names else -1)

    st.caption(f"{len(known.matches)} of {len(corpus)} texts matched.")
    with st.expander("See or correct the matches", expanded=len(known.matches) < len(corpus)):
        choices = st.column_config.SelectboxColumn(
            "row of the table", options=[NO_ROW, *names], required=True
        )
        editor("matches", table, apply, column_config={"row": choices}, disabled=["text"])


if __name__ == "__main__":
    route()
