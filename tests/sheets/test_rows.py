"""No student is dropped, however their row or its place looks."""

import pytest

import fitness

HEADER = ["姓名", "性别", "身高", "体重", "50米"]
A, B = ["甲", "男", 170, 60, 7.5], ["乙", "女", 160, 50, 8.5]


@pytest.mark.parametrize(("header", "value"), [("班级", "高一1班（3人）"), ("专业", "统计")])
def test_a_class_or_major_that_reads_like_a_summary(header, value, read):
    assert read([[header, *HEADER], [value, *A], [value, *B]], "name") == ["甲", "乙"]


def test_students_sorted_above_their_header_are_asked_about(book, read):
    with pytest.raises(fitness.UnusableInputError, match="没有表头"):
        fitness.load(book([A, HEADER, B]))
    assert read([A, HEADER, B], "name", map=dict(zip("ABCDE", HEADER, strict=True))) == ["甲", "乙"]


def test_an_absentee_on_the_first_row_is_no_header(read):
    rows = [["丙", "男", "缺考", "缺考", "缺考"], A, B]
    assert read(rows, "name", map=dict(zip("ABCDE", HEADER, strict=True))) == ["丙", "甲", "乙"]


def test_formulas_with_no_saved_value_are_no_names_or_numbers(read, problems):
    rows = [["学号", *HEADER], ["=1+1", "=X1", *A[1:]], ["=1+2", "=X2", *A[1:]]]
    assert read(rows, "student_id", "name") == [("", "")] * 2
    assert {cell for cell, cause, _ in problems(rows, "check") if cause == "unsaved_formula"} == {
        "A2",
        "B2",
        "A3",
        "B3",
    }


def test_tabs_that_guard_a_csv_files_numbers_do_not_separate_its_cells(tmp_path, read):
    (tmp_path / "高一.csv").write_text("学号\t,姓名,性别,身高\t\n001\t,甲,男,170\t\n", encoding="utf-8")
    assert read((tmp_path / "高一.csv",), "student_id", "height") == [("001", 170)]


def test_another_kind_of_pull_up_is_not_scored(read):
    assert read([[*HEADER, "引体向上(斜身)"], [*A, 20]], "pull_ups") == [None]


@pytest.mark.parametrize("names", [[], ["姓名"]])
def test_a_band_before_the_results_is_no_line_of_counts(names, read):
    rows = [
        ["等级", *names, "身高", "体重"],
        ["及格", *["甲"] * len(names), 170, 60],
        ["优秀", *["乙"] * len(names), 171, 61],
    ]
    assert read(rows, "height", sex="男") == [170, 171]


@pytest.mark.parametrize(
    "row",
    [
        ["必填", "男/女", "单位cm，保留1位", "14-200", "5-20秒"],
        ["", "", "80-250", "14~200", "5-20"],
        ["", "", "15%", "", "20%"],
    ],
)
def test_ranges_and_weights_under_the_header_are_no_student(row, read):
    assert read([HEADER, row, A], "name") == ["甲"]


def test_other_peoples_averages_are_no_students(read):
    summary = [["班级", *HEADER[1:]], ["1班", *A[1:]], ["1班", *B[1:]]]
    assert read({"成绩": [HEADER, A, ["全国平均", "", 167, 56, 8.2]], "汇总": summary}, "name") == ["甲"]
    assert read({"汇总": [*summary, ["1班", "女", 150, 45, 9]]}, "height") == [170, 160, 150]


def test_a_child_may_be_called_max(read):
    rows = [["Name", "Height", "50m"], ["Tom", 172, 7.5], ["Max", 168, 7.9], ["Min", 168, 7.5]]
    assert read(rows, "name", sex="男") == ["Tom", "Max"]


def test_a_real_zero_on_a_row_of_its_own_is_kept(read):
    rows = [["姓名", "性别", "项目", "成绩"], ["甲", "男", "身高", 168], ["", "", "引体向上", 0]]
    assert read(rows, "height", "pull_ups") == [(168, 0)]


@pytest.mark.parametrize(
    "row",
    [["孙浩", "未测试", "未测试"], ["孙浩", "免测，有医院证明"], ["孙浩", "请假未参加体测"], ["陈一中"], ["高一鸣"]],
)
def test_an_absentee_with_only_a_name_stays(row, read):
    assert read([["姓名", "身高", "体重"], row, ["甲", 170, 60]], "name", sex="男") == [row[0], "甲"]


@pytest.mark.parametrize(
    "footer", ["2026年10月", "本班共45名学生", "男生22 女生23", "合格率95%", "示例中学体育组", "（盖章）", "附件1"]
)
@pytest.mark.parametrize("number", [[], ["学号"]])
def test_a_footer_is_no_absentee(footer, number, read):
    assert read([[*number, *HEADER], [*[20260001] * len(number), *A], [], [footer]], "name") == ["甲"]


def test_an_averages_label_may_stand_among_the_results(read):
    assert read([["体重", "姓名", "性别", "身高"], [60, "甲", "男", 172], ["平均分", "", "", 160.33]], "name") == ["甲"]


def test_an_event_beside_a_result_with_its_unit_is_no_header(read):
    results = [("身高", "154.5cm"), ("体重", "40kg"), ("肺活量", "1868ml"), ("仰卧起坐", "50次"), ("50米跑", "9秒")]
    rows = [["姓名", "性别", "项目", "成绩"], *(["乙", "女", *each] for each in results)]
    assert read(rows, "vital_capacity", "sit_ups", "sprint_50m") == [(1868, 50, 9)]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("甲", ["", "", "病免"]), ("甲", ["", "免测"]), ("甲", ["骨折，免测"]), ("甲（因病免测）", [])],
)
def test_an_exemption_is_found_wherever_it_was_written(name, cells, read):
    rows = [["姓名", "性别", "50米", "等级", "备注"], [name, "男", *cells], ["乙", "男", 7.5, "及格"]]
    assert read(rows, "name", "status") == [("甲", "exempt"), ("乙", "incomplete")]


def test_an_absentee_stays_beside_their_teacher_and_a_numbered_average_does_not(read):
    tested = [[f"生{number}", "", number, 170] for number in range(1, 5)]
    rows = [["姓名", "班主任", "学号", "身高"], ["孙浩", "王老师"], *tested, ["平均分", "", 5, 170]]
    assert read(rows, "name", sex="男") == ["孙浩", "生1", "生2", "生3", "生4"]
