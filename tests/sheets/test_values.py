"""Results in every notation, units settled by column, and what is asked or listed instead of guessed."""

import datetime
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fitness
from fitness.sheets.cells import Kind, read_cell, retyped
from fitness.sheets.context import context_in, read_class, read_grade, read_year
from fitness.sheets.values import read_column, read_entry
from fitness.sheets.vocabulary import MARK_WORDS, event_in, marks_in, meaning, squeeze
from fitness.standard.grades import GRADES
from fitness.standard.items import MEASURES


def column(header, cells, sex="男"):
    return [["姓名", "性别", header], *([f"生{number}", sex, cell] for number, cell in enumerate(cells))]


def alone(cell, item):
    return read_column(np.array([cell], dtype=object), item).numbers[0]


@pytest.mark.parametrize(
    ("item", "value", "cells"),
    [
        (
            "run_1000m",
            253,
            [
                "4'13",
                "4′13″",
                "4:13",
                "4分13秒",
                4.13,
                "4,13",
                "４＇１３",
                "04:13",
                "4:13:00",
                "00:04:13",
                '4"13',
                "4m13s",
                "253秒",
                "253s",
                "4分钟13秒",
                "4'13'",
                4.129999999999,
            ],
        ),
        ("run_1000m", 240, [4, "4", "4'", "4分", "4'00", "4min"]),
        ("run_1000m", 245, ["4分零5秒", "4'05", 4.05]),
        ("shuttle_50x8", 105.6, ["1'45\"6", "1:45.6", "1.45.6", "1分45秒6", datetime.timedelta(seconds=105.6)]),
        ("shuttle_50x8", 58, [58, 0.58, "0'58", "58秒", datetime.time(0, 58)]),
        (
            "sprint_50m",
            7.5,
            [
                "7.5",
                "7,5",
                "7。5",
                '7"5',
                "7''5",
                "7秒5",
                "7.5秒",
                "7.5 s",
                '7.5"',
                "0:07.5",
                datetime.time(0, 0, 7, 500000),
            ],
        ),
        (
            "height",
            170,
            [1.7, "1.70", "1米7", "1米70", "1m70", "170cm", "170公分", "1.7米", "１７０", "\u00a0170\u200b"],
        ),
        ("standing_jump", 205, [2.05, "2米05", "2米5厘米", "205厘米"]),
        ("weight", 52.5, ["105斤", "52.5公斤", "52.5 KG", "52,5"]),
        ("vital_capacity", 3500, ["3,500", "3 500", "3500ml", "3.5升", "3500毫升", "3,500.00", "3500.0", "3.5E+03"]),
        ("sit_and_reach", -3.5, ["-3.5", "－3.5", "−3.5", "负3.5", "-3.5cm", "-35mm", "—3.5", "(3.5)", "3.5-"]),
        ("pull_ups", 12, ["12个", "12次", "12下", "+12", "'12"]),
    ],
)
def test_a_cell_that_shows_its_notation(item, value, cells):
    assert [alone(cell, item) for cell in cells] == [value] * len(cells)


def test_blanks_marks_and_zeros_are_no_result_and_no_problem(read, problems):
    rows = column("50米", ["", "/", "\\", "-", "——", "缺考", "请假", "未测", 0, "0", " ", "N/A"])
    assert set(read(rows, "sprint_50m", "status")) == {(None, "untested")}
    assert problems(rows) == []


def test_a_zero_is_real_in_a_count_but_not_on_an_absentees_row(read):
    rows = [["姓名", "性别", "肺活量", "引体向上", "仰卧起坐"], ["甲", "男", 3000, 0, 0], ["乙", "男", 0, 0, 0]]
    assert read(rows, "pull_ups_points", "sit_ups", "status") == [(0, None, "incomplete"), (None, None, "untested")]


