import io

import pandas as pd

import fitness


def downloaded_scores(tab):
    return pd.read_excel(io.BytesIO(tab.download("下载成绩")), engine="calamine")


def test_several_files_are_scored_though_one_is_bad(empty, cases):
    good = [cases / f"初一{n}班.xlsx" for n in (1, 2, 3)]
    page = empty.upload(good[0], {"坏.xlsx": b"PK\x03\x04 cut short"}, *good[1:]).text()
    expected = fitness.score(good)
    assert "“坏.xlsx”已损坏" in page
    assert expected["姓名"][0] in page
    assert downloaded_scores(empty)["总分"].fillna(-1).tolist() == expected["总分"].fillna(-1).tolist()

    assert (
        "已移除“初一3班.xlsx”" in empty.press("已导入的文件").pick_row(2).click("移除这个文件").click("确定移除").text()
    )
    assert len(downloaded_scores(empty)) == len(fitness.score(good[:2]))


def test_a_sheet_with_no_header_is_mapped_once_and_asked_only_whose_it_is(empty):
    empty.upload({"a.csv": "赵一,男,170,60,3800\n钱二,男,172,62,3900".encode("utf-8-sig")})
    for letter, meaning in zip("ABCDE", ("姓名", "性别", "身高", "体重", "肺活量"), strict=True):
        empty.choose(f"{letter} 列", meaning)
    empty.click("按这样读取").choose("请选择年级", "高一").click("确定")

    page = empty.upload({"b.csv": "孙三,男,170,60,3800\n李四,男,160,50,2900".encode("utf-8-sig")}).text()
    assert "“b.csv”没有写年级" in page
    assert "没有表头" not in page
    scores = downloaded_scores(empty.choose("请选择年级", "初一").click("确定")).set_index("姓名")
    assert scores["肺活量评分"][["赵一", "孙三"]].tolist() == [80, 100]


def test_a_new_version_and_an_own_table_change_the_scores(empty):
    def version(pull_ups):
        return {"高一1班.csv": f"姓名,性别,引体向上\n赵一,男,{pull_ups}\n钱二,男,3".encode("utf-8-sig")}

    assert "同名但内容不同" in empty.upload(version(12)).upload(version(16)).text()
    assert downloaded_scores(empty)["引体向上评分"][0] == 80
    assert downloaded_scores(empty.click("替换旧的"))["引体向上评分"][0] == 100

    empty.press("评分表").press("改用本校的评分表")
    table = {"本校.csv": "男引体向上,分数\n30,100\n20,80\n10,60".encode("utf-8-sig")}
    fold = empty.page.get_by_test_id("stExpander")
    assert "B3" in empty.upload({"错.csv": table["本校.csv"].replace(b",80", b",800")}, into=fold).text()
    assert "“本校.csv”只用于：高一" in empty.upload(table, into=fold).click("用它计分").text()
    assert downloaded_scores(empty)["引体向上评分"][0] == 60


def test_a_scoring_table_dropped_among_the_sheets_is_offered_and_not_used_unasked(empty, samples):
    sheet, table = samples / "class.xlsx", samples / "own_table.xlsx"
    page = empty.upload(table, sheet).text()
    assert "“own_table.xlsx”是一张评分表" in page
    assert "已导入 1 个文件，共 45 行" in page
    national, own = (fitness.score(sheet, **options)["已得分"].tolist() for options in ({}, {"table": table}))
    assert downloaded_scores(empty)["已得分"].tolist() == national != own
    assert downloaded_scores(empty.click("用它计分"))["已得分"].tolist() == own


def test_either_of_two_columns_for_one_event_can_be_left_out(empty):
    rows = "".join(f"\n学生{n},男,{3000 + n},{4000 + n}" for n in range(8))
    empty.upload({"高一1班.csv": f"姓名,性别,肺活量,肺活量{rows}".encode("utf-8-sig")})
    assert downloaded_scores(empty.click("不读取 C 列"))["肺活量"][0] == 4000


def test_an_answer_about_one_table_leaves_the_same_letter_of_the_table_beneath(empty):
    sheet = "姓名,性别,肺活量,引体向上\n赵一,男,3800,12\n\n姓名,性别,肺活量,跳\n钱二,女,2800,175"
    empty.upload({"高一1班.csv": sheet.encode("utf-8-sig")}).press("已导入的文件")
    scores = downloaded_scores(empty.choose("D 列 跳", "立定跳远 · 厘米").click("按这样读取"))
    assert scores[["引体向上", "立定跳远"]].fillna(0).to_numpy().tolist() == [[12, 0], [0, 175]]


def test_what_was_understood_of_a_file_can_be_changed(empty):
    empty.upload({"高一1班.csv": "姓名,性别,肺活量,跳\n赵一,男,3800,235".encode("utf-8-sig")}).press("已导入的文件")
    empty.fill("年级", "初一").choose("D 列", "立定跳远 · 厘米").click("按这样读取")
    assert downloaded_scores(empty).loc[0, ["年级", "肺活量评分", "立定跳远评分"]].tolist() == ["初一", 100, 100]


def test_the_sample_school_never_mixes_with_a_teacher_s_data(empty, samples):
    assert "示例学校（虚构数据）" in empty.click("看看示例学校").text()
    assert "示例学校（虚构数据）" not in empty.upload(samples / "class.xlsx").text()
    assert len(downloaded_scores(empty)) == 45
