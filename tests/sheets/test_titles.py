"""What titles and names above a table say of its students, and what they do not."""

import pytest

HEADER = ["姓名", "身高", "体重", "50米"]
A, B = ["甲", 170, 60, 7.5], ["乙", 160, 50, 8.5]
NUMBERED = [["学号", "姓名", "性别", "50米"], [1, "甲", "男", 9.9], [2, "乙", "男", 7.5]]


@pytest.mark.parametrize(
    "title",
    [
        ["高二1班女生（20人）"],
        ["高二女生800米"],
        ["高二女生："],
        ["高二女生汇总"],
        ["高二女生跑步成绩"],
        ["高二女生体测成绩 制表：王老师"],
        ["班级：", "高二1班女生", "人数：", 44],
        ["高二女生", "体育教师：", "高一鸣"],
    ],
)
@pytest.mark.parametrize("header_again", [True, False])
def test_a_second_title_replaces_the_first(title, header_again, read):
    rows = [["高一男生"], HEADER, A, title, *[HEADER] * header_again, B]
    assert read(rows, "name", "sex", "grade", name="a.xlsx") == [("甲", "M", "s1"), ("乙", "F", "s2")]


@pytest.mark.parametrize(
    "lines",
    [
        [["体育教师：王亚男"]],
        [["体育教师：", "王亚男"]],
        [["李胜男老师"]],
        [["女生800米"], ["男生1000米"]],
        [["男生平均", 170, 60, 7.5]],
        [["班主任：", "高三宝"]],
    ],
)
def test_a_teachers_name_an_instruction_and_a_mean_are_no_titles(lines, read):
    assert read([*lines, HEADER, B], "sex", "grade", name="高一女生.xlsx") == [("F", "s1")]


def test_a_title_may_name_the_one_event(read):
    rows = [["高一男生1000米成绩"], ["姓名", "成绩"], ["甲", 4.13]]
    assert read(rows, "sex", "grade", "run_1000m", name="a.xlsx") == [("M", "s1", 253)]


def test_a_header_may_give_the_sex(read):
    rows = [["男生姓名", "50米", "女生姓名", "50米"], ["甲", 7.5, "乙", 8.5]]
    assert read(rows, "name", "sex", "sprint_50m") == [("甲", "M", 7.5), ("乙", "F", 8.5)]


def test_a_title_may_give_the_weights_unit(read):
    assert read([["高一男生 单位：厘米、斤"], HEADER, ["甲", 180, 110, 7.5]], "weight") == [55]
    assert read([["高一男生 单位：厘米、公斤"], HEADER, ["甲", 180, 110, 7.5]], "weight") == [110]


@pytest.mark.parametrize(
    ("values", "options", "grades"),
    [
        ([22, 23], {"stage": "university", "year": 2024}, ["u3", "u2"]),
        ([23, 24, 25], {"stage": "senior", "year": 2025}, ["s3", "s2", "s1"]),
        ([22, 23], {}, ["j2", "j3"]),
        ([10, 11, 12], {}, ["s1", "s2", "s3"]),
        ([11, 12, 41], {"stage": "university"}, ["p1", "p2", "u1"]),
    ],
)
def test_a_grade_columns_numbers_are_read_together(values, options, grades, read):
    rows = [["姓名", "性别", "年级", "50米"], *([f"生{value}", "男", value, 8] for value in values)]
    assert read(rows, "grade", name="a.xlsx", **options) == grades


@pytest.mark.parametrize("school", ["大学城一小", "学院路二小", "大学路小学"])
def test_a_school_named_for_its_street_is_no_university(school, read):
    assert read([[f"{school}二年级男生"], HEADER, ["甲", 125, 25, 10]], "grade", name="a.xlsx") == ["p2"]


@pytest.mark.parametrize(
    "names",
    [
        ("高一(1)", "高一(2)"),
        ("高一1", "高一2"),
        ("101", "102"),
        ("七(1)", "七(2)"),
        ("高一甲班", "高一乙班"),
        ("大一会计1班", "大一金融1班"),
        ("一中高一1班", "二中高一1班"),
        ("实验一小三年级", "实验二小三年级"),
        ("育才高中高一", "明德高中高一"),
    ],
)
def test_children_who_share_a_roll_number_are_kept_apart_by_their_sheets_names(names, read):
    sheets = {
        name: [["学号", "性别", event], [1, "男", 150]] for name, event in zip(names, ("身高", "跳远"), strict=True)
    }
    assert read(sheets, "height", "standing_jump", name="a.xlsx", grade="高一") == [(150, None), (None, 150)]


