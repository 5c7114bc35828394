import io
import zipfile

import docx
import pandas as pd
import pytest
from lxml import etree

import fitness
from fitness.reports.principal import principal_report
from fitness.sample import fictional_records

WEAK = {"sprint_50m": 13, "run_1000m": 500}


def read(results, lang="zh"):
    document = docx.Document(io.BytesIO(principal_report(results, lang)))
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in document.tables]
    return "\n".join(paragraph.text for paragraph in document.paragraphs), tables


def test_the_figures_are_those_of_the_latest_years_scores(school):
    text, tables = read(school)
    now, before = (school.scores.query(f"year == {year}") for year in (2026, 2025))
    totals, earlier = now["total"].dropna(), before["total"].dropna()
    assert f"应测 {(~now['exempt']).sum()} 人" in text
    assert f"合格率 {(totals >= 60).mean():.1%}，优良率 {(totals >= 80).mean():.1%}" in text
    assert f"合格率从 {(earlier >= 60).mean():.1%}" in text
    assert f"肥胖 {(now['bmi_grade'].dropna() == 'obese').mean():.1%}" in text
    assert f"最薄弱的项目是引体向上：平均 {now['pull_ups_points'].mean():.1f} 分" in text
    one_class = now.query("grade == 'j3' and class_name == '1班'")["total"].dropna()
    (row,) = (row for table in tables for row in table if row[0] == "初三1班")
    assert (row[2], row[5]) == (str(len(one_class)), f"{(one_class >= 80).mean():.1%}")


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_the_package_names_no_student_links_to_nothing_and_has_editable_charts(school, lang):
    package = zipfile.ZipFile(io.BytesIO(principal_report(school, lang)))
    xml = "".join(package.read(name).decode() for name in package.namelist() if name.endswith((".xml", ".rels")))
    assert not any(each in xml for each in (*school.everyone["name"], *school.everyone["student_id"]))
    assert "External" not in xml and ">nan<" not in xml
    for number in range(1, 6):
        chart = etree.fromstring(package.read(f"word/charts/chart{number}.xml"))
        data = pd.read_excel(io.BytesIO(package.read(f"word/embeddings/chart{number}.xlsx")), "Data", engine="openpyxl")
        shown = [float(value.text) for value in chart.iterfind(".//{*}val//{*}v")]
        assert shown == pytest.approx(data.iloc[:, 1:].to_numpy().T.ravel())


def test_a_target_is_judged_in_whole_students(pupils):
    assert "已达到国家 2030 年 60% 的目标" in read(pupils(*[{}] * 6, *[WEAK] * 4))[0]
    text = read(pupils(*[{}] * 6, *[WEAK] * 5))[0]
    assert "已达到国家 2022 年 50% 的目标" in text and "60% 的目标，还需 1 人达到良好" in text


def test_a_universitys_last_year_is_held_to_its_own_target():
    results = fitness.load(fictional_records(30, grades=("u3", "u4")))
    totals = results.scores.query("grade == 'u4'")["total"].dropna()
    assert f"毕业年级的合格率为 {(totals >= 60).mean():.1%}" in read(results)[0]


def test_a_handful_of_students_gets_no_figures(pupils):
    text, tables = read(pupils({}))
    assert "不足 5 人" in text and "83.0" not in text and tables == []
    rows = read(pupils(*[{}] * 5, {**WEAK, "grade": "j2"}))[1][0]
    assert rows[2] == ["初二", "1", "1", "100.0%", "—", "—", "—", "—"]


def test_several_schools_are_compared_as_schools(pupils):
    text, _ = read(pupils(*[{"school": "<甲>&中学"}] * 5, *[{**WEAK, "school": "乙中学"}] * 5))
    assert "最高的是<甲>&中学（100.0%），最低的是乙中学（0.0%）" in text and "班级比较" not in text


def test_a_school_that_is_new_this_year_does_not_pass_for_a_change(pupils):
    text, _ = read(pupils(*[{}] * 5, *[{"year": 2025}] * 5, *[{**WEAK, "school": "乙中学"}] * 5))
    assert "优良率保持在 100.0%" in text and "只比较两个学年都有总分的学校和年级" in text


def test_filters_and_zeros_are_said(pupils):
    text, _ = read(pupils(*[{"pull_ups": None}] * 5, {"sex": "F"}, missing="zero", only={"sex": "男"}))
    assert "性别：男" in text and "应测 5 人" in text and "5 人的未测项目按 0 分计" in text


def test_last_years_sheet_need_not_name_the_school(pupils):
    assert "优良率从 0.0% 升到 100.0%" in read(pupils(*[{}] * 5, *[{**WEAK, "year": 2025, "school": ""}] * 5))[0]


def test_the_change_in_a_small_part_of_the_school_stays_off_the_first_page(pupils):
    text, _ = read(pupils(*[{}] * 5, *[{"year": 2025}] * 5, *[{**WEAK, "grade": "j2"}] * 20))
    assert text.index("优良率保持在") > text.index("与上学年相比")
