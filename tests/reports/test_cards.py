import errno
import io
import re
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader

import fitness
from fitness.notation import result_text
from fitness.reports.cards import card_notes, card_pdfs, cards_zip, student_card
from fitness.reports.cards.folder import earlier_cards
from fitness.reports.cards.names import safe_name
from fitness.reports.targets import target_in_words
from fitness.sample import fictional_records
from fitness.standard.grades import GRADES
from fitness.standard.items import EVENTS


def pages(pdf):
    """Each page's text, without the spacing that the typesetter adds."""
    return [re.sub(r"\s", "", page.extract_text()) for page in PdfReader(io.BytesIO(pdf)).pages]


def files(folder):
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def test_each_card_holds_its_own_students_figures_and_no_classmates(school, tmp_path):
    chosen = school.only({"grade": ["j2"], "class_name": ["2班"]})
    index = fitness.cards(chosen, tmp_path).set_index("学籍号")
    scores, written = chosen.scores.query("year == 2026"), files(tmp_path)
    assert sorted(written) == sorted(index["文件"]) and len(written) == 11
    last_year = school.everyone.query("year == 2025").set_index("student")["total"]
    for record, student in scores.iterrows():
        pdf = written[index.loc[student["student_id"], "文件"]]
        (text,) = pages(pdf)
        assert [name for name in school.everyone["name"].unique() if name in text] == [student["name"]]
        assert "2026–2027学年" in text and "2014年修订" in text
        assert set(PdfReader(io.BytesIO(pdf)).metadata) == {"/Keywords", "/Creator"}
        if student["status"] == "complete":
            assert f"总分{student['total']:.1f}" in text
            assert all(result_text(item, student[item]) in text for item in EVENTS)
            assert (f"去年的{last_year[student['student']]:.1f}分" in text) == (last_year[student["student"]] > 0)
            targets = re.findall(r"提高到 ([-\d.']+)", target_in_words(school, record, "zh"))
            assert re.findall(r"→([-\d.']+?)(?=50米|800米|1000米|[^\d.'])", text) == targets


def test_a_card_is_the_same_bytes_whoever_else_gets_one(pupils):
    results = pupils({"name": "赵甲"}, {"name": "钱乙", "pull_ups": 2})
    assert [pdf for _, pdf in card_pdfs(results, "zh")][1] == student_card(
        pupils({"name": "钱乙", "pull_ups": 2, "student_id": "G00002"}), 0, "zh"
    )


def test_the_page_is_a4_with_its_font_embedded(pupils):
    (page,) = PdfReader(io.BytesIO(student_card(pupils({}), 0, "zh"))).pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == (595, 842)
    (font,) = page["/Resources"]["/Font"].values()
    assert "/FontFile3" in font["/DescendantFonts"][0]["/FontDescriptor"]


@pytest.mark.parametrize("lang", ["zh", "en"])
@pytest.mark.parametrize("official", [False, True])
def test_every_grade_fits_one_page_with_the_longest_names(lang, official):
    records = fictional_records(2, years=(2025, 2026), grades=GRADES, seed=2)
    long = dict.fromkeys(("name", "class_name", "school", "student_id"), "很长的名字" * 40)
    results = fitness.load(records.assign(**long, make_up=True), missing="zero")
    counts = [len(PdfReader(io.BytesIO(pdf)).pages) for _, pdf in card_pdfs(results, lang, True, official)]
    assert counts == [2] * len(GRADES)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"pull_ups": None}, "还差引体向上"), ({"exempt": True}, "免测"), ({"conflict": True}, "需要老师核对")],
)
def test_a_card_without_a_total_says_why_and_shows_no_band(pupils, change, said):
    (text,) = pages(student_card(pupils(change), 0, "zh"))
    assert said in text and "＝总分" not in text and "下一个目标" not in text


def test_zeros_are_said_and_never_passed_off_as_a_decline(pupils):
    results = pupils({"pull_ups": None}, {"student": 0, "year": 2025}, missing="zero")
    (text,) = pages(student_card(results, 0, "zh"))
    assert "引体向上没有测，按0分计入" in text and "比去年" not in text


def test_markup_in_a_name_stays_text(pupils):
    name = '#panic("x")*a*$b$<c>=1+1\\'
    assert all(name in pages(student_card(pupils({"name": name}), 0, "zh", each))[0] for each in (False, True))


def test_a_character_that_the_font_lacks_is_reported(pupils, tmp_path):
    results = pupils({"name": "王\U0002a6a5"}, {})
    assert fitness.cards(results, tmp_path)["字体缺少的字"].tolist() == ["\U0002a6a5", ""]
    assert "王□" in pages(student_card(results, 0, "zh"))[0]
    assert "U+2A6A5" in card_notes(results)[0].text("zh")
    assert "U+2A6A5" in zipfile.ZipFile(io.BytesIO(cards_zip(results, "zh"))).read("发送前请先看.txt").decode()


def test_no_two_students_share_a_file_and_none_leaves_the_folder(pupils, tmp_path):
    names = ["张三", "张三", "张三 (2)", "", "", "Li", "LI", "é", "e\u0301", "../../x", "a/b", "a\\b", "CON", "."]
    results = pupils(*({"name": name, "student_id": "", "class_name": "../x"} for name in names))
    fitness.cards(results, tmp_path / "cards")
    written = files(tmp_path)
    assert len({path.casefold().replace("e\u0301", "é") for path in written}) == len(names)
    assert {Path(path).parent.as_posix() for path in written} == {"cards/2026 初一.._x"}


