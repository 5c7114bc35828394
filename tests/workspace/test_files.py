import pytest

from fitness.language import UnusableInputError
from fitness.sheets.reading import Options, Source
from fitness.standard.tables import national
from fitness.workspace import season

OTHERS = ["1,李四,男,171,61,3700,7.6,230,14,3'58,11", "2,周五,男,173,63,3600,7.9,225,11,4'10,9"]
BARE = {"A": "name", "B": "height", "C": "weight", "D": "vital_capacity"}


def test_another_class_under_the_same_name_is_kept_beside_the_first(teacher):
    teacher.upload("高一.csv")
    assert teacher.upload("高一.csv", OTHERS).key == "workspace.both_kept"
    assert list(teacher.column("sex")) == ["赵一", "钱二", "孙三", "李四", "周五"]
    assert teacher.upload("高一.csv", OTHERS).key == "workspace.already_there"
    assert list(teacher.season.files) == ["高一.csv", "高一.csv #2"]


@pytest.mark.parametrize(("replaces", "status", "files"), [(True, "complete", 1), (False, "unconfirmed", 2)])
def test_the_same_students_under_the_same_name_wait_for_the_teacher(teacher, replaces, status, files):
    teacher.upload()
    teacher.upload(rows=[teacher.boys[0].replace("235", "240"), *teacher.boys[1:]])
    assert teacher.column("standing_jump")["赵一"] == 235
    teacher.workspace.settle_rival("高一1班.csv #2", replaces)
    assert (teacher.column("status")["赵一"], len(teacher.season.files)) == (status, files)


def test_a_bad_replacement_or_answer_changes_nothing(teacher):
    teacher.upload()
    before = teacher.season
    with pytest.raises(UnusableInputError):
        teacher.workspace.replace("高一1班.csv", Source("高一1班.csv", b"PK\x03\x04 cut short"))
    with pytest.raises(UnusableInputError):
        teacher.workspace.answer({"高一1班.csv": Options(overrides={"grade": "高九"})})
    assert teacher.season is before


def test_columns_are_remembered_for_a_layout_but_grade_sex_and_year_are_not(teacher):
    teacher.upload("a.csv", ["钱二,172,62,3900"], "赵一,170,60,3800")
    teacher.workspace.answer({"a.csv": Options({"grade": "高一", "sex": "男", "year": "2026"}, maps=BARE)})
    teacher.upload("b.csv", ["周五,160,50,2900"], "李四,162,52,2800")
    assert teacher.column("height")["周五"] == 160
    assert [teacher.column(field)["周五"] for field in ("grade", "sex", "year")] == [None] * 3
    assert {each.option for each in teacher.season.questions("b.csv")} == {"grade", "sex"}


def test_columns_in_another_order_are_asked_about_again(teacher):
    teacher.upload("a.csv", ["钱二,172,62,3900"], "赵一,170,60,3800")
    teacher.workspace.answer({"a.csv": Options(maps=BARE)})
    teacher.upload("b.csv", ["160,50,2900,周五"], "162,52,2800,李四")
    assert [each.option for each in teacher.season.questions("b.csv")] == ["columns"]


def weighed(first, factor):
    return [f"{first + n},生{first + n},男,170,{(58 + n) * factor}" for n in range(9)], "学号,姓名,性别,身高,体重"


def test_a_unit_is_recalled_only_for_a_file_that_raises_the_same_doubt(teacher):
    teacher.upload("高一1班.csv", *weighed(100, 2))
    [question] = teacher.season.questions("高一1班.csv")
    teacher.workspace.answer({"高一1班.csv": Options(maps={question.column: "weight:jin"})})
    teacher.upload("高一2班.csv", *weighed(200, 2))
    teacher.upload("高一3班.csv", *weighed(300, 1))
    assert [teacher.column("weight")[f"生{n}"] for n in (100, 200, 300)] == [58] * 3
    teacher.replace("高一1班.csv", *weighed(100, 1))
    assert teacher.column("weight")["生100"] == 58


