import math

import pandas as pd

import fitness
from fitness.dashboard.panels import breakdown
from fitness.dashboard.panels.finder import matching
from fitness.dashboard.panels.scoring_tables import limits_table
from fitness.standard.tables import national

COLUMNS = ["学年", "年级", "学号", "姓名", "性别", "身高", "体重", "肺活量", "50米跑", "立定跳远", "坐位体前屈"]
ROWS = [
    [2026, "高一", "A0001", "张三丰", "男", 170, 60, 3800, 7.5, 235, 15, "3'56", 18],
    [2026, "高一", "A0002", "张三", "男", 170, 60, 3800, 13.0, 235, 15, "4'30", None],
    [2026, "高一", "A0003", "李四", "男", 170, 60, 3800, 7.2, 235, 15, "3'40", 5],
    [2025, "初三", "A0001", "张三丰", "男", 168, 58, 3700, 9.0, 225, 14, "4'00", 9],
]
RESULTS = fitness.load(pd.DataFrame(ROWS, columns=[*COLUMNS, "1000米跑", "引体向上"]))


def test_each_result_shows_its_row_share_standing_and_cell():
    table = breakdown.breakdown(RESULTS, 0, "zh").set_index("项目")
    assert table.loc["1000米跑"].tolist() == ["3'56", "≤ 4'00", 78, "及格", "× 20% = 15.6", "50%", "L2"]
    assert table.loc["引体向上", "计入总分"] == "× 10% = 10，另加 2"
    assert table.loc["BMI", "达到评分表的"] == "16.5 – 23.2"
    assert breakdown.breakdown(RESULTS, 1, "zh").set_index("项目").loc["50米跑", "达到评分表的"].startswith("> 10.5")


def test_the_sum_is_written_out_or_says_what_is_missing():
    assert breakdown.arithmetic(RESULTS, 0).text("zh") == "总分 = 15 + 12 + 16 + 8 + 8 + 15.6 + 10 + 2 = 86.6。"
    assert "还缺引体向上" in breakdown.arithmetic(RESULTS, 1).text("zh")


def test_peers_are_of_the_same_year_and_history_is_in_order():
    assert breakdown.peers_of(RESULTS.everyone, 0).index.tolist() == [1, 2]
    assert math.isnan(breakdown.share_beaten(80, breakdown.peers_of(RESULTS.everyone, 3)["total"]))
    assert breakdown.years_of(RESULTS.everyone, 0).index.tolist() == [3, 0]


def test_a_search_puts_the_exact_name_first_and_takes_text_literally():
    def found(typed):
        return matching(RESULTS.everyone, typed, RESULTS.everyone.index).index.tolist()

    assert (found("张 三"), found("ａ0003"), found(".*")) == ([1, 0, 3], [2], [])


def test_the_table_in_force_is_shown_with_its_bonus():
    table = limits_table(national(), "M", "s1", "zh").set_index("得分")["1000米跑（分'秒）20%"]
    assert table[["100", "60", "加 1 分"]].tolist() == ["3'30", "4'45", "3'26"]
