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


@pytest.mark.parametrize(
    "label", ["人均", "去年平均", "国家标准", "校纪录", "参测人数", "平均身高", "通过率", "未达标", "男生"]
)
def test_a_line_of_figures_to_compare_with_is_no_student(label, read):
    rows = [["姓名", "身高", "体重"], ["王平均", 170, 60], [label, 168, 58]]
    assert read(rows, "name", sex="男") == ["王平均"]


def test_one_label_may_serve_the_boys_and_the_girls_averages(read):
    assert read([HEADER, A, B, ["平均", *A[1:]], ["", *B[1:]]], "name") == ["甲", "乙"]


@pytest.mark.parametrize("corner", ["", "女生"])
def test_a_second_header_may_name_only_the_events_that_change(corner, read):
    rows = [["姓名", "50米", "1000米", "引体向上"], ["甲", 7.5, 4.1, 9], [corner, "", "800米", "仰卧起坐"]]
    found = read([*rows, ["乙", 8.5, 4, 35]], "name", "sex", "sprint_50m", "run_800m", sex="男" if corner else "女")
    assert found[1] == ("乙", "F", 8.5, 240)


BY_EVENT = [["项目", "学号", "性别", "成绩"], ["50米", 1, "男", 7.5], ["", 2, "男", 8]]


def test_an_event_may_be_merged_down_over_its_students(book, read):
    assert read((book(BY_EVENT, edit=lambda book: book.active.merge_cells("A2:A3")),), "sprint_50m") == [7.5, 8]


def test_a_result_with_no_event_is_listed(read, problems):
    assert problems(BY_EVENT) == [("D3", "no_event", "")]
    assert read(BY_EVENT, "sprint_50m", "unusable") == [(7.5, False), (None, True)]


@pytest.mark.parametrize("cell", ["165/55", "165 55", "165,55", "165、55", "165cm 55kg", "165 cm 55 kg", "1米65 110斤"])
def test_height_and_weight_may_share_a_cell(cell, read):
    assert read([["性别", "身高/体重"], ["男", cell]], "height", "weight") == [(165, 55)]
    assert read([["姓名", "项目", "成绩"], ["甲", "身高体重", cell]], "height", "weight", sex="男") == [(165, 55)]


def test_ditto_marks_repeat_the_line_above(read):
    rows = [["班级", "男/女", "身高"], ["1班", "男", 170], ["〃", "女", 160], ["同上", "同上", 161]]
    assert read(rows, "class_name", "sex") == [("1班", "M"), ("1班", "F"), ("1班", "F")]


@pytest.mark.parametrize("remark", ["视力免测", "上学期免测", "原免测，现已参加测试"])
def test_an_exemption_from_something_else_is_flagged_and_not_applied(remark, read, problems):
    rows = [[*HEADER, "备注"], [*A, remark]]
    assert read(rows, "status") == ["incomplete"]
    assert problems(rows, "check") == [("F2", "doubtful_remark", "")]


def test_a_mark_under_the_other_sexs_event_exempts_only_the_untested(read):
    rows = [["性别", "50米", "1000米", "800米"], ["男", 7.5, 4.1, "免"], ["男", "", "", "免"], ["女", 8.5, "", "免"]]
    assert read(rows, "status") == ["incomplete", "exempt", "exempt"]


@pytest.mark.parametrize(("remark", "status"), [("免测", "exempt"), ("缓测", "deferred")])
def test_an_excused_student_with_every_result_is_flagged(remark, status, read, problems):
    rows = [
        [*HEADER, "肺活量", "跳远", "体前屈", "1000米", "引体向上", "备注"],
        [*A, 3500, 210, 10, 4.1, 9, remark],
    ]
    assert read(rows, "status") == [status]
    assert problems(rows, "check") == [("A2", "marked_but_tested", "")]


def test_a_mark_merged_over_both_sexes_events_counts(read):
    assert read([["性别", "50米", "800米", "1000米"], ["男", 7.5, "免测", ""]], "status") == ["exempt"]


@pytest.mark.parametrize("remark", ["上学期手术 本学年免测", "因视力免测"])
def test_an_exemption_may_give_its_reason(remark, read):
    assert read([[*HEADER, "备注"], ["甲", "男", "", "", "", remark]], "status") == ["exempt"]


def test_a_bmi_with_its_points_is_no_height_and_weight(read):
    assert read([[*HEADER, "身高体重"], [*A, "20.8 100"]], "height", "weight") == [(170, 60)]


@pytest.mark.parametrize("filler", ["-", "(", " "])
def test_cells_as_long_as_excel_allows_spoil_only_their_own_results(filler, read):
    long = "1" + filler * 32_000 + "x"
    rows = [["姓名", "性别", "身高/体重", "50米"], ["甲", "男", "165/55", 7.5], ["乙" + long, "男", long, 8.5]]
    assert read(rows, "height", "weight", "sprint_50m") == [(165, 55, 7.5), (None, None, 8.5)]
