import io
import zipfile

import networkx
import numpy as np
import pandas as pd
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import POLSCALE, chart, choose, click, dashboard, settle, upload
from pages.widgets import session
from polscale_core import NameSettings, ScaleSettings, open_study, read, scale_texts, split_names
from polscale_core.places import ASSETS
from tests.dashboard.actions import STUDIES, download, nudge, table, text_file, type_in_grid

NEWS = ASSETS / "examples" / "election-news.jsonl"
STUDY = STUDIES / "v1-every-setting.polscale"


def test_upload_scale_and_export(visit, address, manifesto_folder):
    page = visit(address)
    upload(page, "Upload manifestos", sorted(manifesto_folder.iterdir()))
    click(page, "Analyse these 15 texts")
    click(page, "Let the texts decide")
    click(page, "Word by word")
    expected = scale_texts(read(manifesto_folder), ScaleSettings(dimension="auto", measure="alignment")).table
    np.testing.assert_allclose(table(page, "scale")["position"], expected["position"], atol=1e-5)

    shown = chart(page, "scale").bounding_box()
    assert Image.open(io.BytesIO(download(page, "PNG", "scale"))).size == (
        int(2.5 * shown["width"]),
        int(2.5 * shown["height"]),
    )
    assert "Élan Républicain 2024" in download(page, "SVG", "scale").decode()
    assert b'"showSendToCloud": false' in download(page, "HTML", "scale")

    click(page, "Similarity graph")
    edges = len(table(page, "graph"))
    nudge(page, "Links for each text", "ArrowRight")
    assert len(networkx.read_graphml(io.BytesIO(download(page, "GraphML"))).edges) > edges

    click(page, "Home")
    click(page, "Party scale")
    expect(page.get_by_role("radio", name="Word by word")).to_be_checked()
    page.reload()
    assert "Main difference (alignment)" in chart(page, "scale").inner_text()


def test_every_view_of_the_scale(visit, address):
    page = visit(address, color_scheme="dark")
    click(page, "Try the fictional manifestos")
    click(page, "Why is it there?")
    choose(page, "Text", "Heimatbund 2024")
    expect(page.get_by_text("manifestos.csv, row 10").first).to_be_visible()
    for view, key in (
        ("Heat map", "similarity"),
        ("Two dimensions", "two-dimensions"),
        ("Over time", "over-time"),
        ("Issues", "issues"),
    ):
        click(page, view)
        assert "Heritage Party" in chart(page, key).inner_text()

    click(page, "Scale")
    click(page, "Colours and groups")
    choose(page, "Colour by", "family")
    click(page, "Title and size")
    page.get_by_role("textbox", name="Title").fill("Who stands where")
    settle(page)
    page.keyboard.press("Enter")
    expect(chart(page, "scale")).to_contain_text("Who stands where")
    expect(chart(page, "scale")).to_contain_text("Socialist")
    expect(page.get_by_label("Width in pixels")).to_have_value("")
    page.keyboard.press("Escape")

    click(page, "Your own")
    page.get_by_label("Statements for the low end").fill(
        "We will cut taxes.\nBusiness must be freed from red tape."
    )
    page.get_by_label("Statements for the high end").fill(
        "We will tax the rich.\nWe will raise the minimum wage."
    )
    click(page, "Measure with these statements")
    own = table(page, "scale").set_index("label")["position"]
    assert own["Freie Mitte 2024"] < 0 < own["Unidad Social 2024"]

    click(page, "Let the texts decide")
    for label in ("Freie Mitte 2024", "Heimatbund 2024"):
        choose(page, "pivots", label)
    assert list(table(page, "scale")["label"].iloc[[0, -1]]) == ["Freie Mitte 2024", "Heimatbund 2024"]

    click(page, "Advanced")
    click(page, "Wordfish")
    expect(page.get_by_text("each language was scaled apart")).to_be_visible()
    click(page, "Why is it there?")
    assert "Word weights" in chart(page, "word-weights").inner_text()
    click(page, "Wordscores")
    expect(page.get_by_text("Score at least two texts")).to_be_visible()


