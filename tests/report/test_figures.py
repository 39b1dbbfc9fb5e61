import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from polscale_core.cli import main
from polscale_core.jobs.reporting import build_report, study_tables
from polscale_core.places import ASSETS
from polscale_core.report.figures.palette import Palette, group_marks
from polscale_core.settings.look import Look
from polscale_core.study.model import Parties, Study
from polscale_core.study.scale_choices import ScaleChoices

MANIFESTOS = str(ASSETS / "examples" / "manifestos.csv")


def test_a_group_has_one_colour_in_every_chart():
    parties = Parties().example()
    look = Look(colour_by="family", series=("Workers' Alliance",))
    (chapter,) = build_report(Study(replace(parties, look=look))).chapters
    marks = pd.DataFrame(
        (exhibit.key, trace.name, trace.marker.color)
        for exhibit in chapter.exhibits
        if exhibit.draw
        for trace in chapter.shown.figure(exhibit).data
        if trace.type == "scatter" and trace.name
    ).set_axis(["chart", "group", "colour"], axis=1)
    assert (marks["chart"] == "over-time").sum() == 1
    assert marks.groupby("group")["chart"].nunique().min() >= 2
    assert marks.groupby("group")["colour"].nunique().max() == 1


def test_the_comparison_on_the_page_is_in_the_report_under_the_current_labels():
    parties = Study(replace(Parties().example(), settings=ScaleChoices("auto"))).read().parties
    first, second = parties.corpus.texts[:2]
    parties = replace(
        parties,
        texts=parties.texts.renaming(first.id, "Renamed"),
        look=Look(compared=((first.id, "gone"), (second.id,))),
    )
    (row,) = study_tables(Study(parties))["difference"].itertuples()
    assert (row.first, row.second) == ("Renamed", second.label)


def test_groups_never_share_a_mark():
    names = [f"g{number:02}" for number in range(35)]
    for greyscale in (False, True):
        marks = group_marks(names, Palette(places={"g05": 0, "g09": 0, "g01": 7}, greyscale=greyscale))
        assert len({tuple(mark.values()) for mark in marks.values()}) == len(names)


def test_the_zip_has_the_charts_and_its_script_reproduces_the_numbers(tmp_path):
    study, tables = tmp_path / "study.polscale", tmp_path / "tables.zip"
    assert (
        main(["scale", MANIFESTOS, "--method", "wordfish", "--save", str(study), "--tables", str(tables)])
        == 0
    )
    zipfile.ZipFile(tables).extractall(tmp_path)
    assert 'src="plotly.min.js"' in (tmp_path / "charts" / "word-weights.html").read_text(encoding="utf-8")
    assert (tmp_path / "charts" / "plotly.min.js").exists()
    words = pd.read_csv(tmp_path / "word-weights.csv")
    words.assign(weight=words["weight"] + 0.1).to_csv(tmp_path / "word-weights.csv", index=False)
    words.to_csv(tmp_path / "agreement.csv", index=False)

    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    run = subprocess.run(
        [sys.executable, tmp_path / "reproduce.py", study], capture_output=True, text=True, env=environment
    )
    verdicts = dict(line.split(": ") for line in run.stdout.splitlines())
    assert set(verdicts) == {file.name for file in tmp_path.glob("*.csv")}, run.stderr
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "the same"} == {
        "word-weights.csv": "DIFFERENT",
        "agreement.csv": "NOT IN THIS STUDY",
    }
    assert run.returncode == 1
