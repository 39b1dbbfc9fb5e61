import io
import itertools
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from polscale_core import limits, progress
from polscale_core.errors import PolScaleError
from polscale_core.readers import Upload, read


def packed(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def contents(corpus):
    return {text.label: text.content for text in corpus.texts}


def test_files_of_one_name_all_load_whatever_their_order():
    files = [Upload("a.txt", b"One"), Upload("a.txt", b"Two"), Upload("a (2).txt", b"Three")]
    corpora = {read(order) for order in itertools.permutations(files)}
    (found,) = map(contents, corpora)
    assert (found["a (2)"], {found["a"], found["a (3)"]}) == ("Three", {"One", "Two"})


def test_folders(tmp_path):
    for name in ("2017/spd.txt", "2021/spd.txt", "fdp.v2.TXT", ".DS_Store", "~$lock.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"Words of {name}")
    corpus = read([tmp_path, tmp_path / "fdp.v2.TXT", tmp_path / "gone.txt"])
    assert list(contents(corpus)) == ["fdp.v2", "spd (2017)", "spd (2021)"]
    (notice,) = [notice for notice in corpus.notices if notice.skipped]
    assert "gone.txt: There is no such file" in str(notice)
    assert list(contents(read(tmp_path.glob("*/spd.txt")))) == ["spd (2017)", "spd (2021)"]


def test_archives_are_read_in_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inner = packed({"t.csv": "party,text\nA,One\nB,Two\n"})
    outer = packed({"../up.txt": "Up", "inner.zip": inner, "__MACOSX/._up.txt": "Clutter"})
    corpus = read(Upload("all.zip", outer))
    assert contents(corpus) == {"A": "One", "B": "Two", "up": "Up"}
    assert corpus.texts[0].parts[0].source == "all.zip/inner.zip/t.csv, row 2"
    assert not list(tmp_path.iterdir())
    assert not (tmp_path.parent / "up.txt").exists()


def test_a_damaged_member_costs_no_other():
    data = bytearray(packed({"a.txt": "Many words " * 50, "b.txt": "Whole"}))
    data[38] ^= 0xFF
    corpus = read(Upload("all.zip", bytes(data)))
    assert contents(corpus) == {"b": "Whole"}
    assert corpus.notices[0].subject == "all.zip/a.txt"


def test_nesting_limit():
    data = packed({"a.txt": "Words"})
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        data = packed({"inner.zip": data})
    assert "nested over 3 deep" in read(Upload("all.zip", data)).notices[0].message


@pytest.mark.parametrize(("limit", "cause"), [("MAX_FILES", "over 1 files"), ("MAX_ROWS", "over 1 rows")])
def test_job_limits(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(PolScaleError, match=cause):
        read([Upload("a.txt", b"Words"), Upload("t.csv", b"text\nOne\nTwo\n")])


def test_an_office_file_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_MB", 1)
    corpus = read(Upload("a.docx", packed({"word/document.xml": " " * 2_000_000})))
    assert "over the limit of 1 MB" in corpus.notices[0].message


@pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's limits on a process")
def test_oversized_input_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    data = bytearray(packed({"a.txt": "Words"}))
    size_field = data.index(b"PK\x01\x02") + 24
    data[size_field : size_field + 4] = (limits.MAX_UNPACKED_MB * limits.MB + 1).to_bytes(4, "little")
    (tmp_path / "big.zip").write_bytes(data)
    with (tmp_path / "big.txt").open("wb") as sparse:
        sparse.truncate(3000 * limits.MB)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "text"
    book.save(tmp_path / "big.xlsx")
    script = """
import resource, sys, psutil
from polscale_core.readers import read
cap = psutil.Process().memory_info().vms + 2_000_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
print(*read(sys.argv[2:]).notices, flush=True)
read(sys.argv[1])
"""
    files = [tmp_path / f"big.{suffix}" for suffix in ("zip", "txt", "xlsx")]
    result = subprocess.run([sys.executable, "-c", script, *files], capture_output=True, text=True)
    assert "It holds 3,000 MB" in result.stdout
    assert "reaches to cell XFD1000000" in result.stdout
    assert "big.zip unpacks past the limit" in result.stderr


def test_a_long_table_reports_progress_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    shares = []

    def cancel(_, share):
        shares.append(share)
        raise KeyboardInterrupt

    with progress.listening(cancel), pytest.raises(KeyboardInterrupt):
        read(Upload("t.csv", b"party,text\n" + b"A,Some words\n" * 20_000))
    assert 0 < shares[0] < 0.5