@pytest.mark.parametrize("names", [("高一室内1班", "高一室外1班"), ("秋季高中体测", "男生高一中长跑")])
def test_other_words_in_a_name_are_no_class_or_school(names, read):
    sheets = {
        name: [["学号", "性别", event], [1, "男", 150]] for name, event in zip(names, ("身高", "跳远"), strict=True)
    }
    assert read(sheets, "height", "standing_jump") == [(150, 150)]


@pytest.mark.parametrize("title", ["北师大二实验体测", "期初二次测试", "期初一次测试", "人大三亚学校体测"])
def test_a_grade_inside_another_word_is_none(title, read):
    assert read([[title], *NUMBERED], "grade") == ["s1", "s1"]


def test_a_title_outranks_the_files_name_and_says_so(read, problems):
    assert read([["高二"], *NUMBERED], "grade") == ["s2", "s2"]
    assert problems([["高二"], *NUMBERED], "check") == [(None, "disputed", "")]
    assert problems([["高一"], *NUMBERED], "check") == []


@pytest.mark.parametrize(
    "rows",
    [
        [["男生"], [*HEADER, "", "女生"], A, [*[""] * 5, *HEADER], [*[""] * 5, *B]],
        [[*[""] * 5, "男生"], [*[""] * 5, *HEADER], ["女生", *[""] * 4, *A], HEADER, B],
        [["男生"], ["序号", *HEADER], [1, *A], ["女生", *HEADER], [1, *B]],
        [["男生"], HEADER, A, ["注：以下为女生"], B],
    ],
)
def test_girls_do_not_take_the_boys_title(rows, read):
    assert read(rows, "name", "sex") == [("甲", "M"), ("乙", "F")]


def test_a_class_in_brackets_divides_the_students(read):
    assert read([["1班"], *NUMBERED[:2], ["(2)班"], NUMBERED[2]], "class_name") == ["1班", "2班"]


@pytest.mark.parametrize(
    "title",
    [
        ["二、高二女生"],
        ["2、高二女生成绩"],
        ["表2 高二女生"],
        ["高二理科1班女生记录表"],
        ["2026-2027学年高二级1班女生"],
        ["高二女生体测成绩。"],
        ["高二女生体测数据导出"],
        ["高二1班女生 不测引体向上"],
        ["Grade 11 girls Class 1"],
        ["高二女生", "", "班主任", "王强"],
    ],
)
@pytest.mark.parametrize("number", [[], ["学号"]])
def test_a_later_title_is_no_student_and_is_not_passed_over(title, number, read):
    header, first, second = [*number, *HEADER], [*["20260001"] * len(number), *A], [*["20260002"] * len(number), *B]
    rows = [["高一男生"], header, first, [], title, header, second]
    assert read(rows, "name", "sex", "grade", name="a.xlsx") == [("甲", "M", "s1"), ("乙", "F", "s2")]


@pytest.mark.parametrize("title", ["高二级", "高二级部", "高二部体测", "高二中长跑成绩", "高二学期体测"])
def test_a_grade_may_run_into_the_next_word(title, read):
    assert read([[title], *NUMBERED], "grade", name="a.xlsx") == ["s2", "s2"]


@pytest.mark.parametrize("title", [["高一男生体测"], ["高一1班男生", "", "", "测试日期：2026.10.12"]])
def test_a_title_holds_for_both_halves_of_one_list(title, read):
    assert read([title, [*HEADER, "", *HEADER], [*A, "", *B]], "sex", "grade", name="a.xlsx") == [("M", "s1")] * 2


@pytest.mark.parametrize(
    "note", ["王芳已转入高二3班", "休学：王芳（原高二3班）", "测试地点：高三操场", "女生另见下页", "其中女生3人请假"]
)
def test_a_note_under_one_table_is_not_the_next_ones_title(note, read):
    rows = [["高一男生"], HEADER, A, [note], [], HEADER, B]
    assert read(rows, "name", "sex", "grade", name="a.xlsx") == [("甲", "M", "s1"), ("乙", "M", "s1")]


def test_a_wordy_line_that_changes_the_grade_is_flagged(problems):
    def flagged(line):
        return problems([["高一男生"], HEADER, A, [line], HEADER, B], "check", name="a.xlsx")

    assert flagged("王芳跟高二男生一起跑") == [(None, "disputed", "")]
    assert flagged("高二男生体测成绩") == []


def test_a_remark_in_a_name_leaves_it_a_student(read):
    rows = [["高一男生"], HEADER, ["王明（转高二3班）"], A]
    assert read(rows, "name", "grade", name="a.xlsx") == [("王明（转高二3班）", "s1"), ("甲", "s1")]


@pytest.mark.parametrize("title", ["实验小学5月体测", "实验小学二〇二五年体测", "实验小学二校区", "实验小学1-6班体测"])
def test_a_numeral_after_a_schools_name_is_no_grade(title, read):
    assert read([[title], ["性别", "身高"], ["男", 130]], "grade", name="三年级.xlsx") == ["p3"]


