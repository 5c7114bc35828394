"""Tables as teachers lay them out. Whatever stands around the students, exactly the students are read."""

import datetime

import pytest

import fitness

HEADER = ["姓名", "性别", "身高", "体重", "50米"]
A, B, C = ["甲", "男", 170, 60, 7.5], ["乙", "女", 160, 50, 8.5], ["丙", "男", 180, 70, 7.0]
COLUMNS = ("name", "sex", "height", "weight", "sprint_50m")
STUDENTS = [("甲", "M", 170, 60, 7.5), ("乙", "F", 160, 50, 8.5), ("丙", "M", 180, 70, 7.0)]


def numbered(rows):
    return [[number, *row] for number, row in enumerate(rows, 1)]


LAYOUTS = {
    "titles and notes above": [
        ["体测成绩"],
        ["注：男生测1000米，女生测800米。"],
        ["说明：女生不测引体向上"],
        [],
        HEADER,
        A,
        B,
        C,
    ],
    "labels above": [["学校：", "示例中学", "班级：", "3班", "姓名："], ["应到", 45, "实到", 43], HEADER, A, B, C],
    "indented": [[], [], *(["", "", *row] for row in (HEADER, A, B, C))],
    "footers": [
        HEADER,
        A,
        B,
        C,
        [],
        ["测试教师：王老师", "", "日期：2026年10月12日"],
        ["注：以上成绩已核对"],
        ["第1页"],
    ],
    "a signature in the name column": [
        ["序号", *HEADER],
        *numbered([A, B, C]),
        ["记录人：", "王小明", "", datetime.date(2026, 10, 1)],
    ],
    "averages": [
        HEADER,
        A,
        B,
        C,
        ["平均", "", 170, 60, 7.7],
        ["最 高", "", 180, 70, 7],
        ["男生平均值", "男", 175, 65, 7.2],
    ],
    "an English average": [HEADER, A, B, C, ["Average", "", 170, 60, 7.7], ["Max", "", 180, 70, 8.5], ["Total: 3"]],
    "an unlabelled average": [HEADER, A, B, C, ["", "", 170, 60, 7.67]],
    "counts and limits": [
        HEADER,
        A,
        B,
        C,
        *([label, "", 170, 60, 7] for label in ("优秀", "不及格", "未测人数", "及格标准", "参考值", "权重", "总分")),
    ],
    "side by side under different words": [[*HEADER, "学生姓名", *HEADER[1:]], [*A, *C], B],
    "a head count": [HEADER, A, B, C, ["共3人"], ["应到：", "", 45, "实到：", 43]],
    "a summary table below": [HEADER, A, B, C, [], ["班级", "人数", "身高", "体重"], ["1班", 3, 170, 60]],
    "a summary by sex below": [
        HEADER,
        A,
        B,
        C,
        [],
        ["统计"],
        ["性别", "平均身高", "平均体重"],
        ["男", 175, 65],
        ["女", 160, 50],
    ],
    "statistics beside": [[*HEADER, "", "项目", "平均值"], [*A, "", "身高", 170], [*B, "", "体重", 60], C],
    "statistics right beside": [
        [*HEADER, "统计", ""],
        [*A, "平均身高", 170],
        [*B, "合计", 3],
        C,
        ["", "", "", "", "", "最高", 9],
    ],
    "statistics beside, under the same headers": [[*HEADER, "", "", "身高", "体重"], [*A, "", "平均", 170, 60], B, C],
    "statistics beside, lower down": [HEADER, [*A, "", "身高", "体重", "50米"], [*B, "", 170, 60, 7.7], C],
    "statistics right beside, lower down": [
        HEADER,
        A,
        [*B, "身高", "体重", "50米", "跳远", "肺活量"],
        [*C, 170, 60, 7.7, 200, 3000],
    ],
    "an empty column inside": [[*row[:3], "", *row[3:]] for row in (HEADER, A, B, C)],
    "empty rows inside": [HEADER, [], A, [], [], B, [" ", " "], C],
    "a repeated header": [HEADER, A, HEADER, B, [], HEADER, C],
    "columns that change": [HEADER, A, B, HEADER[::-1], C[::-1]],
    "side by side": [[*HEADER, "", *HEADER], [*A, "", *C], B],
    "side by side with no gap": [["序号", *HEADER, "序号", *HEADER], [1, *A, 3, *C], [2, *B, 4]],
    "a row of units": [HEADER, ["", "", "cm", "kg", "秒"], A, B, C],
    "a header in two languages": [HEADER, ["Name", "Sex", "Height", "Weight", "50 m"], A, B, C],
    "a line of dashes in the header": [
        ["姓名", "性别", "形态", "", "50米"],
        ["", "", "-", "-", "-"],
        ["", "", "身高", "体重"],
        A,
        B,
        C,
    ],
    "groups above": [["基本信息", "", "身体形态", "", "身体素质"], HEADER, A, B, C],
    "groups in a merged header": [["姓名", "性别", "身高体重", "", "速度"], ["", "", "身高", "体重", "50米"], A, B, C],
    "only the name merged": [["姓名", "基本情况", "", "", "项目"], ["", "性别", "身高", "体重", "50米"], A, B, C],
    "results and points": [
        ["姓名", "性别", "身高", "体重", "50米", "", ""],
        ["", "", "", "", "得分", "成绩", "等级"],
        *([*row[:4], 78, row[4], "及格"] for row in (A, B, C)),
    ],
    "points under the same headers": [
        ["", "", "成绩", "", "", "得分"],
        [*HEADER, "50米"],
        *([*row, 85] for row in (A, B, C)),
    ],
    "points called 成绩": [[*HEADER, "50米成绩"], [*A, 80], [*B, 76], [*C, 100]],
    "attempts and the best": [
        [*HEADER[:4], "50米第一次", "50米第二次", "50米最好成绩"],
        *([*row[:4], 9.9, row[4], row[4]] for row in (A, B, C)),
    ],
    "an instruction row": [
        HEADER,
        ["必填", "男/女", "单位：厘米，如170.5", "单位：千克", "保留一位小数，如8.5"],
        A,
        B,
        C,
    ],
    "a short instruction row": [
        HEADER,
        ["请填写真实姓名", "填男或女", "保留1位小数", "保留1位小数", "精确到0.1"],
        A,
        B,
        C,
    ],
    "an example row": [HEADER, ["例：张三", "男", 171, 61, 7.1], A, B, C],
    "an example in the first column": [["序号", *HEADER], ["示例", "张三", "男", 171, 61, 7.1], *numbered([A, B, C])],
    "an example by its remark": [[*HEADER, "备注"], ["张三", "男", 171, 61, 7.1, "此行为示例，请删除"], A, B, C],
    "numbered empty rows": [["序号", *HEADER], *numbered([A, B, C, [], [], []])],
    "empty roll numbers": [["学号", *HEADER], *numbered([A, B, C, [], []])],
    "empty rows with their class": [["班级", *HEADER], *(["1班", *row] for row in (A, B, C, [], []))],
    "empty rows with a formula's zeros": [
        ["序号", *HEADER],
        *numbered([A, B, C, ["", "", 0, 0, 0], ["", "", 0, 0, 0]]),
    ],
    "a row for each event": [
        ["姓名", "性别", "项目名称", "成绩"],
        *([*row[:2], event, value] for row in (A, B, C) for event, value in zip(HEADER[2:], row[2:], strict=True)),
    ],
    "a row for each event, the name written once": [
        ["姓名", "性别", "项目", "成绩", "单位", "得分"],
        *(
            [*(row[:2] if event == "身高" else ["", ""]), event, value, unit, 80]
            for row in (A, B, C)
            for event, value, unit in zip(HEADER[2:], [row[2], row[3] * 2, row[4]], ["厘米", "斤", "秒"], strict=True)
        ),
    ],
    "a sheet for each": {"一": [HEADER, A], "二": [HEADER, B, C], "空": []},
    "an instructions sheet": {
        "填表说明": [["说明"], ["身高", "单位厘米"], ["体重", "单位千克"], ["姓名", "必填"]],
        "成绩": [HEADER, A, B, C],
    },
    "a staff sheet": {"教师": [["姓名", "电话"], ["王老师", 13800000000]], "成绩": [HEADER, A, B, C]},
    "a sheet of other figures": {"成绩": [HEADER, A, B, C], "器材": [["甲类", "乙类", "丙类"], [1, 2, 3], [4, 5, 6]]},
    "a scoring table's sheet": {
        "成绩": [HEADER, A, B, C],
        "标准": [
            ["得分", "50米", "立定跳远"],
            *([100 - 5 * step, 7 + step / 10, 260 - 5 * step] for step in range(10)),
        ],
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_exactly_the_students_are_read(layout, read, problems):
    assert read(LAYOUTS[layout], *COLUMNS) == STUDENTS
    assert problems(LAYOUTS[layout]) == []


def test_every_row_is_accounted_for(book):
    rows = [["高一体测"], HEADER, A, B, [], C, ["平均", "", 170, 60, 7.7], ["测试教师："]]
    assert fitness.load(book(rows)).reading.tallies["高一.xlsx"] == (3, 2, 2, 0)


@pytest.mark.parametrize(
    "name", ["王平均", "Max", "张*三*", "<b>x</b>", "![](x)", "a/../b", "#x", "高一鸣", "李亚男", "高大一", "如", "Sum"]
)
@pytest.mark.parametrize("results", [[170, 60, 7.5], []])
def test_no_name_is_taken_for_a_note(name, results, read):
    assert read([HEADER, [name, "男", *results], B, C, A, [name, "男", *results]], "name") == [
        name,
        "乙",
        "丙",
        "甲",
        name,
    ]


def test_an_absent_student_with_only_a_name_is_kept(read):
    rows = [["姓名", "身高", "50米"], ["李亚男"], ["甲", 170, 7.5], ["高一鸣"], ["乙", 171, 7.6], ["丁"]]
    assert read(rows, "name", "sex", "grade", name="初二女生.xlsx") == [
        (name, "F", "j2") for name in ("李亚男", "甲", "高一鸣", "乙", "丁")
    ]


def test_results_with_no_name_are_kept_and_flagged(read, problems):
    rows = [HEADER, A, ["", "女", 161, 51, 8.1], C]
    assert read(rows, "height") == [170, 161, 180]
    assert problems(rows, "check") == [("A3", "no_name", "")]


def test_titles_among_the_rows_change_the_class(read):
    rows = [HEADER, ["初一(1)班"], A, ["初二(2)班"], B, C]
    assert read(rows, "grade", "class_name") == [("j1", "1班"), ("j2", "2班"), ("j2", "2班")]


def test_a_title_keeps_only_what_is_wider_than_what_it_says(read):
    header, row = ["姓名", "身高"], ["甲", 160]
    rows = [["2026学年 初一(1)班 男生"], header, row, ["女生"], header, row, ["初一(2)班"], header, row]
    assert read(rows, "year", "grade", "class_name", "sex") == [
        (2026, "j1", "1班", "M"),
        (2026, "j1", "1班", "F"),
        (2026, "j1", "2班", None),
    ]


def test_tables_side_by_side_have_their_own_titles(read):
    rows = [
        ["初三(2)班体测"],
        ["男生", "", "", "女生"],
        ["姓名", "身高", "", "姓名", "身高"],
        ["甲", 170, "", "乙", 160],
    ]
    assert read(rows, "name", "sex", "grade") == [("甲", "M", "j3"), ("乙", "F", "j3")]


def test_a_class_written_once_holds_for_its_group(read):
    rows = [["班级", *HEADER], ["1班", *A], ["", *B], ["", *C], ["", *A], ["2班", *A], ["", *B], ["", *C], ["", *A]]
    assert read(rows, "class_name") == ["1班"] * 4 + ["2班"] * 4


def test_merged_cells_hold_for_their_rows_but_a_result_is_never_copied(book, read):
    def merge(workbook):
        for cells in ("B2:B3", "C2:C3"):
            workbook.active.merge_cells(cells)

    path = book([HEADER, A, ["丁", "", "", 65, 7.2], B], edit=merge)
    assert read((path,), "sex", "height") == [("M", 170), ("M", None), ("F", 160)]


def test_hidden_rows_are_read_and_hidden_sheets_are_named(book, read, problems):
    def hide(workbook):
        workbook["今年"].row_dimensions[3].hidden = True
        workbook["去年"].sheet_state = "hidden"

    path = book({"今年": [HEADER, A, B], "去年": [HEADER, C]}, edit=hide)
    assert read((path,), "name") == ["甲", "乙"]
    assert (None, "hidden_sheet", "") in problems((path,), "note")


def test_a_formula_with_no_saved_value_is_a_problem(problems):
    rows = [[*HEADER, "BMI"], [*A[:4], "=7+0.5", "=D2/C2"], B, [*C[:2], "#DIV/0!", 70, "=1+6"]]
    assert problems(rows) == [
        ("E2", "unsaved_formula", ""),
        ("C4", "unreadable_result", ""),
        ("E4", "unsaved_formula", ""),
    ]


def test_minutes_and_seconds_in_two_columns(read):
    rows = [
        ["姓名", "性别", "1000米", ""],
        ["", "", "分", "秒"],
        ["甲", "男", 4, 3],
        ["丙", "男", 3, 50],
        ["丁", "男", "缺考"],
    ]
    assert read(rows, "run_1000m") == [243, 230, None]


def test_each_sexs_column_under_one_event(read):
    rows = [
        ["姓名", "性别", "耐力跑", "", "力量", ""],
        ["", "", "男", "女", "男", "女"],
        ["甲", "男", 4.1, "", 9],
        ["乙", "女", "", 3.5, "", 40],
    ]
    assert read(rows, "run_1000m", "run_800m", "pull_ups", "sit_ups") == [(250, None, 9, None), (None, 230, None, 40)]


def test_a_sheet_for_each_event(read):
    sheets = {
        "名单": [["学号", "姓名", "性别"], [2026001, "甲", "男"]],
        "50米跑": [["学号", "姓名", "成绩"], [2026001, "甲", 7.5]],
        "二": [["高一立定跳远成绩"], ["学号", "成绩"], [2026001, 230]],
        "1500米": [["学号", "成绩"], [2026001, 6.1]],
    }
    assert read(sheets, "name", "sprint_50m", "standing_jump", "run_1000m") == [("甲", 7.5, 230, None)]


def test_a_sheet_with_no_header_is_asked_about_and_read_by_the_answer(book, read):
    with pytest.raises(fitness.UnusableInputError, match=r"没有表头.*--columns national"):
        fitness.load(book([A, B, C]))
    letters = dict(zip("ABCDE", ["姓名", "sex", "height", "体重", "50米"], strict=True))
    assert read([["体测"], A, B, C], *COLUMNS, map=letters) == STUDENTS


def test_unknown_headers_are_asked_about_and_read_by_the_answer(book, read):
    rows = [["人", "类", "长", "重", "速"], A, B, C]
    with pytest.raises(fitness.UnusableInputError, match="没有认得出的成绩列"):
        fitness.load(book(rows))
    assert read(rows, *COLUMNS, map=dict(zip(rows[0], COLUMNS, strict=True))) == STUDENTS
    assert read(rows, *COLUMNS, map=dict(zip("ABCDE", COLUMNS, strict=True))) == STUDENTS
    assert read(rows, *COLUMNS, map=dict(zip("ABCDE", COLUMNS, strict=True)), header_row=1) == STUDENTS


def test_results_above_the_first_header_are_never_dropped(book):
    with pytest.raises(fitness.UnusableInputError, match="没有表头"):
        fitness.load(book([[*A, 4000, 230], [*B, 3000, 180], [*HEADER, "肺活量", "跳远"], [*C, 4100, 240]]))


def test_the_national_order_leaves_a_sheet_with_a_header_alone(cases, book, read):
    assert len(read((cases / "no_header.xlsx", book([HEADER, A, B, C])), "name", columns="national")) == 28


def test_a_column_that_is_not_understood_is_named(problems, read):
    rows = [[*HEADER, "1500米", "鞋码", "三级跳远"], [*A, 6.1, 42, 700]]
    assert [each[:2] for each in problems(rows, "note") if each[0]] == [
        ("F1", "outside_column"),
        ("G1", "unknown_column"),
        ("H1", "outside_column"),
    ]
    assert read(rows, "run_1000m", "standing_jump") == [(None, None)]


def test_attempts_with_no_best_are_asked_about(book, read):
    rows = [["姓名", "性别", "跳远1", "跳远", "跳远"], *([name, "男", 1, 200, 210] for name in "甲乙丙丁")]
    with pytest.raises(fitness.UnusableInputError, match="哪一列不读取"):
        fitness.load(book(rows))
    assert read(rows, "standing_jump", map={"D": "ignore"}) == [210] * 4
