import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from benchmarks.browser import chart, click, dashboard, settle, upload
from polscale_core.places import ASSETS
from tests.dashboard.actions import table, text_file, type_in_grid
from tests.names.test_camps import PARTIES, planted

NEWS = ASSETS / "examples" / "election-news.jsonl"
CAMPS = "Name the camps, for a more accurate split"


def test_three_camps_outsiders_periods_and_outlets(visit, address):
    texts = planted(0, 3, outsiders=True, defector="Dan Asher").texts
    rows = "\n".join(json.dumps({"text": text.content, **text.metadata}) for text in texts)
    page = visit(f"{address}/camps")
    upload(page, "Upload news", text_file("news.jsonl", rows))
    expect(page.get_by_text("more than 2 groups")).to_be_visible()
    click(page, CAMPS)
    page.get_by_role("spinbutton", name="Number of camps").fill("3")
    page.keyboard.press("Enter")
    expect(chart(page, "names")).to_contain_text("3 camps in the news")
    for which, party in zip(("First", "Second", "Third"), PARTIES, strict=True):
        page.get_by_label(f"{which} camp", exact=True).fill(party)
        page.keyboard.press("Enter")
        settle(page)
    click(page, "Use these camps")
    found = table(page, "names").set_index("name")["camp"].fillna("")
    assert found[["Ada Arden", "Eve Boyd", "Ida Cole", "Mia Dorn"]].tolist() == [*PARTIES, ""]
    expect(chart(page, "names")).to_contain_text("No camp")
    expect(page.get_by_text("Mia Dorn: Described as an observer (Judge)")).to_be_visible()

    click(page, "Map")
    assert set(table(page, "camp-map")["name"]) == set(found.index)
    click(page, "Over time")
    expect(chart(page, "sides-over-time")).to_contain_text("Dan Asher †")
    click(page, "By outlet")
    expect(chart(page, "mentions-by-outlet")).to_contain_text("Post (")
    click(page, "Passages")
    expect(page.get_by_text("Typical words")).to_be_visible()


def test_suggested_words_and_a_list_keep_the_camps_names_and_the_edits(visit, address):
    page = visit(address)
    click(page, "Try the fictional election news")
    click(page, "Edit names")
    type_in_grid(page, 120, 0, "The Premier")
    click(page, CAMPS)
    for which, name in (("First", "Ins"), ("Second", "Outs")):
        page.get_by_label(f"{which} camp", exact=True).fill(name)
        page.keyboard.press("Enter")
        settle(page)
    for number, word in ((0, "Upland"), (1, "Upland"), (0, "Harbour")):
        page.locator(f".st-key-suggested-{number}").get_by_text(word, exact=True).click()
        settle(page)
    upload(page, "list of names", text_file("names.txt", "Helena Varrow\nDaniel Thorsby\nSofia Merrow\n"))
    page.get_by_role("tab", name="Camps").click()
    found = table(page, "names").set_index("name")["camp"].to_dict()
    assert found == {"The Premier": "Ins", "Daniel Thorsby": "Outs", "Sofia Merrow": "Outs"}


class Refusing(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)

    def log_message(self, *_):
        pass


def test_without_downloads_the_page_says_so_and_a_list_works(visit, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{hub.server_port}"
        program = (
            f"from polscale_core.models import download; download.CONDA_CHANNEL = {url!r}; import runpy; "
        )
        command = (sys.executable, "-c", program + "runpy.run_module('polscale_core', run_name='__main__')")
        with dashboard(tmp_path, command, POLSCALE_CACHE=str(tmp_path / "cache"), HF_ENDPOINT=url) as (
            address,
            _,
        ):
            page = visit(f"{address}/camps")
            upload(page, "Upload news", NEWS)
            error = page.get_by_test_id("stAlert").filter(has_text="Could not download the name finder")
            expect(error).to_have_count(1)
            expect(error).to_contain_text("give a list of names")
            listed = "Helena Varrow\nTomas Renwick\nDaniel Thorsby\nSofia Merrow\n"
            upload(page, "list of names", text_file("names.txt", listed))
            camp = table(page, "names").set_index("name")["camp"]
            assert (
                camp["Helena Varrow"]
                == camp["Tomas Renwick"]
                != camp["Daniel Thorsby"]
                == camp["Sofia Merrow"]
            )
            expect(page.get_by_text("the camps are less sure")).to_be_visible()
        hub.shutdown()
