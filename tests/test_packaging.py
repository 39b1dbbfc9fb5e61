import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from benchmarks.browser import chart, chromium, click, dashboard, new_page
from polscale_core.limits import MAX_UPLOAD_MB
from polscale_core.version import VERSION

ROOT = Path(__file__).parents[1]
JUNK = shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache", "*.egg-info", "build", "dist")


def test_the_wheel_holds_everything_in_one_package_and_runs_the_dashboard(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=JUNK)
    wanted = {"polscale_core/dashboard/app.py"}
    for folder in ("polscale_core", "pages", "assets", ".streamlit"):
        prefix = "polscale_core/dashboard/" * (folder != "polscale_core")
        wanted |= {
            prefix + f.relative_to(source).as_posix() for f in (source / folder).rglob("*") if f.is_file()
        }
    subprocess.run(
        [sys.executable, "-m", "build", "-wn", "-o", tmp_path, source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
        wheel.extractall(tmp_path / "site")

    where = [sys.executable, "-c", "from polscale_core.places import DASHBOARD; print(DASHBOARD)"]
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    assert str(tmp_path) in subprocess.check_output(
        where, env=os.environ | installed, cwd=tmp_path, text=True
    )
    with dashboard(tmp_path / "data", **installed) as (address, _), chromium() as browser:
        page = new_page(browser, f"{address}/scale")
        click(page, "Try the fictional manifestos")
        assert "Heimatbund 2024" in chart(page, "scale").inner_text()


def test_the_server_settings_keep_texts_private():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["browser"]["gatherUsageStats"] is False
    assert "*" not in config["server"]["allowedHosts"] != []
    assert config["server"]["maxUploadSize"] == MAX_UPLOAD_MB


def test_the_citation_names_this_version():
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
