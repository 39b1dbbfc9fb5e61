from playwright.sync_api import expect

from benchmarks.browser import chart, choose, click, settle, upload
from tests.dashboard.actions import download, table, text_file
from tests.scaling.parliament import sittings


def month(number):
    return text_file(f"{number}.csv", sittings(number, debates=8).to_csv(index=False))


def numbers(page):
    return table(page, "scale").set_index("label")[["position", "low", "high"]]


def test_a_tracker_from_wordshoal_to_a_saved_study_to_a_difference(visit, address):
    page = visit(address)
    upload(page, "Upload manifestos", month(1))
    click(page, "Party scale")
    click(page, "Advanced")
    click(page, "Wordshoal")
    expect(chart(page, "scale")).to_contain_text("Wordshoal")
    first = numbers(page)

    click(page, "Place new texts on this scale")
    upload(page, "New texts", text_file("empty.txt", " "))
    expect(page.get_by_text("There is no new text to place")).to_be_visible()
    assert numbers(page).equals(first)
    upload(page, "New texts", month(2))
    expect(chart(page, "scale")).to_contain_text("Amber (2024-02)")
    second = numbers(page)
    assert second.loc[first.index].equals(first)
    click(page, "Save and export")
    study = download(page, "Save the study")

    page = visit(address)
    upload(page, "Upload manifestos", {"name": "t.polscale", "mimeType": "application/zip", "buffer": study})
    click(page, "Open this study")
    click(page, "Place new texts on this scale")
    upload(page, "New texts", month(3))
    expect(chart(page, "scale")).to_contain_text("Amber (2024-03)")
    assert numbers(page).loc[second.index].equals(second)

    click(page, "Is the difference real?")
    choose(page, "Compare", "Amber")
    choose(page, "With", "party=Amber")
    expect(page.get_by_text("is on both sides")).to_be_visible()
    page.get_by_role("combobox", name="With").press("Backspace")
    choose(page, "With", "party=Denim")
    expect(page.get_by_text("The difference is more than chance")).to_be_visible()

    click(page, "Fit anew on all texts")
    click(page, "Scale")
    assert set(numbers(page).index) == set(first.index)


def test_word_lists_change_the_word_plot(visit, address):
    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Advanced")
    expect(page.get_by_text("Wordshoal", exact=True)).to_have_count(0)
    click(page, "Wordfish")
    click(page, "Why is it there?")
    assert "the" in set(table(page, "word-weights")["word"])

    page.get_by_label("Phrases to keep whole", exact=True).fill("We will")
    page.keyboard.press("ControlOrMeta+Enter")
    settle(page)
    click(page, "Add from a file")
    upload(page, "Words to leave out: a list", text_file("stop.txt", "The\nand\n"))
    page.keyboard.press("Escape")
    expect(page.get_by_label("Words to leave out", exact=True)).to_have_value("the\nand")
    words = set(table(page, "word-weights")["word"])
    assert "we will" in words
    assert not {"the", "and"} & words
