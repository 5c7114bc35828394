import csv
import io
import os

import pytest

from fitness.dashboard.hosting import DATA_VARIABLE, is_own_computer
from fitness.dashboard.shell import PAGES
from tests.conftest import ROOT

ODD_NAMES = ["张*三*", "<b>x</b>", "![](x)", "7~8秒 9~10秒", ":red[李] :smile: $a$", "www.a.cn a@b.cn", "a -> b -- c"]
STREAMLIT = ["streamlit", "run", "app.py", "--server.port={port}", "--server.headless=true"]


def sheet(names):
    lines = io.StringIO()
    rows = [[f"S90{n}77", name, "男", "2O5", f"{name}的家长说可能免测？"] for n, name in enumerate(names)]
    csv.writer(lines).writerows([["学号", "姓名", "性别", "立定跳远", "备注"], *rows])
    return lines.getvalue().encode("utf-8-sig")


def test_names_are_shown_as_typed(empty):
    bad = "*a* ![](x) <i>.xlsx"
    assert f"“{bad}”" in empty.upload({"高一1班.csv": sheet(ODD_NAMES)}, {bad: b""}).text()
    empty.go("check")
    for name in ODD_NAMES:
        assert name in empty.page.locator("[data-testid=stMain] strong").first.inner_text()
        assert name in empty.page.locator(".excerpt .own").inner_text()
        assert f"已保存{name}的修改" in empty.click("改为 205").text()
        assert not empty.page.locator("[data-testid=stMain] :is(img, b, a[href^=http], a[href^=mailto])").count()


def test_one_switch_hides_names_everywhere_and_holds_through_a_reload(empty):
    def private():
        page = empty.text() + empty.page.content() + empty.page.url + empty.server.log()
        return [each for each in ("欧阳", "司马", "S90") if each in page]

    empty.upload({"高一1班 欧阳一.csv": sheet(["欧阳一", "司马二"])}).go("check").click("改为 205")
    assert private()
    empty.press("隐藏姓名（投影用）")
    for fold in ("修改这名学生的其他成绩或信息", "录入补测、免测", "修改记录"):
        assert empty.press(fold) and not private(), fold
    for page in PAGES:
        assert empty.go(page) and not private(), page
    assert empty.go("files").reload().press("已导入的文件") and not private()
    assert empty.go("student").page.get_by_label("姓名或学号", exact=True).get_attribute("type") == "password"


@pytest.mark.parametrize(
    ("address", "headers", "own"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        (None, {"Host": "localhost:8501"}, False),
        ("0.0.0.0", {"Host": "127.0.0.1:8501"}, False),
        ("127.0.0.1", {"Host": "school.example"}, False),
        ("127.0.0.1", {"Host": "127.0.0.1:8501", "X-Forwarded-For": "192.0.2.1"}, False),
    ],
)
def test_only_this_computer_s_user_gets_the_kept_workspace(address, headers, own):
    assert is_own_computer(address, headers) == own


def test_streamlit_run_keeps_a_workspace_but_hosted_visitors_are_kept_apart(serve, tab, tmp_path):
    process = {"cwd": ROOT, "env": {**os.environ, DATA_VARIABLE: str(tmp_path / "data")}}
    local = serve(command=STREAMLIT, **process)
    assert "欧阳一" in tab(local).upload({"高一.csv": sheet(["欧阳一"])}).reload().text()
    local.kill()

    # With the browser's address given, Streamlit does not look up the machine's own.
    hosted = serve(command=[*STREAMLIT, "--server.address=0.0.0.0", "--browser.serverAddress=127.0.0.1"], **process)
    first = tab(hosted).upload({"高一.csv": sheet(["司马二"])}).text()
    second = tab(hosted).upload({"高一.csv": sheet(["诸葛三"])}).text()
    names = ("欧阳一", "司马二", "诸葛三")
    assert [[name for name in names if name in page] for page in (first, second)] == [["司马二"], ["诸葛三"]]
    assert "不会保存" in first
    assert "司马二".encode() not in (tmp_path / "data" / "workspace.sqlite").read_bytes()
