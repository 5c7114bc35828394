import io

import pandas as pd

import fitness
from fitness.reports.spreadsheet import csv_bytes
from fitness.sample import as_sheet, fictional_records

CHANCES = ["不及格概率", "及格概率", "良好概率", "优秀概率"]


def downloaded(tab):
    return pd.read_excel(io.BytesIO(tab.download("下载预测")), sheet_name=None, engine="openpyxl")


def test_from_upload_to_downloaded_predictions(dashboard, samples, tmp_path):
    sheet = samples / "school.xlsx"
    dashboard.upload(sheet).go("predict").click("开始预测")
    assert "这个模型值得用" in dashboard.text()
    sheets, scores = downloaded(dashboard), fitness.score(sheet)
    table, incomplete = sheets["预测"], (scores["状态"] == "缺项").to_numpy()
    assert list(table["学籍号"]) == list(scores["学籍号"])
    assert incomplete.sum() > 100
    assert table.loc[incomplete, CHANCES].sum(axis=1).round(6).eq(1).all()
    assert list(table["预测等级"][~incomplete].fillna("")) == list(
        scores["总分等级"][~incomplete].astype("str").fillna("")
    )
    assert sheets["可能不及格"]["姓名"][0] in dashboard.text()

    # The saved model gives the same predictions outside the dashboard.
    (tmp_path / "model.npz").write_bytes(dashboard.click("保存或载入模型").download("保存模型"))
    pd.testing.assert_frame_equal(table[CHANCES], fitness.predict(sheet, tmp_path / "model.npz")[CHANCES])


def test_a_loaded_model_predicts_a_class_with_its_run_hidden(dashboard, samples, tmp_path):
    fitness.train(fictional_records(150, grades=("s1", "s2")), tmp_path / "senior.npz", method="adaboost")
    dashboard.upload(samples / "class.xlsx").go("predict").click("保存或载入模型").upload({"broken.npz": b"PK"})
    assert "不是本程序保存的模型" in dashboard.text()
    dashboard.upload(tmp_path / "senior.npz").page.keyboard.press("Escape")
    dashboard.page.get_by_role("combobox", name="藏起一个项目").click()
    assert "与实际等级相同" in dashboard.press("藏起耐力跑").text()
    expected = fitness.predict(samples / "class.xlsx", tmp_path / "senior.npz", hide="长跑")
    table = downloaded(dashboard)["预测"]
    assert table["实际等级"].count() == expected["实际等级"].count() > 30
    pd.testing.assert_frame_equal(table[CHANCES], expected[CHANCES])


def test_with_no_complete_record_the_page_shows_the_bands_within_reach(dashboard):
    sheet = as_sheet(fictional_records(20, grades=("j2",))).drop(columns=["800米跑", "1000米跑"])
    dashboard.upload({"半份.csv": csv_bytes(sheet)}).go("predict")
    for said in ("没有一条完整的记录", "仍可能的等级", "不及格、及格、良好", "可达及格"):
        assert said in dashboard.text()
    assert "连续两个学年" in dashboard.press("明年会怎样").text()
    assert "至少需要 100 名" in dashboard.go("lab").text()


def test_the_lab_compares_sweeps_and_steps_through_adaboost(dashboard):
    dashboard.upload({"学校.csv": csv_bytes(as_sheet(fictional_records(100)))}).go("lab").click("训练并比较")
    for said in ("梯度提升", "按中位数补齐", "混淆矩阵", "校准", "哪些成绩最有用"):
        assert said in dashboard.text()
    dashboard.page.get_by_role("radio", name="Bagging").click()
    assert "正在用它" in dashboard.settle().click("用它来预测").text()
    assert "各折的分布" in dashboard.press("参数扫描").click("开始扫描").text()
    dashboard.press("AdaBoost 逐轮演示").page.get_by_role("slider").press("ArrowRight")
    assert "第 2 轮的树" in dashboard.settle().text()
    assert "下载预测" in dashboard.go("predict").text()


def test_after_another_stage_is_imported_the_page_offers_to_learn_again(dashboard, samples):
    dashboard.upload(samples / "class.xlsx").go("predict").click("开始预测").go("files")
    juniors = as_sheet(fictional_records(150, grades=("j1",))).drop(columns="学籍号")
    assert "没学过" in dashboard.upload({"初一.csv": csv_bytes(juniors)}).go("predict").text()
    assert "没学过" not in dashboard.click("重新学习").text()
