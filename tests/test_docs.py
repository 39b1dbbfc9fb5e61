import re
import shlex
import shutil
from pathlib import Path

import pytest

from polscale_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Python blocks, and the shell lines that run a PolScale job."""
    for language, block in re.findall(
        r"```(python|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL
    ):
        found = [block] if language == "python" else re.findall(r"(?m)^polscale (\w.*)", block)
        yield from ((language, code) for code in found)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
        else:
            assert main(shlex.split(code)) == 0, code


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
