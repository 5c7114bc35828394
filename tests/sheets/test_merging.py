"""Many files: who is one student, which result stands, and the teacher's corrections."""

import shutil

import pytest

import fitness
from fitness.results import Results
from fitness.sheets.merge import merge_files
from fitness.sheets.parse import parse_file
from fitness.sheets.reading import Correction, Options, Source
from fitness.standard.tables import national

G1, G2 = "G320102201001010001", "G320102201001010002"


def test_events_in_different_files_become_one_row_in_the_first_files_order(book, read):
    indoor = book([["学籍号", "姓名", "性别", "肺活量"], [G1, "张 三", "男", 3000], [G2, "乙", "女", 2500]])
    track = book([["学籍号", "800/1000"], [G2, 3.5], [G1.lower(), 4.1]], "田径.xlsx")
    again = book([["学籍号", "姓名", "肺活量", "1000米"], [G1, "张三", "", "4'10\"6"]], "再录.xlsx")
    assert read((indoor, track, again), "name", "vital_capacity", "run_1000m", "run_800m", "conflict") == [
        ("张 三", 3000, 250, None, False),
        ("乙", 2500, None, 230, False),
    ]


@pytest.mark.parametrize(
    ("header", "first", "second", "students"),
    [
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], [1, "张伟", "2班"], 2),
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], ["01", "张伟", "高一(1)班"], 1),
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], [1, "张伟", ""], 1),
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], [1, "", "1班"], 1),
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], [1, "", "2班"], 2),
        (["学号", "姓名", "班级"], [1, "张伟", "1班"], [1, "李娜", "1班"], 2),
        (["学号", "姓名", "班级"], [2026001, "张伟", "1班"], [2026001, "张伟", 101], 1),
        (["学号", "姓名", "学校"], [2026001, "张伟", "一中"], [2026001, "张伟", "二中"], 2),
        (["学号", "姓名", "年级"], [1, "张伟", "高一"], [1, "张伟", "高二"], 2),
        (["学籍号", "姓名", "学校"], [G1, "张伟", "一中"], [G1, "张伟", "二中"], 1),
        (["学籍号", "姓名"], [G1, "张伟"], [G1, "李娜"], 2),
        (["学籍号", "姓名", "班级"], [7, "张伟", "1班"], [7, "张伟", "2班"], 2),
        (["学籍号", "学号", "姓名"], [G1, 5, "张伟"], ["", 5, "张伟"], 1),
        (["学籍号", "学号", "姓名"], [G1, 5, "张伟"], [G2, 5, "张伟"], 2),
        (["学籍号", "姓名", "学年"], [G1, "张伟", 2025], [G1, "张伟", 2026], 2),
        (["学籍号", "姓名", "学年"], [G1, "张伟", ""], [G1, "张伟", 2026], 2),
        (["学籍号", "姓名"], ["3.20102E+17", "张伟"], ["3.20102E+17", "张伟"], 2),
        (["编号", "姓名"], [1, "张伟"], [1, "张伟"], 2),
        (["姓名", "班级"], ["张伟", "1班"], ["张伟", "1班"], 2),
    ],
)
def test_who_is_the_same_student(header, first, second, students, book, read):
    indoor = book([[*header, "性别", "肺活量"], [*first, "男", 3000]], "高一室内.xlsx")
    track = book([[*header, "性别", "50米"], [*second, "男", 7.5]], "高一田径.xlsx")
    expected = [(3000, 7.5)] if students == 1 else [(3000, None), (None, 7.5)]
    assert read((indoor, track), "vital_capacity", "sprint_50m") == expected


def test_a_roll_number_with_no_class_joins_neither_of_two_children(book, read):
    classes = book([["班级", "学号", "性别", "肺活量"], ["1班", 1, "男", 3000], ["2班", 1, "男", 3100]])
    track = book([["学号", "性别", "50米"], [1, "男", 7.5]], "高一田径.xlsx")
    assert read((classes, track), "sprint_50m") == [None, None, 7.5]


def test_boys_and_girls_numbered_apart(read):
    sheets = {"男生": [["学号", "身高"], [1, 170]], "女生": [["学号", "身高"], [1, 160]]}
    assert read(sheets, "sex", "height") == [("M", 170), ("F", 160)]


def test_a_student_is_followed_across_years_but_a_roll_number_is_not_inherited(read):
    rows = [["学年", "年级", "班级", "学号", "性别", "身高"]]
    rows += [[2025, "初一", 1, 1, "男", 150], [2026, "初二", 1, 1, "男", 158], [2026, "初一", 1, 1, "男", 149]]
    assert read(rows, "student") == [0, 0, 1]


