"""The installed command, outside the checkout. Slow, so it runs only with `make test ARGS="-m installed"`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import Server, Tab, find_chromium

ROOT = Path(__file__).parent.parent


@pytest.mark.installed
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_scores_a_sheet_prints_a_card_and_serves_the_sample(origin, samples, tmp_path, monkeypatch):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run("git", "clone", "--quiet", ROOT, "clone")
        run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", "clone")
        shutil.rmtree(tmp_path / "clone")
        (package,) = (tmp_path / "dist").iterdir()
    run(sys.executable, "-m", "venv", "venv")
    scripts = tmp_path / "venv" / "bin"
    run(scripts / "pip", "install", "--quiet", "--no-compile", package)

    run(scripts / "fitness", "score", samples / "class.xlsx", "-o", "scores.csv")
    assert len(pd.read_csv(tmp_path / "scores.csv")) == 45
    run(scripts / "fitness", "cards", samples / "class.xlsx", "--print", "-o", "cards")
    assert len(list((tmp_path / "cards").rglob("*.pdf"))) == 1

    monkeypatch.setattr(sys, "executable", str(scripts / "python"))
    with (
        Server(tmp_path / "data", cwd=tmp_path) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as chromium,
    ):
        tab = Tab(chromium, server).open("overview", sample=True)
        assert "合格率" in tab.text()
        assert not tab.faults()
    shutil.rmtree(tmp_path / "venv")
