import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlrd
import xlwt
from openpyxl.styles import Font, PatternFill

import fitness
from fitness.reports.upload.matching import match_rows
from fitness.reports.upload.platform import platform_scores
from fitness.reports.upload.template import Person
from fitness.sample import fictional_records
from fitness.standard.grades import GRADE_CODES, GRADES, SEX_CODES
from fitness.standard.items import MEASURES, SCORED

WHO = ["年级编号", "班级编号", "班级名称", "学籍号", "民族代码", "姓名", "性别", "出生日期"]
RESULTS = [
    "引体向上",
    "身高",
    "体重",
    "左眼裸眼视力",
    "肺活量",
    "50米跑",
    "坐位体前屈",
    "立定跳远",
    "800米跑",
    "1000米跑",
]
HEADERS = [*WHO, *RESULTS, "一分钟仰卧起坐", "一分钟跳绳", "50米×8往返跑"]


def line(number="G00001", name="张三", **cells):
    return {
        "年级编号": 21,
        "班级编号": "2026101",
        "班级名称": "初一1班",
        "学籍号": number,
        "姓名": name,
        "性别": 1,
        **cells,
    }


@pytest.fixture
def fill(tmp_path):
    """Fills a template of these lines; gives the filled sheet as a table, and the findings."""

    def run(results, lines, headers=HEADERS, **options):
        book = openpyxl.Workbook()
        for row in [headers, *([each.get(header) for header in headers] for each in lines)]:
            book.active.append(row)
        book.active["A1"].font, book.active["J2"].fill = Font(bold=True), PatternFill("solid", "FFFF00")
        book.active.column_dimensions["D"].width = 33
        book.save(tmp_path / "template.xlsx")
        findings = fitness.fill(tmp_path / "template.xlsx", results, tmp_path / "filled.xlsx", **options)
        first, *rows = openpyxl.load_workbook(tmp_path / "filled.xlsx").active.values
        return pd.DataFrame(rows, columns=first, dtype=object), findings

    return run


def test_a_filled_template_scores_as_the_results_do(fill, tmp_path):
    results = fitness.load(fictional_records(6, years=(2025, 2026), grades=GRADES, seed=9))
    scores = results.scores.query("year == 2026").sample(frac=1, random_state=1)
    lines = [
        line(each.student_id, each.name, 年级编号=GRADE_CODES[each.grade], 性别=SEX_CODES[each.sex], 班级名称="1班")
        for each in scores.itertuples()
    ]
    fill(results, lines)
    again = fitness.load(tmp_path / "filled.xlsx").scores
    assert again["student_id"].tolist() == scores["student_id"].tolist()
    np.testing.assert_array_equal(again[[*MEASURES, "total"]], scores[[*MEASURES, "total"]])


def test_only_result_cells_change_and_in_the_platforms_notation(fill, pupils, tmp_path):
    results = pupils({"run_1000m": 185.7, "run_800m": 200, "standing_jump": None, "pull_ups": 0})
    table, findings = fill(results, [line(左眼裸眼视力=4.9, 民族代码="01")])
    assert table.iloc[0].dropna().to_dict() == line(左眼裸眼视力=4.9, 民族代码="01") | {
        **{
            "引体向上": 0,
            "身高": 150,
            "体重": 42,
            "肺活量": 2900,
            "50米跑": 8.2,
            "坐位体前屈": 10.4,
            "1000米跑": "3'05",
        }
    }
    assert "立定跳远" in findings.set_index("类别")["说明"]["留空"]
    sheet = openpyxl.load_workbook(tmp_path / "filled.xlsx").active
    assert sheet["A1"].font.b and sheet["J2"].fill.fgColor.rgb == "00FFFF00"
    assert sheet.column_dimensions["D"].width == 33