def test_a_conflict_names_both_cells_and_neither_wins(book):
    header = ["学籍号", "姓名", "性别", "50米"]
    results = fitness.load(
        [book([header, [G1, "甲", "男", 7.5]]), book([[], header, [G1, "甲", "男", 7.9]], "乙.xlsx")]
    )
    assert results.scores["status"].tolist() == ["unconfirmed"]
    assert results.scores["sprint_50m"].isna().all()
    assert fitness.problems(results)["问题"][0] == (
        "同一名学生的50米跑不一致：“高一.xlsx”的工作表“Sheet1” D2 是 7.5，“乙.xlsx”的工作表“Sheet1” D3 是 7.9。"
    )


def test_a_conflict_of_sex(read, problems):
    rows = [["学籍号", "性别", "身高"], [G1, "男", 170], [G1, "女", 170], [G2, "女", 160]]
    assert read(rows, "sex", "status")[0] == (None, "unconfirmed")
    assert problems(rows) == [("B3", "conflict", "")]


FIRST = [["学籍号", "性别", "50米", "1000米"], [G1, "男", 9.9, 5.3]]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ([["学籍号", "1000米", "50米"], [G1, 4.1]], "补测.xlsx"),
        ({"补测名单": [["学籍号", "1000米"], [G1, 4.1]]}, "二.xlsx"),
        ([["学籍号", "1000米补测"], [G1, 4.1]], "二.xlsx"),
        ([["学籍号", "1000米", "1000米(补测)"], [G1, 5.3, 4.1]], "二.xlsx"),
        ([["学籍号", "1000米", "备注"], [G1, 4.1, "补测"]], "二.xlsx"),
    ],
)
def test_a_make_up_result_replaces_the_first_item_by_item(content, name, book, read):
    files = (book(content, name), book(FIRST))
    assert read(files, "sprint_50m", "run_1000m", "make_up") == [(9.9, 250, True)]


def test_an_unusable_make_up_does_not_leave_the_first_result_standing(book, read):
    assert read((book(FIRST), book([["学籍号", "1000米"], [G1, 3.75]], "补测.xlsx")), "run_1000m") == [None]


def test_a_file_given_twice_counts_once_but_equal_rows_are_different_students(book, read, tmp_path):
    path = book([["身高", "体重"], [160, 50], [160, 50]], "初二女生.xlsx")
    copy = shutil.copy(path, tmp_path / "copy.xlsx")
    as_csv = tmp_path / "初二女生.csv"
    as_csv.write_text("身高,体重\n160,50\n160,50\n", encoding="gbk")
    for files in ((path, path), (path, copy), (copy, path), (path, as_csv)):
        assert read(files, "sex", "height") == [("F", 160)] * 2
    assert len(read((path, shutil.copy(path, tmp_path / "初三女生.xlsx")), "sex")) == 4


def test_the_same_name_twice_in_a_class_is_flagged(problems):
    rows = [["班级", "姓名", "性别", "身高"], [1, "张伟", "男", 170], [2, "张伟", "男", 171], [1, "张伟", "男", 172]]
    assert problems(rows, "check") == [("A4", "name_twice", "")]


def test_corrections_settle_problems_and_leave_the_parsed_file_as_it_was(book):
    rows = [
        ["学籍号", "姓名", "性别", "跳远", "体前屈"],
        [G1, "甲", "南", "2O5", 42],
        [G2, "乙", "女", 170, 9],
        [G2, "乙", "女", 180],
    ]
    parsed = [parse_file(Source("高一.xlsx", book(rows).read_bytes()), Options())]
    before = merge_files(parsed)
    changes = [(0, "sex", "男"), (0, "standing_jump", "205"), (0, "sit_and_reach", "42"), (1, "standing_jump", "180")]
    after = merge_files(parsed, [Correction(before.anchor(record), field, value) for record, field, value in changes])
    scores = Results.of(after, national()).scores
    assert scores[["sex", "standing_jump", "sit_and_reach", "status"]].to_numpy().tolist() == [
        ["M", 205, 42, "incomplete"],
        ["F", 180, 9, "incomplete"],
    ]
    assert [each.level for each in after.problems] == ["note"]
    assert (after.origin(1, "sit_and_reach").address, after.origin(1, "standing_jump")) == ("E3", None)
    assert merge_files(parsed).records.equals(before.records)
    assert sum(each.level == "not_scored" for each in before.problems) == 4
