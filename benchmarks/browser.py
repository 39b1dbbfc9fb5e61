"""Start the dashboard and drive it in a real browser. The page tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

LAPTOP: Any = {"width": 1366, "height": 800}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
POLSCALE = (sys.executable, "-m", "polscale_core")


@contextmanager
def dashboard(
    data: Path, command: Sequence[str] = POLSCALE, port: int = 0, **environment: str
) -> Iterator[tuple[str, int]]:
    """The address and process number of a fresh server that keeps its work in `data`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    settings = {
        "STREAMLIT_SERVER_PORT": str(port),
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true",
        "POLSCALE_DATA": str(data),
    }
    data.mkdir(parents=True, exist_ok=True)
    environment = os.environ | settings | environment
    with subprocess.Popen(command, env=environment, cwd=data, stdout=sys.__stderr__) as server:
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def new_page(browser: Browser, address: str, **options: Any) -> Page:
    """A page in a browser profile of its own."""
    page = browser.new_context(**{"viewport": LAPTOP} | options).new_page()
    page.set_default_timeout(180_000)
    page.goto(address)
    return page


def settle(page: Page) -> None:
    """Wait until the page has stayed idle, since one click can cause several runs."""
    idle = 0
    while idle < 4:
        page.wait_for_timeout(100)
        idle = idle + 1 if page.locator(IDLE).count() else 0
        page.wait_for_selector(IDLE)


def click(page: Page, text: str) -> None:
    settle(page)
    page.get_by_text(text, exact=True).filter(visible=True).first.click()
    settle(page)


def upload(page: Page, label: str, files: Any) -> None:
    settle(page)
    page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").first.set_input_files(files)
    page.wait_for_timeout(500)
    page.wait_for_selector("[data-testid=stFileChip]", state="detached")
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    settle(page)
    page.get_by_role("combobox", name=label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
    if page.get_by_role("listbox").count():  # A list that allows several choices stays open.
        page.keyboard.press("Escape")


def chart(page: Page, key: str) -> Locator:
    found = page.locator(f".st-key-exhibit-{key} .js-plotly-plot").last  # The old one lingers a moment.
    found.locator(".main-svg").first.wait_for()
    return found
