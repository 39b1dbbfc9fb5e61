import numpy as np
import pandas as pd
import pytest

from polscale_core.errors import PolScaleError
from polscale_core.readers import ReadOptions, Upload, parse_numbers, read, read_table

FILES = [Upload(f"{name}.txt", f"Words of {name}.".encode()) for name in ("007", "b", "c")]


def table(text, **kwargs):
    return read_table(Upload("t.csv", text.encode()), **kwargs).to_dict("list")


def test_header_under_titles_with_decimal_commas():
    assert table("Survey, 2019\n\nparty;lrgen;\nNA;3,5;\n SPD ;−1,25;\n") == {
        "party": ["NA", "SPD"],
        "lrgen": ["3,5", "−1,25"],
    }
    assert table("Survey\nwho,score\nA,1\nB,2\n") == {"who": ["A", "B"], "score": ["1", "2"]}


def test_one_column_with_and_without_a_header():
    assert table("name\nBlair, Tony\nBrown, Gordon\n") == {"name": ["Blair, Tony", "Brown, Gordon"]}
    assert table("Tony Blair\nGordon Brown\n", expected=["name"]) == {
        "column 1": ["Tony Blair", "Gordon Brown"]
    }
    assert table("People\nName\nTony Blair\n", expected=["name"]) == {"Name": ["Tony Blair"]}


def test_repeated_names_and_sparse_rows():
    assert list(table("a,A,a\n1,2,3\n")) == ["a", "A (2)", "a (3)"]
    assert table("name,camp,aliases\nA,x,\nB,y,\nC,,\n")["name"] == ["A", "B", "C"]


def test_a_bad_row_or_file_is_an_error(tmp_path):
    with pytest.raises(PolScaleError, match=r"t\.csv: row 3: More cells"):
        table("party,score\nA,1\nB,2,5\nC,3\n")
    with pytest.raises(PolScaleError, match="no such file"):
        read_table(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["3,5", "−1,250", "", "NA"], [3.5, -1.25, np.nan, np.nan]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000", "1 000"], [1234.5, 2000, 1000]),
        (["5.857", "+.5", "1e-3", "0,125"], [5.857, 0.5, 0.001, 0.125]),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_array_equal(parse_numbers(pd.Series(cells)), numbers)


@pytest.mark.parametrize("cell", ["1,234", "about 3", "inf", "1.2.3"])
def test_a_doubtful_number_is_named(cell):
    with pytest.raises(PolScaleError, match=f'"{cell}" in the column "score"'):
        parse_numbers(pd.Series(["1", cell], name="score"))


def test_metadata_is_joined_by_name_and_pools_only_on_request():
    facts = Upload("m.csv", b"Party,File,Date\nX,7,15.03.2021\nx,C:\\texts\\B.pdf,2020-01-01\nY,gone,\n")
    corpus = read(FILES, metadata=facts)
    assert [text.metadata.get("year") for text in corpus.texts] == ["2021", "2020", None]
    messages = " ".join(notice.message for notice in corpus.notices)
    assert "No row for the file c.txt" in messages
    assert "No text for the name gone" in messages

    pooled = read(FILES, ReadOptions(group_by=("party",)), metadata=facts)
    assert [(text.label, len(text.parts)) for text in pooled.texts] == [("X", 2), ("c", 1)]
    kept = read(FILES, ReadOptions(filters=(("year", ("2020",)),)), metadata=facts)
    assert [text.label for text in kept.texts] == ["b"]


def test_metadata_inside_the_folder_is_not_a_text(tmp_path):
    (tmp_path / "a.txt").write_text("Some words")
    (tmp_path / "m.csv").write_text("label,language\na,Danish\n")
    corpus = read(tmp_path, metadata=tmp_path / "m.csv")
    assert [(text.label, text.language) for text in corpus.texts] == [("a", "da")]
    assert not any(notice.skipped for notice in corpus.notices)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"x,y\n1,2\n", "No column names the files"), (b"file,party\nb,X\nb,Y\n", "two different")],
)
def test_metadata_that_does_not_fit(data, cause):
    with pytest.raises(PolScaleError, match=cause):
        read(FILES, metadata=Upload("m.csv", data))
