"""A school's own scoring table."""

import pytest

import fitness

STUDENTS = [["姓名", "性别", "引体向上", "1000米", "50米"], ["甲", "男", 12, "3'52", 7.1], ["乙", "男", 7, "4'31", 7.5]]
TABLE = [
    ["男引体", "", "男1000", ""],
    ["成绩", "分数", "成绩", "分数"],
    [10, 100, "4'00\"", 100],
    ["", 90, "4'10\"", 90],
    [6, 80, "4'20\"", 80],
    [4, 60, "4'30\"", 60],
]
COLUMNS = ("pull_ups_points", "pull_ups_bonus", "run_1000m_points", "run_1000m_bonus", "sprint_50m_points")
EXPECTED = [(100, 2, 100, 2, 100), (80, 0, 0, 0, 80)]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        [["高一评分表"], *TABLE],
        [*TABLE[:2], *TABLE[:1:-1]],
        [TABLE[0], *([row[1], row[0], row[3], row[2]] for row in TABLE[1:])],
        [
            ["高一男生"],
            ["得分", "引体向上", "1000米"],
            *([row[1], row[0], row[2]] for row in TABLE[2:]),
            ["注：本表自2026年起使用"],
        ],
    ],
)
def test_it_replaces_its_items_limits_and_bonus_counts_from_its_own_full_marks(table, book, read):
    assert read(STUDENTS, *COLUMNS, table=book(table, "评分表.xlsx")) == EXPECTED


def test_every_row_says_which_table_scored_it(book):
    scores = fitness.score(book(STUDENTS), table=book(TABLE, "评分表.xlsx"))
    assert scores["评分依据"].astype(str).str.contains("评分表.xlsx”（用于高一，").all()


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (3, 2, "4'40", "C4“4'40”.*顺序"),
        (4, 2, "4'05", "C5“4'05”.*顺序"),
        (4, 0, 12, "A5“12”.*顺序"),
        (4, 2, "4'2O", "C5“4'2O”"),
        (4, 1, 120, "B5“120”"),
        (0, 0, "男引休", "男引休"),
        (0, 0, "50米", "男女"),
    ],
)
def test_a_faulty_table_is_refused_naming_the_cell(row, column, value, message, book):
    table = [list(cells) for cells in TABLE]
    table[row][column] = value
    with pytest.raises(fitness.UnusableInputError, match=message):
        fitness.load(book(STUDENTS), table=book(table, "评分表.xlsx"))


def test_a_table_serves_only_the_grade_that_it_names(book, read):
    files = (book(STUDENTS), book(STUDENTS, "高二.xlsx"))
    with pytest.raises(fitness.UnusableInputError, match="没有写年级"):
        fitness.load(list(files), table=book(TABLE, "评分表.xlsx"))
    with pytest.raises(fitness.UnusableInputError, match="是初三的"):
        fitness.load(list(files), table=book(TABLE, "初三评分表.xlsx"))
    assert read(files, "pull_ups_points", table=book(TABLE, "高二评分表.xlsx")) == [80, 60, 100, 80]


def test_a_column_may_name_each_rows_grade_and_sex(book, read):
    table = [
        ["年级", "性别", "引体向上", "得分"],
        ["高一", "男", 10, 100],
        ["", "", 6, 80],
        ["高二", "男", 13, 100],
        ["", "", 7, 60],
    ]
    files = (book(STUDENTS), book(STUDENTS, "高二.xlsx"))
    assert read(files, "pull_ups_points", table=book(table, "评分表.xlsx")) == [100, 80, 60, 60]
    with pytest.raises(fitness.UnusableInputError, match="是高二的"):
        fitness.load(files[0], table=book([table[0], *table[3:]], "评分表.xlsx"))


def test_a_row_above_the_events_may_name_the_sex(book, read):
    table = [
        ["男生", "", "女生", ""],
        ["50米", "", "50米", ""],
        ["成绩", "分数"] * 2,
        [7.0, 100, 8.0, 100],
        [7.5, 60, 9.0, 60],
    ]
    assert read([*STUDENTS, ["丙", "女", "", "", 7.9]], "sprint_50m_points", table=book(table, "表.xlsx")) == [
        60,
        60,
        100,
    ]


@pytest.mark.parametrize(
    "table",
    [
        [["分数", "男50米"], ["100分", 7.1], ["60分", 7.5]],
        [["分数", "男50米"], [100, "≤7.1"], [60, "≤7.5"], [0, ">7.5"]],
        [
            ["分值", "男生", "", "女生", ""],
            ["", "50米", "跳远", "50米", "跳远"],
            [100, 7.1, 250, 8, 200],
            [60, 7.5, 200, 9, 150],
        ],
        [
            ["男生评分标准", "", "", "女生评分标准"],
            ["分数", "50米", "", "分数", "50米"],
            [100, 7.1, "", 100, 8],
            [60, 7.5, "", 60, 9],
        ],
    ],
)
def test_a_table_typed_from_a_printed_one(table, book, read):
    assert read(STUDENTS, "sprint_50m_points", table=book(table, "评分表.xlsx")) == [100, 60]


def test_a_table_that_is_not_out_of_100_is_refused(book):
    with pytest.raises(fitness.UnusableInputError, match=r"A2“20”.*不像百分制"):
        fitness.score(book(STUDENTS), table=book([["分数", "男50米"], [20, 7.1], [12, 7.5]], "评分表.xlsx"))
