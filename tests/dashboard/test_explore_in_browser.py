import io
import re

import pandas as pd

from fitness.sample import as_sheet, fictional_records

CLASSES = ["<b>x</b>", "张*三*", "![](x)"]


def drawn(tab, words):
    """The text of the first chart that shows these words."""
    chart = tab.page.get_by_test_id("stVegaLiteChart").filter(has_text=words).first
    chart.wait_for()
    return chart, chart.locator("svg text").all_text_contents()


def test_run_times_read_as_minutes_and_seconds_on_the_axis_in_tooltips_and_in_the_download(sample):
    chart, texts = drawn(sample.go("events"), "1000米跑的分布")
    assert {"4'30", "5'00", "60分 5'20"} <= set(texts)
    chart.locator(".mark-rect path").nth(8).hover()
    assert re.search(r"\d'\d\d ~ \d'\d\d", sample.page.locator("#vg-tooltip-element").inner_text())

    table = pd.read_excel(io.BytesIO(sample.download("下载数据")), header=1, engine="openpyxl")
    assert table.columns.tolist() == ["1000米跑（分'秒）", "等级", "人数"]
    assert f"计入 {table['人数'].sum()} 人" in sample.text()
    assert table[table["等级"] == "及格"].iloc[-1, 0].endswith("5'20")


def test_a_chosen_year_and_grade_hold_from_page_to_page(sample):
    sample.go("events").press("2025").press("初三")
    assert "2025 学年 · 初三 · 男生" in drawn(sample.go("bmi"), "BMI的分布")[1]


def test_class_names_show_as_typed(dashboard):
    records = fictional_records(30, grades=("j1",)).assign(class_name=CLASSES * 10)
    dashboard.upload({"school.csv": as_sheet(records).to_csv(index=False).encode()})
    chart, texts = drawn(dashboard.go("overview"), "各班总分等级")
    assert set(CLASSES) <= set(texts)
    chart.locator('.mark-rect path[aria-label*="<b>x</b>"]').first.hover(position={"x": 2, "y": 2})
    assert "<b>x</b>" in dashboard.page.locator("#vg-tooltip-element").inner_text()
    assert set(CLASSES) <= set(drawn(dashboard.go("events"), "1000米跑箱线图")[1])
