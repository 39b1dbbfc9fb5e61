"""Check the scale against known positions, and against other methods."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.router import route
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.analysis.validation.evaluation import RIVALS, compare_with_rivals, evaluate
from polscale_core.corpus import Corpus
from polscale_core.readers import Upload
from polscale_core.report import validation_exhibits
from polscale_core.study.examples import example_file
from polscale_core.study.known import Known, known_for
from polscale_core.study.model import Check

CHECK = "settings.check"
NO_ROW = "(no match)"


def show() -> None:
    st.header("Check the scale against known positions", anchor=False)
    if sources.needs_texts(sources.PARTIES):
        return
    corpus, study = sources.corpus(sources.PARTIES), session.study()
    hint = "A table with a row for each party and a column of positions, such as a Chapel Hill file."
    sources.side_table("Known positions", "known", study.known_positions, _receive, hint)
    if study.known_positions is None:
        st.info(f"Upload the positions to compare with. {hint}")
        if study.parties.uploads == sources.PARTIES.example().uploads:
            st.button(
                "Use the positions that the example was written to have",
                on_click=_receive,
                args=(example_file("intended-positions.csv"),),
            )
        return
    known = known_for(study)
    choose = partial(session.change, f"{CHECK}.column")
    session.bound(
        st.selectbox,
        "Column of known positions",
        "known-column",
        known.column,
        choose,
        options=known.columns,
        width=360,
    )
    _matches(corpus, known)
    if known.column is None:
        return
    with feedback.working("check"):
        scale = scale_texts(corpus, study.scale_settings)
        evaluation = evaluate(scale, known.positions)
    st.markdown(f"Checking **{feedback.plain(scale.settings.title)}**, as set on the Party scale page.")
    exhibits.show(validation_exhibits.agreement(evaluation))
    scatter = validation_exhibits.against_known(scale, evaluation, known.column, study.settings.look)
    exhibits.show(scatter)
    st.markdown("**The largest misses**")
    exhibits.table(scatter.table.head(5))

    options = {
        "options": list(RIVALS),
        "format_func": lambda name: RIVALS[name].title,
        "placeholder": "Choose methods",
    }
    rivals = study.settings.check.rivals
    session.bound(
        st.multiselect,
        "Compare with",
        "rivals",
        list(rivals),
        lambda names: session.change(f"{CHECK}.rivals", tuple(names)),
        **options,
    )
    if rivals:
        with feedback.working("compare"):
            table = compare_with_rivals(corpus, study.scale_settings, rivals, known.positions)
        exhibits.show(validation_exhibits.comparison(table))


def _receive(table: Upload | None) -> None:
    session.change("known_positions", table)
    session.change(CHECK, Check())


def _matches(corpus: Corpus, known: Known) -> None:
    labels, names = [text.label for text in corpus.texts], known.row_names
    missing = len(labels) - len(known.matches)
    title = f"{len(known.matches)} of {len(labels)} texts matched" + ": match the others here" * bool(missing)
    with st.expander(title, expanded=bool(missing)), st.form("matches", border=False):
        rows = [names[known.matches[label]] if label in known.matches else NO_ROW for label in labels]
        table = pd.DataFrame({"text": labels, "row": rows}).sort_values(
            "row", key=lambda row: row != NO_ROW, kind="stable"
        )
        choices = {
            "row": st.column_config.SelectboxColumn(
                "row of the table", options=[NO_ROW, *names], required=True
            )
        }
        changed = st.data_editor(
            table, column_config=choices, disabled=["text"], hide_index=True, key=session.fresh_key("matches")
        )
        if st.form_submit_button("Apply matches"):
            numbers = {name: number for number, name in enumerate(names)}
            fixes = {
                text: numbers.get(row, -1) for text, row in changed[changed["row"] != table["row"]].to_numpy()
            }
            session.change(f"{CHECK}.rows", session.study().settings.check.rows | fixes)
            session.fresh_key("matches", renew=True)
            st.rerun()


if __name__ == "__main__":
    route()
