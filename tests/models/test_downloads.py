"""Downloads against a server on loopback that redirects, stalls and breaks off, and caches that are damaged."""

import os
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants
import pytest
from filelock import FileLock

from polscale_core.errors import PolScaleError
from polscale_core.models import download, vector_cache
from polscale_core.places import ASSETS
from polscale_core.progress import listening
from polscale_core.store import built_once

CONTENT = bytes(range(250)) * 8000
HALF = len(CONTENT) // 2


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.headers)
        if "/resolve/" in self.path:  # As the hub does, with its offer of the Xet transport.
            return self.begin(302, {"Location": "/file", "X-Xet-Hash": "0" * 64, "Content-Length": 0})
        if server.mode == "refuses":
            return self.begin(403, {"Content-Length": 0})
        if server.mode != "silent":
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.mode != "restarts" else 0
            self.begin(206 if start else 200, {"Content-Length": len(CONTENT) - start})
            is_whole = server.mode == "serves" or "Range" in self.headers
            self.wfile.write(CONTENT[start:] if is_whole else CONTENT[:HALF])
        if server.mode in ("silent", "stalls"):
            server.stalled.set()
            server.over.wait()
        return None

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def point_at(url, monkeypatch):
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(download, "CONDA_CHANNEL", url)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POLSCALE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.mode, server.requests = "serves", []
        server.stalled, server.over = threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        point_at(server.url, monkeypatch)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.over.set()
        server.shutdown()


def model():
    return built_once(
        "models", "m", lambda draft: download.from_hub("the model", 2, "a/b", "main", ["w.bin"], draft)
    )


def pipeline():
    return built_once(
        "models", "m", lambda draft: download.from_conda_forge("it", 2, "p.conda", "0" * 64, draft)
    )


def test_no_stored_credential_is_sent(server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password made-up")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    assert (model() / "w.bin").read_bytes() == CONTENT
    assert [headers["Authorization"] for headers in server.requests] == [None, None]


@pytest.mark.parametrize("mode", ["resumes", "restarts"])
def test_a_broken_connection_is_taken_up_again(server, mode):
    server.mode = mode
    assert (model() / "w.bin").read_bytes() == CONTENT
    assert server.requests[-1]["Range"] == f"bytes={HALF}-"


@pytest.mark.parametrize("fetch", [model, pipeline])
@pytest.mark.parametrize(("mode", "share"), [("stalls", 0.5), ("silent", 0)])
def test_progress_and_cancel_work_while_the_server_stalls(server, cache, fetch, mode, share):
    server.mode, heard = mode, []

    class Cancelled(BaseException):
        pass

    def listen(message, done):
        if server.stalled.is_set() and done == pytest.approx(share, abs=0.01):
            heard.append(message)
        if len(heard) == 2:
            raise Cancelled

    with listening(listen), pytest.raises(Cancelled):
        fetch()
    assert "(2 MB, once)" in heard[0]
    assert not [path for path in (cache / "models").iterdir() if path.is_dir()]
    server.mode = "serves"
    assert (model() / "w.bin").read_bytes() == CONTENT


def test_a_job_that_waits_for_anothers_download_can_be_cancelled(cache):
    def cancel(message, _):
        raise InterruptedError(message)

    (cache / "models").mkdir(parents=True)
    with (
        FileLock(cache / "models" / "m.lock"),
        listening(cancel),
        pytest.raises(InterruptedError, match="Waiting"),
    ):
        built_once("models", "m", print)


@pytest.mark.parametrize("job", [("scale", "manifestos.csv"), ("names", "election-news.jsonl")])
def test_ctrl_c_stops_a_stalled_download(server, job):
    server.mode = "stalls"
    script = f"""
import signal, sys
from polscale_core.cli import main
from polscale_core.models import download
signal.signal(signal.SIGINT, signal.default_int_handler)
download.CONDA_CHANNEL = "{server.url}"
sys.exit(main(sys.argv[1:]))
"""
    command = [sys.executable, "-c", script, job[0], ASSETS / "examples" / job[1]]
    environment = os.environ | {
        "HF_ENDPOINT": server.url,
        "HF_HUB_DISABLE_XET": "0",
        "HF_HUB_DOWNLOAD_TIMEOUT": "900",
    }
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert server.stalled.wait(120)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, said.splitlines()[-1].strip()) == (130, "polscale: Cancelled.")


def test_each_failure_is_one_line_with_its_cause(server, monkeypatch):
    with pytest.raises(PolScaleError, match="arrived damaged"):
        pipeline()
    server.mode = "refuses"
    with pytest.raises(PolScaleError, match=r"the model \(2 MB\) from 127.0.0.1: the server answered 403"):
        model()
    server.mode = "silent"
    monkeypatch.setattr(download, "SILENT_SECONDS", 0.2)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0)
    with pytest.raises(PolScaleError, match="timed out"):
        model()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_at(f"http://127.0.0.1:{deaf.getsockname()[1]}", monkeypatch)
        with pytest.raises(PolScaleError, match="Connect to the internet"):
            model()


def overwrite(file):
    file.write_bytes(bytes(file.stat().st_size))
    os.utime(file, (1, 1))


@pytest.mark.parametrize("name", ["w.bin", "checksums.json"])
@pytest.mark.parametrize("damage", [os.unlink, lambda file: os.truncate(file, 9), overwrite])
def test_a_damaged_model_folder_is_built_again(server, damage, name):
    damage(model() / name)
    assert (model() / "w.bin").read_bytes() == CONTENT
    assert len(server.requests) == 4


def test_a_superseded_build_is_removed_once_it_lies_unused(cache):
    def built(name):
        return built_once("models", name, lambda folder: None, family=name[:-1] + "*")

    old, recent, unrelated, current = map(built, ["judge-1", "judge-2", "encoder-1", "judge-3"])
    for folder in (old, unrelated, current):
        os.utime(folder, (1, 1))
    built("judge-3")
    assert [folder.exists() for folder in (old, recent, unrelated, current)] == [False, True, True, True]


def test_a_folder_copied_from_another_computer_needs_no_download(server):
    os.utime(model() / "w.bin", (1, 1))
    model()
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[:9000],
        lambda content: content[:4096] + b"\xff" * (len(content) - 4096),
    ],
)
@pytest.mark.parametrize("first_use", [lambda: vector_cache.fetch([b"1"]), vector_cache.forget])
def test_a_damaged_vector_store_starts_again(cache, damage, first_use):
    vector_cache.keep({b"%d" % number: bytes(768) for number in range(100)})
    file = cache / "encoded" / "vectors.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    first_use()
    vector_cache.keep({b"a": b"new"})
    assert vector_cache.fetch([b"1", b"a"]) == {b"a": b"new"}
