"""Edit, upload more and change one's mind."""

import io
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import chart, choose, click, dashboard, settle, upload
from polscale_core import open_study
from polscale_core.places import ASSETS
from polscale_core.readers import Upload
from tests.dashboard.actions import STUDIES, download, grid, remove_row, table, text_file, type_in_grid

LABEL = 170


@pytest.fixture
def files(manifestos):
    return [
        text_file(f"{name}.txt", text.content) for name, text in zip("abcde", manifestos.texts, strict=False)
    ]


@pytest.fixture
def page(visit, address, files):
    page = visit(f"{address}/texts", viewport={"width": 1366, "height": 1200})
    upload(page, "Upload manifestos", files)
    return page


def listed(page):
    return pd.read_csv(io.BytesIO(download(page, "CSV")))


def undo(page):
    click(page, "Undo")


def test_edits_stay_with_their_files_and_count_at_once(page, manifestos):
    type_in_grid(page, LABEL, 0, "First")
    remove_row(page, 1)
    upload(
        page,
        "Upload manifestos",
        [text_file("a.md", manifestos.texts[6].content), text_file("b.txt", manifestos.texts[7].content)],
    )
    previews = listed(page).set_index("label")["preview"].str[:30]
    assert previews["First"] == manifestos.texts[0].content[:30]
    assert set(previews) == {manifestos.texts[number].content[:30] for number in (0, 2, 3, 4, 6, 7)}

    type_in_grid(page, LABEL, 5, "Still typing", enter=False)
    page.get_by_role("button", name="Analyse these").click()
    assert "Still typing" in chart(page, "scale").inner_text()


def test_a_person_renamed_just_before_changing_tab(visit, address):
    page = visit(address, viewport={"width": 1366, "height": 1200})
    click(page, "Try the fictional election news")
    click(page, "Edit names")
    type_in_grid(page, 120, 0, "The Premier", enter=False)
    page.get_by_role("tab", name="Camps").click()
    expect(chart(page, "names")).to_contain_text("The Premier")


def test_a_refused_label_and_an_empty_table_leave_the_controls(page):
    type_in_grid(page, LABEL, 0, "b")
    expect(page.get_by_text("Another text is called")).to_be_visible()
    assert list(listed(page)["label"]) == list("abcde")
    for _ in range(5):
        remove_row(page, 0)
    expect(page.get_by_text("No text is left")).to_be_visible()
    click(page, "Bring back removed texts")
    expect(grid(page)).to_be_visible()


def test_removing_the_metadata_table_that_rows_are_pooled_by(page):
    click(page, "Add metadata")
    upload(page, "Metadata table", text_file("facts.csv", "file,bloc\na,x\nb,x\nc,y\nd,z\ne,w\n"))
    page.keyboard.press("Escape")
    choose(page, "Pool rows by", "bloc")
    expect(page.get_by_text("Analyse these 4 texts")).to_be_visible()
    click(page, "Add metadata")
    click(page, "Remove")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Not pooled as you chose")).to_be_visible()
    expect(page.get_by_role("combobox", name="Pool rows by")).to_be_visible()
    click(page, "Save and export")
    expect(page.get_by_text("Download the report")).to_be_visible()


def test_a_renamed_pivot_stays_one(page):
    click(page, "Party scale")
    click(page, "Let the texts decide")
    for label in "ab":
        choose(page, "pivots", label)
    click(page, "Texts")
    type_in_grid(page, LABEL, 0, "Renamed")
    click(page, "Party scale")
    assert list(table(page, "scale")["label"].iloc[[0, -1]]) == ["Renamed", "b"]


def test_two_tabs_lose_no_edit_and_the_older_saves_the_latest(page, address):
    other, saving = page.context.new_page(), page.context.new_page()
    other.goto(f"{address}/texts")
    saving.goto(f"{address}/save")
    expect(saving.get_by_text("Download the report")).to_be_visible()
    type_in_grid(other, LABEL, 0, "From one")
    type_in_grid(page, LABEL, 1, "From another")
    study = open_study(Upload("study", download(saving, "Save the study")))
    assert [text.label for text in study.parties.corpus.texts] == ["From one", "From another", *"cde"]


def test_removing_all_and_opening_a_dropped_study_can_be_undone(page):
    type_in_grid(page, LABEL, 0, "Mine")
    click(page, "Remove files")
    click(page, "Remove all")
    expect(page.get_by_text("to begin, or try the example")).to_be_visible()
    undo(page)
    upload(page, "Upload manifestos", STUDIES / "v1-wordfish.polscale")
    expect(page.get_by_text("Analyse these 5 texts")).to_be_visible()
    click(page, "Open this study")
    assert "Wordfish" in chart(page, "scale").inner_text()
    undo(page)
    expect(chart(page, "scale")).to_contain_text("Mine")


def test_the_example_leaves_nothing_in_a_real_report(visit, address, files):
    page = visit(address)
    click(page, "Try the fictional election news")
    click(page, "Home")
    click(page, "Try the fictional manifestos")
    click(page, "Validation")
    click(page, "Use the positions that the example was written to have")
    click(page, "Home")
    upload(page, "Upload manifestos", files)
    click(page, "Save and export")
    with zipfile.ZipFile(io.BytesIO(download(page, "Tables and charts as a ZIP"))) as tables:
        assert "scale.csv" in tables.namelist() and not {"names.csv", "agreement.csv"} & set(
            tables.namelist()
        )


def test_each_dimension_has_its_own_statements_title_and_known_column(visit, address):
    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Your own")
    page.get_by_label("Name of the dimension").fill("Taxes")
    page.get_by_label("Statements for the low end").fill("We will tax the rich.")
    page.get_by_label("Statements for the high end").fill("We will cut taxes.")
    click(page, "Measure with these statements")
    click(page, "Title and size")
    page.get_by_role("textbox", name="Title").fill("On taxes")
    page.keyboard.press("Enter")
    expect(chart(page, "scale")).to_contain_text("On taxes")
    page.keyboard.press("Escape")
    click(page, "Validation")
    known = pd.read_csv(ASSETS / "examples" / "intended-positions.csv")
    known = known.assign(lrecon=known["intended_left_right"] + 1)
    upload(page, "Known positions", text_file("known.csv", known.to_csv(index=False)))
    choose(page, "Column of known positions", "intended_left_right")

    click(page, "Party scale")
    click(page, "Economic")
    assert "On taxes" not in chart(page, "scale").inner_text()
    click(page, "Validation")
    expect(chart(page, "validation")).to_contain_text("(lrecon)")
    click(page, "Party scale")
    click(page, "See this dimension's statements, or edit them into your own")
    click(page, "Measure with these statements")
    expect(chart(page, "scale")).to_contain_text("Economic (edited)")
    click(page, "Taxes")
    expect(chart(page, "scale")).to_contain_text("On taxes")


def test_downloads_work_after_a_restart_and_work_is_found_without_the_cookie(visit, tmp_path):
    with dashboard(tmp_path) as (url, _):
        page = visit(url)
        click(page, "Try the fictional manifestos")
        before = table(page, "scale")
    expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    with dashboard(tmp_path, port=int(url.rpartition(":")[2])):
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
        pd.testing.assert_frame_equal(table(page, "scale"), before)

        forgetful = visit(url)
        forgetful.get_by_role("button", name="Continue the work of").click()
        click(forgetful, "Continue your work")
        settle(forgetful)
        pd.testing.assert_frame_equal(table(forgetful, "scale"), before)
