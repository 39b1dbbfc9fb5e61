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
from polscale_core.errors import PolScaleError
from polscale_core.files import csv_bytes
from polscale_core.readers import Upload, read_table
from polscale_core.report.exhibit import Shown

NAMES = "news.settings"
ORDINALS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh")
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
        options = {"options": range(1, names.MOST_AXES + 1), "help": hint, "disabled": settings.is_guided}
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
    settings = session.study().name_settings
    box = st.expander("Name the camps, for a more accurate split", key="camp-words")
    with box:
        limits = {"min_value": max(2, len(settings.camps)), "max_value": names.MOST_CAMPS, "width": 160}
        apply = partial(session.change, f"{NAMES}.camp_count")
        session.bound(
            st.number_input,
            "Number of camps",
            "camp-count",
            _slots(),
            apply,
            disabled=settings.as_published,
            **limits,
        )
        for number, place in enumerate(st.columns(_slots())):
            name, words = _keys(number)
            camp = settings.camps[number] if number < len(settings.camps) else None
            st.session_state.setdefault(name, camp.name if camp else "")
            st.session_state.setdefault(words, ", ".join(camp.words) if camp else "")
            place.text_input(f"{ORDINALS[number]} camp", key=name)
            hint = "Words beside its people's names, or known members"
            place.text_input(f"{ORDINALS[number]} camp's words, with commas", key=words, placeholder=hint)
        with st.container(horizontal=True):
            st.button("Use these camps", type="primary", on_click=session.guarded, args=(_use_typed,))
            if settings.camps:
                st.button("Clear the camps", on_click=session.change, args=(f"{NAMES}.camps", ()))
    return box


def suggestions(shown: Shown) -> None:
    """A click gives a word to a camp. The split changes once every camp has a word or a name."""
    offered = list(shown.results["suggested-words"]["word"])
    if not offered:
        return

    def apply(chosen_for: int, chosen: list[str]) -> None:
        for number in range(_slots()):
            taken = offered if number == chosen_for else chosen
            kept = [word for word in _typed(number)[1] if word not in taken]
            st.session_state[_keys(number)[1]] = ", ".join(kept + chosen if number == chosen_for else kept)
        if all(any(_typed(number)) for number in range(_slots())):
            _use_typed()

    options = {"options": offered, "selection_mode": "multi", "wrap": True, "format_func": feedback.plain}
    for number, place in enumerate(st.columns(_slots())):
        chosen = [word for word in _typed(number)[1] if word in offered]
        label = f"Or click words for the {ORDINALS[number].lower()} camp"
        session.bound(place.pills, label, f"suggested-{number}", chosen, partial(apply, number), **options)


def _slots() -> int:
    settings = session.study().name_settings
    return max(settings.camp_count, len(settings.camps))


def _keys(number: int) -> tuple[str, str]:
    """Of a camp's two fields. They change with the study's camps, so that the fields follow an Undo."""
    version = hash(session.study().name_settings.camps)
    return f"camp-name-{number}-{version}", f"camp-words-{number}-{version}"


def _typed(number: int) -> tuple[str, list[str]]:
    name, words = (st.session_state.get(key, "").strip() for key in _keys(number))
    return name, Camp.words_in(words)


def _use_typed() -> None:
    typed = map(_typed, range(_slots()))
    camps = tuple(Camp(name or words[0], tuple(words)) for name, words in typed if name or words)
    session.change_fields(NAMES, camps=camps, camp_count=len(camps) or _slots())


def _edit_person(identity: str, column: str, value: Any) -> None:
    news = session.study().news
    if column == "name" and not (value or "").strip():
        raise PolScaleError("A person needs a name. Untick someone to leave them out.")
    table = names.name_table(news.corpus, news.settings).set_index("id", drop=False).rename_axis(None)
    table.loc[identity, column] = value
    session.change(f"{NAMES}.edits", names.edits_from_table(table, news.corpus, news.settings))


def _add_person(name: str) -> None:
    news = session.study().news
    session.change(f"{NAMES}.edits", names.edits_adding(name, news.corpus, news.settings))


def people_editor(corpus: Corpus) -> None:
    settings = session.study().name_settings

    def receive(files: tuple[Upload, ...]) -> None:
        session.update(
            NAMES, partial(names.with_list, table=read_table(files[0], expected=names.LIST_COLUMNS))
        )

    hint = "A table with the columns name and spellings. Only these people are used, so any language works."
    sources.uploader("Use your own list of names", "name-list", receive, help=hint)
    if settings.edits:
        session.setting(st.toggle, "Use only the people that I listed or edited", f"{NAMES}.listed_only")
        st.button(
            "Undo all my edits", on_click=partial(session.change_fields, NAMES, edits=(), listed_only=False)
        )
    try:
        with feedback.working("people"):
            table = names.name_table(corpus, settings)
    except PolScaleError:  # The page has said why already, and the list above is the remedy.
        return
    st.caption(
        "To merge two people, give them the same name. To split one, add a person with one of their spellings. "
        "Untick anyone who should be left out. Anyone whom you add is shown, however seldom they are named."
    )
    editor("people", table.set_index("id"), _edit_person, disabled=["mentions"])
    with (
        st.form("add-person", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Add a person")
        if st.form_submit_button("Add") and name.strip():
            session.guarded(_add_person, name)
            st.rerun()
    exhibits.download("CSV", partial(csv_bytes, table), "people.csv")
