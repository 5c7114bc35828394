import io
import zipfile

import openpyxl
import pandas as pd

import fitness


def test_every_hand_out_downloads_for_the_filtered_students(sample, samples):
    expected = fitness.score(samples / "school.xlsx", only={"year": 2026, "class": "初三2班"})
    sample.choose("学年", "2026").choose("年级", "初三").choose("班级", "2班").go("handouts")

    def ids(button):
        book = openpyxl.load_workbook(io.BytesIO(sample.download(button)))
        return {cell for sheet in book for row in sheet.values for cell in row if str(cell).startswith("X20")}

    everyone = set(expected["学籍号"])
    sample.click("生成记录表")
    assert ids("下载总表") == ids("下载毕业成绩") == ids("下载记录表") == everyone
    assert set() < ids("下载名单") < everyone
    assert set() < ids("下载目标") < everyone
    assert "word/document.xml" in zipfile.ZipFile(io.BytesIO(sample.download("下载报告"))).namelist()
    cards = zipfile.ZipFile(io.BytesIO(sample.click("生成 PDF").download("下载 PDF"))).namelist()
    assert len(cards) == len(everyone)

    template = io.BytesIO()
    expected[["学籍号", "姓名"]].assign(身高=None, 肺活量=None).to_excel(template, index=False)
    filled = pd.read_excel(
        io.BytesIO(sample.upload({"模板.xlsx": template.getvalue()}).download("下载填好的模板")), engine="calamine"
    )
    assert filled["身高"].dropna().tolist() == expected["身高"].dropna().tolist()
    assert sample.go("student").download("成绩单").startswith(b"%PDF")