@pytest.mark.parametrize(("same_students", "grade"), [(True, "s1"), (False, None)])
def test_a_replacement_keeps_the_grade_only_for_the_same_students(teacher, same_students, grade):
    teacher.upload("a.csv")
    teacher.workspace.answer({"a.csv": Options({"grade": "高一"})})
    teacher.replace("a.csv", teacher.boys[:2] if same_students else OTHERS)
    assert set(teacher.column("grade").values()) == {grade}


def test_a_replacement_is_read_by_its_own_name(teacher):
    teacher.upload("初二女生.csv", ["赵一,3000"], "姓名,肺活量")
    teacher.workspace.replace("初二女生.csv", Source("高一男生.csv", teacher.sheet(["钱二,3000"], "姓名,肺活量")))
    assert (teacher.column("sex"), teacher.column("grade")) == ({"钱二": "M"}, {"钱二": "s1"})


OWN_TABLE = Source("本校.csv", "男引体向上,分数\n30,100\n20,80\n10,60\n".encode("utf-8-sig"))


def test_a_table_that_names_no_grade_does_not_spread_to_later_grades(teacher):
    teacher.upload()
    teacher.workspace.add_table(OWN_TABLE, ["s1"])
    teacher.upload("高二1班.csv", OTHERS)
    assert teacher.column("pull_ups_points")["赵一"] == 60
    key = "pull_ups", "M", "s2"
    assert teacher.season.results.standard.limits[key] == national().limits[key]
    teacher.workspace.remove_table("本校.csv")
    assert teacher.column("pull_ups_points")["赵一"] == 80


def test_a_table_needs_its_grades_said_and_shares_none(teacher):
    with pytest.raises(UnusableInputError, match="没有写年级"):
        teacher.workspace.add_table(OWN_TABLE, [])
    teacher.workspace.add_table(OWN_TABLE, ["s1", "s2"])
    teacher.workspace.add_table(OWN_TABLE._replace(name="高三.csv"), [])
    assert teacher.season.own_tables == {"本校.csv": ["s1", "s2"], "高三.csv": ["s3"]}
    with pytest.raises(UnusableInputError, match="高二已经在用"):
        teacher.workspace.add_table(OWN_TABLE, ["s2"])


def test_each_file_is_parsed_once_whatever_follows(teacher, monkeypatch):
    parsed, parse = [], season.parse_file
    monkeypatch.setattr(season, "parse_file", lambda *given: parsed.append(given[0].name) or parse(*given))
    teacher.upload()
    teacher.correct("钱二", "standing_jump", "205")
    teacher.upload("高一2班.csv", OTHERS)
    teacher.workspace.count_missing_as_zero(True)
    assert teacher.season is teacher.season
    assert parsed == ["高一1班.csv", "高一2班.csv"]


def test_a_version_with_one_more_column_keeps_the_teacher_s_grade_and_corrections(teacher):
    teacher.upload("初一1班.csv", [row.rpartition(",")[0] for row in teacher.boys], teacher.header.rpartition(",")[0])
    teacher.workspace.answer({"初一1班.csv": Options(overrides={"grade": "初二"})})
    teacher.correct("赵一", "remark", "免测")
    teacher.replace("初一1班.csv", teacher.boys)
    assert (set(teacher.column("grade").values()), teacher.column("status")["赵一"]) == ({"j2"}, "exempt")


@pytest.mark.parametrize(
    ("name", "year", "grade"), [("2027学年高二", 2027, "s2"), ("2027学年", 2027, None), ("2026学年", 2026, "s1")]
)
def test_next_year_s_file_does_not_inherit_this_year_s_grade(teacher, name, year, grade):
    teacher.upload("1班.csv")
    teacher.workspace.answer({"1班.csv": Options(overrides={"grade": "高一", "year": "2026"})})
    teacher.workspace.replace("1班.csv", Source(f"{name}.csv", teacher.sheet()))
    assert (teacher.column("year")["赵一"], teacher.column("grade")["赵一"]) == (year, grade)