@pytest.mark.parametrize(
    ("header", "item", "cells", "values"),
    [
        ("1000米(秒)", "run_1000m", [356, 240], [356, 240]),
        ("1000米(分.秒)", "run_1000m", [356, 4.1], [236, 250]),
        ("1000米", "run_1000m", [356] * 20, [236] * 20),
        ("1000米", "run_1000m", [356, 275, 288, 240], [356, 275, 288, 240]),
        ("50米", "sprint_50m", [86, 75, 101], [8.6, 7.5, 10.1]),
        ("50米", "sprint_50m", [862, 751, 1010], [8.62, 7.51, 10.1]),
        ("体前屈", "sit_and_reach", [110, 320, 60, 33, -50], [11, 32, 6, 3.3, -5]),
        ("体前屈(mm)", "sit_and_reach", [10, 32], [1, 3.2]),
        ("体前屈", "sit_and_reach", [12, 15, 71], [12, 15, None]),
        ("身高", "height", [1.72, 168, 1.6], [172, 168, 160]),
        ("跳远(米)", "standing_jump", [2.1, 215, 1.9], [210, 215, 190]),
        ("肺活量", "vital_capacity", [3.5, 4.12, 2.9], [3500, 4120, 2900]),
        ("体重(斤)", "weight", [120, 105], [60, 52.5]),
    ],
)
def test_bare_numbers_are_settled_by_their_column(header, item, cells, values, read):
    assert read(column(header, cells), item) == values


def test_a_scale_is_reported(problems):
    assert len([each for each in problems(column("50米", [86, 75, 101]), "note") if each[1] == "inferred"]) == 2


@pytest.mark.parametrize(
    ("header", "cells", "answer", "values"),
    [
        ("1000米", [356, 410, 345], "run_1000m:mmss", [236, 250, 225]),
        ("1000米", [356] * 19, "run_1000m:s", [356] * 19),
        ("1000米", [3.75, 4.5, 4.22, 3.9], "run_1000m:min", [225, 270, 253, 234]),
        (
            "体前屈",
            [10, 20, 30, 5, 8, 35, 60, 70, 55, 90, 45],
            "sit_and_reach:mm",
            [1, 2, 3, 0.5, 0.8, 3.5, 6, 7, 5.5, 9, 4.5],
        ),
        ("仰卧起坐", [60, 78, 85, 90, 62, 70, 80, 74], "sit_ups", [60, 78, 85, 90, 62, 70, 80, 74]),
        ("体重", [120, 105, 131, 98, 140, 111, 125, 133], "weight:斤", [60, 52.5, 65.5, 49, 70, 55.5, 62.5, 66.5]),
    ],
)
def test_a_doubtful_column_is_asked_about_and_read_by_the_answer(header, cells, answer, values, book, read):
    with pytest.raises(fitness.UnusableInputError, match=f"C 列“{header}”.*--map"):
        fitness.load(book(column(header, cells)))
    assert read(column(header, cells), answer.partition(":")[0], map={header: answer}) == values


def test_weights_in_jin_show_against_heights_from_another_file(book):
    heights = book([["学号", "性别", "身高"], *([2026000 + n, "男", 118 + n] for n in range(8))], "一年级身高.xlsx")
    weights = book([["学号", "体重"], *([2026000 + n, 41 + n] for n in range(8))], "体重.xlsx")
    with pytest.raises(fitness.UnusableInputError, match="斤"):
        fitness.load([heights, weights])


@pytest.mark.parametrize(
    ("header", "usual", "cell", "cause", "suggestion"),
    [
        ("立定跳远", 210, "2O5", "unreadable_result", "205"),
        ("50米", 8.5, 0.89, "out_of_range", "8.9"),
        ("50米", 8.5, 86, "out_of_range", "8.6"),
        ("50米", 8.5, "8..6", "unreadable_result", "8.6"),
        ("身高", 170, 17.5, "out_of_range", "175.0"),
        ("肺活量", 3300, 17, "out_of_range", ""),
        ("肺活量", 3300, 300, "out_of_range", "3000"),
        ("引体向上", 8, -3, "out_of_range", "3"),
        ("引体向上", 8, 7.5, "not_whole", ""),
        ("引体向上", 8, True, "unreadable_result", ""),
        ("1000米", 4.1, 3.75, "no_such_second", ""),
        ("1000米", 4.1, "3'75", "no_such_second", ""),
        ("1000米", 4.1, 356, "unreadable_result", "3'56"),
        ("1000米", 4.1, "4.5分", "unreadable_result", ""),
        ("1000米", 4.1, datetime.date(2026, 4, 13), "unreadable_result", "4'13"),
        ("1000米", 4.1, 15.01, "out_of_range", ""),
    ],
)
def test_a_lone_odd_cell_is_listed_and_its_suggestion_is_never_applied(
    header, usual, cell, cause, suggestion, problems, read
):
    rows = column(header, [cell, *[usual] * 11])
    assert problems(rows) == [("C2", cause, suggestion)]
    assert read(rows, meaning(header).field, "status")[0] == (None, "incomplete")


@pytest.mark.parametrize(
    ("header", "cell", "file", "value", "cause"),
    [
        ("1000米", "4'3", "高一.xlsx", 243, "doubtful_time"),
        ("1000米", "15'00", "高一.xlsx", 900, "unusual"),
        ("肺活量", 200, "一年级.xlsx", 200, "unusual"),
        ("身高", 106, "初二.xlsx", 106, "unusual"),
    ],
)
def test_scored_but_flagged(header, cell, file, value, cause, read, problems):
    assert read(column(header, [cell]), meaning(header).field, name=file) == [value]
    assert [each[:2] for each in problems(column(header, [cell]), "check", name=file)] == [("C2", cause)]


def test_swapped_height_and_weight(problems, read):
    rows = [
        ["性别", "身高", "体重"],
        ["男", 60, 170],
        ["男", 85, 175],
        ["男", 55, 1.7],
        ["男", 170, 175],
        *[["男", 170, 60]] * 9,
    ]
    assert problems(rows)[:2] == [("B2", "swapped", "170.0"), ("C2", "swapped", "60.0")]
    assert read(rows, "height", "weight")[:4] == [(None, None)] * 3 + [(170, 175)]


def test_a_result_in_the_other_sexs_event_counts_for_nothing(problems, read):
    rows = [["姓名", "性别", "800米", "1000米"], ["甲", "男", 3.3, ""], ["乙", "女", 3.3, 0], ["丙", "男", 3.3, 4.0]]
    assert problems(rows) == [("C2", "other_sex", "")]
    assert problems(rows, "check") == [("C4", "other_sex", "")]
    assert read(rows, "earned", "total", missing="zero") == [(0, None), (19, 19), (15.6, 15.6)]


def test_a_remark_confirms_a_result_out_of_range(read):
    assert read([["性别", "体前屈", "备注"], ["女", 42, "超范围成绩已确认"], ["女", 42, ""]], "sit_and_reach") == [
        42,
        None,
    ]


def test_a_typed_entry():
    assert read_entry("run_800m", "4.3") == 270
    assert math.isnan(read_entry("height", "缺考"))
    for item, typed in (("run_800m", "356"), ("pull_ups", "2.5"), ("height", "-170"), ("weight", "重")):
        with pytest.raises(fitness.UnusableInputError):
            read_entry(item, typed)


TRICKY = st.text(alphabet="0123456789.,:'\"-+ 分秒米级班年高初一二十()/e²٣①男x*", max_size=14) | st.text(max_size=60)


@settings(max_examples=1500)
@given(TRICKY | st.floats() | st.times() | st.timedeltas() | st.datetimes(), st.sampled_from(list(MEASURES)))
def test_no_cell_breaks_the_value_parsers(cell, item):
    kind, number = read_cell(cell, item)
    assert math.isfinite(number) == (kind in (Kind.BARE, Kind.EXACT, Kind.DOUBTFUL))
    assert not math.isinf(retyped(cell, item))


