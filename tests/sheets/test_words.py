"""Headers, sexes, grades, classes, years, numbers and remarks, however they are spelled."""

import csv
import datetime
from pathlib import Path

import pytest

import fitness
from fitness.language import LANGUAGES, label
from fitness.sheets.context import context_in, read_class, read_grade, read_year
from fitness.sheets.vocabulary import RESULT_FIELDS, meaning
from fitness.standard.grades import GRADES
from fitness.standard.items import MEASURES

SPELLINGS = list(csv.DictReader((Path(__file__).with_name("cases") / "spellings.csv").open(encoding="utf-8-sig")))
# Our fields for the list's, where they differ. The values settle the second of each.
OURS = {
    "student_id": {"student_id", "national_id", "serial"},
    "entry_year": {"grade"},
    "class": {"class_name"},
    "remark": {"remark", "exempt"},
    "strength": {"strength", "maybe_strength"},
    "long_run": {"long_run", "endurance"},
    "computed": {"computed", "statistic", "height_weight", "result"},
    "other": {"other", "outside", "event", "result", "ethnicity"},
}


@pytest.mark.parametrize("line", SPELLINGS, ids=lambda line: line["spelling"])
def test_headers_seen_in_public_sheets(line):
    found = meaning(line["spelling"])
    assert ("computed" if "points" in found.qualifiers else found.field) in OURS.get(line["field"], {line["field"]})
    if line["unit"] and line["field"] != "computed":
        assert found.unit == line["unit"]


@pytest.mark.parametrize(
    ("header", "field", "unit"),
    [
        ("立定跳遠（釐米）", "standing_jump", "cm"),
        ("坐位體前屈", "sit_and_reach", ""),
        ("５０Ｍ", "sprint_50m", ""),
        (" 肺 活\n量 ", "vital_capacity", ""),
        ("HEIGHT [m]", "height", "m"),
        ("height_cm", "height", "cm"),
        ("身高/cm", "height", "cm"),
        ("体重（斤）", "weight", "jin"),
        ("体重/公斤", "weight", "kg"),
        ("Sit & Reach", "sit_and_reach", ""),
        ("1-min sit-ups", "sit_ups", ""),
        ("50m dash (sec)", "sprint_50m", "s"),
        ("800米（分·秒）", "run_800m", "min.sec"),
        ("1000米(以秒为单位)", "run_1000m", "s"),
        ("长跑（3'25 输入325）--数字", "long_run", "mmss"),
        ("长跑(4分10秒填250)", "long_run", "s"),
        ("耐力跑(800/1000米)", "long_run", ""),
        ("力量(引体向上)", "pull_ups", ""),
        ("引体向上(男)/仰卧起坐(女)", "strength", ""),
        ("男1000米/女800米", "long_run", ""),
        ("引体向上或仰卧起坐(个)", "strength", "count"),
        ("50米×8往返跑", "shuttle_50x8", ""),
        ("往返跑(50米×8)", "shuttle_50x8", ""),
        ("跳绳（次/分钟）", "rope_skipping", "count"),
        ("1.身高", "height", ""),
        ("身高（cm）*", "height", "cm"),
        ("肺活量(15%)", "vital_capacity", ""),
    ],
)
def test_headers_that_a_teacher_would_type(header, field, unit):
    assert meaning(header)[:2] == (field, unit)
    assert "points" not in meaning(header).qualifiers


@pytest.mark.parametrize(
    "header",
    [
        "1500米",
        "150米",
        "500米",
        "8000米",
        "10000m",
        "长跑(1500米)",
        "耐力跑2000米",
        "30秒跳绳",
        "跳绳(3分钟)",
        "斜身引体",
        "急行跳远",
        "25米×2往返跑",
        "往返跑(10米×4)",
        "50米游泳",
        "父亲身高",
        "去年身高",
        "身高(去年)",
        "平均身高",
    ],
)
def test_a_neighbour_of_an_event_is_never_that_event(header):
    assert meaning(header).field not in RESULT_FIELDS


@pytest.mark.parametrize("lang", LANGUAGES)
def test_our_own_words_read_back(lang):
    assert [meaning(label(item, lang)).field for item in MEASURES] == list(MEASURES)
    assert tuple(read_grade(label(grade, lang)).grade for grade in GRADES) == GRADES


