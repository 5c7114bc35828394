"""Real schools' results, read where they lie."""

import pandas as pd

import fitness


def test_grade_eight_files_with_no_names(real):
    for name, sex, count in (("八年级男生体测数据.xls", "男", 730), ("八年级女生体测数据.xlsx", "女", 591)):
        table = fitness.score(real / name)
        assert table[["性别", "年级", "状态"]].to_numpy().tolist() == [[sex, "初二", "缺项"]] * count


def test_agreement_with_a_universitys_own_totals(real):
    path = real / "university_four_years.xlsx"
    results = fitness.load(path, stage="university")
    scores = results.scores
    rows = [results.reading.anchor(record).row - 1 for record in scores.index]
    theirs = pd.read_excel(path, engine="calamine").iloc[rows].reset_index(drop=True)
    # That university counts bonus points twice, and gives a total to rows that have no result.
    compared = (theirs["BZ"] == "正常") & (scores["bonus"] == 0)
    differing = compared & ((theirs["ZF"] - scores["earned"]).abs().round(2) > 0.05)
    assert (len(scores), compared.sum(), differing.sum()) == (5009, 4740, 1)
