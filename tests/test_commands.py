import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import networkx
import pandas as pd
import pytest

from polscale_core import open_study, scale_texts
from polscale_core.cli import main
from polscale_core.places import ASSETS

MANIFESTOS, NEWS = ASSETS / "examples" / "manifestos.csv", ASSETS / "examples" / "election-news.jsonl"
KNOWN = ASSETS / "examples" / "intended-positions.csv"


@pytest.fixture
def polscale(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return status, out, [line for line in err.splitlines() if "% " not in line[:5]]

    return run


def test_scale_writes_what_the_api_gives(polscale, manifesto_folder, manifestos):
    assert polscale("scale", manifesto_folder, "--out", "scale.csv")[0] == 0
    columns = ["label", "language", "position", "low", "high"]
    pd.testing.assert_frame_equal(pd.read_csv("scale.csv")[columns], scale_texts(manifestos).table[columns])


@pytest.mark.parametrize("options", [["--dimension", "auto", "--measure", "alignment"], ["--as-published"]])
def test_the_papers_axis_spans_minus_one_to_one(polscale, manifesto_folder, options):
    position = pd.read_csv(io.StringIO(polscale("scale", manifesto_folder, *options)[1]))["position"]
    assert (position.min(), position.max()) == (-1, 1)


def test_bad_files_are_named_and_the_job_goes_on(polscale, manifesto_folder, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "dots.txt").write_text("... !!!")
    (tmp_path / "twin.txt").write_bytes((manifesto_folder / "Heimatbund 2024.txt").read_bytes())
    status, out, err = polscale("scale", manifesto_folder, "empty.txt", "dots.txt", "twin.txt")
    assert status == 0
    assert [line.partition(":")[0] for line in err] == ["Skipped dots.txt", "Skipped empty.txt", "twin"]
    assert "duplicate of Heimatbund 2024" in out


def test_an_earlier_result_in_the_input_folder_changes_nothing(polscale, manifestos, tmp_path):
    for text in manifestos.texts[:5]:
        (tmp_path / f"{text.label}.txt").write_text(text.content, encoding="utf-8")
    results = []
    for _ in range(2):
        extras = "--evidence", "why.csv", "--issues", "issues.csv", "--report", "report.html"
        assert polscale("scale", ".", "--out", "scale.csv", *extras)[0] == 0
        results.append((tmp_path / "scale.csv").read_bytes())
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scale", MANIFESTOS, "--filter", "country=Ostwald", "--dimension", "auto"], "there are 3"),
        (["scale", "nowhere"], "nowhere"),
        (["scale", MANIFESTOS, "--dimension", "sideways"], "neither a file nor"),
        (["scale", MANIFESTOS, "--measure", "guess"], "invalid choice"),
        (["scale", MANIFESTOS, "--pivots", "a", "b"], "called 'a'"),
        (["scale", MANIFESTOS, "--vectors", "missing.vec"], "no vector file"),
        (["scale", MANIFESTOS, "--out", "no/folder.csv"], "no folder"),
        (["scale", MANIFESTOS, "--out", "."], "is a folder"),
        (["scale", MANIFESTOS, "--charts", KNOWN], "is a file"),
        (["scale", MANIFESTOS, "--evidence", "-"], "Two tables would go to standard output"),
        (["scale", MANIFESTOS, "--save", "-"], "cannot go to standard output"),
        (["report", KNOWN, "--out", "-"], "cannot go to standard output"),
        (["scale", MANIFESTOS, "--out", MANIFESTOS], "one of the inputs"),
        (["scale", MANIFESTOS, "--reference", "Heimatbund 2024=far"], "far"),
        (["names", NEWS, "--beta", "1"], "threshold"),
        (["names", NEWS, "--alpha", "7"], "from 0 to 1"),
        (["names", NEWS, "--camp", "A=x"], "two camps"),
        (["evaluate", MANIFESTOS, "--gold", KNOWN, "--column", "lrgen"], "no column 'lrgen'"),
        (["evaluate", MANIFESTOS, "--gold", "missing.csv"], "missing.csv"),
        (["report", KNOWN, "--out", "report.html"], "not a PolScale study"),
    ],
)
def test_an_error_is_one_line_with_its_cause(polscale, arguments, cause):
    status, out, err = polscale(*arguments)
    assert (status, out, len(err)) == (1, "", 1)
    assert cause in err[0]


def test_a_dimension_file_and_its_mirror_image(polscale, tmp_path):
    (tmp_path / "a.csv").write_text("low;high\nWe will tax the rich.;We will cut taxes.\n")
    (tmp_path / "b.csv").write_text("high;low\nWe will tax the rich.;We will cut taxes.\n")
    a, b = (
        pd.read_csv(io.StringIO(polscale("scale", MANIFESTOS, "--dimension", f"{n}.csv")[1]), index_col=0)
        for n in "ab"
    )
    assert (a["position"] + b["position"]).abs().max() < 1e-4


def test_wordscores_references_from_options_or_a_table(polscale, tmp_path):
    (tmp_path / "scores.csv").write_text(
        "text;score\nheritage party 2024;1,5\nCentre Forward 2020;-1\nHeimatbund 2024;\n"
    )
    typed = polscale(
        "scale", MANIFESTOS, "--reference", "Heritage Party 2024=1.5", "--reference", "Centre Forward 2020=-1"
    )
    assert typed[0] == 0
    assert polscale("scale", MANIFESTOS, "--method", "wordscores", "--reference", "scores.csv")[1] == typed[1]


