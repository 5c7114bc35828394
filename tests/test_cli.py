"""The command line's promises: exit codes, files written whole, inputs left alone, and faults survived."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import fitness
from fitness.cli import main
from fitness.sample import sample_files

ROOT = Path(__file__).parent.parent
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits and signals")


@pytest.fixture(autouse=True)
def scratch(samples, tmp_path, monkeypatch):
    shutil.copy(samples / "class.xlsx", tmp_path)
    monkeypatch.chdir(tmp_path)


def files_here():
    return sorted(path.name for path in Path().iterdir())


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))


def command(*arguments, **process):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | process.pop("env", {})
    return subprocess.Popen(
        [sys.executable, "-m", "fitness", *arguments], stderr=subprocess.PIPE, env=environment, **process
    )


def test_the_csv_has_a_bom_the_fixed_columns_and_an_empty_problem_list(cases):
    assert (
        main(["score", str(cases / "gbk_seconds.csv"), "--only", "sex=女", "-o", "out.csv", "--problems", "p.csv"]) == 0
    )
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    table = pd.read_csv("out.csv")
    fixed = "学籍号 姓名 性别 年级 班级 学年 800米跑 "
    fixed += "800米跑评分 800米跑等级 800米跑附加分 BMI BMI评分 BMI等级 "
    fixed += "标准分 附加分 已得分 总分 总分等级 状态"
    assert set(fixed.split()) <= set(table)
    assert table[["姓名", "800米跑"]].iloc[0].tolist() == ["学生0002", "3'54"]
    assert set(table["性别"]) == {"女"}
    assert list(pd.read_csv("p.csv"))[:4] == ["文件", "工作表", "单元格", "级别"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", "'=1", "#N/A", "_x0041_"])
def test_a_name_stays_text_and_reads_back(name):
    frame = pd.DataFrame(
        {"学号": ["007"], "姓名": [f"'{name}" if name[0] == "'" else name], "性别": "男", "体前屈": -2.5}
    )
    for output in ("out.csv", "out.xlsx"):
        fitness.score(frame, output, grade="高一")
        assert fitness.read(output)[["student_id", "name", "sit_and_reach"]].to_numpy().tolist() == [
            ["007", name, -2.5]
        ]
    assert pd.read_csv("out.csv", keep_default_na=False)["姓名"][0] == (name if name[0] in "#_" else f"'{name}")
    assert [cell.data_type for cell in openpyxl.load_workbook("out.xlsx").active[2][:2]] == ["s", "s"]


def test_the_workbook_holds_the_scores_their_rates_and_their_sources(samples):
    scores = fitness.score(samples / "school.xlsx", "out.xlsx", only={"year": 2026})
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    assert list(sheets) == ["学生成绩", "班级统计", "年级统计", "单项平均", "问题清单", "来源与规则"]
    pd.testing.assert_series_equal(sheets["学生成绩"]["总分"], scores["总分"])
    totals = scores["总分"].dropna()
    assert sheets["年级统计"].iloc[-1][["计入比率人数", "合格率"]].tolist() == [
        len(totals),
        round((totals >= 60).mean(), 4),
    ]
    assert sheets["班级统计"]["学生人数"].tolist() == [45] * 24
    assert sheets["问题清单"]["级别"].tolist().count("未计分") == 4
    assert "school.xlsx" in "".join(sheets["来源与规则"]["内容"])
    students = openpyxl.load_workbook("out.xlsx")["学生成绩"]
    assert (students.freeze_panes, students.auto_filter.ref[:3]) == ("C2", "A1:")


def test_english(capsys):
    assert main(["score", "class.xlsx", "-o", "out.csv", "--lang", "en"]) == 0
    assert "45 records" in capsys.readouterr().err
    assert set(pd.read_csv("out.csv")["Status"]) == {"Complete", "Incomplete"}


def test_explain_gives_each_inference_with_its_evidence(capsys):
    assert main(["explain", "class.xlsx"]) == 0
    lines = [line.split("\t")[2:] for line in capsys.readouterr().out.splitlines()]
    assert ["表头在第 2 行", "该行有认得出的列名"] in lines
    assert ["年级按“高一”处理", "第 1 行的标题“示例中学（虚构）2026学年 高一(1)班 体测成绩”"] in lines
    assert ["G 列“50米跑”：50米跑", "表头"] in lines


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.xlsx -o out.csv", "找不到"),
        ("class.xlsx -o class.xlsx", "不会被覆盖"),
        (". -o ./class.xlsx", "不会被覆盖"),
        ("class.xlsx -o out.csv --problems class.xlsx", "不会被覆盖"),
        ("class.xlsx -o out.csv --problems out.csv", "不同的文件名"),
        ("class.xlsx -o out.txt", ".csv"),
        ("class.xlsx -o class.xlsx/out.csv", "无法写入"),
        (f"class.xlsx -o {'长' * 100}.csv", "无法写入"),
        ("class.xlsx", "--output"),
        ("class.xlsx -o out.csv --grade 高九", "高九"),
        ("class.xlsx -o out.csv --year soon", "soon"),
        ("class.xlsx -o out.csv --stage nursery", "nursery"),
        ("class.xlsx -o out.csv --map 鞋码=身高", "鞋码"),
        ("class.xlsx -o out.csv --map D=shoes", "shoes"),
        ("class.xlsx -o out.csv --map D=height:kg", "kg"),
        ("class.xlsx -o out.csv --only class=9", "没有符合"),
        ("class.xlsx -o out.csv --only height=170", "height"),
        ("class.xlsx -o out.csv --table class.xlsx", "评分表"),
    ],
)
def test_an_unusable_argument_gets_one_message_and_changes_nothing(arguments, cause, samples, capsys):
    assert main(["score", *arguments.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert files_here() == ["class.xlsx"]
    assert Path("class.xlsx").read_bytes() == (samples / "class.xlsx").read_bytes()


@pytest.mark.parametrize(
    ("number", "cause"), [(errno.EACCES, "Excel"), (errno.EROFS, "只读"), (errno.ENOSPC, "磁盘已满")]
)
def test_a_refused_write_leaves_the_earlier_file(number, cause, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    Path("out.xlsx").write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", refuse)
    assert main(["score", "class.xlsx", "-o", "out.xlsx", "--problems", "p.csv"]) == 2
    assert cause in capsys.readouterr().err
    assert (files_here(), Path("out.xlsx").read_bytes()) == (["class.xlsx", "out.xlsx"], b"earlier")


@posix_only
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_a_disk_that_fills_in_the_middle_of_a_write(output):
    process = command("score", "class.xlsx", "-o", output, preexec_fn=fill_the_disk)
    (message,) = process.communicate()[1].decode().splitlines()
    assert (process.returncode, files_here()) == (2, ["class.xlsx"])
    assert "无法写入" in message


@posix_only
def test_a_disk_that_fills_while_a_large_workbook_is_built():
    Path("large.csv").write_text("性别,年级,身高\n" + "男,高一,170\n" * 6000, encoding="utf-8")
    process = command("score", "large.csv", "-o", "out.xlsx", preexec_fn=fill_the_disk)
    assert process.communicate()[1].decode().splitlines()[-1].startswith("磁盘已满")
    assert (process.returncode, files_here()) == (2, ["class.xlsx", "large.csv"])


@posix_only
def test_a_disk_that_fills_while_a_template_is_saved():
    assert main(["lists", "class.xlsx", "--blank", "-o", "form.xlsx"]) == 0
    process = command("fill", "form.xlsx", "class.xlsx", "-o", "out.xlsx", preexec_fn=fill_the_disk)
    (message,) = process.communicate()[1].decode().splitlines()
    assert (process.returncode, files_here(), message[:4]) == (2, ["class.xlsx", "form.xlsx"], "磁盘已满")


@posix_only
def test_ctrl_c():
    os.mkfifo("slow.csv")
    process = command("score", "slow.csv", "-o", "out.csv")
    with Path("slow.csv").open("wb"):  # opens once the command is waiting to read
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].decode().startswith("已中断")
    assert (process.returncode, files_here()) == (130, ["class.xlsx", "slow.csv"])


def test_chinese_paths_with_spaces_under_a_locale_that_is_not_utf8():
    Path("体测 成绩").mkdir()
    Path("体测 成绩/初二 3班.csv").write_text("姓名,身高\n甲,160\n", encoding="gbk")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = command("score", "体测 成绩", "--sex", "女", "-o", "结果 一.csv", env=locale)
    assert "已写入 结果 一.csv" in process.communicate()[1].decode()
    assert pd.read_csv("结果 一.csv")[["性别", "年级", "班级"]].to_numpy().tolist() == [["女", "初二", "3班"]]
    assert command("cards", "体测 成绩", "--sex", "女", "-o", "成绩 卡", env=locale).wait() == 0
    assert [path.parent.name for path in Path("成绩 卡").rglob("*甲*.pdf")] == ["初二3班"]


def test_scoring_loads_none_of_the_heavy_libraries():
    script = "import sys, fitness; fitness.score('class.xlsx', 'out.xlsx'); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True
    )
    assert not {"sklearn", "numba", "streamlit", "altair", "openpyxl", "typst", "docx"} & set(loaded.split())


def test_the_sample_files_are_the_generators(samples):
    for name, content in sample_files().items():
        Path(name).write_bytes(content)
        made, shipped = (pd.read_excel(path, engine="calamine") for path in (name, samples / name))
        pd.testing.assert_frame_equal(made, shipped)
