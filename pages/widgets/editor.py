"""A table whose every edit counts at once."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets import feedback, session
from polscale_core.errors import PolScaleError


def editor(name: str, table: pd.DataFrame, apply: Callable[[str, str, Any], None], **options: Any) -> None:
    """`table` is indexed by stable ids. `apply` gets the id, the column and the value of each changed cell."""

    def unshown_edits() -> list[tuple[str, str, Any]]:
        rows = st.session_state.get(session.fresh_key(name), {}).get("edited_rows", {})
        return [
            (table.index[row], column, value)
            for row, cells in rows.items()
            for column, value in cells.items()
            if row < len(table) and not _same(table[column].iloc[row], value)
        ]

    def apply_all() -> None:
        for edit in unshown_edits():
            try:
                apply(*edit)
            except PolScaleError as error:
                st.session_state[f"{name}-problem"] = str(error)

    # The grid lays its own edits over the table, so it must forget one that was refused, undone or overtaken.
    key = session.fresh_key(name, renew=bool(unshown_edits()))
    with st.container():
        if problem := st.session_state.pop(f"{name}-problem", ""):
            feedback.error(problem)
    with st.container(key=f"editor-{name}"):
        st.data_editor(table, key=key, on_change=session.held(name, apply_all), hide_index=True, **options)


def _same(shown: Any, typed: Any) -> bool:
    return bool(pd.isna(typed) if pd.isna(shown) else shown == typed)
