"""Images as a journal gets them."""

import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import chart, choose, click, settle
from tests.dashboard.actions import download


def png(page):
    return Image.open(io.BytesIO(download(page, "PNG", "scale")))


def svg(page):
    return ElementTree.fromstring(download(page, "SVG", "scale"))


def set_size(page, *buttons, **lengths):
    click(page, "Title and size")
    for button in buttons:
        click(page, button)
    for label, value in lengths.items():
        page.get_by_role("spinbutton", name=label.replace("_", " ")).fill(str(value))
        page.keyboard.press("Enter")
        settle(page)
    page.keyboard.press("Escape")


def test_images_take_the_size_asked_for_in_a_narrow_window(visit, address):
    page = visit(address, viewport={"width": 1024, "height": 900})
    click(page, "Try the fictional manifestos")
    usual = png(page)
    assert usual.width == 2150 and usual.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert chart(page, "scale").locator(".main-svg").first.bounding_box()["width"] == 860

    set_size(page, Width_in_pixels=1600, Height_in_pixels=300)
    assert png(page).size == (1600, 300)
    assert (svg(page).get("width"), svg(page).get("height")) == ("1600", "300")

    set_size(page, "One column, 85 mm", Height_in_mm=120)
    assert np.array(png(page).size) / 300 * 25.4 == pytest.approx([85, 120], abs=0.2)
    assert (svg(page).get("width"), svg(page).get("height")) == ("85.1mm", "120.0mm")

    set_size(page, "Reset the size")
    assert png(page).size == usual.size


def test_greyscale_has_no_colour(visit, address):
    def colourfulness():
        return np.ptp(np.asarray(png(page).convert("RGB")), axis=2).max()

    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Colours and groups")
    choose(page, "Colour by", "family")
    expect(chart(page, "scale").locator(".legendtext").first).to_be_visible()
    assert colourfulness() > 100
    click(page, "Greyscale, for print")
    assert colourfulness() == 0


def test_the_zip_has_every_table_and_chart_that_the_scale_shows(visit, address):
    page, files = visit(address), set()
    click(page, "Try the fictional manifestos")
    click(page, "Could something else explain this axis?")
    for view in page.get_by_role("tab").all_inner_texts():
        click(page, view)
        if view == "Is the difference real?":
            choose(page, "Compare", "Heimatbund 2024")
            choose(page, "With", "Freie Mitte 2024")
        files |= set(re.findall(r"st-key-download-([\w-]+)-(csv|html)", page.content()))
    click(page, "Save and export")
    archive = zipfile.ZipFile(io.BytesIO(download(page, "Tables and charts as a ZIP")))
    shown = {f"{name}.csv" if kind == "csv" else f"charts/{name}.html" for name, kind in files}
    assert (
        {"explained-by.csv", "difference.csv", "charts/two-dimensions.html"}
        <= shown
        <= set(archive.namelist())
    )
