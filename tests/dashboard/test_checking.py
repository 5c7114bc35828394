HEADER = "学号,姓名,性别,身高,体重,肺活量,50米跑,立定跳远,坐位体前屈,1000米跑,引体向上\n"
ROWS = """2026001,赵一,男,170,60,3800,7.5,235,15,3'55,12
2026002,钱二,男,172,62,3900,7.7,2O5,12,4'05,10
2026003,孙三,男,168,58,3500,8.1,340,10,4'20,8"""
SHEET = {"高一1班.csv": (HEADER + ROWS).encode("utf-8-sig")}


def test_a_fixed_cell_changes_the_total_and_is_there_after_a_kill(serve, tab):
    server = serve()
    first = tab(server).upload(SHEET).go("check")
    assert first.page.locator(".excerpt .own .marked").inner_text() == "2O5"
    assert "缺项 → 总分 78.8（及格）" in first.click("改为 205").text()
    assert first.click("撤销").page.locator(".excerpt .own .marked").inner_text() == "2O5"
    assert "还没有保存" in first.fill("正确的立定跳远", "2150").text()
    assert "缺项 → 总分 79.4（及格）" in first.fill("正确的立定跳远", "215").text()
    assert "没有需要处理的问题" in first.click("核对过了").text()
    server.kill()

    again = tab(serve())
    assert "79.4" in again.text()
    log = again.go("check").press("修改记录").text()
    assert all(words in log for words in ("立定跳远改为 205", "已撤销", "立定跳远改为 215", "确认无误"))


def test_conflicts_late_results_and_marks_are_settled_and_another_tab_sees_it(wiped_server, tab):
    track = {"高一1班长跑.csv": "学号,姓名,1000米跑\n2026001,赵一,4'30".encode("utf-8-sig")}
    one, other = tab(wiped_server).upload(SHEET, track).go("check"), tab(wiped_server, "student")
    one.page.get_by_role("button", name="免测", exact=True).click()
    assert "缺项 → 免测" in one.settle().text()
    assert "待确认 → 总分 80.2（良好）" in one.click("以 4'30 为准").text()

    one.press("录入补测、免测").fill("姓名或学号", "2026001").press("是补测成绩")
    assert "1000米跑补测 3'55。总分 80.2（良好） → 总分 83.0（良好）" in one.fill("1000米跑（分'秒）", "3.55").text()
    page = other.fill("姓名或学号", "赵").text()
    assert "= 83.0" in page
    assert "你的修改" in page


def test_a_correction_that_a_new_version_contradicts_waits_for_the_teacher(empty):
    mended = {name: content.replace(b"2O5", b"215") for name, content in SHEET.items()}
    empty.upload(SHEET).go("check").click("改为 205").go("files").upload(mended).click("替换旧的")
    assert "表里现在写的是 215" in empty.go("check").text()
    assert "总分 79.4（及格） → 总分 78.8（及格）" in empty.click("仍用我的修改").text()
    assert "表里现在写的是" not in empty.text()


def test_those_who_lack_a_result_or_failed_are_listed_and_a_click_opens_their_record(empty):
    late = "\n2026004,李四,男,170,60,3800,7.5,235,15,,12\n2026005,周五,男,170,60,2000,9.9,180,0,6'00,0"
    page = empty.upload({"高一1班.csv": (HEADER + ROWS.splitlines()[0] + late).encode("utf-8-sig")}).go("check").text()
    assert "还有 2 名学生" in page
    assert "不及格，可以补测" in empty.press("录入补测、免测").text()
    page = empty.pick_row(0).fill("1000米跑（分'秒）", "4.3").text()
    assert "已保存李四的修改：1000米跑改为 4'30。缺项 → 总分 80.2（良好）" in page
    assert "（1 人；" in page


def test_a_student_with_no_name_is_found_by_their_row(empty):
    empty.upload({"高一男生.csv": "身高,体重,肺活量\n170,60,3800\n172,62,4100".encode("utf-8-sig")})
    page = empty.go("student").fill("姓名或学号", "第3行").text()
    assert "未填姓名（第3行）" in page
    assert "4100 毫升" in page
