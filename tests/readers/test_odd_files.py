"""Ordinary files and tables that programs save in odd ways."""

import csv
import gzip
import json
from functools import partial

import pandas as pd
import pytest

from polscale_core import limits
from polscale_core.readers import ReadOptions, Upload, read, read_word_list
from tests.readers.test_exports import ONE, THREE, TWO, contents, file, said

ROWS = [{"party": "Lantern", "text": ONE}, {"party": "Meadow", "text": TWO}]
EXPECTED = {"Lantern": ONE, "Meadow": TWO}


@pytest.mark.parametrize(
    "content",
    [
        *(pd.DataFrame(ROWS).to_csv(index=False, sep=separator) for separator in ",;|\t"),
        "Exported speeches\r\r" + pd.DataFrame(ROWS).to_csv(lineterminator="\r"),
        "\n".join(map(json.dumps, ROWS)),
        json.dumps(ROWS, indent=4),
    ],
)
def test_a_table_saved_as_txt_is_a_table(content):
    assert contents(read(file("a.txt", content))) == EXPECTED


@pytest.mark.parametrize("title", ["Manifesto\t2017", "Speech, Lantern Party", "Speech,3 May", "{Applause}"])
def test_a_title_is_not_taken_for_a_header(title):
    assert list(contents(read(file("a.txt", f"{title}\n\n{ONE}\n\n{TWO}")))) == ["a"]


def test_a_web_page_saved_as_txt_is_read_without_its_scripts():
    page = (
        f"<!DOCTYPE html><html><head><script>var count = 1;</script></head><body><p>{ONE}</p></body></html>"
    )
    assert contents(read(file("a.txt", page))) == {"a": ONE}


@pytest.mark.parametrize("blank", ["#N/A", "nan", "NULL", "-"])
def test_a_mark_for_a_missing_party_is_no_party(blank):
    rows = [
        *ROWS,
        {"party": blank, "text": THREE},
        *({"party": name, "text": THREE} for name in ("NA", "NAT")),
    ]
    corpus = read(file("a.json", rows), ReadOptions(group_by="party"))
    assert list(contents(corpus)) == ["Lantern", "Meadow", "NA", "NAT"]
    assert "item 3: No party to pool by" in said(corpus)


def test_the_chair_is_known_in_a_column_of_floats():
    table = f'party,chair,text\nLantern,0.0,"{ONE}"\nMeadow,,"{TWO}"\nMeadow,1.0,"{THREE}"\n'
    assert contents(read(file("a.csv", table))) == EXPECTED


@pytest.mark.parametrize(
    "chair", ["The PRESIDING OFFICER", "The SPEAKER pro tempore (Mr. Lee)", "Vizepräsidentin Anna Roth"]
)
def test_the_chair_is_known_by_the_titles_of_other_parliaments(chair):
    rows = [
        {"speaker": chair, "text": THREE},
        *({"speaker": row["party"], "text": row["text"]} for row in ROWS),
    ]
    assert contents(read(file("a.json", rows))) == EXPECTED


def test_a_stray_quotation_mark_does_not_stop_the_count_of_a_long_table(monkeypatch, request):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    request.addfinalizer(partial(csv.field_size_limit, csv.field_size_limit(1000)))
    table = f'party\ttext\nLantern\t"{ONE}\n' + f"Meadow\t{TWO}\n" * 80
    assert [len(text.parts) for text in read(file("a.tsv", table)).texts] == [1, 80]


@pytest.mark.parametrize("cell", [str.encode, str.split])
def test_a_frame_may_hold_bytes_or_tokens(cell):
    frame = pd.DataFrame({"party": ["Lantern"], "text": [cell("L'école est à nous.")]})
    assert read(frame).texts[0].content == "L'école est à nous."


@pytest.mark.parametrize("stamp", ["894326400", "894326400000", "894326400.0"])
def test_unix_time_reaches_back_before_2001(stamp):
    (text,) = read(file("a.csv", f"date,text\n{stamp},{ONE}\n")).texts
    assert text.metadata["date"] == "1998-05-05"


def test_a_clock_time_that_may_be_statas_comes_with_its_reading():
    # In Stata this is 1 January 2010.
    notices = said(read(file("a.csv", f"date,text\n1577923200000,{ONE}\n")))
    assert "2020-01-02" in notices and "Stata" in notices
    assert "Stata" not in said(read(file("a.csv", f"date,text\n2010-01-01,{ONE}\n")))


@pytest.mark.parametrize(("period", "value"), [("month", "2020-04"), ("quarter", "2020 Q2")])
def test_rows_can_be_filtered_by_the_period_of_their_date(period, value):
    rows = [row | {"date": day} for row, day in zip(ROWS, ["2020-03-31", "2020-04-01"], strict=True)]
    corpus = read(file("a.json", rows), ReadOptions(filters=((period, (value,)),)))
    assert list(contents(corpus).values()) == [TWO]


def test_text_that_runs_on_in_other_columns_is_named():
    rows = [{"party": party, "part 1": ONE * 4, "part 2": TWO * 4} for party in "AB"]
    assert '"part 1" was read, but "part 2" holds much text too' in said(read(file("a.json", rows)))
    translated = [{"party": party, "text": ONE * 4, "english": TWO * 4} for party in "AB"]
    assert "was read" not in said(read(file("a.json", translated)))


def test_columns_that_differ_in_a_vowel_sign_are_two():
    table = file("a.csv", f'दल,दिल,text\nx,Lantern,"{ONE}"\ny,Meadow,"{TWO}"\n')
    assert contents(read(table, ReadOptions(party_column="दिल"))) == EXPECTED


@pytest.mark.parametrize(
    "upload",
    [
        Upload("words.rtf", rb"{\rtf1\ansi no\par hon\'e9\par}"),
        Upload("words.txt", rb"{\rtf1\ansi no\par hon\'e9\par}"),
        Upload("words.txt.gz", gzip.compress("no\nhoné".encode())),
    ],
)
def test_a_word_list_may_come_from_a_word_processor_or_be_compressed(upload):
    assert read_word_list(upload) == ("no", "honé")
