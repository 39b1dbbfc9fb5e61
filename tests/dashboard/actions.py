"""What a person does on the pages, beyond the basic moves in `benchmarks.browser`."""

import io
import os
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import settle

STUDIES = Path(__file__).parents[1] / "fixtures" / "studies"
expect.set_options(timeout=int(os.environ.get("POLSCALE_TEST_WAIT", "60")) * 1000)


def download(page, label, exhibit=None):
    settle(page)
    place = page.locator(f".st-key-exhibit-{exhibit}") if exhibit else page
    with page.expect_download() as started:
        place.get_by_text(label, exact=True).filter(visible=True).first.click()
    return Path(started.value.path()).read_bytes()


def table(page, exhibit):
    return pd.read_csv(io.BytesIO(download(page, "CSV", exhibit)))


def nudge(page, slider, key="ArrowLeft"):
    page.get_by_role("slider", name=slider).press(key)
    page.wait_for_timeout(400)
    settle(page)


def text_file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content.encode()}


def grid(page):
    return page.locator("[class*=st-key-editor-] .dvn-scroller").filter(visible=True)


def select_cell(page, x, row):
    """The grid is a canvas: it finds a cell under the mouse, and tells its selection only to screen readers."""
    page.bring_to_front()
    settle(page)
    grid(page).scroll_into_view_if_needed()
    position = {"x": x, "y": 50 + 33 * row}
    selected = page.locator(f"[class*=st-key-editor-] td[id$='-{row}'][aria-selected=true]")
    for _ in range(10):
        grid(page).hover(position=position)
        page.wait_for_timeout(200)
        grid(page).click(position=position)
        page.wait_for_timeout(600)
        if selected.count():
            return
    raise AssertionError(f"Row {row} could not be selected.")


def type_in_grid(page, x, row, text, *, enter=True):
    field = page.locator("#portal textarea, #portal input")
    for _ in range(5):  # A grid that is still being drawn drops the key.
        select_cell(page, x, row)
        if not field.count():
            page.keyboard.press("Enter")
            page.wait_for_timeout(500)
        if field.count():
            break
    field.fill(text)
    if enter:
        page.keyboard.press("Enter")
        page.wait_for_timeout(500)
        settle(page)


def remove_row(page, row):
    """Tick the last column, reached from the one that cannot be edited."""
    select_cell(page, 450, row)
    for key in [*["ArrowRight"] * 6, "Space"]:
        page.keyboard.press(key)
        page.wait_for_timeout(100)
    page.wait_for_timeout(500)
    settle(page)
