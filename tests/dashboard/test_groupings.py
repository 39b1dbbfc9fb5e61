import pytest
from playwright.sync_api import expect

from benchmarks.browser import chart, click, upload
from tests.dashboard.actions import table, text_file


def test_from_parties_to_their_speakers_to_quarters_and_back(visit, address, speeches):
    page, parties = visit(address), set(speeches["party"])
    upload(page, "Upload manifestos", text_file("speeches.csv", speeches.to_csv(index=False)))
    click(page, "Party scale")
    pooled = table(page, "scale")

    click(page, "Speakers")
    click(page, "Place each speaker")
    expect(chart(page, "members").locator(".ytick")).to_have_count(len(parties))
    members = table(page, "members")
    assert len(members) == speeches["speaker"].nunique()
    assert table(page, "furthest-members")["label"][0] == members["label"][0]

    for dimension in ("Let the texts decide", "Left–right"):  # Other tabs come and go with it.
        click(page, dimension)
        expect(page.get_by_role("tab", name="Speakers")).to_have_attribute("aria-selected", "true")

    click(page, "Over time")
    click(page, "Quarter")
    expect(chart(page, "over-time")).to_contain_text("2024 Q2")
    assert table(page, "over-time").groupby("series").size().to_dict() == dict.fromkeys(parties, 2)

    click(page, "Back to whole parties")
    click(page, "Scale")
    assert list(table(page, "scale")["position"]) == pytest.approx(list(pooled["position"]))
