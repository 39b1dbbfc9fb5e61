"""A study that PolScale 0.2.0 saved opens whole. The file must never be made anew."""

from pathlib import Path

import pytest

from polscale_core import open_study, study_tables
from polscale_core.settings.look import ChartEdit

STUDY = Path(__file__).parents[1] / "fixtures" / "studies" / "v2-both-jobs.polscale"


def test_texts_and_choices():
    study = open_study(STUDY)
    parties, news = study.parties, study.news
    labels = {text.id: text.label for text in parties.corpus.texts}
    assert (len(labels), len(news.corpus)) == (14, 80) and "Centre Forward 2024" not in labels.values()
    assert (study.scale_settings.dimension, study.scale_settings.flip) == ("economic", True)
    assert {labels[text]: score for text, score in parties.settings.references.items()} == {"Renamed": 1.5}
    assert parties.settings.stop_words == ("the",)
    assert [labels[text] for (text,) in parties.look.compared] == ["Renamed", "Centre Forward 2020"]
    assert (parties.look.colour_by, parties.look.greyscale) == ("family", True)
    assert parties.look.charts == {"scale:economic": ChartEdit("Printed", preset="one-column")}
    assert news.settings.top == 8
    assert [camp.name for camp in news.settings.camps] == ["Government", "Opposition"]


def test_the_report_has_the_saved_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("POLSCALE_CACHE", str(tmp_path / "cache"))
    tables = study_tables(open_study(STUDY))
    renamed = tables["scale"].set_index("label").loc["Renamed"]
    assert list(renamed[["position", "score"]]) == pytest.approx([-1.011548, 0.740453], abs=1e-6)
    assert list(tables["names"].loc[0, ["name", "loading"]]) == [
        "Helena Varrow",
        pytest.approx(0.45616, abs=1e-6),
    ]
    assert {"agreement", "difference", "issues", "graph"} <= set(tables)
    assert not (tmp_path / "cache").exists()
