"""This browser's study. Widgets show it and change it, and hold nothing of their own."""

import os
import re
import secrets
import threading
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from polscale_core.errors import PolScaleError
from polscale_core.places import data_folder
from polscale_core.study.model import Study
from polscale_core.study.workspace import Workspace

COOKIE = "polscale_browser"
COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.

# Tabs of one browser share a workspace, so that they cannot overwrite each other's saved work.
_open: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
_opening = threading.Lock()


def is_shared() -> bool:
    """Whether other people may be using this server."""
    on_loopback = st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")
    return bool(os.environ.get("POLSCALE_SHARED")) or not on_loopback


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace(None) if is_shared() else _browser_workspace()
    return st.session_state["workspace"]


def _browser_workspace() -> Workspace:
    given = str(st.context.cookies.get(COOKIE))
    browser = given if re.fullmatch("[0-9a-f]{32}", given) else secrets.token_hex(16)
    with _opening:
        return _open.get(browser) or _open.setdefault(browser, Workspace(data_folder() / browser))


def cookie_script() -> str:
    """Lets this browser find its work again after a refresh. A shared server remembers nobody."""
    if not workspace().is_kept:
        return ""
    return f'document.cookie = "{COOKIE}={workspace().folder.name}; max-age={COOKIE_SECONDS}; path=/; samesite=strict";'


def study() -> Study:
    return workspace().study


def change(path: str, value: Any) -> None:
    """Set a part of the study, such as "settings.scale.flip"."""

    def replaced(whole: Any, names: list[str]) -> Any:
        return replace(whole, **{names[0]: replaced(getattr(whole, names[0]), names[1:])}) if names else value

    workspace().update(replaced(study(), path.split(".") if path else []))
    st.session_state["stopped"] = False


def change_fields(path: str, **values: Any) -> None:
    """Set several fields at once, where they are only valid together."""
    change(path, replace(attrgetter(path)(study()), **values))


def go_to(page: str) -> None:
    st.session_state["destination"] = page


def guarded(action: Callable[..., None], *arguments: Any) -> None:
    """Run a widget's callback. Its error shows at the top of the page."""
    try:
        action(*arguments)
    except PolScaleError as error:
        workspace().problem = str(error)


def take_problem() -> str:
    problem, workspace().problem = workspace().problem, ""
    return problem


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    apply: Callable[[Any], None],
    /,
    **options: Any,
) -> None:
    """A widget that shows `value`, and hands a new one to `apply`."""
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value
    # It is the default too: a widget inside a closed popover is drawn later, and then starts from its default.
    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = None if value is None else list(options["options"]).index(value)
    else:
        options["default" if "options" in options else "value"] = value
    widget(label, key=key, on_change=lambda: guarded(apply, st.session_state[key]), **options)


def setting(widget: Callable[..., Any], label: str, path: str, **options: Any) -> None:
    """A widget for the part of the study at `path`."""
    bound(widget, label, path, attrgetter(path)(study()), lambda value: change(path, value), **options)


def fresh_key(name: str, *, renew: bool = False) -> str:
    """A widget key that changes on `renew`: the only way to empty an uploader or an editor."""
    st.session_state[f"{name}-version"] = st.session_state.get(f"{name}-version", 0) + renew
    return f"{name}-{st.session_state[f'{name}-version']}"