@pytest.mark.parametrize(
    ("grade", "spellings"),
    {
        "p1": "一年级|小学一年级|1年级|11|小一|一年級|1",
        "p6": "六年级|16|Grade 6|六|06",
        "j1": "初一|七年级|7年级|初中一年级|21|7|初1|grade 7|7th grade|初一年级|七",
        "s2": "高二|高中二年级|32|高2|十一年级|高二年级|Senior 2|S2",
        "u3": "大三|大学三年级|43|大学三年級|本科三年级",
    }.items(),
)
def test_grades(grade, spellings):
    assert {read_grade(text).grade for text in spellings.split("|")} == {grade}


@pytest.mark.parametrize(
    ("text", "class_name", "grade"),
    [
        ("3", "3班", ""),
        ("03班", "3班", ""),
        ("十二班", "12班", ""),
        ("高一（3）班", "3班", "s1"),
        ("高一3", "3班", "s1"),
        ("初二十一班", "11班", "j2"),
        ("七(2)", "2班", "j1"),
        ("三年二班", "2班", "p3"),
        ("五年级1班", "1班", "p5"),
        ("Class 4", "4班", ""),
        ("大数据2001", "大数据2001", ""),
        ("师大一班", "师大一班", ""),
        ("高1班", "高1班", ""),
    ],
)
def test_classes(text, class_name, grade):
    found, hint = read_class(text)
    assert (found, hint.grade) == (class_name, grade)


@pytest.mark.parametrize(
    ("cell", "year"),
    [
        (2026.0, 2026),
        ("2026-2027学年", 2026),
        ("2026—2027", 2026),
        ("2026-27", 2026),
        ("2026-2027-1", 2026),
        ("2026年10月12日", 2026),
        ("2027年3月", 2026),
        ("2027年春季", 2026),
        (datetime.date(2027, 4, 1), 2026),
        ("2,026", 2026),
        ("2024级", 0),
        ("2024-2026", 0),
        ("2025和2026", 0),
        ("20261012", 0),
        ("2000米", 0),
        ("国家学生体质健康标准（2014年修订）", 0),
        ("《国家学生体质健康标准（2014版）》2026年测试", 2026),
    ],
)
def test_years(cell, year):
    assert read_year(cell) == year


@pytest.mark.parametrize(
    "text",
    [
        "男女生成绩",
        "初一初二成绩",
        "七至九年级",
        "1-6年级",
        "示例市第一中学",
        "师大一附中",
        "示例高中1班",
        "Sheet1",
        "身高1",
        "最高一分钟跳绳",
        "第一年体测",
        "提高一下",
    ],
)
def test_a_title_that_names_no_one_grade_or_sex_gives_none(text):
    assert not {"grade", "sex"} & context_in(text, None).keys()


def test_only_the_tests_own_date_gives_the_year():
    assert context_in("测试日期：2026-10-12", None) == {"year": 2026}
    assert context_in("# Exported: 2027-10-12", None) == {}


def test_the_order_of_trust_is_column_title_sheet_file_default(read):
    header, known, blank = ["姓名", "年级", "身高"], ["甲", "初一", 160], ["乙", "", 160]
    sheets = {"初三": [["初二"], header, known, blank], "高二": [header, blank], "成绩": [header, blank]}
    assert read(sheets, "grade", name="高三.xlsx", sex="男", grade="大一") == ["j1", "j2", "s2", "s3"]
    assert read(sheets, "grade", name="体测.xlsx", sex="男", grade="大一") == ["j1", "j2", "s2", "u1"]
    assert read(sheets, "grade", name="高三.xlsx", sex="男", set={"年级": "大一"}) == ["u1"] * 4


def test_a_default_that_the_sheet_outranks_is_flagged(problems):
    assert problems([["姓名", "性别", "身高"], ["甲", "男", 170]], "check", grade="高二") == [
        (None, "default_unused", "")
    ]


def test_folders_inside_a_given_folder_speak_last(book, read, tmp_path):
    book([["姓名", "性别", "身高"], ["甲", "男", 160]], "初二/3班.xlsx")
    assert read((tmp_path,), "grade", "class_name") == [("j2", "3班")]


