def test_a_backup_brings_back_what_delete_all_wiped(empty, samples):
    backup = empty.upload(samples / "class.xlsx").go("settings").download("下载备份")
    empty.press("我知道删除后无法找回").click("删除全部数据")
    assert b"class.xlsx" not in (empty.server.data / "workspace.sqlite").read_bytes()
    assert "学生0001" not in empty.go("files").text()

    assert "不是本程序的备份" in empty.go("settings").upload(samples / "class.xlsx").text()
    assert "已恢复" in empty.upload({"备份.sqlite": backup}).text()
    assert "未测项目按 0 分计" in empty.press("没测的项目按 0 分计").go("files").text()
    assert "学生0001" in empty.text()
