"""Which titles, names and lines mark students as exempt or deferred, or results as make-up results."""

import pytest

NUMBERED = [["学号", "姓名", "性别", "50米"], [1, "甲", "男", 9.9], [2, "乙", "男", 7.5]]


@pytest.mark.parametrize(
    ("first", "second", "year"),
    [
        ("高一1班", "2026年高一1班补测", None),
        ("2026年高一1班", "高一1班补测", 2026),
        ("2026年高一1班", "2027年高一1班补测", 2026),
    ],
)
def test_a_make_up_sheet_belongs_to_the_year_of_the_test_that_it_repeats(first, second, year, book, read):
    files = book(NUMBERED, f"{first}.xlsx"), book([NUMBERED[0], [1, "甲", "男", 8.1]], f"{second}.xlsx")
    assert read(files, "name", "sprint_50m", "year") == [("甲", 8.1, year), ("乙", 7.5, year)]


def test_an_undated_row_beside_a_dated_one_is_flagged_under_a_roll_number_too(book, problems):
    other = [["学号", "姓名", "性别", "身高"], [1, "甲", "男", 170]]
    files = book(NUMBERED, "2026年高一1班.xlsx"), book(other, "高一1班.xlsx"), book(NUMBERED, "2026年高一2班.xlsx")
    files += (book([NUMBERED[0], [1, "甲", "男", 8.0]], "2026年高一3班.xlsx"),)
    assert ("A2", "undated", "") in problems(files, "check")


def test_a_line_among_the_students_may_start_the_make_up_results(read):
    assert read([*NUMBERED, ["补测成绩"], [1, "甲", "男", 8.1]], "sprint_50m") == [8.1, 7.5]


@pytest.mark.parametrize(
    ("sheet", "status"), [("免测名单", "exempt"), ("缓测学生", "deferred"), ("免测申请名单", "incomplete")]
)
def test_a_list_of_exempt_students_marks_them(sheet, status, read):
    sheets = {"成绩": NUMBERED, sheet: [["学号", "姓名", "原因"], [2, "乙", "骨折"]]}
    assert read(sheets, "status") == ["incomplete", status]


def test_a_name_that_mentions_exemptions_marks_no_one_who_has_results(read):
    assert read(NUMBERED, "status", name="高一成绩及免测名单.xlsx") == ["incomplete"] * 2
    assert read([*NUMBERED, ["免测名单"], [3, "丙", "男"]], "status") == ["incomplete", "incomplete", "exempt"]


@pytest.mark.parametrize(
    "line",
    [
        "应测45人 实测45人 免测0人",
        "高一1班（免测2人）",
        "孙浩、周涛免测",
        "红色为免测",
        "体测成绩（含免测、缓测）",
        "免测、缓测名单",
    ],
)
def test_a_count_or_note_that_mentions_a_mark_gives_it_to_nobody(line, read):
    assert read([[line], ["姓名", "性别", "身高"], ["甲", "男", 170]], "status") == ["incomplete"]


@pytest.mark.parametrize("between", [[["孙浩 免测"], [], ["高一2班"]], [["免测名单："], ["高一2班"]]])
def test_one_classs_footer_does_not_mark_the_next(between, read):
    assert read([*NUMBERED[:2], *between, NUMBERED[0], NUMBERED[2]], "status") == ["incomplete"] * 2


def test_a_list_of_the_exempt_ends_where_results_begin(read, problems):
    rows = [["免测名单"], ["学号", "姓名", "性别", "身高"], [3, "丙", "男", 170], [], *NUMBERED]
    assert read(rows, "status") == ["exempt", "incomplete", "incomplete"]
    assert problems(rows, "check") == [("A6", "mark_unused", "")]


@pytest.mark.parametrize(
    "line", [["应测：45", "免测："], ["（不包括免测学生）"], ["补测时间：11月5日"], ["缺考学生下周补测"]]
)
def test_a_label_or_a_reminder_marks_nobody(line, read):
    assert read([line, ["性别", "身高"], ["男", 170]], "exempt", "make_up") == [(False, False)]


def test_the_one_word_among_the_students_starts_the_make_up_results(read):
    assert read([*NUMBERED, ["补测"], [1, "甲", "男", 8.1]], "sprint_50m") == [8.1, 7.5]
