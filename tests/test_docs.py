"""Every `fitness` command and Python example in the manual runs, and every link leads somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from fitness.cli import main
from fitness.cli.arguments import parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page: re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S) for page in PAGES
}


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLES[page]], ids=lambda page: page.name)
def test_examples_run_in_order(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "data_samples")
    monkeypatch.chdir(tmp_path)
    namespace, targets = {}, re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M)
    for kind, code in EXAMPLES[page]:
        if kind == "python":
            exec(code, namespace)
            continue
        for program, *arguments in filter(
            None, (shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines())
        ):
            # Serving and installing have tests of their own; here their spelling is checked.
            if program == "make":
                assert arguments[0] in targets
            elif (program, arguments[:1]) == ("fitness", ["app"]):
                parser("en").parse_args(arguments)
            elif program == "fitness":
                assert main(arguments) == 0, arguments
            else:
                assert program in ("pip", "streamlit", "python"), f"no test runs {program}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"`.*?`", "", page.read_text(encoding="utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []
