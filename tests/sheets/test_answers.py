"""An answer settles the column that was asked about, and no other."""

import re
import shlex

import pytest

import fitness

HEADER = ["姓名", "性别", "身高", "体重"]


def students(prefix, weight):
    return [[f"{prefix}{number}", "男", 170, weight + 2 * number] for number in range(8)]


def first_answer(files, **options):
    with pytest.raises(fitness.UnusableInputError) as refused:
        fitness.load(list(files), **options)
    key, _, value = shlex.split(re.search(r"--map (.*?)（", str(refused.value))[1])[0].rpartition("=")
    return {key: value}


def test_the_offered_answer_leaves_other_files_alone(book, read):
    files = book([HEADER, *students("甲", 120)], "高一1班.xlsx"), book([HEADER, *students("乙", 60)], "高一2班.xlsx")
    assert read(files, "weight", map=first_answer(files))[::8] == [60, 60]


@pytest.mark.parametrize(
    "second", [[HEADER, *students("乙", 60)], [HEADER[::-1], *(r[::-1] for r in students("乙", 60))]]
)
def test_the_offered_answer_leaves_other_tables_on_the_sheet_alone(second, book, read):
    files = (book([HEADER, *students("甲", 120), *second]),)
    assert read(files, "weight", map=first_answer(files))[::8] == [60, 60]


def test_one_answer_serves_all_the_tables_that_raise_its_question(book, read):
    files = (book([HEADER, *students("甲", 120), HEADER, *students("乙", 120)]),)
    assert read(files, "weight", map=first_answer(files))[::8] == [60, 60]


def test_an_answer_for_all_files_does_not_halve_kilograms(book, read):
    files = book([HEADER, *students("甲", 120)], "高一1班.xlsx"), book([HEADER, *students("乙", 60)], "高一2班.xlsx")
    maps = {"体重": "weight:jin"}
    assert read(files, "weight", map=maps | first_answer(files, map=maps))[::8] == [60, 60]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("top", "options"),
    [
        ([HEADER], {"map": {"体重": "weight:jin"}}),
        ([], {"map": {"A": "name", "B": "sex", "C": "height", "D": "weight:jin"}, "header_row": 0}),
        ([["体测"], [], HEADER], {"map": {"Sheet1!D": "weight:jin"}, "header_row": 3}),
    ],
)
def test_our_own_output_reads_back_with_the_same_answers(top, options, suffix, book, tmp_path):
    first = fitness.score(book([*top, *students("甲", 120)]), tmp_path / f"out.{suffix}", **options)
    assert first["体重"][0] == 60
    assert fitness.score(tmp_path / f"out.{suffix}", **options).equals(first)


def test_two_classes_of_different_grades_keep_just_those_two(read):
    classes = ["高一1班", "高一2班", "高二1班", "高二2班", "高二3班"]
    rows = [["姓名", "性别", "班级", "身高"], *([f"{name}生", "男", name, 170] for name in classes)]
    kept = read(rows, "grade", "class_name", only={"class": ["高一1班", "高二2班", "3班"]})
    assert kept == [("s1", "1班"), ("s2", "2班"), ("s2", "3班")]
