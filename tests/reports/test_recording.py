import openpyxl
import pandas as pd
import pytest

import fitness
from fitness.language import label
from fitness.notation import result_text
from fitness.sample import fictional_records
from fitness.standard.items import MEASURES

WHO = ["student_id", "name", "sex", "grade", "class_name", "school", "year"]


def fill_in(path, scores, lang):
    """As a teacher would: each result under its header, on the row with the student's name."""
    book, by_name = openpyxl.load_workbook(path), scores.set_index("name")
    for sheet in book:
        headers = [cell.value.split("\n")[0] for cell in sheet[2]]
        for row in sheet.iter_rows(min_row=3):
            cells = dict(zip(headers, row, strict=True))
            student = by_name.loc[cells[label("name", lang)].value]
            for item in MEASURES:
                if pd.notna(student[item]):
                    assert cells[label(item, lang)].value is None
                    cells[label(item, lang)].value = result_text(item, student[item])
    book.save(path)


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize(
    "change",
    [{}, {"class_name": "计科2401", "school": "Lakeside"}, {"student_id": "7", "school_number": "7"}],
    ids=["plain", "names that no title gives", "one roll number"],
)
def test_a_filled_in_sheet_reads_back(tmp_path, lang, change):
    records = fictional_records(5, grades=("p1", "p3", "p5", "j1", "s3", "u2"), seed=4).assign(**change)
    results = fitness.load(records.assign(deferred=False))
    fitness.lists(results, tmp_path / "blank.xlsx", blank=True, lang=lang)
    fill_in(tmp_path / "blank.xlsx", results.scores, lang)
    columns = [*WHO, "status", "earned"]
    pd.testing.assert_frame_equal(fitness.load(tmp_path / "blank.xlsx").scores[columns], results.scores[columns])


def test_a_sheet_has_only_its_grades_events_and_no_results(pupils, tmp_path):
    fitness.lists(pupils({"grade": "p1", "name": "=1+1"}), tmp_path / "blank.xlsx", blank=True)
    sheet = openpyxl.load_workbook(tmp_path / "blank.xlsx")["一年级1班"]
    headers = [cell.value.split("\n")[0] for cell in sheet[2]]
    assert headers[3:] == ["身高", "体重", "肺活量", "50米跑", "坐位体前屈", "一分钟跳绳", "备注"]
    assert [cell.value for cell in sheet[3]] == ["G00001", "=1+1", "男", *[None] * 7]
    assert sheet["B3"].data_type == "s"


def test_a_roster_with_no_results_is_enough(tmp_path):
    roster = pd.DataFrame({"学号": ["20260001", "20260002"], "姓名": ["张三", "李四"], "性别": ["男", "女"]})
    fitness.lists(roster, tmp_path / "blank.xlsx", blank=True, grade="初一")
    sheet = pd.read_excel(tmp_path / "blank.xlsx", header=1, engine="openpyxl")
    assert sheet["姓名"].tolist() == ["张三", "李四"]
    assert sheet.filter(like="800米").iloc[:, 0].fillna("").tolist() == ["/", ""]