def test_a_year_of_entry_needs_the_stage_and_the_year(book, read):
    rows = [
        ["姓名", "性别", "年级", "身高"],
        ["甲", "男", "2025级", 170],
        ["乙", "男", 2026, 170],
        ["丙", "男", "2027级", 170],
    ]
    for options, needed in (({}, "--stage"), ({"stage": "senior"}, "--year")):
        with pytest.raises(fitness.UnusableInputError, match=needed):
            fitness.load(book(rows, "体测.xlsx"), **options)
    assert read(rows, "grade", name="体测.xlsx", stage="senior", year=2026) == ["s2", "s1", None]
    assert read(rows, "grade", name="示例大学2026年体测.xlsx") == ["u2", "u1", None]


def test_a_first_year_with_long_runs_is_not_taken_for_primary_school(book, read):
    rows = [["姓名", "性别", "年级", "1000米"], *([name, "男", "一年级", 4.1] for name in "甲乙丙")]
    with pytest.raises(fitness.UnusableInputError, match="--stage"):
        fitness.load(book(rows, "体测.xlsx"))
    assert read(rows, "grade", name="体测.xlsx", stage="university") == ["u1"] * 3


def test_a_nine_year_school_counts_its_grades_from_primary(read):
    rows = [["姓名", "性别", "年级", "身高"], ["甲", "男", "一年级", 120], ["乙", "男", "八年级", 160]]
    assert read(rows, "grade", name="示例初级中学.xlsx") == ["p1", "j2"]


def test_sexes(read):
    rows = [
        ["性别", "身高"],
        *([sex, 160] for sex in ("男", " 男生", "M", "male", 1, "１", "女", "F", "Girl", 2, "南", 3)),
    ]
    assert read(rows, "sex") == ["M"] * 6 + ["F"] * 4 + [None] * 2


def test_sex_codes_follow_the_header_and_are_otherwise_never_guessed(book, read):
    assert read([["性别(1女,2男)", "身高"], [1, 160], [2, 170]], "sex") == ["F", "M"]
    rows = [["性别", "身高"], [0, 160], [1, 170]]
    with pytest.raises(fitness.UnusableInputError, match="0 和 1"):
        fitness.load(book(rows))
    assert read(rows, "sex", map={"性别": "sex:1=M"}) == ["F", "M"]


def test_student_numbers_keep_every_digit(book, read, problems):
    def pad(workbook):
        workbook.active["A5"].number_format = "000000"

    numbers = ["00123", 202601010001234, "320102201001011234", 45, "'007", 3.20102201001011e17, "3.20102E+17"]
    path = book([["学号", "性别", "身高"], *([number, "男", 170] for number in numbers)], edit=pad)
    assert read((path,), "student_id")[:5] == ["00123", "202601010001234", "320102201001011234", "000045", "007"]
    assert problems((path,), "check") == [("A7", "rounded_number", ""), ("A8", "rounded_number", "")]


@pytest.mark.parametrize(
    ("remark", "status"),
    [
        *(
            (remark, "exempt")
            for remark in ("免测", "因病免测", "免测（心脏病）", "已办免测手续", "免測", "Exempt", "免")
        ),
        *((remark, "deferred") for remark in ("缓测", "骨折，缓测")),
        *(
            (remark, "incomplete")
            for remark in ("正常", "不免测", "申请免测", "免测申请，未批准", "去年免测", "避免剧烈运动", "长跑免测")
        ),
    ],
)
def test_remarks(remark, status, read):
    assert read([["姓名", "性别", "肺活量", "备注"], ["甲", "男", 3000, remark]], "status") == [status]


def test_a_column_of_flags(read):
    rows = [
        ["姓名", "性别", "肺活量", "是否免测"],
        *(["甲", "男", 3000, flag] for flag in ("是", "√", True, "免测", "否", 0, "")),
    ]
    assert read(rows, "status") == ["exempt"] * 4 + ["incomplete"] * 3


@pytest.mark.parametrize(
    ("headers", "cells", "field", "value"),
    [
        (["仰卧起坐(次/min)"], [40], "sit_ups", 40),
        (["Sit-ups/min"], [40], "sit_ups", 40),
        (["跳绳/分钟"], [130], "rope_skipping", 130),
        (["1千米"], [4.13], "run_1000m", 253),
        (["净身高"], [160], "height", 160),
        (["考生姓名"], ["甲"], "name", "甲"),
        (["学生"], ["甲"], "name", "甲"),
        (["身高体重", ""], [160, 50], "weight", 50),
    ],
)
def test_headers_as_teachers_reword_them(headers, cells, field, value, read):
    assert read([["性别", *headers, "50米"], ["女", *cells, 8.5]], field) == [value]
