import pytest

from fitness.language import UnusableInputError
from fitness.workspace.corrections import Change


def test_a_correction_scores_at_once_and_can_be_undone(teacher):
    teacher.upload()
    assert teacher.column("total")["钱二"] is None
    step = teacher.correct("钱二", "standing_jump", "205")
    # 15 + 80 × 15% + 78 × 20% + 64 × 10% + 74 × 10% + 76 × 20% + 72 × 10%
    assert teacher.column("total")["钱二"] == 78.8
    assert teacher.workspace.source("高一1班.csv").content == teacher.sheet()
    teacher.workspace.undo(step)
    assert teacher.column("total")["钱二"] is None
    assert teacher.states == ["undone"]


def test_undoing_the_later_of_two_brings_back_the_earlier(teacher):
    teacher.upload()
    teacher.correct("钱二", "standing_jump", "205")
    step = teacher.correct("钱二", "standing_jump", "215")
    assert teacher.states == ["superseded", "in_force"]
    teacher.workspace.undo(step)
    assert teacher.column("standing_jump")["钱二"] == 205


@pytest.mark.parametrize(("field", "typed"), [("standing_jump", "远"), ("standing_jump", "2050"), ("grade", "高九")])
def test_a_slip_of_the_keyboard_is_not_stored(teacher, field, typed):
    teacher.upload()
    with pytest.raises(UnusableInputError, match=typed):
        teacher.correct("钱二", field, typed)
    assert teacher.states == []


def test_a_result_out_of_range_counts_once_the_teacher_is_sure(teacher):
    teacher.upload()
    teacher.correct("赵一", "sit_and_reach", "42", sure=True)
    assert teacher.column("sit_and_reach_points")["赵一"] == 100


def test_a_confirmed_value_keeps_its_cell(teacher):
    teacher.upload(rows=[teacher.boys[0].replace("235", "340")])
    [problem] = teacher.problems
    teacher.correct("赵一", problem.field, problem.content, confirms=problem.cause.key)
    assert teacher.problems == []
    assert teacher.season.results.reading.origin(0, "standing_jump").address == "H2"


def test_an_excused_student_s_bad_cell_waits_until_that_is_lifted(teacher):
    teacher.upload()
    teacher.correct("钱二", "remark", "免测")
    assert (teacher.column("status")["钱二"], teacher.problems) == ("exempt", [])
    teacher.correct("钱二", "remark", "")
    assert [each.content for each in teacher.problems] == ["2O5"]


def test_a_correction_follows_its_child_through_a_reordered_file(teacher):
    teacher.upload()
    teacher.correct("赵一", "remark", "免测")
    teacher.correct("钱二", "standing_jump", "205")
    teacher.replace("高一1班.csv", [teacher.boys[2], *teacher.boys[:2]])
    assert teacher.column("status") == {"孙三": "complete", "赵一": "exempt", "钱二": "complete"}
    assert teacher.column("standing_jump") == {"孙三": 220, "赵一": 235, "钱二": 205}


def test_a_correction_never_passes_to_the_child_who_takes_its_row(teacher):
    teacher.upload()
    teacher.correct("赵一", "remark", "免测")
    teacher.replace("高一1班.csv", [teacher.boys[0].replace("赵一", "李四")])
    assert teacher.column("status") == {"李四": "complete"}
    assert teacher.states == ["lost"]


def test_without_names_a_roll_number_alone_does_not_carry_a_correction(teacher):
    header = teacher.header.replace("姓名,", "")
    first, other = "1,男,170,60,3800,7.5,235,15,3'55,12", "1,男,168,58,3500,8.1,220,10,4'20,8"
    teacher.upload(rows=[first], header=header)
    teacher.correct(0, "remark", "免测")
    teacher.replace("高一1班.csv", [other], header)
    assert teacher.states == ["lost"]
    teacher.replace("高一1班.csv", ["2" + other[1:], first], header)
    assert teacher.season.results.everyone["status"].tolist() == ["complete", "exempt"]


def test_of_two_namesakes_the_one_who_stays_does_not_inherit(teacher):
    header, twins = teacher.header.removeprefix("学号,"), [f"张伟{row[4:]}" for row in teacher.boys[::2]]
    teacher.upload(rows=twins, header=header)
    teacher.correct(0, "remark", "免测")
    teacher.replace("高一1班.csv", twins[1:], header)
    assert teacher.column("status") == {"张伟": "complete"}


@pytest.mark.parametrize(("written", "state", "counts"), [("215", "outdated", 215), ("205", "in_force", 205)])
def test_a_cell_mended_in_excel_is_not_overruled_in_silence(teacher, written, state, counts):
    teacher.upload()
    teacher.correct("钱二", "standing_jump", "205")
    teacher.replace("高一1班.csv", [row.replace("2O5", written) for row in teacher.boys])
    assert (teacher.states, teacher.column("standing_jump")["钱二"]) == ([state], counts)


def test_a_result_that_arrives_after_absent_was_marked_counts(teacher):
    teacher.upload(rows=[teacher.boys[0].replace("3'55", "?!x")])
    teacher.correct("赵一", "run_1000m", "")
    teacher.upload("高一1班长跑.csv", ["1,赵一,4'00"], "学号,姓名,1000米跑")
    assert (teacher.states, teacher.column("run_1000m")) == (["outdated"], {"赵一": 240})


