import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import choose, click, settle, upload
from tests.dashboard.actions import download, nudge, table, text_file


def write_taxes(page):
    click(page, "Try the fictional manifestos")
    click(page, "Your own")
    page.get_by_label("The low end reads").fill("more tax")
    page.get_by_label("The high end reads").fill("less tax")
    page.get_by_label("Statements for the low end").fill("The rich should pay more tax.")
    page.get_by_label("Statements for the high end").fill("Taxes should be cut.")


def scores(page):
    click(page, "Scale")
    return table(page, "scale").set_index("label")


def test_matches_follow_the_typing_and_controls_choose_the_passages(visit, address):
    page = visit(address)
    write_taxes(page)
    expect(page.get_by_text("We will tax large fortunes", exact=False)).to_be_visible()
    high = page.get_by_label("Statements for the high end")
    high.fill("Wealthy people must be taxed more.")
    expect(page.get_by_text("do not seem opposed")).to_be_visible()
    expect(high).to_be_focused()
    high.fill("Taxes should be cut.")
    click(page, "Measure with these statements")
    before = scores(page)

    click(page, "Which passages count")
    page.get_by_label("Never count passages with").fill("fortunes")
    page.keyboard.press("Enter")
    label = "Workers' Alliance 2024"
    assert scores(page)["passages"][label] == before["passages"][label] - 1
    nudge(page, "Relevance that a passage needs", "End")
    expect(page.get_by_text("No text discusses this issue")).to_be_visible()
    click(page, "Undo")
    click(page, "Undo")
    pd.testing.assert_frame_equal(scores(page), before)


def test_corrections_move_the_scale_and_can_be_exported_undone_and_imported(visit, address):
    page = visit(address)
    write_taxes(page)
    click(page, "Measure with these statements")
    label, before = "Workers' Alliance 2024", scores(page)["score"]
    click(page, "Why is it there?")
    choose(page, "Text", label)
    click(page, "Wrong side")
    expect(page.get_by_text("your label").first).to_be_visible()
    assert scores(page)["score"][label] > before[label] + 0.3

    click(page, "Teach")
    asked = page.locator(".st-key-to-label [data-testid=stText]")
    first = asked.inner_text()
    click(page, "Skip")
    expect(asked).not_to_have_text(first)
    second = asked.inner_text()
    click(page, "Off topic")
    expect(asked).not_to_have_text(second)
    click(page, "Your labels")
    exported = download(page, "Labels as CSV")
    labels = pd.read_csv(io.BytesIO(exported))
    assert list(labels["verdict"]) == ["high", "off topic"]
    assert labels["passage"][1] == second
    taught = scores(page)["score"]

    click(page, "Undo")
    click(page, "Undo")
    pd.testing.assert_series_equal(scores(page)["score"], before)
    click(page, "Teach")
    click(page, "Your labels")
    upload(page, "Add labels", text_file("labels.csv", exported.decode()))
    page.reload()
    settle(page)
    pd.testing.assert_series_equal(scores(page)["score"], taught)
