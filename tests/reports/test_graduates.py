import pandas as pd

import fitness


def test_earlier_years_count_whatever_the_filters(school, tmp_path):
    fitness.graduation_scores(school, tmp_path / "g.xlsx", only={"year": 2026, "grade": "初三"})
    table = pd.read_excel(tmp_path / "g.xlsx", engine="openpyxl").set_index("学籍号")
    totals = school.everyone.pivot(index="student_id", columns="grade", values="total").loc[table.index]
    expected = totals["j3"] / 2 + (totals["j1"] + totals["j2"]) / 4
    assert len(table) == 56
    assert table["毕业成绩"].isna().tolist() == expected.isna().tolist()
    assert (table["毕业成绩"] - expected).abs().max() < 0.0501


def test_missing_years_are_said_with_their_cause(pupils):
    results = pupils({"grade": "j3"}, {"student": 0, "grade": "j2", "year": 2025, "exempt": True}, {})
    notes = fitness.graduation_scores(results)["说明"].tolist()
    assert notes == ["缺少总分：初一（无记录）、初二（免测）", "还没有毕业年级（初三）的记录"]
