import pytest

import fitness
from fitness.reports.cards import cards_zip
from fitness.reports.graduates import graduation_table
from fitness.reports.lists import lists_workbook
from fitness.reports.principal import principal_report
from fitness.reports.recording import recording_sheets
from fitness.reports.season import Season
from fitness.reports.targets import target_workbook
from fitness.standard.items import MEASURES

BUILDERS = [cards_zip, lists_workbook, principal_report, recording_sheets, target_workbook]


def test_a_hand_out_is_for_the_latest_year_that_the_filters_keep(school):
    assert set(Season.of(school).scores["year"]) == {2026}
    assert set(Season.of(school.only({"year": [2024, 2025]})).scores["year"]) == {2025}
    assert "336" in Season.of(school).notes()[0].text("en")


def test_a_record_with_no_year_joins_the_only_year_there_is(pupils):
    assert len(Season.of(pupils({}, {"year": None})).scores) == 2
    assert list(Season.of(pupils({}, {"year": None}, {"year": 2025})).scores.index) == [0]


def test_without_years_a_student_appears_once_in_their_highest_grade(pupils):
    results = pupils({"year": None, "grade": "j2"}, {"year": None, "student": 0})
    assert Season.of(results).scores["grade"].tolist() == ["j2"]


def test_classes_of_two_schools_stay_apart_and_in_a_teachers_order(pupils):
    results = pupils({"class_name": "10班"}, {"class_name": "2班"}, {"class_name": "2班", "school": "乙中学"})
    found = [(each.school, each.class_name, len(each.scores)) for each in Season.of(results).classes()]
    assert found == [("乙中学", "2班", 1), ("示例中学", "2班", 1), ("示例中学", "10班", 1)]


@pytest.mark.parametrize("build", [*BUILDERS, graduation_table])
def test_an_empty_selection_gets_a_clear_message(school, build):
    with pytest.raises(fitness.UnusableInputError, match="没有留下任何学生"):
        build(school.only({"grade": ["u1"]}), "zh")


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize(
    "students",
    [
        [{}],
        [{"pull_ups": None}] * 6,
        [{"exempt": True}] * 6,
        [dict.fromkeys(MEASURES)] * 6,
        [{"sex": None, "grade": None, "year": None, "name": "", "student_id": "", "class_name": "", "school": ""}] * 6,
        [dict.fromkeys(("name", "class_name", "school"), '=1+1 <b>&#x\x07 "a/../b" $[{}]' + "长" * 300)] * 6,
    ],
    ids=["one", "incomplete", "exempt", "untested", "unknown", "markup"],
)
def test_thin_and_odd_data_still_give_a_document(pupils, students, build):
    assert build(pupils(*students), "en").startswith(b"PK")


def test_a_student_with_no_name_or_number_goes_by_their_row(tmp_path):
    sheet = tmp_path / "初一男生.csv"
    sheet.write_text("身高,体重,肺活量\n150,42,2900\n151,43,2800\n", encoding="utf-8")
    assert fitness.lists(sheet)["姓名"].tolist() == ["未填姓名（第2行）", "未填姓名（第3行）"]
    assert fitness.cards(sheet, tmp_path / "cards")["文件"][1] == "初一/未填姓名（第3行）.pdf"
