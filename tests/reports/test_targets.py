import pandas as pd

import fitness
from fitness.reports.targets import target_in_words


def test_the_file_holds_targets_that_reach_the_band_when_scored_again(samples, tmp_path):
    fitness.targets(samples / "class.xlsx", tmp_path / "targets.csv")
    targets = pd.read_csv(tmp_path / "targets.csv", dtype=str).set_index("学籍号")
    before = fitness.score(samples / "class.xlsx").set_index("学籍号")
    assert list(targets.index) == list(before.index[before["总分"] < 90])
    sheet = before.loc[targets.index].astype(object)
    for column in targets.filter(regex="目标$"):
        sheet[column[:-2]] = targets[column].astype(object).fillna(sheet[column[:-2]])
    after = fitness.score(sheet)
    assert after["总分等级"].tolist() == targets["目标等级"].tolist()
    assert after["总分"].tolist() == targets["达标后总分"].astype(float).tolist()


def test_a_target_in_words(pupils):
    results = pupils({"weight": 70, "run_1000m": 235, "standing_jump": 155}, {"pull_ups": 23}, {"pull_ups": None})
    assert target_in_words(results, 0, "zh") == "这样就能达到良好（80.0 分）：1000米跑从 3'55 提高到 3'51。"
    assert target_in_words(results, 1, "en").startswith("Already Excellent")
    assert target_in_words(results, 2, "en").startswith("With no complete score")


def test_training_is_counted_by_class(school, tmp_path):
    students = fitness.targets(school, tmp_path / "targets.xlsx")
    classes = pd.read_excel(tmp_path / "targets.xlsx", "各班训练重点", header=1, engine="openpyxl").set_index(
        ["年级", "班级"]
    )
    counted = students[students["学年"] == 2026].groupby(["年级", "班级"], observed=True)["50米跑目标"].count()
    assert set(students["学年"]) == {2024, 2025, 2026}
    assert classes["50米跑"].to_dict() == counted.to_dict()


def test_counterpart_events_are_trained_together_and_the_commonest_comes_first(pupils, tmp_path):
    girl = {"sex": "F", "vital_capacity": 2350, "sprint_50m": 8.6, "sit_and_reach": 16.7, "standing_jump": 170}
    girl |= {"sit_ups": 42, "run_800m": 230, "weight": 70}
    boy = {"weight": 70, "run_1000m": 235, "standing_jump": 155}
    fitness.targets(pupils(boy, boy, girl), tmp_path / "targets.xlsx")
    classes = pd.read_excel(tmp_path / "targets.xlsx", "各班训练重点", header=1, engine="openpyxl")
    assert classes[["1000米跑", "800米跑"]].to_numpy().tolist() == [[2, 1]]
    assert classes["训练重点"].iloc[0].startswith("1000米跑/800米跑")
