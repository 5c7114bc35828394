import openpyxl
import pandas as pd
import pytest

from fitness.cli import main


def run(*words):
    return main([str(word) for word in words])


@pytest.mark.parametrize(("command", "output"), [("lists", "l.xlsx"), ("report", "r.docx"), ("cards", "cards")])
def test_a_hand_out_says_which_year_it_is_for(samples, tmp_path, capsys, command, output):
    assert run(command, samples / "school.xlsx", "--only", "class=初一1班", "-o", tmp_path / output) == 0
    assert (tmp_path / output).exists()
    assert "只包含2026–2027学年" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["targets", "graduation", "lists", "report"])
def test_a_wrong_ending_is_refused(samples, tmp_path, capsys, command):
    assert run(command, samples / "class.xlsx", "-o", tmp_path / "out.txt") == 2
    assert "结尾" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_graduation_says_how_many_have_a_score(samples, tmp_path, capsys):
    assert run("graduation", samples / "school.xlsx", "--lang", "en", "-o", tmp_path / "g.csv") == 0
    table = pd.read_csv(tmp_path / "g.csv")
    assert f"{table['Graduation score'].count()} of {len(table)}" in capsys.readouterr().err


def test_cards_report_a_character_that_the_font_lacks(tmp_path, capsys):
    (tmp_path / "初一1班.csv").write_text("姓名,性别,身高\n王\U0002a6a5,男,150\n", encoding="utf-8")
    assert run("cards", tmp_path / "初一1班.csv", "-o", tmp_path / "cards") == 0
    assert "U+2A6A5" in capsys.readouterr().err


def test_fill_lists_what_it_overwrote(samples, tmp_path, capsys):
    sheet, form, findings = samples / "class.xlsx", tmp_path / "form.xlsx", tmp_path / "findings.csv"
    run("lists", sheet, "--blank", "-o", form)
    book = openpyxl.load_workbook(form)
    book.active["D3"] = 99.9
    book.save(form)
    assert run("fill", form, sheet, "--overwrite", "--problems", findings, "-o", tmp_path / "filled.xlsx") == 0
    assert "“99.9”已改为" in capsys.readouterr().err
    assert pd.read_csv(findings).iloc[0][["类别", "单元格"]].tolist() == ["已覆盖原值", "D3"]