@pytest.mark.parametrize(("overwrite", "kind", "height"), [(False, "已有别的值，未改", 149), (True, "已覆盖原值", 150)])
def test_a_different_value_is_never_replaced_in_silence(fill, pupils, overwrite, kind, height):
    table, findings = fill(pupils({}), [line(身高=149, 体重="42.0", **{"1000米跑": 4.3})], overwrite=overwrite)
    assert table.loc[0, ["身高", "体重", "1000米跑"]].tolist() == [height, 42, "4'30"]
    assert findings[["类别", "单元格"]].to_numpy().tolist() == [[kind, "J2"]]


def test_students_on_one_side_and_results_that_would_be_rejected_are_reported(fill, pupils):
    results = pupils({"run_1000m": 600}, {"name": "李四"}, {"name": "王五", "exempt": True}, {"name": "孙七"})
    table, findings = fill(
        results, [line(), {}, line("G00009", "赵六"), line("G00003", "王五"), line("G00004", "孙八")]
    )
    assert table["身高"].tolist() == [150, None, None, None, None]
    assert findings.groupby("类别")["姓名"].agg(list).to_dict() == {
        "对不上，未填": ["孙八"],
        "平台可能拒收": ["张三", ""],
        "只在模板里": ["赵六"],
        "只在成绩里": ["李四", "孙七"],
        "留空": ["王五"],
    }


def test_a_shared_column_takes_each_sexs_event_and_a_missing_column_is_reported(fill, pupils):
    results = pupils({}, {"sex": "F", "sit_ups": 40})
    table, findings = fill(results, [line(), line("G00002", 性别=2)], [*WHO, "身高", "引体向上/仰卧起坐"])
    assert table["引体向上/仰卧起坐"].tolist() == [9, 40]
    assert findings["说明"].str.contains("没有“肺活量”一列，2 个").any()


def test_rounding_keeps_every_results_points():
    records, rng = fictional_records(150, grades=GRADES), np.random.default_rng(0)
    for item, measure in MEASURES.items():
        records[item] += rng.uniform(0, 10.0**-measure.decimals, len(records)).round(measure.decimals + 2)
    results = fitness.load(records)
    rounded, columns = platform_scores(results.scores, results.standard), [f"{item}_points" for item in SCORED]
    pd.testing.assert_frame_equal(rounded[[*columns, "bmi_grade"]], results.scores[[*columns, "bmi_grade"]])
    for item, measure in MEASURES.items():
        np.testing.assert_array_equal(rounded[item], rounded[item].round(measure.decimals))
        assert (rounded[item] - records[item]).abs().max() < 10.0**-measure.decimals + 1e-9


def test_rounding_is_reported_and_so_is_a_change_of_points_under_a_schools_table(fill, pupils):
    results = pupils({"sprint_50m": 8.24})
    table, findings = fill(results, [line()])
    assert table.loc[0, "50米跑"] == 8.3 and findings["类别"].tolist() == ["已取整，得分不变"]
    own = results.standard.with_limits({("sprint_50m", "M", "j1"): ((100, 8.25), (60, 9))}, "own.xlsx")
    assert "由 100 变为 60" in fill(type(results).of(results.reading, own), [line()])[1]["说明"][0]


def person(national_id="", school_number="", name="张三", sex="M", grade="j1", class_name="1班", school=""):
    return Person(national_id, school_number, name, sex, grade, class_name, school)


