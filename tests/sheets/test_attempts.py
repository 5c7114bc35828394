"""Several columns for one event: attempts, make-up results, and minutes beside seconds."""

import pytest

import fitness

NAMES = "甲乙丙丁"


def sheet(*header, cells):
    return [*header, *([name, *cells] for name in NAMES)]


@pytest.mark.parametrize(
    "header",
    [
        [["立定跳远"], ["姓名", "第一次成绩", "第二次成绩", "最好成绩"]],
        [["姓名", "立定跳远", "", ""], ["", 1, 2, "最好成绩"]],
        [["姓名", "立定跳远", "", ""], ["", "第一次", "第二次", "最好成绩"]],
    ],
)
def test_the_best_attempt_is_scored(header, read):
    assert read(sheet(*header, cells=(201, 215, 215)), "standing_jump", sex="男") == [215] * 4


@pytest.mark.parametrize(
    "header", [[["立定跳远"], ["姓名", "第一次成绩", "第二次成绩"]], [["姓名", "立定跳远", ""], ["", 1, 2]]]
)
def test_attempts_with_no_best_are_asked_about(header, book):
    with pytest.raises(fitness.UnusableInputError, match="都是立定跳远"):
        fitness.load(book(sheet(*header, cells=(201, 215))), sex="男")


def test_each_result_column_has_the_event_on_its_left(read):
    rows = sheet(["姓名", "项目", "成绩", "项目", "成绩"], cells=("50米", 7.5, "跳远", 215))
    assert read(rows, "sprint_50m", "standing_jump", sex="男") == [(7.5, 215)] * 4


@pytest.mark.parametrize("again", ["补测", "补测成绩"])
@pytest.mark.parametrize("header", [[["姓名", "1000米"]], [["1000米"], ["姓名", "成绩"]]])
def test_a_make_up_column_belongs_to_the_only_event(header, again, read):
    rows = [*header[:-1], [*header[-1], again], ["甲", 5.3, 4.13], ["乙", 4.0, ""]]
    assert read(rows, "run_1000m", sex="男") == [253, 240]


def test_a_make_up_column_after_each_event_belongs_to_it(read):
    rows = [["姓名", "50米", "补测", "1000米", "补测"], ["甲", 9.9, 8.1, 4.0, ""], ["乙", 7.5, "", 5.3, 4.13]]
    assert read(rows, "sprint_50m", "run_1000m", sex="男") == [(8.1, 240), (7.5, 253)]


def test_a_lone_make_up_column_after_several_events_is_asked_about(book, read):
    rows = [["姓名", "50米", "1000米", "补测成绩"], ["甲", 7.5, 5.3, 4.13], ["乙", 7.5, 4.0, ""]]
    with pytest.raises(fitness.UnusableInputError, match="D=run_1000m"):
        fitness.load(book(rows), sex="男")
    assert read(rows, "run_1000m", sex="男", map={"D": "run_1000m"}) == [253, 240]


@pytest.mark.parametrize("header", [["1000米", ""], ["1000米(分)", "秒"], ["1000米", "秒"]])
def test_minutes_and_seconds_in_two_cells_are_one_time(header, read):
    rows = [["姓名", *header, "50米"], ["甲", 3, 56, 7.5], ["乙", 4, 5, 7.5], ["丙", "", "", 7.5], ["丁", 4, "", 7.5]]
    assert read(rows, "run_1000m", sex="男") == [236, 245, None, 240]


def test_points_beside_a_run_are_not_its_seconds(read):
    assert read([["姓名", "1000米", ""], ["甲", 4, 74], ["乙", 5, 50]], "run_1000m", sex="男") == [240, 300]


def test_zeros_for_what_was_not_retaken_erase_nothing(book, read, problems):
    header = ["学号", "性别", "肺活量", "1000米", "800米", "引体向上"]
    first = book([header, [1, "男", 4000, 5.5, 0, 8], [2, "男", 4000, 5.5, 0, 1]])
    again = book([header, [1, "男", 0, 4.13, 0, 0], [2, "男", "", 4.2, 0, 0]], "高一补测.xlsx")
    assert read((first, again), "vital_capacity", "run_1000m", "pull_ups") == [(4000, 253, 8), (4000, 260, 0)]
    assert problems((first, again), "check") == [("F2", "make_up_zeros", "")]


def test_a_make_up_column_filled_with_zeros_erases_nothing(read):
    rows = [["姓名", "性别", "引体向上", "引体向上补测"], ["甲", "男", 8, 0], ["乙", "男", 9, 0], ["丙", "男", 2, 7]]
    assert read(rows, "pull_ups") == [8, 9, 7]
