import csv
import io
import json
import zipfile
from dataclasses import asdict

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, read, read_records

HEADER = ["party", "speaker", "date", "text"]
ROWS = [
    ["SPD", "Jörg Müller", "2021-03-15", 'Wir wollen höhere Löhne, mehr Wohnungen und "gerechte" Renten.'],
    ["NA", "José Núñez", "2020-11-30", "Señorías, no vamos a subir los impuestos; nunca a las familias."],
    [
        "SPD",
        "Anna Weiß",
        "2020-04-02",
        "We will build homes, and we will end the waiting lists in hospitals.",
    ],
    ["Sinn Féin", "Seán O’Brien", "2021-01-05", "It is time for a change.\n\nWorkers deserve a break today."],
]


def as_csv(rows, encoding="utf-8", name="t.csv", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return Upload(name, out.getvalue().encode(encoding))


def as_xlsx(merged=None, **sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(out)
    return Upload("t.xlsx", out.getvalue())


def as_ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<root><table:table table:name="a">{body}</table:table></root>')
    return Upload("t.ods", out.getvalue())


def as_json(value):
    return Upload("t.json", json.dumps(value, indent=1).encode())


def labels(*args, **kwargs):
    return [text.label for text in read(*args, **kwargs).texts]


def skipped(corpus):
    return [str(notice) for notice in corpus.notices if notice.skipped]


def with_dates(*dates):
    return as_csv([HEADER, *([*row[:2], date, row[3]] for row, date in zip(ROWS, dates, strict=True))])


TABLE = as_csv([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(RECORDS)
SAME_TABLE = {
    "clean": TABLE,
    "semicolons": as_csv([HEADER, *ROWS], delimiter=";"),
    "declared separator": as_csv([["sep=|"], HEADER, *ROWS], delimiter="|"),
    "byte-order mark": as_csv([HEADER, *ROWS], "utf-8-sig"),
    "windows": as_csv([HEADER, *ROWS], "cp1252"),
    "unicode text": as_csv([HEADER, *ROWS], "utf-16", "t.txt", delimiter="\t"),
    "old mac": as_csv([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titles": as_csv([["Speeches, 2020"], ["Date:", "2022-01-01"], [], HEADER, [""] * 4, *ROWS, []]),
    "one-word title": as_csv([["Speech"], HEADER, *ROWS]),
    "header spelling": as_csv([[" Party", "SPEAKER ", "Date", " Text "], *ROWS]),
    "german header": as_csv([["Partei", "Redner", "Datum", "Rede"], *ROWS]),
    "unnamed text": as_csv([[*HEADER[:3], "v4"], *ROWS]),
    "repeated header": as_csv([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "row names from R": as_csv([HEADER, *([number, *row] for number, row in enumerate(ROWS, 1))]),
    "party spelling": as_csv([HEADER, *ROWS[:2], ["spd ", *ROWS[2][1:]], ROWS[3]]),
    "day first": with_dates("15/03/2021", "30/11/2020", "02/04/2020", "05/01/2021"),
    "month first": with_dates("3/15/21", "11/30/20", "4/2/20", "1/5/21 9:30 PM"),
    "month names": with_dates("15. März 2021", "Nov 30, 2020", "2 avril 2020", "05-Jan-2021"),
    "machine dates": with_dates("44270", "20201130", "2020-04-02T23:30:00-05:00", "1609848000000"),
    "workbook": as_xlsx(data=[["Speeches"], [], HEADER, *ROWS]),
    "open document": as_ods([HEADER, *ROWS]),
    "workbook named csv": Upload("t.csv", as_xlsx(data=[HEADER, *ROWS]).data),
    "json": as_json(RECORDS),
    "json envelope": as_json({"status": "ok", "response": {"docs": RECORDS}}),
    "json by id": as_json(dict(enumerate(RECORDS))),
    "json columns": as_json(FRAME.to_dict()),
    "json lists": as_json(FRAME.to_dict("list")),
    "json split": as_json(FRAME.to_dict("split")),
    "json lines": Upload("t.json", "\n\n".join(map(json.dumps, RECORDS)).encode()),
    "data frame": FRAME.assign(date=pd.to_datetime(FRAME["date"])),
}


@pytest.mark.parametrize("table", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(table):
    corpus = read(table)
    assert {text.label: [(part.language, part.content) for part in text.parts] for text in corpus.texts} == {
        "NA": [("es", ROWS[1][3])],
        "SPD": [("de", ROWS[0][3]), ("en", ROWS[2][3])],
        "Sinn Féin": [("en", ROWS[3][3])],
    }
    assert not skipped(corpus)
    dates = {text.metadata["speaker"]: text.metadata["date"] for text in read(table, articles=True).texts}
    assert dates == {row[1]: row[2] for row in ROWS}


def test_pooling_is_announced_and_keeps_origins_and_shared_facts():
    corpus = read(TABLE)
    spd = corpus.texts[1]
    assert [part.source for part in spd.parts] == ["t.csv, row 2", "t.csv, row 4"]
    assert spd.metadata == {"party": "SPD"}
    assert corpus.texts[0].metadata["year"] == "2020"
    assert any("pooled by party" in n.message and "more than one year" in n.message for n in corpus.notices)


def test_grouping_and_filters():
    assert labels(TABLE, ReadOptions(group_by=("Party ", "YEAR"))) == [
        "NA 2020",
        "SPD 2020",
        "SPD 2021",
        "Sinn Féin 2021",
    ]
    assert labels(TABLE, ReadOptions(filters=(("year", ("2020",)),))) == ["NA", "SPD"]
    assert labels(TABLE, ReadOptions(filters=(("party", ("spd",)),))) == ["Anna Weiß", "Jörg Müller"]
    assert labels(TABLE, ReadOptions(party_column="")) == sorted(row[1] for row in ROWS)
    assert labels(TABLE, ReadOptions(party_column="speaker")) == sorted(row[1] for row in ROWS)
    assert len(labels(TABLE, ReadOptions(group_by=()))) == 4


def test_tables_pool_together_in_any_order():
    other = as_csv([["Speech", "Party name"], ["Wir bauen neue Schulen.", "spd"]], name="u.csv")
    corpus = read([TABLE, other])
    assert corpus == read([other, TABLE])
    assert [len(text.parts) for text in corpus.texts] == [1, 3, 1]
    assert labels([TABLE, other], ReadOptions(group_by=("file",))) == ["t", "u"]


def test_manifestos_are_not_merged_across_years_or_countries():
    rows = [["SPD", 2017, "one"], ["SPD", 2021, "two"], ["FDP", 2021, "three"]]
    assert labels(as_csv([["party", "year", "text"], *rows])) == ["FDP 2021", "SPD 2017", "SPD 2021"]
    assert labels(as_csv([["party", "year", "text", "label"], *([*r, r[2]] for r in rows)])) == [
        "one",
        "three",
        "two",
    ]
    greens = [
        ["party", "country", "text"],
        ["Greens", "IE", "one"],
        ["Greens", "UK", "two"],
        ["SF", "IE", "x"],
    ]
    assert labels(as_csv(greens)) == ["Greens IE", "Greens UK", "SF IE"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"group_by": ("region",)}, 'no column "region". Choose from'),
        ({"text_column": "words"}, 'no column "words" to use as the text'),
        ({"filters": (("party", ("CDU",)),)}, "Nothing is left by the filter"),
        ({"language": "Klingon"}, "not a known language"),
    ],
)
def test_options_that_do_not_fit_name_the_cause(options, cause):
    with pytest.raises(PolScaleError, match=cause):
        read(TABLE, ReadOptions(**options))


def test_options_survive_json():
    options = ReadOptions(group_by=("party",), filters=(("year", ("2020",)),), day_first=True)
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}


def test_every_dropped_row_is_named():
    data = b'party,text\nA,Fine words\nB,\n,No party\nC,"Never closed\n'
    data += b'D,too,many\nA,"More, words"\nE,?!\nF,Last\n'
    corpus = read(Upload("t.csv", data))
    assert {text.label: text.content for text in corpus.texts} == {
        "A": "Fine words\n\nMore, words",
        "C": '"Never closed',
        "F": "Last",
    }
    assert [notice.subject for notice in corpus.notices if notice.skipped] == [
        "t.csv, row 4",
        "t.csv, row 6",
        "t.csv, rows 3, 8",
    ]


def test_unquoted_tabs_keep_a_quotation_that_spans_rows():
    corpus = read(Upload("t.tsv", b'party\ttext\nA\t"We begin\nB\t"So" we go on\nC\t"And\nD\twe end."\n'))
    assert [text.content for text in corpus.texts] == ['"We begin', '"So" we go on', '"And', 'we end."']


def test_one_column_with_commas_and_a_very_long_cell():
    long = "word " * 200_000 + "end"
    corpus = read(Upload("t.csv", f"text\nFirst, we act\nThen, we rest\n{long}\n".encode()))
    assert [text.content for text in corpus.texts] == ["First, we act", "Then, we rest", long]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_late_in_the_file(encoding):
    rows = [HEADER, *[["A", "B", "2020-01-01", "plain words " * 50]] * 1000, ROWS[0]]
    assert read(as_csv(rows, encoding)).texts[1].content == ROWS[0][3]


def test_ambiguous_dates_cost_no_article():
    table = with_dates("01/02/2024", "03/04/2024", "05/05/2024", "soon")
    corpus = read(table, articles=True)
    assert [text.metadata.get("date") for text in corpus.texts] == [None, None, "2024-05-05", None]
    assert corpus.texts[0].metadata["year"] == "2024"
    messages = " ".join(notice.message for notice in corpus.notices)
    assert "01/02/2024 could have the day or the month first" in messages
    assert '"soon"' in messages
    for day_first, date in ((True, "2024-02-01"), (False, "2024-01-02")):
        assert read(table, ReadOptions(day_first=day_first), articles=True).texts[0].metadata["date"] == date


def test_articles_open_with_their_headline_once():
    records = [
        {"id": 1, "headline": "Tax row", "body": "Blair spoke.", "source": {"name": "BBC"}, "party": "A"},
        {"id": 2, "headline": "Vote due", "body": ["Vote due", "Howard \ud83d spoke."], "party": "A"},
    ]
    first, second = read(as_json(records), articles=True).texts
    assert (first.content, second.content) == ("Tax row\n\nBlair spoke.", "Vote due\n\nHoward ? spoke.")
    assert (first.label, first.metadata["title"], first.metadata["source.name"]) == ("1", "Tax row", "BBC")


def test_a_broken_json_line_costs_only_itself():
    corpus = read(Upload("t.jsonl", b'{"text": "One"}\n{"text": "Tw\n{"text": "Three", "late": "x"}\n'))
    assert [(text.content, dict(text.metadata)) for text in corpus.texts] == [
        ("One", {}),
        ("Three", {"late": "x"}),
    ]
    assert skipped(corpus)[0].startswith("Skipped t.jsonl, line 2")


def test_the_language_column_wins_over_detection_and_the_option_over_both():
    table = as_csv([["lang", "text"], ["German", ROWS[2][3]], ["??", ROWS[1][3]]])
    assert [text.language for text in read(table).texts] == ["de", "es"]
    assert [text.language for text in read(table, ReadOptions(language="FR")).texts] == ["fr", "fr"]


def test_workbook_notes_and_merged_cells():
    notes = [["About"], ["These speeches were collected from the parliament's site in the spring."]]
    rows = [["party", "text"], ["A", "one"], [None, "two"], ["B", "three"]]
    corpus = read(as_xlsx(merged="A2:A3", notes=notes, data=rows))
    assert {text.label: text.content for text in corpus.texts} == {"A": "one\n\ntwo", "B": "three"}
    assert "t.xlsx, notes" in skipped(corpus)[0]


def test_a_manifesto_project_export_is_one_document():
    rows = [
        ["Coder Name: A", "NA"],
        ["We will cut taxes", "402"],
        ["and build homes.", "504"],
        ["Vote.", "H"],
    ]
    (text,) = read(as_csv([["text", "cmp_code"], *rows], name="LAB_2015.csv")).texts
    assert (text.label, text.content) == ("LAB_2015", "We will cut taxes and build homes.\n\nVote.")


def test_preview_shows_what_read_will_do():
    preview = read_records([TABLE, Upload("a.pdf", b"")]).preview(ReadOptions(filters=(("gone", ("x",)),)))
    (table,) = preview.tables
    assert table.roles == {role: role for role in HEADER}
    assert table.rows["speaker"].tolist() == [row[1] for row in ROWS]
    assert preview.group_by == ("party",)
    assert preview.values["year"] == ("2020", "2021")
    assert read_records(Upload("a.txt", b"Words")).preview().tables == ()


WORDS = st.text("abcéß中 ,;|\"'=", min_size=1).map(lambda text: " ".join(f"x{text}".split()))


@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from(["A", "NA", "=B", "None"]), WORDS), min_size=1, max_size=12),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_written_table_comes_back_whole(rows, delimiter, encoding, quoting):
    table = as_csv([["party", "text"], *rows], encoding, delimiter=delimiter, quoting=quoting)
    corpus = read(table, ReadOptions(group_by=("party",)))
    found = [(text.label, part.content) for text in corpus.texts for part in text.parts]
    assert found == sorted(rows, key=lambda row: row[0])


def test_a_table_without_a_header_loses_no_row():
    assert [text.content for text in read(as_csv(ROWS)).texts] == [row[3] for row in ROWS]


def test_a_column_called_text_wins_over_a_longer_one():
    table = as_csv([["abstract", "text"], [ROWS[2][3], "We agree"], [ROWS[0][3], "We object"]])
    assert [text.content for text in read(table).texts] == ["We agree", "We object"]


def test_quotation_marks_escaped_with_a_backslash():
    corpus = read(Upload("t.csv", b'"party","text"\n"A","We say \\"no\\", twice"\n"B","Yes"\n'))
    assert [text.content for text in corpus.texts] == ['We say "no", twice', "Yes"]


def test_a_json_file_for_each_article():
    records = {
        "a": {"title": "Row", "maintext": "Blair spoke."},
        "b": {"maintext": None},
        "c": {"maintext": "No."},
    }
    corpus = read([Upload(f"{n}.json", json.dumps(r).encode()) for n, r in records.items()], articles=True)
    assert [(text.label, text.source, text.content) for text in corpus.texts] == [
        ("a", "a.json", "Row\n\nBlair spoke."),
        ("c", "c.json", "No."),
    ]
    assert skipped(corpus) == ["Skipped b.json: It has no words. Check that it is the right file."]


def test_a_table_added_twice_is_flagged():
    table = as_csv([["party", "text"], ["A", "word " * 100], ["B", "other " * 100]])
    assert (
        sum(
            "Duplicates of earlier rows" in n.message
            for n in read([table, Upload("copy.csv", table.data)]).notices
        )
        == 2
    )
