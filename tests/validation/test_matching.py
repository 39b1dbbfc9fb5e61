import io
from pathlib import Path

import pandas as pd
import pytest

from polscale_core import PolScaleError
from polscale_core.analysis.validation.known import match_known
from polscale_core.cli import main
from polscale_core.corpus import Corpus, Text
from polscale_core.readers import Upload

FIXTURES = Path(__file__).parents[1] / "fixtures"
SURVEY = Upload("survey.csv", (FIXTURES / "survey.csv").read_bytes())


def position(label, table=SURVEY, given=None, content="x", **metadata):
    """The text's known position, or why it has none."""
    corpus = Corpus((Text.of(label, content, "de", **metadata),))
    known = match_known(table, corpus, dimension="left-right", **given or {})
    return known.positions.get(label, known.found[label].how)


@pytest.mark.parametrize(
    "country", ["Germany", " germany", "Deutschland", "DE", "de", "DEU", "276", "3", "3.0", "ge"]
)
def test_a_country_may_be_written_in_any_way(country):
    assert position("text", party="ARB", country=country, year="2018") == 3.4
    assert position("ARB 2018", given={"country": country}) == 3.4


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("de_2015_arb", 3.1),
        ("ARB (DE 2017)", 3.4),
        ("arb-2021-germany.txt", 3.4),
        ("ARB Wahlprogramm 2013 DE", 3.1),
        ("United Kingdom WA 2019", 1.9),
        ("uk_2019_wa", 1.9),
        ("pt_2019_wa", 8.1),
        ("pt_2019_it", 1.1),
        ("de_2019_hb", 8.6),
        ("de_2019_land", 8.6),
        ("de_2019_Die Blümen", 2.2),
        ("de_2019_bluemen", 2.2),
        ("gb_2019_The Heritage Party", 7.2),
        ("gb_2019_rr", 4.6),
        ("gb_2019_Radical Reformers", 4.6),
        ("gb_2019_trs", "no row has its name"),
        ("gb_2019_Welsh Alternative", "no row has its name"),
        ("gb_2019_Northern Merlin", "no row has its name"),
        ("de_2019_arb/fwu", "several rows fit"),
        ("de_2019_wa", "its name is only in another country"),
        ("de_2019_zp", "its nearest row is 17 years away"),
        ("de_arb", "its year is not known"),
        ("UNIQ 2019", "its country is not known"),
    ],
)
def test_a_label_gives_party_country_and_year_and_doubt_is_never_guessed(label, expected):
    assert position(label) == expected


def test_no_match_crosses_a_border():
    assert position("UNIQ", country="US") == "its name is only in another country"
    assert position("ARB", country="GE", year="2019") == "its name is only in another country"
    assert position("pt_2019_wa", given={"country": "GB"}) == 8.1
    assert position("WA", given={"country": "GB"}, country="Portugal") == 8.1
    with pytest.raises(PolScaleError, match=r"no country 'Narnia'\. Choose from: Germany, Italy"):
        position("WA", given={"country": "Narnia"})


def test_initials_count_when_the_text_spells_them_out():
    assert position("gb_2019_mc", content="Vote for Merlin Cymru.") == 3.3
    assert position("gb_2019_mc", content="Merlin has failed Cymru.") == "no row has its name"


def test_numbers_dates_and_a_given_year_find_the_row():
    assert position("41991_201309", party="41991", year="2013") == 3.1
    assert position("text", party="unheard of", ches_id="1174") == 1.9
    assert position("text", party="ARB", country="DE", date="2020-03-01") == 3.4
    assert position("ARB", given={"country": "DE", "year": 2010}) == 3.1


def test_a_single_wave_has_short_forms_and_takes_its_year_from_the_elections():
    rows = (
        "country,party_id,party,electionyear,lrgen\nsv,1671,N,2022,2\naus,1371,N,2024,7\nslo,2871,N,2023,4\n"
    )
    wave = Upload("wave.csv", rows.encode())
    assert [position("N", wave, country=name) for name in ("Sweden", "AT", "Slovakia")] == [2, 7, 4]
    assert position("N", wave, country="Australia") == "its name is only in another country"
    assert position("N 2004", wave, country="SE") == "its nearest row is 20 years away"
    assert position("N 2018", wave, country="SE") == 2