@pytest.mark.parametrize(
    ("rows", "records", "expected"),
    [
        ([person("G1234", name="张 三")], [person("g1234", class_name="2班")], [0]),
        ([person("G1234")], [person("G1234", name="")], [0]),
        ([person("", "0020261")], [person("G1234", "20261")], [0]),
        ([person("G1234")], [person("G1234", name="李四")], [None]),
        ([person("G1234")], [person("G1234", sex="F")], [None]),
        ([person("G1234", grade="j2")], [person("G1234")], [None]),
        ([person("G1234")], [person("G9999")], [None]),
        ([person("G1234", "20261")], [person("G9999", "20261")], [None]),
        ([person("G1234"), person("G1234")], [person("G1234")], [None, None]),
        ([person("G1234"), person("G1234", name="李四")], [person("G1234", name="")], [None, None]),
        ([person("", "5", class_name="2班")], [person("", "5"), person("", "5", class_name="2班")], [1]),
        ([person("", "5", class_name="2班")], [person("", "5")], [None]),
        ([person("", "5")], [person("", "5", name="", class_name="")], [None]),
        ([person("", "5", class_name="")], [person("", "5"), person("", "5", class_name="2班")], [None]),
        ([person("", "20261", school="甲")], [person("", "20261", school="乙")], [None]),
    ],
)
def test_a_row_never_gets_another_childs_results(rows, records, expected):
    assert [match.record for match in match_rows(rows, records)] == expected


@pytest.mark.parametrize("suffix", [".xls", ".xlsx"])
def test_an_old_template_keeps_its_values_and_styles(pupils, tmp_path, suffix):
    book = xlwt.Workbook()
    book.set_colour_RGB(xlwt.Style.colour_map["yellow"], 255, 240, 16)
    sheet, yellow = book.add_sheet("上报"), xlwt.easyxf("pattern: pattern solid, fore_colour yellow; font: bold on")
    for column, header in enumerate(HEADERS):
        sheet.write(0, column, header)
        sheet.write(1, column, line(民族代码="=1+1").get(header, ""), yellow) if header != "出生日期" else None
    sheet.write(1, 7, datetime.date(2013, 5, 1), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    sheet.col(3).width = 256 * 30
    book.save(tmp_path / "template.xlsx")  # as some downloads are misnamed
    fitness.fill(tmp_path / "template.xlsx", pupils({}), tmp_path / f"filled{suffix}")
    row = pd.read_excel(tmp_path / f"filled{suffix}", "上报", engine="calamine").iloc[0]
    assert row[["民族代码", "出生日期", "身高", "1000米跑"]].tolist() == [
        "=1+1",
        pd.Timestamp("2013-05-01"),
        150,
        "4'30",
    ]
    if suffix == ".xls":
        filled = xlrd.open_workbook(tmp_path / "filled.xls", formatting_info=True)
        style, columns = filled.xf_list[filled.sheet_by_index(0).cell_xf_index(1, 9)], filled.sheets()[0].colinfo_map
        assert filled.colour_map[style.background.pattern_colour_index] == (255, 240, 16)
        assert columns[3].width == 256 * 30
    else:
        filled = openpyxl.load_workbook(tmp_path / "filled.xlsx").active
        assert filled["J2"].fill.fgColor.rgb == "00FFF010" and filled["J2"].font.b
        assert filled.column_dimensions["D"].width == 30


@pytest.mark.parametrize(
    ("lines", "headers", "cause"),
    [
        ([line("G99999")], HEADERS, "没有一名学生与成绩对得上"),
        ([line()], WHO, "没有身高、肺活量等成绩列"),
        ([line()], ["姓名", "性别", "身高"], "没有找到带学籍号"),
        ([line()], [*WHO, "身高(米)"], "不是平台的单位"),
        ([line()], [*WHO, "肺活量", "身高", "肺活量"], "两列都是肺活量"),
    ],
)
def test_a_template_that_cannot_be_filled_is_refused_and_nothing_is_written(
    fill, pupils, tmp_path, lines, headers, cause
):
    with pytest.raises(fitness.UnusableInputError, match=cause):
        fill(pupils({}), lines, headers)
    assert not (tmp_path / "filled.xlsx").exists()


def test_the_template_itself_is_never_overwritten(fill, pupils, tmp_path):
    fill(pupils({}), [line()])
    with pytest.raises(fitness.UnusableInputError, match="不会被覆盖"):
        fitness.fill(tmp_path / "template.xlsx", pupils({}), tmp_path / "template.xlsx")
