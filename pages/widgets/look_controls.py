"""Colours and groups."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from pages.widgets import session
from pages.widgets.feedback import plain
from polscale_core.analysis.scale.result import Scale
from polscale_core.report.figures.style import group_marks
from polscale_core.report.scale_exhibits import group_columns

LOOK = "settings.look"


def group_controls(scale: Scale) -> None:
    look, columns = session.study().settings.look, group_columns(scale)
    column = look.colour_by if look.colour_by in columns else ""
    with st.expander("Colours and groups"):
        hint = "Add a metadata table on the Texts page to colour by country, family or government."
        options = {"options": ["", *columns], "format_func": lambda name: name or "Nothing", "help": hint}
        session.bound(
            st.selectbox,
            "Colour by",
            "colour-by",
            column,
            partial(session.change, f"{LOOK}.colour_by"),
            **options,
        )
        session.setting(st.toggle, "Keep each group together", f"{LOOK}.group_rows", disabled=not column)
        colour_pickers(scale.table[column] if column else [""])


def colour_pickers(groups: Iterable[str]) -> None:
    colours = session.study().settings.look.colours

    def apply(group: str, colour: str) -> None:
        session.change(f"{LOOK}.colours", colours | {group: colour})

    with st.container(horizontal=True):
        for group, mark in group_marks(groups, colours).items():
            session.bound(
                st.color_picker,
                plain(group) or "Colour",
                f"colour-{group}",
                mark["color"],
                partial(apply, group),
            )
