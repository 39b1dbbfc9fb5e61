import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import choose, click, dashboard, settle, upload
from tests.dashboard.actions import select_cell, table, text_file

SURVEY = Path(__file__).parents[1] / "fixtures" / "survey.csv"


def test_the_country_is_given_once_and_a_match_is_corrected(visit, address, planted):
    page = visit(f"{address}/texts")
    names = ("Blumen", "ARB", "Centre", "FWU", "HB")
    upload(
        page,
        "Upload manifestos",
        [
            text_file(f"{name} 2018.txt", text.content)
            for name, text in zip(names, planted.texts[1:], strict=False)
        ],
    )
    click(page, "Validation")
    upload(page, "Known positions", SURVEY)
    expect(page.get_by_text("the texts need a country")).to_be_visible()
    choose(page, "Country of the texts", "Germany")
    expect(page.get_by_text("4 of 5 texts matched.")).to_be_visible()
    expect(page.get_by_text("N = 4 texts")).to_be_visible()

    select_cell(page, 400, 2)
    page.keyboard.press("Enter")
    page.get_by_role("option", name="8: ZP · Germany · 2002").click()
    settle(page)
    expect(page.get_by_text("N = 5 texts")).to_be_visible()
    assert table(page, "validation").set_index("label")["known"]["Centre 2018"] == 5


def test_groups_in_the_metadata_need_no_table(visit, address):
    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Validation")
    choose(page, "Or compare with the texts' own metadata", "family")
    assert set(table(page, "agreement")["metric"]) == {"AUC"}


def test_a_bad_vector_file_is_reported_under_its_own_name(visit, address):
    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Heat map")
    click(page, "Your own word vectors")
    upload(page, "Vector file", text_file("my words.vec", "This is prose,\nand holds no vectors."))
    expect(page.get_by_text("my words.vec is damaged")).to_be_visible()


def test_cancel_works_while_the_download_stalls(visit, tmp_path):
    over = threading.Event()

    class Stalling(BaseHTTPRequestHandler):
        def do_GET(self):
            over.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Stalling) as hub:
        threading.Thread(target=hub.serve_forever).start()
        elsewhere = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "POLSCALE_CACHE": str(tmp_path / "cache"),
        }
        try:
            with dashboard(tmp_path / "kept", **elsewhere) as (url, _):
                page = visit(url)
                page.get_by_text("Try the fictional manifestos").click()
                expect(page.get_by_text("MB, once)")).to_be_visible()
                page.get_by_role("button", name="Cancel").click()
                expect(page.get_by_text("Cancelled. Nothing is lost")).to_be_visible()
        finally:
            over.set()
            hub.shutdown()
