from fitness.language import text
from fitness.workspace.store import Store


def test_a_backup_brings_back_what_delete_all_wiped(empty, samples):
    backup = empty.upload(samples / "class.xlsx").go("settings").download("下载备份")
    empty.press("我知道删除后无法找回").click("删除全部数据")
    assert b"class.xlsx" not in (empty.server.data / "workspace.sqlite").read_bytes()
    assert "学生0001" not in empty.go("files").text()

    assert "不是本程序的备份" in empty.go("settings").upload(samples / "class.xlsx").text()
    assert "已恢复" in empty.upload({"备份.sqlite": backup}).text()
    assert "未测项目按 0 分计" in empty.press("没测的项目按 0 分计").go("files").text()
    assert "学生0001" in empty.text()


def test_hidden_names_stay_hidden_through_a_restore(empty, samples):
    backup = empty.upload(samples / "class.xlsx").go("settings").download("下载备份")
    empty.press(text("dashboard.hide_names", "zh")).press("我知道删除后无法找回").click("删除全部数据")
    shown = empty.upload({"备份.sqlite": backup}).go("files").reload().text()
    assert "•••" in shown and "学生0001" not in shown


def test_a_page_that_is_out_of_date_hands_nothing_out(empty, samples):
    empty.upload(samples / "class.xlsx").go("handouts")
    Store(empty.server.data).erase()
    empty.click("下载总表").page.get_by_text("请刷新页面再试").wait_for(timeout=20_000)
