"""Check the scale against known positions, and against other methods."""

from functools import partial

import streamlit as st

from pages.widgets import exhibits, feedback, session, sources, studies
from pages.widgets.editor import editor
from pages.widgets.router import route
from polscale_core.analysis.scale.debates import has_debates
from polscale_core.analysis.validation.evaluation import RIVALS
from polscale_core.analysis.validation.known import Known, metadata_columns
from polscale_core.analysis.validation.matching import NO_YEAR
from polscale_core.corpus import Corpus
from polscale_core.jobs import reporting
from polscale_core.jobs.results import known_positions
from polscale_core.plurals import counted
from polscale_core.readers import Upload
from polscale_core.report import validation_exhibits
from polscale_core.study.model import Parties, example_file
from polscale_core.study.scale_choices import Check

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
    if not _choose_column(corpus, parties):
        return
    with feedback.working("check"):
        shown = reporting.shown(parties, "validation")
    st.markdown(
        f"Checking **{feedback.plain(shown.results.summary.title)}**, as set on the Party scale page."
    )
    feedback.notices(shown.results.summary.notices)
    exhibits.show(shown, validation_exhibits.agreement(shown))
    scatter = validation_exhibits.against_known(shown)
    exhibits.show(shown, scatter)
    if "miss" in scatter.table:
        st.markdown("**The largest misses**")
        exhibits.table(scatter.table.head(5))
    can_run = {"wordscores": bool(parties.settings.references), "wordshoal": has_debates(parties.corpus)}
    rivals = {
        name: rival.title
        for name, rival in RIVALS.items()
        if can_run.get(name, True) or name in parties.check.rivals
    }
    session.several("Compare with", f"{CHECK}.rivals", rivals, placeholder="Choose methods")
    with feedback.working("compare"):
        exhibits.show(shown, validation_exhibits.comparison(shown))


def _receive(table: Upload | None) -> None:
    session.update("parties", lambda parties: parties.with_known(table))


def _choose_column(corpus: Corpus, parties: Parties) -> bool:
    """Whether there is something to compare with. Without a table, that may be a column of the texts' metadata."""
    axis = parties.settings.axis
    choose = partial(session.change_entry, f"{CHECK}.columns", axis)
    if parties.known is None:
        columns = metadata_columns(corpus)
        column = chosen if (chosen := parties.check.columns.get(axis)) in columns else None
        label = "Or compare with the texts' own metadata, such as party or a vote"
        if columns:
            session.bound(st.selectbox, label, "known-metadata", column, choose, options=columns, width=480)
        return column is not None
    known = known_positions(parties)
    with st.container(horizontal=True):
        label = "Column of known positions"
        session.bound(
            st.selectbox, label, "known-column", known.column, choose, options=known.columns, width=300
        )
        _country_and_year(known, parties.check)
    _matches(corpus, known)
    return known.column is not None


def _country_and_year(known: Known, check: Check) -> None:
    hint = "For the texts that have none in their label or metadata."
    if len(known.countries) > 1:
        session.setting(
            st.selectbox,
            "Country of the texts",
            f"{CHECK}.country",
            options=list(dict.fromkeys(["", *known.countries, check.country])),
            format_func=lambda name: name or "Each text's own",
            help=hint,
            width=220,
        )
    if check.year or NO_YEAR in known.found.values():
        session.setting(
            st.number_input, "Year of the texts", f"{CHECK}.year", min_value=0, step=1, help=hint, width=160
        )


def _matches(corpus: Corpus, known: Known) -> None:
    names = known.row_names
    table = known.listing.set_axis([text.id for text in corpus.texts]).rename(columns={"label": "text"})
    table["row"] = table["row"].replace("", NO_ROW)

    def apply(text_id: str, _: str, row: str) -> None:
        session.change_entry(f"{CHECK}.rows", text_id, names.index(row) if row in names else -1)

    st.caption(f"{len(known.matches)} of {counted(len(corpus), 'text')} matched.")
    in_doubt = any(match.row is None or match.in_doubt for match in known.found.values())
    with st.expander("See or correct the matches", expanded=in_doubt):
        choices = st.column_config.SelectboxColumn(
            "row of the table", options=[NO_ROW, *names], required=True
        )
        editor("matches", table, apply, column_config={"row": choices}, disabled=["text", "how"])


if __name__ == "__main__":
    route()