def test_an_analysts_own_table_needs_no_country_and_its_other_columns_decide():
    rows = "Name;Country;Chamber;score\nGRÜNE ;DE;;3,2\nNA;FR;;4,5\nLee;US;House;1,0\nLee;US;Senate;2,0\n"
    table = Upload("own.csv", rows.encode())
    assert [position(label, table) for label in ("grune", "NA", "Lee")] == [3.2, 4.5, "several rows fit"]
    assert position("speech", table, speaker="Lee", chamber="senate") == 2
    assert position("NA", table, country="Belgium") == "its name is only in another country"


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 3", "inf"])
def test_one_bad_cell_is_named_and_never_swaps_the_column(cell):
    with pytest.raises(PolScaleError, match=cell):
        position("a", Upload("t.csv", f"party,lrgen,galtan\na,1,1\nb,2.5,2\nc,{cell},3\n".encode()))


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        status = main(["evaluate", *map(str, arguments)])
        out, err = capsys.readouterr()
        return (None if status else pd.read_csv(io.StringIO(out), index_col=0)), err

    return run


def test_rows_of_another_country_or_era_are_named_and_can_be_corrected(evaluate, tmp_path):
    folder = FIXTURES / "hard-inputs" / "gold-wrong-country"
    command = folder / "manifestos.csv", "--gold", folder / "gold.csv", "--matches", tmp_path / "matches.csv"
    scores, said = evaluate(*command)
    assert scores.loc["pearson", "texts"] == 4
    assert scores.loc["pearson", "value"] > 0.8
    assert "NF: No known position matches it: its name is only in another country." in said
    assert "VG: No known position matches it: its nearest row is 20 years away." in said
    evaluate(*command, "--match", "VG=5", "--match", "NF=8", "--match", "LU=0")
    rows = pd.read_csv(tmp_path / "matches.csv", index_col="label")["row"].dropna()
    assert rows.str[:5].to_dict() == {
        "LP": "1: LP",
        "GP": "2: GP",
        "MP": "3: MP",
        "VG": "5: VG",
        "NF": "8: SB",
    }


def test_a_survey_of_another_era_is_named_as_the_cause(evaluate, planted, tmp_path):
    for name, text in zip(("Blumen", "ARB", "FWU", "HB"), planted.texts[::2], strict=True):
        (tmp_path / f"{name} 1960.txt").write_text(text.content)
    _, said = evaluate(tmp_path, "--gold", FIXTURES / "survey.csv", "--country", "Germany")
    assert "years away" in said


def test_the_country_is_given_once_and_saved_with_the_matches(evaluate, planted, tmp_path):
    for name, text in zip(("Blumen", "ARB", "FWU", "HB"), planted.texts[::2], strict=True):
        (tmp_path / f"{name} 2018.txt").write_text(text.content)
    command = (
        *tmp_path.glob("*.txt"),
        "--gold",
        FIXTURES / "survey.csv",
        "--method",
        "wordfish",
        "--column",
        "lrgen",
    )
    assert "the texts need a country" in evaluate(*command)[1]
    scores, _ = evaluate(*command, "--country", "Germany", "--save", tmp_path / "s.polscale")
    assert scores.loc["spearman", ["value", "texts"]].tolist() == pytest.approx([1, 4])
    pd.testing.assert_frame_equal(evaluate(tmp_path / "s.polscale", "--recompute")[0], scores)


def test_groups_come_from_the_metadata_and_wordscores_has_a_report(evaluate, planted, tmp_path):
    rows = [
        (text.label, "For" if text.label < "t3" else "Against", text.label[1], text.content)
        for text in planted.texts
    ]
    pd.DataFrame(rows, columns=["party", "vote", "step", "text"]).to_csv(tmp_path / "t.csv", index=False)
    wordscores = (
        tmp_path / "t.csv",
        "--reference",
        "t0=-1",
        "--reference",
        "t6=1",
        "--report",
        tmp_path / "r.html",
    )
    scores, _ = evaluate(*wordscores, "--column", "vote")
    assert scores.loc["auc", ["value", "texts", "groups"]].tolist() == [1, 5, "For (2) against Against (3)"]
    assert "N = 5 texts" in (tmp_path / "r.html").read_text()
    assert evaluate(*wordscores, "--column", "step", "--compare", "wordfish")[0]["texts"].tolist() == [5, 5]
    assert "Methods side by side" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("first", "second"), [("भाजपा", "कांग्रेस"), ("เพื่อไทย", "ก้าวไกล"), ("みどり", "みとり")]
)
def test_names_with_vowel_signs_or_voicing_marks_find_their_rows(first, second):
    table = Upload("known.csv", f"party,position\n{first},2\n{second},7\n".encode())
    assert (position(first, table), position(second, table)) == (2, 7)
