"""From a click to the redrawn chart, in a real browser."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Locator, Page

import polscale_core as polscale
from benchmarks.browser import chart, chromium, click, dashboard, new_page, settle, upload
from benchmarks.speed_api import BREXIT, MANIFESTOS

# Starts its clock when the button is released, and stops it in the frame after the chart's data changed.
WATCH = """key => {
    const plot = () => document.querySelector(`.st-key-exhibit-${key} .js-plotly-plot`);
    const drawn = () => plot()?._fullData && JSON.stringify([plot().data, plot().layout.title]);
    const before = drawn();
    window.redrawn = new Promise(done => document.addEventListener("pointerup", event => {
        const poll = () => drawn() && drawn() !== before
            ? requestAnimationFrame(() => done(performance.now() - event.timeStamp)) : setTimeout(poll, 10);
        poll();
    }, {once: true, capture: true}));
}"""


def redraw(page: Page, key: str, target: Locator, share: float = 0.5) -> float:
    """Seconds from a click at `share` of the target's width."""
    settle(page)
    box = target.bounding_box()
    assert box
    page.evaluate(WATCH, key)
    page.mouse.click(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
    return float(page.evaluate("window.redrawn")) / 1000


def slid(page: Page, key: str, label: str) -> float:
    track = page.get_by_test_id("stSlider").filter(has_text=label).locator("[data-orientation]").last
    return median(redraw(page, key, track, share) for share in (0.45, 0.22, 0.55, 0.35, 0.65))


def switched(page: Page, key: str, *labels: str) -> float:
    return median(redraw(page, key, page.get_by_text(label, exact=True).first) for label in labels)


def measure(data: Path, scratch: Path) -> Iterator[tuple[str, float, float]]:
    with chromium() as browser:
        launches = [_launch(browser, scratch) for _ in range(3)]
        with dashboard(scratch / "work") as (address, pid):
            page = new_page(browser, address)
            server, peak = psutil.Process(pid), 0.0
            for case, seconds in _cases(data, page, median(launches)):
                peak = max(peak, server.memory_info().rss / 1e6)
                yield case, seconds, peak
            yield (
                "four browsers at once, all right",
                _four_browsers(data, browser, address),
                server.memory_info().rss / 1e6,
            )


def _launch(browser: Browser, scratch: Path) -> float:
    page = new_page(browser, "about:blank")
    started = time.perf_counter()
    with dashboard(scratch / "work") as (address, _):
        page.goto(address)
        page.wait_for_function("document.body.innerText.includes('Try the fictional election news')")
        seconds = time.perf_counter() - started
        page.context.close()
    return seconds


def _cases(data: Path, page: Page, launch: float) -> Iterator[tuple[str, float]]:
    yield "launch to a usable home page", launch
    upload(page, "Upload manifestos", sorted((data / MANIFESTOS).iterdir()))
    click(page, "Party scale")
    click(page, "Social")
    yield "51 manifestos: flip", switched(page, "scale", *["Flip the axis"] * 5)
    yield "51 manifestos: back to a dimension", switched(page, "scale", *["Left–right", "Social"] * 2)
    yield "51 manifestos: first 'let the texts decide'", switched(page, "scale", "Let the texts decide")
    yield "51 manifestos: first 'as published'", switched(page, "scale", "As published")
    click(page, "Similarity graph")
    yield "51 manifestos: edge slider", slid(page, "graph", "Links for each text")
    click(page, "Name camps")
    upload(page, "Upload news", data / BREXIT)
    yield "brexit: block", switched(page, "names", "Article", "Paragraph", "Article")
    for label in ("alpha", "Off-topic threshold"):
        yield f"brexit: {label}", slid(page, "names", label)
    yield "brexit: number of people, 45 to 130", slid(page, "names", "Number of people")


def _four_browsers(data: Path, browser: Browser, address: str) -> float:
    """Each scales its own texts at the same time, and must draw what the API gives."""
    files = sorted((data / MANIFESTOS).iterdir())
    pages = [new_page(browser, f"{address}/scale") for _ in range(4)]
    for page in pages:
        settle(page)
    started = time.perf_counter()
    for number, page in enumerate(pages):
        page.locator("input[type=file]").set_input_files(files[number::4])
    for page in pages:
        chart(page, "scale")
        settle(page)  # The first chart may be a first look.
    seconds = time.perf_counter() - started
    for number, page in enumerate(pages):
        drawn = chart(page, "scale").evaluate("plot => plot._fullLayout.yaxis.ticktext")
        expected = polscale.scale_texts(polscale.read(files[number::4])).table
        assert drawn == list(expected.sort_values("score", kind="stable")["label"])
    return seconds
