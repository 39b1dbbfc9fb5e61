"""Studies and kept work as PolScale 0.1.0 wrote them."""

import json
import shutil
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from polscale_core import Camp, Dimension, NameSettings, ScaleSettings, open_study, scale_texts, split_names
from polscale_core.jobs.results import known_positions, provenance
from polscale_core.readers import Upload
from polscale_core.settings.look import ChartEdit, Look
from polscale_core.study.workspace import Workspace

NAMES = ["v1-camps", "v1-edited", "v1-every-setting", "v1-own-dimension", "v1-wordfish"]


def labels(study):
    return [text.label for text in study.parties.corpus.texts]


@pytest.mark.parametrize("name", NAMES)
def test_every_file_and_text_is_as_stored_and_the_numbers_are_called_recomputed(studies, name):
    study = open_study(studies / f"{name}.polscale")
    with zipfile.ZipFile(studies / f"{name}.polscale") as archive:
        manifest = json.loads(archive.read("study.json"))
        for job, work in study.works.items():
            entry = manifest[job]
            files = [(file["name"], archive.read(file["member"])) for file in entry["uploads"]]
            assert [(upload.name, upload.data) for upload in work.texts.uploads] == files
            if not entry["texts"]:
                continue
            found = work.texts.found
            assert [
                {"label": text.label, "source": text.source, "metadata": text.metadata}
                | {"parts": [[part.content, part.language, part.source] for part in text.parts]}
                for text in found.texts
            ] == [json.loads(line) for line in archive.read(entry["texts"]).splitlines()]
            assert [vars(notice) for notice in found.notices] == entry["notices"]
            assert provenance(work).subject == "Recomputed"


@pytest.mark.parametrize("name", NAMES)
def test_saved_whole_in_the_new_format_it_is_the_same_study(studies, saved, name):
    study = open_study(studies / f"{name}.polscale")
    assert open_study(saved(study, everything=True)) == study.unmixed()


def test_wordfish_gives_the_numbers_that_it_gave(studies):
    study = open_study(studies / "v1-wordfish.polscale")
    columns = ["label", "position", "low", "high", "se"]
    table = scale_texts(study.parties.corpus, study.scale_settings).table
    pd.testing.assert_frame_equal(
        table[columns], pd.read_csv(studies / "v1-wordfish.csv")[columns], atol=1e-4
    )


def test_an_own_dimension_with_a_filter(studies):
    study = open_study(studies / "v1-own-dimension.polscale")
    assert study.scale_settings.dimension.high[1] == "We will lower taxes."
    assert study.parties.texts.options.filters == (("year", ("2024",)),)
    assert (len(study.parties.corpus), study.parties.look.colour_by) == (12, "family")


def test_every_setting(studies):
    study = open_study(studies / "v1-every-setting.polscale")
    parties, axis = study.parties, study.parties.settings.axis
    poles = (
        ("We will tax the rich.", "Migrants are welcome."),
        ("We will cut taxes.", "We will stop immigration."),
    )
    own = Dimension(*poles, "Short left–right", "left", "right")
    assert study.scale_settings == ScaleSettings(dimension=own, measure="passage", flip=True, seed=3)
    assert list(parties.settings.own.values()) == [own]
    assert parties.settings.plane == ("economic", "eu")
    charts = {f"scale:{axis}": ChartEdit("Fictional parties", 700, 500)}
    assert parties.look == Look("family", True, {"Green": "#00AA00"}, 3, ("Heritage Party",), charts)
    assert len(labels(study)) == 14 and "Greens" in labels(study) and "Freie Mitte 2024" not in labels(study)
    known = known_positions(parties)
    assert (known.column, known.matches["Greens"], parties.check.rivals) == (
        "intended_left_right",
        6,
        ("wordfish",),
    )
    camps = Camp("Ins", ("Helena Varrow",)), Camp("Outs", ("Daniel Thorsby",))
    assert replace(study.name_settings, edits=()) == NameSettings(alpha=0.7, beta=0.2, top=15, camps=camps)
    assert "Lena Quist" not in set(split_names(study.news.corpus, study.name_settings).table["name"])
    assert study.news.known.name == "camps.csv"


@pytest.fixture(params=["file", "kept work"])
def edited(request, studies, tmp_path):
    if request.param == "file":
        return open_study(studies / "v1-edited.polscale")
    folder = shutil.copytree(studies / "v1-kept", tmp_path / "browser")
    Workspace(folder).change(lambda study: study)
    return Workspace(folder).study


def test_renames_removals_and_name_edits_from_the_dashboard(edited):
    assert labels(edited)[:4] == ["Agenda", "Second agenda", "CF 2020", "Gauche Populaire 2024"]
    listed = {text.label: text for text in edited.parties.texts.listed}
    assert "Centre Forward 2024" in listed and "Freie Mitte 2024" not in listed
    assert listed["Second agenda"].content.startswith("Queremos un país")
    assert edited.scale_settings == ScaleSettings(
        dimension="auto", pivots=("CF 2020", "Second agenda"), flip=True
    )
    scored = edited.parties.settings.settings(edited.parties.corpus, "wordscores")
    assert dict(scored.reference_scores) == {"Second agenda": -1, "CF 2020": 1}
    assert [own.title for own in edited.parties.settings.own.values()] == ["Taxes"]
    assert edited.parties.look.charts["scale:auto"].title == "Between two agendas"
    position = scale_texts(edited.parties.corpus, edited.scale_settings).table.set_index("label")["position"]
    assert position[["Heimatbund 2024", "Agenda"]].tolist() == pytest.approx([-0.1503, 0.4882], abs=0.02)

    people = split_names(edited.news.corpus, edited.name_settings).table.set_index("name")
    assert people["camp"][["The Premier", "Daniel Thorsby"]].tolist() == ["Ins", "Outs"]
    assert not {"Helena Varrow", "Amara Delacourt"} & set(people.index)


def test_migrated_edits_hold_when_the_files_are_read_again(edited):
    texts = edited.parties.texts.reading(group_by=("country",)).read()
    rows = {part.source for text in texts.corpus.texts for part in text.parts}
    assert "manifestos.csv, row 5" in rows and not rows & {"manifestos.csv, row 4", "manifestos.csv, row 9"}
    again = {text.label: text.content for text in texts.reading(group_by=None).read().corpus.texts}
    assert again.pop("notes") == "private notes"  # An RTF file, which 0.1.0 could not read.
    assert again == {text.label: text.content for text in edited.parties.corpus.texts}


def test_repeated_articles_stay_when_the_files_are_read_again(studies):
    texts = open_study(studies / "v1-camps.polscale").news.texts
    longest = max(texts.listed, key=lambda text: text.size)
    copies = [Upload(name, longest.content.encode()) for name in ("wire.txt", "copy.txt")]
    assert len(texts.adding(copies).read().listed) == len(texts.listed) + 2
    assert len(texts.adding(copies).reading(keep_copies=False).read().listed) <= len(texts.listed)
