"""What the charts say, and that each can be drawn at any size."""

from dataclasses import replace

import pandas as pd
import pytest

from polscale_core import ReadOptions, ScaleSettings, read
from polscale_core.analysis.scale_results import scale_results
from polscale_core.jobs.reporting import build_report
from polscale_core.report import issue_exhibits, member_exhibits, scale_exhibits, time_exhibits
from polscale_core.report.document import chapter
from polscale_core.report.exhibit import Shown
from polscale_core.results import Results, Summary
from polscale_core.settings.look import ChartEdit, Look, chart_id
from polscale_core.study.model import News, Parties, Study

SCORES = pd.DataFrame(
    {
        "label": ["A 2020", "B 2020", "A 2024"],
        "language": "en",
        "position": [-1.0, 0.0, 1.0],
        "low": [-1.2, -0.2, 0.8],
        "high": [-0.8, 0.2, 1.2],
        "score": [4.0, 3.0, 9.0],
        "score_low": [1.0, 0.0, 6.0],
        "score_high": [7.0, 6.0, 10.0],
        "score_margin": [0.5, 0.6, 0.7],
        "flag": "",
    }
)


def shown_of(table, look=None):
    facts = {"method": "named", "metadata": ["language"], "score_range": [0, 10], "as_published": False}
    labels = pd.Index(table["label"], name="label")
    tables = {
        "scale": lambda: table,
        "similarity": lambda: pd.DataFrame(0.5, labels, labels.rename(None)),
        "issues": lambda: table[["label", "score"]].assign(dimension="social", salience=0.2),
    }
    return Shown(Results(Summary("Left–right", "", ("left", "right"), facts=facts), tables), look or Look())


def test_every_view_lists_the_texts_as_the_scale_does():
    shown, order = shown_of(SCORES), ["B 2020", "A 2020", "A 2024"]
    for make in (scale_exhibits.positions, issue_exhibits.profile, scale_exhibits.similarity_map):
        assert list(shown.figure(make(shown)).layout.yaxis.ticktext) == order
    assert list(scale_exhibits.in_order(shown.results)["label"]) == order


def test_the_scales_file_keeps_the_rows_as_the_command_line_prints_them():
    assert list(scale_exhibits.positions(shown_of(SCORES)).table["label"]) == list(SCORES["label"])


def test_the_scale_draws_chance_inside_the_whole_interval_and_says_which_is_which():
    shown = shown_of(SCORES.assign(score_margin=[0.5, 0.6, 2.0]))
    figure = shown.figure(scale_exhibits.positions(shown))
    whole, chance = (trace.error_x for trace in figure.data[:2])
    assert (list(whole.arrayminus), list(whole.array)) == ([3, 3, 3], [3, 3, 1])
    assert (list(chance.arrayminus), list(chance.array)) == ([0.6, 0.5, 2], [0.6, 0.5, 1])
    assert chance.thickness > whole.thickness
    assert "Thick lines: 95% intervals for chance" in figure.layout.title.subtitle.text


@pytest.mark.parametrize(("missing", "margins"), [([], [0.7, 0.5]), (["score_margin"], [3, 3])])
def test_a_move_over_time_is_shown_against_chance_and_never_against_a_cut_interval(missing, margins):
    shown = shown_of(SCORES.drop(columns=missing))
    figure = shown.figure(time_exhibits.over_time(shown))
    assert list(figure.data[-1].error_y.array) == margins
    assert list(figure.layout.xaxis.ticktext) == ["2020", "2024"]


def test_a_bare_chart_leaves_its_title_and_note_to_the_page():
    shown = shown_of(SCORES, Look(charts={chart_id("scale", ""): ChartEdit(bare=True)}))
    exhibit = scale_exhibits.positions(shown)
    title = shown.figure(exhibit).layout.title
    assert not title.text and not title.subtitle.text
    assert shown.reading(exhibit).startswith("Left–right. Scores, 0 to 10. Thick lines")


def test_the_speaker_who_is_clearly_apart_is_named():
    members = pd.DataFrame({"label": ["Ada Red", "Bo Red", "Cy Blue"], "party": ["Red", "Red", "Blue"]})
    members = members.assign(
        score=[8.0, 2.0, 5.0], party_mean=5, least_distance=[2, 1, None], flag="", words=9
    )
    shown = shown_of(SCORES)
    shown = replace(shown, results=shown.results.including({"members": lambda: members}))
    assert [
        (name.text, name.x) for name in shown.figure(member_exhibits.members(shown)).layout.annotations
    ] == [("Ada", 8)]


def test_every_chart_can_be_drawn_at_the_extreme_sizes(speeches):
    parties = Parties().example()
    parties = replace(parties, settings=replace(parties.settings, plane=("economic", "social")))
    speakers = scale_results(read(speeches, ReadOptions(group_by=("speaker", "party"))), ScaleSettings())
    chapters = build_report(Study(parties, News().example())).chapters
    chapters.append(chapter("scale", Shown(speakers, Look()), ()))
    edits = (
        ChartEdit(preset="one-column"),
        ChartEdit("A long title " * 15, 400, 240),
        ChartEdit(width=4000, height=8000, bare=True),
    )
    charts = {each.key: (part.shown, each) for part in chapters for each in part.exhibits if each.draw}
    assert {"issues", "members", "over-time", "two-dimensions", "names"} <= set(charts)
    for key, (shown, exhibit) in charts.items():
        for edit in edits:
            look = Look(charts={chart_id(key, shown.subject): edit}, greyscale=True)
            layout = replace(shown, look=look).figure(exhibit).layout
            assert (layout.width, layout.height) == (edit.drawn_width, edit.height or layout.height)
