import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from polscale_core import PolScaleError, open_study
from polscale_core.analysis.scale import run
from polscale_core.jobs.reporting import build_report
from polscale_core.jobs.results import known_positions, provenance, results_of
from polscale_core.readers import Upload
from polscale_core.report.document import tables_zip
from polscale_core.study import storage
from polscale_core.study.model import Parties, Study


def members(upload):
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_manifest(upload, change):
    content, stream = members(upload), io.BytesIO()
    manifest = json.loads(content["study.json"])
    change(manifest)
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in (content | {"study.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return Upload("changed.polscale", stream.getvalue())


@pytest.fixture(scope="module")
def whole(studies):
    return open_study(studies / "v1-every-setting.polscale")


@pytest.fixture(scope="module")
def file(whole, saved):
    return saved(whole)


def report_tables(study):
    return members(Upload("tables.zip", tables_zip(build_report(study))))


def test_a_study_shows_its_saved_numbers_until_the_user_changes_it(whole, file, saved, monkeypatch):
    expected = report_tables(whole)
    monkeypatch.setattr(run, "_fit", lambda *_: pytest.fail("Nothing may be computed."))
    study = open_study(with_manifest(file, lambda manifest: manifest["parties"].update(polscale="0.1.5")))
    assert report_tables(study) == expected
    assert {"scale", "names", "comparison"} <= set(study.stored_tables)
    assert "PolScale 0.1.5 saved" in provenance(open_study(saved(study)).parties).message

    restyled = replace(study.parties, look=replace(study.parties.look, links=5, colour_by="country"))
    assert restyled.stored
    reseeded = replace(study.parties, settings=replace(study.parties.settings, seed=9))
    assert not reseeded.stored and provenance(reseeded).subject == "Recomputed"


def test_recomputing_a_shared_study_gives_the_same_numbers(whole, file):
    study = open_study(file)
    fresh = study.with_works({job: replace(work, saved=None) for job, work in study.works.items()})
    # Only the matched rows of the known positions travel, so they are numbered anew.
    renumbered = {"matches.csv": b""}
    assert report_tables(fresh) | renumbered == report_tables(whole) | renumbered


def test_a_colleague_needs_no_cache_model_or_network(file, tmp_path):
    (tmp_path / "study.polscale").write_bytes(file.data)
    empty = {
        "POLSCALE_CACHE": str(tmp_path / "cache"),
        "POLSCALE_DATA": str(tmp_path / "data"),
        "HF_HUB_OFFLINE": "1",
    }
    command = [sys.executable, "-m", "polscale_core", "report", "study.polscale", "--out", "report.html"]
    subprocess.run([*command, "--tables", "tables.zip"], cwd=tmp_path, env=os.environ | empty, check=True)
    assert members(Upload("", (tmp_path / "tables.zip").read_bytes())) == report_tables(open_study(file))
    assert not (tmp_path / "cache").exists()


def test_by_default_a_study_holds_only_what_is_analysed(manifestos, saved):
    rows = [(text.label, "public", text.content) for text in manifestos.texts[:6]]
    rows += [
        ("SECRET-filtered", "SECRET-kind", "SECRET filtered words"),
        ("SECRET-removed", "public", "SECRET removed words"),
    ]
    rows += [("SECRET-excluded", "public", manifestos.texts[0].content + " SECRET")]
    table = pd.DataFrame(rows, columns=["label", "kind", "text"])
    known = pd.DataFrame({"label": table["label"], "lrgen": range(len(rows)), "remark": "SECRET remark"})
    uploads = [
        Upload("texts.csv", table.to_csv(index=False).encode()),
        Upload("SECRET-payslip.jpg", b"SECRET picture"),
    ]
    texts = Study().adding("parties", uploads).parties.texts.reading(filters=(("kind", ("public",)),)).read()
    ids = {text.label: text.id for text in texts.listed}
    texts = texts.renaming(ids["SECRET-removed"], "SECRET-name").removing(ids["SECRET-removed"])
    parties = Parties(
        texts.using(ids["SECRET-excluded"], False),
        known=Upload("SECRET.csv", known.to_csv(index=False).encode()),
    )
    study = Study(replace(parties, look=replace(parties.look, colours={"SECRET-removed": "#000000"})))

    shared = saved(study)
    assert not [name for name, data in members(shared).items() if b"SECRET" in data]
    opened = open_study(shared)
    assert "SECRET" not in "".join(table.to_csv() for table in opened.stored_tables.values())
    assert known_positions(opened.parties).positions.equals(known_positions(study.parties).positions)
    pd.testing.assert_frame_equal(
        results_of(opened.parties, "scale")["scale"], results_of(study.parties, "scale")["scale"]
    )
    assert open_study(saved(study, everything=True)) == study


def test_a_shared_study_can_be_pooled_anew_and_take_more_texts(file):
    texts = open_study(file).parties.texts
    assert len(texts.reading(group_by=("country",)).read().corpus) == 4
    more = texts.adding([Upload("new.txt", b"We will build homes.")]).read()
    assert {text.label for text in more.corpus.texts} == {"new", *(text.label for text in texts.corpus.texts)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(version=3), "newer PolScale"),
        (lambda manifest: manifest.update(format="other"), "not a PolScale study"),
        (lambda manifest: manifest.pop("parties"), "damaged"),
        (lambda manifest: manifest["parties"]["texts"].update(member="../elsewhere"), "damaged"),
        (
            lambda manifest: manifest["news"]["results"]["camps"]["tables"].update(names="study.json"),
            "damaged",
        ),
        (lambda manifest: manifest["parties"]["choices"]["look"].update(colours={"a": "<b>"}), "colours"),
    ],
)
def test_a_study_that_cannot_be_opened_says_why(file, change, message):
    with pytest.raises(PolScaleError, match=message):
        open_study(with_manifest(file, change))


def test_a_path_inside_a_study_is_not_followed(file, studies):
    path = {"files": [["", "private.vec"]]}
    old = Upload("old", (studies / "v1-wordfish.polscale").read_bytes())
    for study in (
        with_manifest(file, lambda manifest: manifest["parties"]["choices"]["settings"].update(vectors=path)),
        with_manifest(old, lambda manifest: manifest["settings"]["scale"].update(vectors=path)),
    ):
        assert open_study(study).scale_settings.vectors is None


def test_a_study_past_the_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(storage, "MAX_STUDY_MB", 0)
    with pytest.raises(PolScaleError, match="limit"):
        open_study(file)