@pytest.mark.parametrize("name", ["CON", "nul.txt", "Com1", "LPT9 .x", "aux."])
def test_windows_devices_are_not_used_as_names(name):
    assert safe_name(name).startswith("_")


def test_namesakes_keep_their_own_files_under_any_filter(pupils, tmp_path):
    results = pupils({"student_id": ""}, {"student_id": "", "sex": "F"}, {"student_id": "", "school": "乙中学"})
    for sex in "男女":
        fitness.cards(results, tmp_path, only={"sex": sex})
    assert sorted(files(tmp_path)) == [
        "乙中学/2026 初一1班/张三.pdf",
        "示例中学/2026 初一1班/张三 (2).pdf",
        "示例中学/2026 初一1班/张三.pdf",
    ]


def test_a_file_for_printing_holds_a_class_and_says_not_to_forward_it(pupils, tmp_path):
    fitness.cards(pupils({}, {"name": "李四"}, {"class_name": "2班"}), tmp_path, printing=True)
    written = files(tmp_path)
    assert sorted(written) == [f"2026 初一{number}班（仅供打印，请勿转发）.pdf" for number in (1, 2)]
    assert ["请勿转发" in text for text in pages(written[min(written)])] == [True, True]


def test_a_second_run_renews_cards_and_touches_nothing_else(pupils, tmp_path):
    fitness.cards(pupils({}, {"name": "李四"}), tmp_path)
    (tmp_path / "2026 初一1班" / "notes.pdf").write_text("mine")
    before = files(tmp_path)
    renewed = fitness.cards(pupils({"pull_ups": 3}), tmp_path)["文件"].tolist()
    assert [path for path, content in files(tmp_path).items() if before[path] != content] == renewed
    assert files(tmp_path).keys() == before.keys()
    assert [each.name for each in earlier_cards(tmp_path, renewed)] == ["G00002 李四.pdf"]


def test_someone_elses_file_of_the_same_name_is_never_replaced(pupils, tmp_path):
    (tmp_path / "2026 初一1班").mkdir()
    (tmp_path / "2026 初一1班" / "G00002 张三.pdf").write_text("mine")
    with pytest.raises(fitness.UnusableInputError, match="不会被覆盖"):
        fitness.cards(pupils({}, {}), tmp_path)
    assert list(files(tmp_path).values()) == [b"mine"]


def test_an_interrupted_run_leaves_nothing(pupils, tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitness.cards(pupils({}, {}, {}), tmp_path / "new" / "cards", progress=interrupt)
    assert list(tmp_path.iterdir()) == []


def test_a_fault_while_moving_in_puts_the_earlier_cards_back(pupils, tmp_path, monkeypatch):
    fitness.cards(pupils({}), tmp_path)
    before, rename = files(tmp_path), Path.rename

    def fail_on_the_last(source, target):
        if "G00003" in target.name:
            raise OSError(errno.ENOSPC, "full")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_on_the_last)
    with pytest.raises(fitness.UnusableInputError, match="磁盘已满"):
        fitness.cards(pupils({"pull_ups": 1}, {"class_name": "2班"}, {}), tmp_path)
    assert files(tmp_path) == before and len(list(tmp_path.iterdir())) == 1


def test_the_registration_card_sets_a_stages_years_side_by_side(pupils):
    results = pupils(*({"student": 0, "grade": f"j{year}", "year": 2023 + year} for year in (1, 2, 3)))
    first, second, last = results.scores["total"]
    (text,) = pages(student_card(results.only({"year": [2026]}), 2, "zh", official=True))
    assert f"学年总分{first:.1f}{second:.1f}{last:.1f}" in text
    assert f"毕业成绩{fitness.graduation_scores(results)['毕业成绩'][0]:.1f}" in text
    (earlier,) = pages(student_card(results, 1, "zh", official=True))
    assert f"学年总分{first:.1f}{second:.1f}等级评定" in earlier


@pytest.mark.parametrize(
    ("grade", "title", "last"), [("p2", "1～2", False), ("p3", "3～4", False), ("p6", "5～6", True)]
)
def test_primary_school_has_three_registration_cards(pupils, grade, title, last):
    (text,) = pages(student_card(pupils({"grade": grade}), 0, "zh", official=True))
    assert f"小学{title}年级" in text and ("毕业成绩缺少总分" in text) == last


def test_a_student_of_unknown_grade_gets_no_registration_card_and_is_reported(pupils, tmp_path):
    results = pupils({}, {"grade": None})
    assert fitness.cards(results, tmp_path, official=True)["文件"].tolist()[1] == ""
    assert "1 名学生" in card_notes(results, official=True)[0].text("zh")


@pytest.mark.parametrize("make_up", [False, True])
def test_a_card_promises_the_make_up_test_only_once(pupils, make_up):
    results = pupils({"sprint_50m": 13, "run_1000m": 480, "make_up": make_up})
    (text,) = pages(student_card(results, 0, "zh"))
    assert "还没有及格" in text and ("补测的安排" in text) != make_up
