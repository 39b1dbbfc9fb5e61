from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import chart, click, upload
from tests.dashboard.actions import table, text_file


def test_one_text_gets_a_score_and_an_issue_lists_the_silent(visit, address, manifestos):
    files = [text_file(f"{text.label}.txt", text.content) for text in manifestos.texts]
    page = visit(f"{address}/scale")
    upload(page, "Upload manifestos", files[:1])
    alone = table(page, "scale").set_index("label")["score"]
    click(page, "Similarity graph")
    expect(page.get_by_text("takes three or more")).to_be_visible()

    page = visit(f"{address}/scale")
    click(page, "Try the fictional manifestos")
    together = table(page, "scale").set_index("label")["score"]
    np.testing.assert_allclose(together[alone.index], alone, atol=1e-3)
    click(page, "One issue")
    expect(chart(page, "scale").get_by_text("Says nothing on this")).to_be_visible()
    assert set(table(page, "scale").query("score.isna()")["flag"]) == {"says nothing on this"}
    for view in ("Why is it there?", "Similarity graph", "Two dimensions", "Over time", "Table", "Issues"):
        click(page, view)
    assert len(table(page, "issues")) == 9 * len(files)


def test_a_large_corpus_shows_a_first_look_until_it_is_read(visit, address):
    sides, random = pd.read_csv(Path(__file__).parents[1] / "sides.csv"), np.random.default_rng(0)
    files = [
        text_file(f"{side} {number}.txt", " ".join(random.choice(sides[side], 600)))
        for side in sides
        for number in range(6)
    ]
    page = visit(f"{address}/scale")
    page.evaluate(
        """new MutationObserver(() => { window.looked ||= document.body.textContent.includes("A first look") })
        .observe(document.body, {childList: true, subtree: true})"""
    )
    upload(page, "Upload manifestos", files)
    assert list(table(page, "scale")["label"].str[:4]) == 6 * ["left"] + 6 * ["righ"]
    assert page.evaluate("window.looked")
    expect(page.get_by_text("A first look")).to_have_count(0)