@settings(max_examples=1500)
@given(TRICKY | TRICKY.map(lambda text: text * 300))
def test_no_text_breaks_the_word_parsers(text):
    assert meaning(text).understood or not meaning(text).field
    assert {read_year(text), context_in(text, None).get("year", 0)} <= {0, *range(1990, 2100)}
    assert {read_grade(text).grade, read_class(text)[1].grade} <= {"", *GRADES}
    assert marks_in(text)[0] <= set(MARK_WORDS.values())
    assert event_in(text) in squeeze(text)


def test_a_reach_in_metres_is_asked_about(book, read):
    rows = [["姓名", "坐位体前屈"], *zip("甲乙丙丁戊", (0.15, 0.08, -0.02, 0.21, 0.1), strict=True)]
    with pytest.raises(fitness.UnusableInputError, match="sit_and_reach:m"):
        fitness.load(book(rows), sex="男")
    assert read(rows, "sit_and_reach", sex="男", map={"B": "sit_and_reach:m"}) == [15, 8, -2, 21, 10]


def test_one_bare_number_among_written_times_is_a_slip(problems):
    rows = [["性别", "1000米"], ["男", 413], *[["男", "4'30"]] * 5]
    assert problems(rows) == [("B2", "unreadable_result", "4'13")]


def test_one_class_weighed_in_jin_is_not_scored_as_obese(read, problems):
    weights = [(46 + place % 8) * (2 if place >= 20 else 1) for place in range(30)]
    rows = [["性别", "班级", "身高", "体重"], *(["女", place // 10 + 1, 160, kg] for place, kg in enumerate(weights))]
    assert read(rows, "weight") == [*weights[:20], *[None] * 10]
    assert problems(rows)[0] == ("D22", "class_in_jin", "50.0")


def test_a_shuttle_run_in_seconds_is_not_taken_for_minutes(book, read):
    def rows(times):
        return [["性别", "50米×8往返跑"], *(["男", each] for each in times)]

    times = [92, 95, 96, 97, 98, 99, *range(105, 135)]
    assert read(rows(times), "shuttle_50x8", name="五年级.xlsx") == times
    assert read(rows(range(135, 160)), "shuttle_50x8", name="五年级.xlsx") == list(range(95, 120))
    with pytest.raises(fitness.UnusableInputError, match="--map"):
        fitness.load(book(rows(times[6:]), "五年级.xlsx"))


def test_two_impossible_times_among_written_ones_stop_nothing(problems):
    rows = [["性别", "1000米"], ["男", 3.75], ["男", 4.65], *[["男", "4'10"]] * 20]
    assert problems(rows) == [("B2", "no_such_second", ""), ("B3", "no_such_second", "")]


def test_a_few_small_children_in_jin_are_asked_about(book):
    rows = [["性别", "身高", "体重"], *(["男", 122, weight] for weight in (44, 46, 48, 42, 50))]
    with pytest.raises(fitness.UnusableInputError, match="斤"):
        fitness.load(book(rows, "一年级.xlsx"))


def test_the_other_sexs_zero_does_not_make_a_real_one_an_absence(read):
    rows = [["性别", "800米", "1000米", "引体向上"], ["男", 0, "", 0], ["男", 0, 0, 0]]
    assert read(rows, "pull_ups") == [0, None]


def test_a_header_gives_the_order_of_weight_and_height(read):
    assert read([["性别", "体重/身高"], ["男", "60/172"]], "height", "weight") == [(172, 60)]


def test_a_header_in_minutes_and_seconds_outweighs_two_slips(read):
    rows = [["性别", "1000米(分秒)"], *(["男", each] for each in (356, 375, 468, *[402] * 7))]
    assert read(rows, "run_1000m")[:4] == [236, None, None, 242]


def test_one_of_two_classes_in_jin(read):
    rows = [["性别", "班级", "身高", "体重"], *(["男", own, 125, kg * own] for own in (1, 2) for kg in range(22, 28))]
    assert read(rows, "weight", name="二年级.xlsx") == [*range(22, 28), *[None] * 6]