def test_names_with_both_sliders(visit, address):
    page = visit(f"{address}/camps")
    upload(page, "Upload news", NEWS)
    nudge(page, "alpha")
    nudge(page, "Off-topic threshold")
    defaults = NameSettings()
    expected = split_names(
        read(NEWS, articles=True), NameSettings(alpha=defaults.alpha - 0.05, beta=defaults.beta - 0.05)
    )
    np.testing.assert_allclose(table(page, "names")["loading"], expected.table["loading"], atol=1e-6)
    expect(page.get_by_text(f"{expected.blocks_kept} of {expected.blocks_total} blocks")).to_be_visible()

    click(page, "Name the camps, for a more accurate split")
    for which, name, member in (("First", "Ins", "Helena Varrow"), ("Second", "Outs", "Daniel Thorsby")):
        page.get_by_label(f"{which} camp", exact=True).fill(name)
        page.get_by_label(f"{which} camp's words").fill(member)
    click(page, "Use these camps")
    assert table(page, "names").set_index("name")["camp"]["Ruth Ashgrove"] == "Outs"

    click(page, "One person")
    assert set(table(page, "relations")["relation"]) == {"ally", "opponent"}
    click(page, "Passages")
    assert len(table(page, "dropped-blocks"))
    for view, key in (("Heat map", "correlation"), ("Over time", "mentions-over-time")):
        click(page, view)
        expect(chart(page, key)).to_be_visible()
    click(page, "Does it hold?")
    upload(page, "Known camps", text_file("camps.csv", "name,camp\nTomas Renwick,Ins\nSofia Merrow,Outs\n"))
    assert table(page, "camp-accuracy")["accuracy"][0] == 1
    click(page, "Edit names")
    upload(
        page,
        "list of names",
        text_file("names.txt", "Helena Varrow\nTomas Renwick\nDaniel Thorsby\nSofia Merrow\n"),
    )
    click(page, "Camps")
    assert len(table(page, "names")) == 4


def test_pooling_a_table_and_renaming_a_text(visit, address):
    page = visit(f"{address}/texts")
    upload(page, "Upload manifestos", ASSETS / "examples" / "manifestos.csv")
    choose(page, "Pool rows by", "country")
    expect(page.get_by_text("Analyse these 4 texts")).to_be_visible()
    type_in_grid(page, 170, 0, "Renamed")
    click(page, "Analyse these 4 texts")
    assert set(table(page, "scale")["label"]) == {"Renamed", "Northland", "Ostwald", "Valmont"}


def test_validation(visit, address):
    page = visit(f"{address}/check")
    click(page, "Try the fictional manifestos")
    click(page, "Validation")
    click(page, "Use the positions that the example was written to have")
    expect(page.get_by_text("15 of 15 texts matched")).to_be_visible()
    assert table(page, "agreement")["value"].min() > 0.8
    choose(page, "Compare with", "Wordfish")
    assert list(table(page, "comparison")["method"]) == ["Left–right", "Wordfish"]


def test_save_then_open_in_another_browser_and_delete(visit, address, tmp_path):
    first = visit(f"{address}/save")
    upload(first, "Open a study", STUDY)
    expect(first.get_by_text("has no saved numbers")).to_be_visible()
    before = table(first, "scale")
    click(first, "Save and export")
    (tmp_path / "saved.polscale").write_bytes(download(first, "Save the study"))
    assert open_study(tmp_path / "saved.polscale").scale_settings == open_study(STUDY).scale_settings
    with zipfile.ZipFile(io.BytesIO(download(first, "Tables and charts as a ZIP"))) as tables:
        assert {"scale.csv", "names.csv", "agreement.csv", "passages.csv"} <= set(tables.namelist())
    (tmp_path / "report.html").write_bytes(download(first, "Download the report"))
    report = visit((tmp_path / "report.html").as_uri())
    expect(report.locator("#scale .js-plotly-plot")).to_contain_text("Fictional parties")
    expect(report.get_by_text("MiniLM-L12-v2, revision").first).to_be_visible()

    second = visit(f"{address}/save")
    expect(second.get_by_text("There is nothing to report yet")).to_be_visible()
    upload(second, "Open a study", tmp_path / "saved.polscale")
    expect(second.get_by_text("These are the numbers that PolScale")).to_be_visible()
    pd.testing.assert_frame_equal(table(second, "scale"), before)
    click(second, "Recompute")
    expect(second.get_by_text("These are the numbers that PolScale")).to_have_count(0)
    pd.testing.assert_frame_equal(table(second, "scale"), before)

    click(first, "Delete my work")
    click(first, "Delete for good")
    first.goto(f"{address}/scale")
    expect(first.get_by_text("to begin, or try the example")).to_be_visible()


def test_bad_input_is_explained_names_stay_text_and_uploads_stay(visit, address, manifestos):
    names = [
        "![x](y.png) **b** :smile: www.a.example",
        "<b>bold<b> <a href=x>",
        "=1+1",
        "$a$ :material_home: a->b",
    ]
    files = [
        text_file(f"{name}.txt", text.content) for name, text in zip(names, manifestos.texts, strict=False)
    ]
    page = visit(f"{address}/scale")
    upload(page, "Upload manifestos", [*files[:3], text_file(f"{names[0]}.pdf", "no")])
    click(page, "Let the texts decide")
    expect(page.get_by_text("This scale needs 4 distinct usable texts; there are 3")).to_be_visible()
    click(page, "Left–right")
    warning = page.get_by_test_id("stAlert").filter(has_text="Skipped")
    assert names[0] in warning.inner_text().replace("\u2060", "")
    assert warning.locator("a, img, strong").count() == 0
    click(page, "Review or add texts")
    upload(page, "Upload manifestos", files[3:])
    click(page, "Analyse these 4 texts")
    assert all(name in chart(page, "scale").inner_text() for name in names)
    assert "'=1+1" in set(table(page, "scale")["label"])


def test_a_long_job_can_be_cancelled(visit, address):
    random, words = (
        np.random.default_rng(),
        ["tax", "school", "road", "farm", "law", "army", "coal", "rent", "wage", "vote"],
    )
    sentences = (
        [" ".join(random.choice(words, 40)).capitalize() + "." for _ in range(150)] for _ in range(40)
    )
    page = visit(f"{address}/scale")
    settle(page)
    page.locator("input[type=file]").set_input_files(
        [text_file(f"{n}.txt", " ".join(s)) for n, s in enumerate(sentences)]
    )
    expect(page.get_by_text("Reading passages: about")).to_be_visible()
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(page.get_by_text("Cancelled. Nothing is lost")).to_be_visible()
    expect(page.get_by_text("40 texts in")).to_be_visible()


def test_a_deep_link_on_a_fresh_server_and_work_after_a_restart(visit, tmp_path):
    with dashboard(tmp_path) as (url, pid):
        listening = [
            each.laddr.ip for each in psutil.Process(pid).net_connections() if each.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        page = visit(f"{url}/scale")
        click(page, "Try the fictional manifestos")
        click(page, "Social")
        expect(page.get_by_text("Page not found")).to_have_count(0)
    with dashboard(tmp_path) as (url, _):
        page.goto(f"{url}/scale")
        assert "more traditional" in chart(page, "scale").inner_text()


def test_a_shared_server_keeps_nothing_and_opens_no_paths(visit, tmp_path):
    with dashboard(tmp_path, [*POLSCALE, "--shared"]) as (url, _):
        page = visit(url)
        click(page, "Try the fictional manifestos")
        click(page, "Similarity graph")
        click(page, "Your own word vectors")
        expect(page.get_by_text("Vector file")).to_be_visible()
        expect(page.get_by_text("Or its path")).to_have_count(0)
        page.reload()
        expect(page.get_by_text("to begin, or try the example")).to_be_visible()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("listening", "shared"), [("127.0.0.1", False), ("0.0.0.0", True), (None, True)])
def test_listening_beyond_loopback_implies_the_shared_mode(monkeypatch, listening, shared):
    monkeypatch.setattr(session.st, "get_option", lambda name: listening)
    assert session.is_shared() == shared


def test_reference_scores_and_own_vectors(visit, address, manifestos):
    page = visit(address)
    click(page, "Try the fictional manifestos")
    click(page, "Advanced")
    click(page, "Wordscores")
    type_in_grid(page, 800, 1, "-1")
    type_in_grid(page, 800, 2, "1")
    scored = table(page, "scale")
    assert list(scored["label"][scored["flag"] == "reference"]) == [
        "Centre Forward 2020",
        "Centre Forward 2024",
    ]

    click(page, "By meaning")
    words = sorted({word for text in manifestos.texts for word in text.content.lower().split()})
    vectors = np.random.default_rng(0).normal(size=(len(words), 2))
    lines = (f"{word} {x} {y}\n" for word, (x, y) in zip(words, vectors, strict=True))
    expect(page.get_by_text("Vector file")).to_have_count(0)  # They would not change this view.
    click(page, "Let the texts decide")
    upload(page, "Vector file", text_file("glove.txt", "".join(lines)))
    assert table(page, "scale")["coverage"].between(0.7, 1).all()


def test_suggested_camp_words_and_renaming_a_person(visit, address):
    page = visit(address)
    click(page, "Try the fictional election news")
    click(page, "Name the camps, for a more accurate split")
    for number, word in enumerate(("Harbour", "Upland")):
        page.locator(f".st-key-suggested-{number}").get_by_text(word, exact=True).click()
        settle(page)
    click(page, "Name the camps, for a more accurate split")
    click(page, "Edit names")
    type_in_grid(page, 120, 0, "The Premier")
    click(page, "Camps")
    found = table(page, "names").set_index("name")
    assert set(found["camp"].dropna()) == {"Harbour", "Upland"}
    assert found["mentions"].idxmax() == "The Premier"


def test_a_folder_pasted_text_metadata_and_a_filter(visit, address, manifesto_folder, manifestos):
    page = visit(f"{address}/texts")
    click(page, "Upload a folder")
    upload(page, "Folder", manifesto_folder)
    page.keyboard.press("Escape")
    click(page, "Paste a text")
    page.get_by_role("textbox", name="Label").fill("Pasted")
    page.get_by_role("textbox", name="Text", exact=True).fill("We will build more homes for everyone.")
    click(page, "Add")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Analyse these 16 texts")).to_be_visible()
    click(page, "Add metadata")
    rows = "".join(f"{text.label};{text.metadata['country']}\n" for text in manifestos.texts)
    upload(page, "Metadata table", text_file("facts.csv", f"file;country\n{rows}"))
    page.keyboard.press("Escape")
    choose(page, "Filter by", "country")
    choose(page, "Keep only these values", "Northland")
    expect(page.get_by_text("Analyse these 6 texts")).to_be_visible()
