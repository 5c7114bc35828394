"""Sheets in the shapes that real ones have, through the command line, against answers from a separate scorer."""

import json
from pathlib import Path

import pandas as pd
import pytest

from fitness.cli import main

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
COMPARED = ["姓名", "状态", "已得分", "总分", "总分等级"]


def read_csv(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def answers(table):
    return sorted(table[COMPARED].assign(姓名=table["姓名"].str.lstrip("'")).to_numpy().tolist())


@pytest.fixture(autouse=True)
def in_the_cases_folder(monkeypatch):
    monkeypatch.chdir(FOLDER)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_scores_and_unusable_cells_are_the_expected_ones(case, tmp_path):
    output, problems = tmp_path / "out.csv", tmp_path / "problems.csv"
    assert main(["score", *case["arguments"], "-o", str(output), "--problems", str(problems)]) == 0
    assert answers(read_csv(output)) == answers(read_csv(f"expected/{case['case']}.csv"))
    assert sorted(read_csv(problems).query("级别 == '未计分'")["单元格"]) == sorted(case["problems"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
@pytest.mark.parametrize(("suffix", "lang"), [("csv", "zh"), ("xlsx", "zh"), ("xlsx", "en")])
def test_our_output_reads_back_to_the_same_scores(case, suffix, lang, tmp_path):
    options = [
        *(each for each in case["arguments"] if each.startswith("体测") or not Path(each).exists()),
        "--missing",
        "zero",
    ]
    first, direct, again = (str(tmp_path / name) for name in (f"first.{suffix}", "direct.csv", "again.csv"))
    assert main(["score", *case["arguments"], "--missing", "zero", "-o", first, "--lang", lang]) == 0
    assert main(["score", *case["arguments"], "--missing", "zero", "-o", direct]) == 0
    assert main(["score", first, *options, "-o", again]) == 0
    pd.testing.assert_frame_equal(read_csv(again), read_csv(direct))
