"""Colours and groups."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from pages.widgets import session
from pages.widgets.feedback import plain
from polscale_core.report.exhibit import Shown
from polscale_core.report.figures.palette import group_marks
from polscale_core.report.scale_exhibits import group_columns

LOOK = "parties.look"


def group_controls(shown: Shown) -> None:
    look, columns = shown.look, group_columns(shown.results)
    column = look.colour_by if look.colour_by in columns else ""
    with st.expander("Colours and groups"):
        hint = "Add a metadata table on the Texts page to colour by country, family or government."
        options = {"options": ["", *columns], "format_func": lambda name: name or "Nothing", "help": hint}
        choose = partial(session.change, f"{LOOK}.colour_by")
        session.bound(st.selectbox, "Colour by", "colour-by", column, choose, **options)
        session.setting(st.toggle, "Keep each group together", f"{LOOK}.group_rows", disabled=not column)
        colour_pickers(shown, shown.results["scale"][column] if column else [""])


def colour_pickers(shown: Shown, groups: Iterable[str]) -> None:
    session.setting(st.toggle, "Greyscale, for print", f"{shown.job}.look.greyscale")
    if shown.look.greyscale:
        return
    with st.container(horizontal=True):
        for group, mark in group_marks(groups, shown.palette).items():
            apply = partial(session.change_entry, f"{shown.job}.look.colours", group)
            session.bound(st.color_picker, plain(group) or "Colour", f"colour-{group}", mark["color"], apply)
