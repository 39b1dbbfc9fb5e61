"""The Texts page shows what was read, and how a table was joined."""

from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import choose, click, upload
from tests.dashboard.actions import download, text_file

JOINED = Path(__file__).parents[1] / "fixtures" / "hard-inputs" / "speaker-table"
VIEWER = "Read a text as PolScale sees it"


def paragraphs(topic, count):
    return [
        f"Pledge {n} is that we will spend more on {topic} in every year of this parliament."
        for n in range(count)
    ]


def test_a_loss_is_named_and_the_text_can_be_read_to_its_end(visit, address):
    kept, lost = paragraphs("**schools**", 300), paragraphs("harbours", 300)
    article, footer = ("".join(f"<p>{line}</p>" for line in lines) for lines in (kept, lost))
    page = visit(f"{address}/texts", viewport={"width": 1366, "height": 1600})
    upload(
        page,
        "Upload manifestos",
        [text_file("plan.html", f"<article>{article}</article><footer>{footer}</footer>")],
    )
    expect(page.get_by_test_id("stAlert").filter(has_text="of the file's text was read")).to_contain_text(
        "harbours"
    )

    choose(page, VIEWER, "plan")
    shown = page.locator(".st-key-text-as-read")
    expect(shown).to_contain_text(kept[0])
    page.get_by_label("Page, of 2").fill("2")
    page.keyboard.press("Enter")
    expect(shown).to_contain_text(kept[-1])
    assert download(page, "Whole text").decode() == "\n\n".join(kept)


def test_a_join_shows_its_column_and_its_matches(visit, address):
    page = visit(f"{address}/texts", viewport={"width": 1366, "height": 1900})
    upload(page, "Upload manifestos", [JOINED / "speeches.csv"])
    click(page, "Add metadata")
    upload(page, "Metadata table", [JOINED / "speakers.csv"])
    page.keyboard.press("Escape")
    expect(page.get_by_text('Its column "speaker" was joined')).to_contain_text("18 of 18")
    choose(page, VIEWER, "Lantern")
    expect(page.locator(".st-key-text-as-read")).to_contain_text("[speeches.csv, row 2]")


def test_copies_of_an_article_can_be_kept(visit, address):
    article = " ".join(paragraphs("ferries", 4))
    page = visit(f"{address}/texts", viewport={"width": 1366, "height": 1900})
    page.get_by_text("News articles", exact=True).click()
    rows = f"outlet,text\nCourier,{article}\nPost,{article}\nPost,{paragraphs('schools', 1)[0]}\n"
    upload(page, "Upload news articles", [text_file("news.csv", rows)])
    expect(page.get_by_text("missing from the outlet Post (1)")).to_be_visible()
    expect(page.get_by_role("button", name="Analyse these 2 texts")).to_be_visible()
    page.get_by_text("Keep copies of an article").click()
    expect(page.get_by_role("button", name="Analyse these 3 texts")).to_be_visible()
