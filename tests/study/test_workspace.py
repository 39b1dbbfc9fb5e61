import gc
import weakref
from dataclasses import replace

from polscale_core import open_study
from polscale_core.jobs.deleting import delete_work
from polscale_core.jobs.reporting import build_report
from polscale_core.readers import Upload
from polscale_core.study.model import Study
from polscale_core.study.workspace import Workspace


def reseeded(study):
    return replace(study, parties=replace(study.parties, settings=replace(study.parties.settings, seed=7)))


def test_work_and_its_saved_numbers_outlive_the_process(tmp_path, studies, saved):
    study, workspace = open_study(saved(open_study(studies / "v1-wordfish.polscale"))), Workspace(tmp_path)
    workspace.change(lambda _: study)
    assert Workspace(tmp_path).study.parties.stored
    workspace.change(reseeded)
    assert Workspace(tmp_path).study == reseeded(study)
    assert not Workspace(tmp_path).study.parties.stored


def test_removed_files_can_be_brought_back_after_a_restart(tmp_path, studies):
    study, workspace = open_study(studies / "v1-edited.polscale"), Workspace(tmp_path)
    workspace.change(lambda _: study)
    workspace.change(lambda _: Study())
    restarted = Workspace(tmp_path)
    assert not restarted.study
    restarted.undo()
    assert Workspace(tmp_path).study == study


def test_two_servers_lose_nothing_of_each_other(tmp_path):
    first, second = Workspace(tmp_path), Workspace(tmp_path)
    for number, workspace in enumerate((first, second, first)):
        upload = Upload(f"{number}.txt", b"Some words.")
        workspace.change(lambda study, upload=upload: study.adding("parties", [upload]))
    assert sorted(second.study.parties.texts.files.values()) == ["0.txt", "1.txt", "2.txt"]


def test_deleting_drops_work_from_disk_and_memory(tmp_path, studies, monkeypatch):
    workspace = Workspace(tmp_path / "browser")
    workspace.change(lambda _: open_study(studies / "v1-edited.polscale"))
    workspace.change(reseeded)
    build_report(workspace.study)
    alive = [weakref.ref(text) for work in workspace.study.works.values() for text in work.corpus.texts]
    alive += [weakref.ref(upload) for upload in workspace.study.parties.texts.uploads]
    other, unrelated = tmp_path / ("a" * 32), tmp_path / "thesis"
    other.mkdir()
    unrelated.mkdir()
    monkeypatch.setenv("POLSCALE_CACHE", str(tmp_path / "cache"))
    delete_work(workspace)
    gc.collect()
    assert not any(reference() for reference in alive)
    assert (workspace.folder.exists(), workspace.can_undo, other.exists()) == (False, False, True)
    delete_work(workspace, other_browsers=True)
    assert (other.exists(), unrelated.exists()) == (False, True)


def test_unreadable_work_is_set_aside_and_never_overwritten(tmp_path):
    (tmp_path / "browser").mkdir()
    (tmp_path / "browser" / "texts.polscale").write_bytes(b"from a later version")
    workspace = Workspace(tmp_path / "browser")
    workspace.change(lambda study: replace(study, parties=study.parties.example()))
    assert "moved to" in workspace.problem
    assert next(tmp_path.glob("unreadable-*/work/texts.polscale")).read_bytes() == b"from a later version"
