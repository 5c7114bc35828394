import openpyxl
import pandas as pd

import fitness


def test_each_list_holds_the_students_that_the_scores_call_for(school, tmp_path):
    fitness.lists(school, tmp_path / "lists.xlsx")
    sheets, scores = (
        pd.read_excel(tmp_path / "lists.xlsx", None, header=1, engine="openpyxl"),
        school.scores.query("year == 2026"),
    )
    expected = {
        "缺项": "status in ('incomplete', 'untested')",
        "不及格补测": "total < 60",
        "免测缓测": "exempt or deferred",
        "临界": "58 <= total < 60 or 78 <= total < 80 or 88 <= total < 90",
    }
    for name, rule in expected.items():
        assert sorted(sheets[name]["学籍号"]) == sorted(scores.query(rule)["student_id"]) != []
        assert sheets["名单总览"][name].sum() == len(sheets[name])
    listed = scores.query(" or ".join(expected.values())).query("grade == 'j2' and class_name == '1班'")
    assert set(sheets["初二1班"]["学籍号"]) == set(listed["student_id"])


def test_the_details_say_what_to_do(pupils):
    weak = {"sprint_50m": 13, "run_1000m": 500}
    results = pupils({"weight": None, "pull_ups": None}, weak, {**weak, "make_up": True}, {"conflict": True})
    details = fitness.lists(results).set_index("学籍号")["说明"]
    assert details["G00001"] == "还差：体重、引体向上"
    assert details["G00002"].startswith("可补测一次")
    assert "只能补测一次" in details["G00003"]
    assert "冲突" in details["G00004"]


def test_a_sheet_says_its_year_and_how_it_was_scored_and_keeps_names_as_text(pupils, tmp_path):
    fitness.lists(pupils({"name": "=1+1", "pull_ups": None}, missing="zero"), tmp_path / "lists.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "lists.xlsx")["缺项"]
    assert "2026–2027学年" in sheet["A1"].value
    assert "2014" in sheet.oddFooter.left.text and "按 0 分计" in sheet.oddFooter.left.text
    assert (sheet["D3"].value, sheet["D3"].data_type) == ("=1+1", "s")
