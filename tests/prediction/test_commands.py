import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from fitness.cli import main
from fitness.prediction.saved import model_bytes
from fitness.reports.spreadsheet import csv_bytes
from fitness.sample import as_sheet

CHANCES = ["不及格概率", "及格概率", "良好概率", "优秀概率"]


def run(*words):
    return main([str(word) for word in words])


@pytest.fixture
def saved(model, next_year_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "missing.npz").write_bytes(model_bytes(model))
    (tmp_path / "next.npz").write_bytes(model_bytes(next_year_model))


def test_train_then_predict_with_an_event_hidden(samples, saved, capsys):
    sheet = samples / "school.xlsx"
    assert run("train", sheet, "--task", "missing", "--method", "bagging", "-o", "m.npz", "--lang", "en") == 0
    said = capsys.readouterr().out
    for part in ("95% interval", "Log loss", "Failing caught", "Female", "Fill in the median", "Confusion", "is worth"):
        assert part in said
    assert run("predict", sheet, "--model", "m.npz", "--hide", "长跑", "--hide", "strength", "-o", "p.xlsx") == 0
    assert run("score", sheet, "-o", "s.csv") == 0
    (table, risky), scores = pd.read_excel("p.xlsx", sheet_name=None, engine="openpyxl").values(), pd.read_csv("s.csv")
    assert table[["学籍号", "姓名"]].equals(scores[["学籍号", "姓名"]])
    assert table["实际等级"].equals(scores["总分等级"])
    assert 0.75 < (table["预测等级"] == table["实际等级"])[table["实际等级"].notna()].mean() < 0.95
    wanted = table[["学年", "不及格概率"]][table["不及格概率"] >= 0.2].to_numpy().tolist()
    assert risky[["学年", "不及格概率"]].to_numpy().tolist() == sorted(wanted, reverse=True)


def test_with_no_complete_record_the_bands_within_reach_are_listed(strangers, saved, tmp_path, capsys):
    (tmp_path / "half.csv").write_bytes(csv_bytes(as_sheet(strangers).drop(columns=["800米跑", "1000米跑"])))
    assert run("train", "half.csv", "--task", "missing", "-o", "m.npz") == 0
    said = capsys.readouterr().out
    assert "没有一条完整的记录" in said and "不及格、及格、良好" in said
    assert run("predict", "half.csv", "--model", "m.npz", "-o", "p.csv") == 0
    table = pd.read_csv("p.csv").dropna(subset="已得分")
    assert len(table) > 1000
    assert table[["预测等级", *CHANCES]].isna().all(axis=None)
    assert list(table["仍可能的等级"].str.startswith("不及格")) == list(table["已得分"] < 60)


def test_a_model_of_another_stage_is_not_called_worth_using(samples, saved, capsys):
    assert run("predict", samples / "class.xlsx", "--model", "missing.npz", "--hide", "长跑", "-o", "p.xlsx") == 0
    said = capsys.readouterr().err
    assert "重新训练" in said and "值得用" not in said


def test_in_a_workbook_only_what_is_certain_reads_0_or_100_percent(samples, saved):
    assert run("predict", samples / "school.xlsx", "--model", "missing.npz", "-o", "p.xlsx") == 0
    columns = [each for each in openpyxl.load_workbook("p.xlsx").active.columns if each[0].value in CHANCES]
    cells = [cell for column in columns for cell in column[1:] if cell.value is not None and 0 < cell.value < 1]
    assert {cell.number_format for cell in cells} == {"0.00%"}
    assert min(cell.value for cell in cells) == 0.0001


def test_the_real_grade_8_files_get_their_bands_within_reach(real, saved):
    files = sorted(real.glob("八年级*"))
    assert run("train", *files, "--task", "missing", "-o", "m.npz") == 0
    assert run("predict", *files, "--model", "m.npz", "-o", "p.csv") == 0
    table = pd.read_csv("p.csv")
    assert (table["仍可能的等级"].count(), table["预测等级"].count()) == (730 + 591, 0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train --task next-year -o out.npz", "two school years running"),
        ("train --task missing -o out.pkl", "must end in .npz"),
        ("predict --model nowhere.npz -o out.csv", "Cannot open the model"),
        ("predict --model missing.npz --hide 姓名 -o out.csv", "is not a test item"),
        ("predict --model missing.npz --hide 跳绳 -o out.csv", "None of these students"),
        ("predict --model next.npz --hide 长跑 -o out.csv", "nothing to hide"),
    ],
)
def test_a_refusal_is_one_message_and_no_file(samples, saved, tmp_path, capsys, words, cause):
    command, *options = words.split()
    assert run(command, samples / "class.xlsx", *options, "--lang", "en") == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not list(tmp_path.glob("out.*"))


@pytest.mark.parametrize(("call", "sheet"), [("predict", "school.xlsx"), ("train", "class.xlsx")])
def test_only_fitting_an_ensemble_waits_for_scikit_learn(samples, saved, call, sheet):
    script = f"import sys, fitness; fitness.{call}(sys.argv[1], 'missing.npz'); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, samples / sheet], check=True)


@pytest.mark.parametrize(("slower", "warned"), [(0, False), (60, True)])
def test_a_model_that_does_not_fit_these_students_is_called_so(slower, warned, saved, strangers, capsys):
    runs = {run: strangers[run] + slower for run in ("run_800m", "run_1000m")}
    as_sheet(strangers.assign(**runs)).to_csv("others.csv", index=False)
    assert run("predict", "others.csv", "--model", "missing.npz", "--hide", "长跑", "-o", "out.csv") == 0
    assert ("不适合这些学生" in capsys.readouterr().err) == warned


def test_nameless_students_at_risk_go_by_their_file_and_row(saved):
    for name in ("初一男生", "初二男生"):
        pd.DataFrame({"身高": [150], "体重": [70], "肺活量": [1200], "50米": [11]}).to_csv(f"{name}.csv", index=False)
    assert run("predict", "初一男生.csv", "初二男生.csv", "--model", "missing.npz", "-o", "out.xlsx") == 0
    names = pd.read_excel("out.xlsx", "可能不及格", engine="openpyxl")["姓名"]
    assert set(names) == {"未填姓名（第2行，初一男生）", "未填姓名（第2行，初二男生）"}
