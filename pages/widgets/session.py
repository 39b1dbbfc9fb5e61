"""This browser's study. Widgets show it and change it, and hold nothing of their own."""

import os
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from polscale_core.errors import PolScaleError
from polscale_core.places import data_folder
from polscale_core.study.keeping import FOLDER_NAME
from polscale_core.study.model import Study
from polscale_core.study.workspace import Workspace

SCALE = "parties.settings"
OPEN_VIEWS = "open-views"
COOKIE = "polscale_browser"
COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.


class Tab:
    """Streamlit holds on to a closed tab's callbacks. They are kept here, so that deleting work can drop them."""

    def __init__(self) -> None:
        self.callbacks: dict[str, Callable[..., Any]] = {}


_kept: dict[str, Workspace] = {}
_tabs: WeakKeyDictionary[Tab, Workspace] = WeakKeyDictionary()


def is_shared() -> bool:
    """Whether other people may be using this server."""
    on_loopback = st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")
    return bool(os.environ.get("POLSCALE_SHARED")) or not on_loopback


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        given = str(st.context.cookies.get(COOKIE))
        if is_shared():
            st.session_state["workspace"] = Workspace(None)
        else:
            use_kept(given if re.fullmatch(FOLDER_NAME, given) else secrets.token_hex(16))
    return st.session_state["workspace"]


def use_kept(folder: str) -> None:
    st.session_state["workspace"] = _kept.get(folder) or _kept.setdefault(
        folder, Workspace(data_folder() / folder)
    )


def cookie_script() -> str:
    """Lets this browser find its work again after a refresh. A shared server remembers nobody."""
    if not workspace().is_kept:
        return ""
    return f'document.cookie = "{COOKIE}={workspace().folder.name}; max-age={COOKIE_SECONDS}; path=/; samesite=strict";'


def held(key: str, callback: Callable[..., Any]) -> Callable[..., Any]:
    """`callback`, in a form that does not keep what it refers to once the work is deleted."""
    tab = st.session_state.setdefault("tab", Tab())
    _tabs[tab], tab.callbacks[key] = workspace(), callback
    callbacks = tab.callbacks
    return lambda *arguments: callbacks[key](*arguments) if key in callbacks else ""


def release(*, other_browsers: bool) -> None:
    """Let go of all that this browser's tabs hold, and perhaps of other browsers' work."""
    own = workspace()
    for tab, owner in list(_tabs.items()):
        if owner is own or other_browsers:
            tab.callbacks.clear()
    for other in list(_kept.values()) if other_browsers else ():
        other.erase()
    st.session_state.clear()
    st.session_state["workspace"] = own


def study() -> Study:
    return workspace().study


def at(path: str) -> Any:
    return reduce(getattr, path.split("."), study())


def update(path: str, change: Callable[[Any], Any], *, undoable: bool = True) -> None:
    """Apply `change` to a part of the study, such as "parties.look", as it is now: another tab may have edited it."""

    def changed(whole: Any, names: list[str]) -> Any:
        if not names:
            return change(whole)
        return replace(whole, **{names[0]: changed(getattr(whole, names[0]), names[1:])})

    workspace().change(lambda current: changed(current, path.split(".") if path else []), undoable=undoable)
    st.session_state["stopped"] = False


def change(path: str, value: Any) -> None:
    update(path, lambda _: value)


def change_fields(path: str, **values: Any) -> None:
    """Set several fields at once, where they are only valid together."""
    update(path, lambda part: replace(part, **values))


def change_entry(path: str, key: str, value: Any) -> None:
    """Set one entry of a mapping, or drop it if `value` is None."""
    update(
        path,
        lambda entries: {name: each for name, each in (entries | {key: value}).items() if each is not None},
    )


def go_to(page: str) -> None:
    """Open `page` at its first view."""
    st.session_state.update({"destination": page, OPEN_VIEWS: {}})


def guarded(action: Callable[..., None], *arguments: Any) -> None:
    """Run a widget's callback. Its error shows at the top of the page."""
    try:
        action(*arguments)
    except PolScaleError as error:
        st.session_state["problem"] = str(error)


def take_problem() -> str:
    problem, workspace().problem = workspace().problem, ""
    return str(st.session_state.pop("problem", "") or problem)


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
    widget(label, key=key, on_change=held(key, lambda: guarded(apply, st.session_state[key])), **options)


def setting(widget: Callable[..., Any], label: str, path: str, **options: Any) -> None:
    """A widget for the part of the study at `path`."""
    bound(widget, label, path, at(path), lambda value: change(path, value), **options)


def several(label: str, path: str, titles: Mapping[str, str], **options: Any) -> None:
    """A list to choose the tuple at `path` from. What is not among `titles` now stays out of sight."""
    chosen = [each for each in at(path) if each in titles]
    options |= {"options": list(titles), "format_func": titles.get}
    bound(st.multiselect, label, path, chosen, lambda given: change(path, tuple(given)), **options)


def fresh_key(name: str, *, renew: bool = False) -> str:
    """A widget key that changes on `renew`: the only way to empty an uploader or an editor.

    It is random, so that what a tab still holds from before a restart is never applied again.
    """
    if renew or f"{name}-version" not in st.session_state:
        st.session_state[f"{name}-version"] = secrets.token_hex(4)
    return f"{name}-{st.session_state[f'{name}-version']}"