def test_names_with_camp_words(polscale):
    free = pd.read_csv(
        io.StringIO(polscale("names", NEWS, "--alpha", "0.7", "--beta", "0.1", "--top", "10")[1])
    )
    assert list(free.columns[:4]) == ["name", "camp", "loading", "mentions"]
    assert (len(free), free["camp"].nunique()) == (10, 2)
    first, last = free["name"].iloc[[0, -1]]
    guided = pd.read_csv(
        io.StringIO(polscale("names", NEWS, "--camp", f"Ins={first}", "--camp", f"Outs={last}")[1])
    )
    assert list(guided.set_index("name")["camp"][[first, last]]) == ["Ins", "Outs"]


def test_evaluate_and_compare(polscale):
    scores = pd.read_csv(io.StringIO(polscale("evaluate", MANIFESTOS, "--gold", KNOWN)[1]), index_col=0)
    assert scores.loc["pearson", "low"] < scores.loc["pearson", "value"] > 0.85
    table = pd.read_csv(
        io.StringIO(polscale("evaluate", MANIFESTOS, "--gold", KNOWN, "--compare", "published")[1])
    )
    assert table["pearson"][0] == pytest.approx(scores.loc["pearson", "value"])
    assert table["p_pearson"][1] < 0.05


def test_a_saved_study_gives_the_same_numbers_and_a_report(polscale, manifesto_folder, tmp_path):
    first = polscale(
        "scale",
        manifesto_folder,
        "--dimension",
        "eu",
        "--flip",
        "--save",
        "s.polscale",
        "--graph",
        "g.graphml",
    )
    status, out, notes = polscale("scale", "s.polscale")
    assert (status, out) == first[:2] and "--recompute" in notes[0]
    assert polscale("scale", "s.polscale", "--recompute") == first
    assert polscale("scale", "s.polscale", "--as-published")[0] == 0
    assert len(networkx.read_graphml("g.graphml")) == 15
    assert (
        polscale("report", "s.polscale", "--out", "r.html", "--tables", "t.zip", "--charts", "charts")[0] == 0
    )
    with zipfile.ZipFile("t.zip") as tables:
        assert tables.read("scale.csv").decode("utf-8-sig") == first[1]
    assert {"scale.html", "graph.html", "over-time.html"} <= {
        file.name for file in (tmp_path / "charts").iterdir()
    }
    assert "EU integration" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_dash_prints_the_evidence(polscale, tmp_path):
    options = "--method", "wordfish", "--no-intervals", "--out", "scale.csv", "--evidence", "-"
    status, out, _ = polscale("scale", MANIFESTOS, *options)
    assert status == 0 and out.startswith("label,toward,")
    assert [file.name for file in tmp_path.iterdir()] == ["scale.csv"]


def test_a_study_is_known_under_any_name_and_a_zip_of_texts_is_not_one(polscale, tmp_path):
    options = "--method", "wordfish", "--no-intervals"
    _, table, _ = polscale("scale", MANIFESTOS, *options, "--save", "spring")
    assert polscale("scale", "spring", "--save", "spring")[:2] == (0, table)
    with zipfile.ZipFile("texts.zip", "w") as archive:
        archive.writestr("study.json", pd.read_csv(MANIFESTOS).to_json(orient="records"))
    assert polscale("scale", "texts.zip", *options)[0] == 0


def test_saving_a_study_over_itself_keeps_its_files(polscale, tmp_path):
    for options, uploads in (([], 0), (["--save-everything"], 1)):
        assert (
            polscale("scale", MANIFESTOS, "--filter", "year=2024", "--save", "s.polscale", *options)[0] == 0
        )
        assert polscale("scale", "s.polscale", "--flip", "--save", "s.polscale")[0] == 0
        study = open_study("s.polscale")
        assert (len(study.parties.texts.uploads), study.scale_settings.flip) == (uploads, True)


@pytest.mark.parametrize("option", ["--out", "--evidence", "--graph", "--save", "--report", "--tables"])
def test_no_output_takes_the_place_of_an_input_or_another_output(polscale, tmp_path, option):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "speeches.csv").write_bytes(MANIFESTOS.read_bytes())
    (tmp_path / "link.csv").symlink_to("texts/speeches.csv")
    for target in ("texts/speeches.csv", "link.csv"):
        status, _, err = polscale("scale", "texts", option, target)
        assert status == 1 and "one of the inputs" in err[0]
    assert (tmp_path / "texts" / "speeches.csv").read_bytes() == MANIFESTOS.read_bytes()
    other = "--graph" if option == "--out" else "--out"
    assert "Two outputs" in polscale("scale", "texts", option, "a.csv", other, "./a.csv")[2][0]


def test_a_table_in_the_input_folder_is_not_replaced_by_the_scale(polscale, tmp_path):
    original = Path(__file__).parent / "fixtures" / "hard-inputs" / "out-overwrites-input" / "texts"
    shutil.copytree(original, tmp_path / "texts")
    assert polscale("scale", "texts", "--out", "texts/speeches.csv")[0] == 1
    assert (tmp_path / "texts" / "speeches.csv").read_bytes() == (original / "speeches.csv").read_bytes()


def test_charts_do_not_replace_a_page_among_the_texts(polscale, tmp_path):
    (tmp_path / "scale.html").write_text("<p>A speech on the scale of the problem.</p>")
    assert "one of the inputs" in polscale("scale", ".", MANIFESTOS, "--charts", ".")[2][0]


def test_help_and_the_core_stay_light():
    script = """
import json, pkgutil, sys, importlib, polscale_core, polscale_core.cli
light = [name for name in ("numpy", "pandas", "spacy") if name in sys.modules]
for module in pkgutil.walk_packages(polscale_core.__path__, "polscale_core."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(json.dumps(light + [name for name in ("streamlit", "torch") if name in sys.modules]))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == []
