import os

import pytest

from benchmarks.browser import chromium, dashboard, new_page
from polscale_core.models.conversion import SMALL
from polscale_core.models.encoder import encode
from polscale_core.models.heads import shipped_heads
from polscale_core.models.judge import judge


@pytest.fixture(scope="package", autouse=True)
def models():
    """A slow download must not use up a page's time."""
    for model in (SMALL, shipped_heads().encoder):
        encode(["A first passage."], model=model)
    judge([("A first passage.", "A statement.")])


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def address(tmp_path_factory):
    with dashboard(tmp_path_factory.mktemp("server")) as (url, _):
        yield url


@pytest.fixture
def visit(browser):
    """Opens pages, and afterwards checks that none crashed or asked another host for anything."""
    pages, strangers = [], []

    def open_page(url, **options):
        page = new_page(browser, "about:blank", **options)
        local = ("http://127.0.0.1", "blob:", "data:", "file:")
        page.on("request", lambda request: request.url.startswith(local) or strangers.append(request.url))
        page.set_default_timeout(int(os.environ.get("POLSCALE_TEST_WAIT", "180")) * 1000)
        page.goto(url)
        pages.append(page)
        return page

    yield open_page
    crashes = [page.get_by_test_id("stException").count() for page in pages]
    for page in pages:
        page.context.close()
    assert not any(crashes)
    assert not strangers