def test_a_correction_outlives_the_file_that_it_was_made_on(teacher):
    teacher.upload()
    teacher.upload("高一1班长跑.csv", ["1,赵一,男,3'55"], "学号,姓名,性别,1000米跑")
    teacher.correct("赵一", "remark", "缓测")
    teacher.workspace.remove("高一1班.csv")
    assert teacher.column("status") == {"赵一": "deferred"}


def test_a_correction_from_a_stale_tab_reaches_the_child_on_its_screen(teacher, another_teacher, tmp_path):
    teacher.upload()
    seen = teacher.season
    another_teacher(tmp_path / "data").replace("高一1班.csv", teacher.boys[::-1])
    teacher.workspace.correct(seen, seen.results.reading.anchor(0), [Change("pull_ups", "3")])
    assert teacher.column("pull_ups") == {"孙三": 8, "钱二": 10, "赵一": 3}


def upload_make_up(teacher, time="3'58"):
    teacher.upload("高一1班补测.csv", [f"1,赵一,{time}"], "学号,姓名,1000米跑")


@pytest.mark.parametrize("mended_first", [True, False])
def test_a_make_up_sheet_outranks_a_mistyped_first_result(teacher, mended_first):
    teacher.upload(rows=[teacher.boys[0].replace("3'55", "5'75")])
    if mended_first:
        teacher.correct("赵一", "run_1000m", "5'57")
    upload_make_up(teacher)
    assert (teacher.column("run_1000m"), teacher.problems, teacher.season.set_aside) == ({"赵一": 238}, [], [])


def test_a_mistyped_make_up_result_can_be_mended(teacher):
    teacher.upload(rows=teacher.boys[:1])
    upload_make_up(teacher, "3'78")
    teacher.correct("赵一", "run_1000m", "3'48")
    assert (teacher.column("run_1000m"), teacher.column("make_up")) == ({"赵一": 228}, {"赵一": True})


def test_a_typed_make_up_result_stays_one_and_outlasts_a_change_to_the_first(teacher):
    teacher.upload(rows=teacher.boys[:1])
    teacher.correct("赵一", "run_1000m", "3'40", make_up=True)
    teacher.correct("赵一", "run_1000m", "3'42")
    teacher.replace("高一1班.csv", [teacher.boys[0].replace("3'55", "3'56")])
    assert (teacher.column("run_1000m"), teacher.column("make_up")) == ({"赵一": 222}, {"赵一": True})
    upload_make_up(teacher)
    assert (teacher.column("run_1000m"), teacher.states[-1]) == ({"赵一": 238}, "outdated")


@pytest.mark.parametrize(("number", "status"), [("G20260001", "exempt"), ("1", "complete")])
def test_only_a_long_number_carries_a_correction_into_another_class(teacher, number, status):
    header, row = f"{teacher.header},班级", number + teacher.boys[0][1:]
    teacher.upload("高一.csv", [f"{row},1班"], header)
    teacher.correct("赵一", "remark", "免测")
    teacher.replace("高一.csv", [f"{row},2班"], header)
    assert teacher.column("status") == {"赵一": status}


def test_a_student_whom_the_teacher_deferred_is_flagged_once_every_result_is_in(teacher):
    teacher.upload(rows=[teacher.boys[0].replace("3'55", "")])
    teacher.correct("赵一", "remark", "缓测")
    assert teacher.problems == []
    teacher.correct("赵一", "run_1000m", "4'00")
    [problem] = teacher.problems
    teacher.correct("赵一", problem.field, problem.content, confirms="sheets.marked_but_tested")
    assert (teacher.problems, teacher.column("status")) == ([], {"赵一": "deferred"})


def test_a_make_up_row_that_repeats_an_old_value_leaves_its_correction(teacher):
    teacher.upload(rows=teacher.boys[1:2])
    teacher.correct("钱二", "standing_jump", "205")
    teacher.upload("高一1班补测.csv", [teacher.boys[1].replace("4'05", "3'50")])
    assert (teacher.column("standing_jump"), teacher.column("run_1000m")) == ({"钱二": 205}, {"钱二": 230})


def test_a_make_up_result_counts_once_a_correction_joins_its_row(teacher):
    teacher.upload(rows=teacher.boys[:1])
    teacher.correct("赵一", "run_1000m", "5'20")
    teacher.upload("高一1班补测.csv", ["1,赵依,男,4'20"], "学号,姓名,性别,1000米跑")
    teacher.correct("赵依", "name", "赵一")
    assert teacher.column("run_1000m") == {"赵一": 260}


def test_a_place_on_the_make_up_list_or_a_result_typed_back_is_no_make_up(teacher):
    teacher.upload(rows=teacher.boys[:1])
    upload_make_up(teacher, "缺考")
    assert teacher.column("make_up") == {"赵一": False}
    teacher.correct("赵一", "run_1000m", "3'40", make_up=True)
    teacher.correct("赵一", "run_1000m", "3'55")
    assert teacher.column("make_up") == {"赵一": False}


def test_a_mended_make_up_result_goes_with_its_file(teacher):
    teacher.upload(rows=teacher.boys[:1])
    upload_make_up(teacher, "3'4O")
    teacher.correct("赵一", "run_1000m", "3'40")
    teacher.workspace.remove("高一1班补测.csv")
    assert (teacher.column("run_1000m"), teacher.states) == ({"赵一": 235}, ["outdated"])
