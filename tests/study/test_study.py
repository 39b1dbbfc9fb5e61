import io
import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from polscale_core import Camp, PolScaleError, ScaleSettings, open_study, scale_texts, split_names
from polscale_core.readers import Upload
from polscale_core.study import storage
from polscale_core.study.examples import example_parties
from polscale_core.study.inventory import edited, inventory
from polscale_core.study.known import known_for
from polscale_core.study.model import Settings, Study
from polscale_core.study.storage import write_study
from polscale_core.study.workspace import Workspace

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "study-v1.polscale"


def saved(study):
    stream = io.BytesIO()
    write_study(study, stream)
    return Upload("study.polscale", stream.getvalue())


def with_manifest(change):
    stream = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(stream, "w") as new:
        manifest = json.loads(old.read("study.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "study.json" else old.read(name))
    return Upload("changed.polscale", stream.getvalue())


def holds(whole, part):
    """Whether every stored value is still there. Later versions may add more."""
    if isinstance(part, dict):
        return all(holds(whole[name], value) for name, value in part.items())
    return json.loads(json.dumps(whole)) == part


def test_a_version_1_study_opens_whole():
    study = open_study(VERSION_1)
    with zipfile.ZipFile(VERSION_1) as archive:
        assert holds(asdict(study.settings), json.loads(archive.read("study.json"))["settings"])
    table = scale_texts(study.parties.corpus, study.scale_settings).table
    assert len(table) == 14
    assert "Greens" in set(table["label"])
    assert known_for(study).matches["Greens"] == 6
    assert isinstance(study.settings.names.camps[0], Camp)
    assert set(split_names(study.news.corpus, study.settings.names).table["camp"]) <= {"Ins", "Outs", ""}


def test_saving_and_opening_changes_nothing():
    study = open_study(VERSION_1)
    again = open_study(saved(study))
    assert again == study
    assert again.parties.corpus.notices == study.parties.corpus.notices
    assert open_study(saved(Study(example_parties()))) == Study(example_parties())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(version=2), "newer PolScale"),
        (lambda manifest: manifest.update(format="other"), "not a PolScale study"),
        (lambda manifest: manifest.pop("parties"), "damaged"),
        (lambda manifest: manifest["parties"].update(texts="../elsewhere"), "damaged"),
        (lambda manifest: manifest["settings"]["look"].update(colours={"a": "<b>"}), "colours"),
    ],
)
def test_a_study_that_cannot_be_opened_says_why(change, message):
    with pytest.raises(PolScaleError, match=message):
        open_study(with_manifest(change))


def test_a_path_inside_a_study_is_not_followed():
    study = with_manifest(
        lambda manifest: manifest["settings"]["scale"].update(vectors={"files": [["", "private.vec"]]})
    )
    assert open_study(study).settings.scale.vectors is None


def test_a_study_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(storage, "MAX_STUDY_MB", 0)
    with pytest.raises(PolScaleError, match="limit"):
        open_study(VERSION_1)


def test_the_inventory_renames_excludes_removes_and_sets_languages():
    collection = example_parties().read(articles=False)
    table = inventory(collection)
    assert edited(collection, table).edits == {}
    table.loc["Freie Mitte 2024", ["label", "language"]] = "FM", "Dutch"
    table.loc["Heimatbund 2024", "use"], table.loc["Unidad Social 2024", "remove"] = False, True
    changed = edited(collection, table)
    assert {text.label: text.language for text in changed.corpus.texts}["FM"] == "nl"
    assert (len(changed.corpus), len(inventory(changed))) == (13, 14)
    pinned = Settings(scale=ScaleSettings(pivots=("FM", "Heimatbund 2024")))
    assert Study(changed, settings=pinned).scale_settings.pivots is None
    table.loc["Heimatbund 2024", "label"] = "FM"
    with pytest.raises(PolScaleError, match="Two texts are called 'FM'"):
        edited(collection, table)


def test_a_workspace_outlives_its_process_until_it_is_erased(tmp_path, monkeypatch):
    monkeypatch.setenv("POLSCALE_CACHE", str(tmp_path / "cache"))
    study, workspace = open_study(VERSION_1), Workspace(tmp_path / "browser")
    workspace.update(study)
    workspace.update(replace(study, settings=Settings()))
    assert Workspace(tmp_path / "browser").study == replace(study, settings=Settings())
    other, unrelated = tmp_path / ("a" * 32), tmp_path / "thesis"
    other.mkdir()
    unrelated.mkdir()
    workspace.erase()
    assert (workspace.folder.exists(), other.exists()) == (False, True)
    workspace.erase(other_browsers=True)
    assert (other.exists(), unrelated.exists()) == (False, True)


def test_unreadable_work_is_set_aside_and_never_overwritten(tmp_path):
    (tmp_path / "browser").mkdir()
    (tmp_path / "browser" / "texts.polscale").write_bytes(b"from a later version")
    workspace = Workspace(tmp_path / "browser")
    workspace.update(Study(example_parties()))
    assert "moved to" in workspace.problem
    assert next(tmp_path.glob("unreadable-*/work/texts.polscale")).read_bytes() == b"from a later version"
