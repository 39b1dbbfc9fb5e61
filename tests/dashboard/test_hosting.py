"""The recipe in docs/hosting.md, behind a real Caddy with TLS on loopback."""

import io
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from benchmarks.browser import POLSCALE, click, dashboard, new_page, settle, upload
from tests.dashboard.actions import download, table, text_file

COMMAND, CADDYFILE = re.findall(
    r"```text\n(.*?)```",
    (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8"),
    re.DOTALL,
)
HOST = "polscale.localhost"  # Browsers take it for loopback without asking anyone, and Caddy signs for it itself.
LOGIN = {"username": "analyst", "password": "made up for this test"}
STAY_LOCAL = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def proxy(folder, upstream):
    caddy = shutil.which("caddy") or shutil.which("caddy", path=Path(sys.prefix, "proxy", "bin"))
    assert caddy, "This test needs Caddy. `make test` installs it."
    hashed = subprocess.check_output([caddy, "hash-password", "--plaintext", LOGIN["password"]], text=True)
    site = f"{HOST}:{free_port()}"
    recipe = CADDYFILE.replace("polscale.example.org", site).replace("8501", upstream)
    (folder / "Caddyfile").write_text(STAY_LOCAL + recipe.replace("HASH", hashed.strip()))
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen(
        [caddy, "run"], cwd=folder, env=os.environ | homes, stderr=subprocess.PIPE
    ) as server:
        giving_up = threading.Timer(600, server.kill)
        giving_up.start()
        try:
            assert any(b"certificate obtained successfully" in line for line in server.stderr)
            yield f"https://{site}"
        finally:
            giving_up.cancel()
            server.kill()


@pytest.fixture
def hosted(tmp_path):
    port = str(free_port())
    _, *options = shlex.split(COMMAND.replace("polscale.example.org", HOST).replace("8501", port))
    with dashboard(tmp_path / "kept", [*POLSCALE, *options], int(port)), proxy(tmp_path, port) as url:
        yield url


def test_two_analysts_upload_and_download_and_never_see_each_others_texts(
    browser, hosted, manifestos, tmp_path
):
    stranger = new_page(
        browser, "about:blank", ignore_https_errors=True, http_credentials=LOGIN | {"password": "no"}
    )
    with stranger.expect_response(f"{hosted}/") as refusal, suppress(Error):
        stranger.goto(hosted)
    assert refusal.value.status == 401
    pages = {
        name: new_page(browser, f"{hosted}/texts", ignore_https_errors=True, http_credentials=LOGIN)
        for name in ("Amber", "Birch")
    }
    for (name, page), texts in zip(pages.items(), (manifestos.texts[:4], manifestos.texts[4:8]), strict=True):
        expect(page.get_by_test_id("stFileUploader").first).to_be_visible()
        assert "Amber" not in page.content()
        upload(
            page,
            "Upload manifestos",
            [text_file(f"{name} {n}.txt", text.content) for n, text in enumerate(texts)],
        )
    for (name, page), other in zip(pages.items(), reversed(pages), strict=True):
        click(page, "Party scale")
        assert sorted(table(page, "scale")["label"]) == [f"{name} {n}" for n in range(4)]
        assert other not in page.content()
        click(page, "Save and export")
        study = zipfile.ZipFile(io.BytesIO(download(page, "Save the study")))
        saved = b"".join(map(study.read, study.namelist()))
        assert name.encode() in saved and other.encode() not in saved

    page = pages["Amber"]
    page.goto(f"{hosted}/scale")
    settle(page)
    assert not re.search("Amber|Birch", page.content())
    assert not list((tmp_path / "kept").iterdir())
    for each in (stranger, *pages.values()):
        each.context.close()