def test_a_class_may_have_a_leading_zero(read):
    assert read([["育才中学高二01班"], *NUMBERED[:2]], "grade", "class_name", name="a.xlsx") == [("s2", "1班")]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("初二2班（请假2人）", ("M", "j2", "2班")),
        ("初二(2)班男生，共40人，请假1人", ("M", "j2", "2班")),
        ("初二2班（张三转出）", ("M", "j2", "2班")),
        ("女生成绩（请假2人）", ("F", "j1", "1班")),
        ("女生（请假2人）", ("F", "j1", "1班")),
        ("女生，另见下页", ("M", "j1", "1班")),
        ("八.2班", ("M", "j2", "2班")),
        ("八-2班", ("M", "j2", "2班")),
        ("（八）年级（2）班", ("M", "j2", "2班")),
        ("__八__年级__2__班", ("M", "j2", "2班")),
        ("二、2班", ("M", "j1", "2班")),
        ("702班", ("M", "j1", "702班")),
        ("八、2班", ("M", None, "2班")),
        ("801班", ("M", None, "801班")),
        ("8(1)班", ("M", "j2", "1班")),
        ("八1", ("M", "j2", "1班")),
        ("八年级1班（原七年级1班）", ("M", "j2", "1班")),
        ("8-2班", ("M", "j2", "2班")),
    ],
)
def test_a_later_class_takes_the_grade_above_only_where_its_title_allows(title, expected, read):
    rows = [["七年级1班"], HEADER, A, [], [title], HEADER, B]
    assert read(rows, "sex", "grade", "class_name", name="男生.xlsx")[1] == expected


@pytest.mark.parametrize(("title", "grade"), [("高2026级1班", "s1"), ("初2025级1班", "j2")])
def test_a_year_of_entry_may_carry_its_stage(title, grade, read):
    assert read([[f"{title} 2026年10月体测"], *NUMBERED[:2]], "grade", name="a.xlsx") == [grade]


def test_one_child_under_two_spellings_of_the_class_is_flagged(book, problems):
    def flagged(event):
        other = [["学号", "姓名", "性别", "班级", event], [1, "甲", "男", "101", 8]]
        return problems((book(NUMBERED, "高一1班.xlsx"), book(other, "高一室内.xlsx")), "check")

    assert flagged("坐位体前屈") == [("A2", "perhaps_one", "")]
    assert flagged("50米") == []


@pytest.mark.parametrize(("first", "second", "grade"), [("三年级1班", "401班", None), ("高一305班", "306班", "s1")])
def test_a_classs_code_may_be_a_serial_number(first, second, grade, read):
    assert read([[first], HEADER, A, [second], HEADER, B], "grade", name="男生.xlsx")[1] == grade


@pytest.mark.parametrize("note", ["七年级，九年级另见附表", "九年级（另表）不用填", "三年级（含）以上须测仰卧起坐"])
def test_a_note_about_other_grades_does_not_outrank_the_title(note, read):
    assert read([["八年级1班体测成绩"], [note], *NUMBERED[:2]], "grade", name="a.xlsx") == ["j2"]


@pytest.mark.parametrize("classes", [("3(1)班", "4(1)班"), ("301", "401"), ("三1", "四1")])
def test_a_column_of_classes_may_show_their_grades(classes, read):
    rows = [["班级", "性别", "身高"], *([each, "男", 135] for each in classes)]
    assert read(rows, "grade", name="a.xlsx") == ["p3", "p4"]


@pytest.mark.parametrize(
    ("title", "header", "cell"),
    [("2026年", "学年学期", "2025-2026-1"), ("2026年", "测试日期", "2026-04-20"), ("2026年上半年", "备注", "")],
)
def test_a_spring_test_belongs_to_the_school_year_before(title, header, cell, read):
    rows = [[f"示例大学{title}体测"], ["年级", "性别", "身高", header], ["2024级", "男", 170, cell]]
    assert read(rows, "year", "grade", name="a.xlsx") == [(2025, "u2")]


def test_a_date_alone_does_not_keep_a_file_from_merging(book, read):
    dated = book([["学号", "姓名", "身高", "测试日期"], [1, "甲", 170, "2026-10-20"]], "高一室内.xlsx")
    assert read((book(NUMBERED[:2]), dated), "height", "sprint_50m") == [(170, 9.9)]


def test_each_major_may_number_its_own_classes(read):
    header, boy = ["学号", "性别", "身高"], [1, "男", 170]
    rows = [["专业", "班级", *header], ["英语", "1班", *boy], ["会计", "1班", *boy]]
    sheets = {"英语1班": [header, boy], "会计1班": [header, boy]}
    for content in (rows, sheets):
        assert read(content, "class_name", name="大一.xlsx") == ["英语1班", "会计1班"]
