"""Dates that lack a day or are bare numbers, and columns that are empty."""

import pandas as pd
import pytest

from polscale_core.readers import ReadOptions, read, read_records
from polscale_core.report.time_exhibits import timeline
from tests.readers.test_exports import ONE, TWO, file, said


def dated(*dates):
    rows = [{"id": f"t{n}", "party": "Lantern", "date": date, "text": ONE} for n, date in enumerate(dates)]
    return file("a.json", rows)


def facts(corpus):
    return [text.metadata.get("date") or text.metadata.get("year") for text in corpus.texts]


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2020-03",
            "2020/3",
            "202003",
            "03/2020",
            "3.2020",
            "2020m3",
            "2020年3月",
            "March 2020",
            "Mar-2020",
        ),
        *("2020 Mar", "März 2020", "marzo de 2020", "2020. március", "март 2020 г."),
    ],
)
def test_a_month_is_kept(written):
    assert facts(read(dated(written))) == ["2020-03"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["2020", "2021.0", "Spring 2020", "Jan-Mar 2020"], ["2020", "2021", "2020", "2020"]),
        (["2010-11", "2011-12", "2019-20"], ["2010", "2011", "2019"]),
        (["2011/12"], ["2011"]),
        (["2011-12"], ["2011-12"]),
        (["2011/11", "2011/12"], ["2011-11", "2011-12"]),
        (["18262", "43831.5", "2020", "99999"], ["1949-12-30", "2020-01-01", "2020", None]),
    ],
)
def test_the_column_shows_what_a_date_means(written, expected):
    assert facts(read(dated(*written))) == expected


def test_months_stay_apart_when_pooled_and_over_time():
    table = dated("January 2020", "February 2020", "April 2020")
    for period, values in {
        "month": ["2020-01", "2020-02", "2020-04"],
        "quarter": ["2020 Q1", "2020 Q2"],
    }.items():
        assert [text.label for text in read(table, ReadOptions(group_by=(period,))).texts] == values
    rows = [{"label": text.label, "position": 0.0, **text.metadata} for text in read(table).texts]
    line = timeline(pd.DataFrame(rows))
    assert line["when"].tolist() == ["2020-01", "2020-02", "2020-04"]
    assert line["year"].tolist() == pytest.approx([2020, 2020 + 1 / 12, 2020.25], abs=0.01)


@pytest.mark.parametrize(
    "counts",
    [
        pytest.param(["18262", "18300.0"], id="R"),
        pytest.param(["21915", "23000"], id="Stata"),
        pytest.param(["-400", "1826", "7305"], id="R, with a count that looks like a year"),
    ],
)
def test_a_day_count_of_unknown_origin_gives_no_date_and_says_why(counts):
    corpus = read(dated(*counts))
    assert facts(corpus) == [None] * len(counts)
    assert counts[0] in said(corpus)
    assert "Stata from 1960 and R from 1970" in said(corpus)


@pytest.mark.parametrize("blank", ["", " ", "NA", "#N/A"])
@pytest.mark.parametrize(
    ("role", "other", "values"),
    [
        ("party", "fraktion", ["Lantern", "Meadow"]),
        ("speaker", "redner", ["Ann Lee", "Bob Roe"]),
        ("date", "datum", ["2020-01-02", "2020-01-03"]),
        ("year", "jahr", ["2020", "2021"]),
        ("language", "sprache", ["en", "en"]),
        ("title", "headline", ["Harbour", "Schools"]),
        ("label", "id", ["a", "b"]),
        ("country", "land", ["Norvale", "Ostmark"]),
        ("debate", "agenda", ["Harbour", "Schools"]),
        ("outlet", "zeitung", ["Courier", "Herald"]),
        ("text", "rede", [TWO, ONE]),
    ],
)
def test_an_empty_column_does_not_outrank_a_filled_one(role, other, values, blank):
    rows = [{"text": ONE, role: blank, other: value} for value in values]
    (table,) = read_records(pd.DataFrame(rows)).tables
    assert table.roles[role] == other


def test_rows_are_pooled_by_the_filled_party_column():
    rows = [{"party": "", "fraktion": name, "text": ONE} for name in ["Lantern", "Meadow"] * 2]
    assert [text.label for text in read(pd.DataFrame(rows)).texts] == ["Lantern", "Meadow"]
