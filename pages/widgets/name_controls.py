"""The sliders, camp words and list of people behind a name split."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import exhibits, feedback, session, sources
from pages.widgets.editor import editor
from polscale_core.analysis import camps as names
from polscale_core.analysis.camps import Camp
from polscale_core.corpus import Corpus
from polscale_core.files import csv_bytes
from polscale_core.readers import Upload, read_table
from polscale_core.report.exhibit import Shown

NAMES = "news.settings"
SHARE = {"min_value": 0.0, "max_value": 1.0, "step": 0.05}


def sidebar() -> None:
    session.setting(st.slider, "Number of people", f"{NAMES}.top", min_value=2, max_value=names.MOST_NAMES)
    hint = "High values stress who is named apart, and low values who is named together."
    session.setting(st.slider, "Weight of being apart (alpha)", f"{NAMES}.alpha", help=hint, **SHARE)
    hint = "A block that is less like the average block than this is dropped."
    session.setting(st.slider, "Off-topic threshold", f"{NAMES}.beta", help=hint, **SHARE)
    hint = "People count as named together when they share a block."
    options = {"options": names.BLOCKS, "format_func": str.title, "horizontal": True, "help": hint}
    session.setting(st.radio, "A block is one", f"{NAMES}.block", **options)


def advanced() -> None:
    settings = session.study().name_settings
    with st.expander("Advanced"):
        hint = "If the first split follows a side story, try the next. Camp words decide this for you."
        guided = bool(settings.camps) and not settings.as_published
        options = {"options": range(1, names.MOST_AXES + 1), "help": hint, "disabled": guided}
        session.setting(st.selectbox, "Axis (eigenvector)", f"{NAMES}.axis", **options)
        session.setting(
            st.toggle, "As published", f"{NAMES}.as_published", help="The exact method of Chen & Wu (2010)."
        )
        if not session.is_shared():  # It loads code or a folder from this computer.
            apply = partial(session.change, f"{NAMES}.pipeline")
            session.bound(
                st.text_input,
                "Your own spaCy pipeline",
                "pipeline",
                settings.pipeline or "",
                apply,
                placeholder="Name or folder",
            )


def camp_words() -> DeltaGenerator:
    """Returns the place for suggestions, which need a result first."""
    camps = session.study().name_settings.camps
    box = st.expander("Name the two camps, for a more accurate split", key="camp-words")
    with box, st.form(f"camps-{hash(camps)}", border=False):
        typed = []
        for number, place in enumerate(st.columns(2)):
            camp, which = camps[number] if camps else None, ("First", "Second")[number]
            name = place.text_input(f"{which} camp", camp.name if camp else "")
            hint = "Words beside its people's names, or known members"
            words = place.text_input(
                f"{which} camp's words, with commas", ", ".join(camp.words) if camp else "", placeholder=hint
            )
            if name.strip() or words.strip():
                typed.append(f"{name}={words}")
        if st.form_submit_button("Use these camps", type="primary"):
            session.guarded(lambda: session.change(f"{NAMES}.camps", tuple(map(Camp.parse, typed))))
            st.rerun()
    if camps:
        box.button("Clear the camps", on_click=session.change, args=(f"{NAMES}.camps", ()))
    return box


def suggestions(shown: Shown) -> None:
    """A click gives a word to a camp. The split changes once both camps have one."""
    words = list(shown.results["suggested-words"]["word"])
    if not words:
        return
    camps = session.study().name_settings.camps
    waiting = st.session_state.setdefault("waiting-words", [[], []])
    held = [list(camp.words) for camp in camps] or waiting

    def apply(number: int, chosen: list[str]) -> None:
        lists = [[word for word in each if word not in chosen] for each in held]
        lists[number] = [word for word in held[number] if word not in words] + chosen
        st.session_state["waiting-words"] = [[], []] if all(lists) else lists
        titles = [camp.name for camp in camps] or [each[0] for each in lists if each]
        session.change(f"{NAMES}.camps", tuple(map(Camp, titles, map(tuple, lists))) if all(lists) else ())

    for number, place in enumerate(st.columns(2)):
        options = {"options": words, "selection_mode": "multi", "wrap": True, "format_func": feedback.plain}
        chosen = [word for word in held[number] if word in words]
        label = f"Or click words for the {('first', 'second')[number]} camp"
        session.bound(place.pills, label, f"suggested-{number}", chosen, partial(apply, number), **options)


def _edit_person(name: str, column: str, value: Any) -> None:
    news = session.study().news
    table = names.name_table(news.corpus, news.settings).set_index("name", drop=False).rename_axis(None)
    table.loc[name, column] = value
    session.change(f"{NAMES}.edits", names.edits_from_table(table, news.corpus, news.settings))


def people_editor(corpus: Corpus) -> None:
    settings = session.study().name_settings

    def receive(files: tuple[Upload, ...]) -> None:
        listed = names.edits_from_list(read_table(files[0], expected=names.LIST_COLUMNS))
        session.change_fields(NAMES, edits=listed, listed_only=True)

    hint = "A table with the columns name and spellings. Only these people are used, so any language works."
    sources.uploader("Use your own list of names", "name-list", receive, help=hint)
    if settings.edits:
        session.setting(st.toggle, "Use only the people that I listed or edited", f"{NAMES}.listed_only")
        st.button(
            "Undo all my edits", on_click=partial(session.change_fields, NAMES, edits=(), listed_only=False)
        )
    with feedback.working("people"):
        table = names.name_table(corpus, settings)
    st.caption(
        "To merge two people, give them the same name. To split one, add a person with one of their spellings. "
        "Untick anyone who should be left out."
    )
    editor("people", table.set_axis(table["name"].to_list()), _edit_person, disabled=["mentions"])
    with (
        st.form("add-person", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Add a person")
        if st.form_submit_button("Add") and name.strip():
            session.guarded(_edit_person, name, "name", name)
            st.rerun()
    exhibits.download("CSV", partial(csv_bytes, table), "people.csv")
