import numpy as np
import pandas as pd
import pytest

import fitness
from fitness.prediction import ensembles, training
from fitness.prediction.cases import answered
from fitness.prediction.evaluation import accuracy_interval
from fitness.prediction.forecast import AT_RISK, forecast
from fitness.prediction.model import METHODS
from fitness.reports.predictions import verdict
from fitness.sample import fictional_records
from fitness.scoring import score_records
from fitness.standard.bands import BANDS
from fitness.standard.grades import STAGES
from fitness.standard.items import MEASURES


def test_each_method_beats_the_median_and_is_what_predicts(school, strangers, model):
    trained = [model, *(fitness.train(school, method=method) for method in METHODS[1:])]
    names = [type(each.ensemble.classifier).__name__.lower() for each in trained]
    assert names == [f"{method.replace('-', '')}classifier" for method in METHODS]
    for each in trained:
        assert each.report.find("model").log_loss < 0.9 * each.report.find("baseline").log_loss
    risks = [fitness.predict(strangers, each, hide="长跑")["不及格概率"].dropna() for each in trained]
    assert len({tuple(each) for each in risks}) == len(METHODS)


def test_no_fold_is_judged_on_a_student_that_it_learnt_from(school, monkeypatch):
    lesson, learnt_from = ensembles.lesson, []
    monkeypatch.setattr(
        ensembles, "lesson", lambda cases, *rest: learnt_from.append(set(cases.student)) or lesson(cases, *rest)
    )
    held_out = training.train_model(fitness.load(school), "missing", "adaboost").trials["endurance"]
    everyone, judged = set(held_out.student), [set(held_out.student[held_out.fold == fold]) for fold in range(5)]
    assert sum(map(len, judged)) == len(everyone)
    assert set(map(frozenset, learnt_from)) == {frozenset(everyone - each) for each in (set(), *judged)}


def test_the_held_out_figures_come_true_for_other_students(model):
    others = fitness.load(fictional_records(600, years=(2024, 2025, 2026), seed=8))
    rows = forecast(others, model, {"run_800m", "run_1000m"}).dropna(subset="actual")
    promised = model.report.find("model")
    # The other school is a sample too, so the interval's whole width is allowed on either side.
    assert (rows["band"] == rows["actual"]).mean() == pytest.approx(promised.accuracy, abs=promised.high - promised.low)


def test_the_forward_trial_is_what_a_model_from_earlier_years_says(school, next_year_model):
    past = school[school["year"] < 2026]
    earlier = fitness.train(past, task="next-year", method=next_year_model.method)
    said = fitness.predict(past, earlier).query("学年 == 2025 and 预测方式 in ['模型预测', '按简单办法估计']")
    said = said.set_index("学籍号")["预测等级"].dropna()
    came = fitness.score(school, only={"year": 2026}).set_index("学籍号")["总分等级"].dropna()
    both = said.index.intersection(came.index)
    forward = next_year_model.report.find(earlier.report.predictor, "forward")
    assert (forward.records, forward.accuracy) == (len(both), pytest.approx((said[both] == came[both]).mean()))


def test_next_year_is_learnt_with_no_years_and_says_that_it_was_not_checked_forward(school, next_year_model):
    undated = fitness.train(school.assign(year=None), task="next-year", method=next_year_model.method)
    assert undated.report.measures == [each for each in next_year_model.report.measures if each.trial != "forward"]
    assert "not be checked forward" in verdict(undated).text("en")
    assert "not be checked forward" not in verdict(next_year_model).text("en")


def test_a_record_with_no_year_is_on_neither_side_of_the_forward_trial(school):
    records = school.assign(year=school["year"].mask(school["student"] % 2 == 0))
    earlier, later = training.split_in_time(answered(fitness.load(records), "next-year"))
    assert (set(earlier.year), set(later.year)) == ({2025}, {2026})


def test_with_no_numbers_one_name_in_several_years_is_one_student_but_namesakes_are_not(school):
    unlinked = school.assign(student=school.index, student_id="")
    children = answered(fitness.load(school), "missing").student
    by_name = answered(fitness.load(unlinked), "missing").student
    assert np.array_equal(pd.factorize(by_name)[0], pd.factorize(children)[0])
    masked = answered(fitness.load(unlinked.assign(name="某某")), "missing")
    assert not pd.DataFrame({"student": masked.student, "year": masked.year}).duplicated().any()


def test_one_classs_risks_come_true():
    others = fitness.load(fictional_records(1500, grades=("s1",), seed=20))
    classes = (fitness.train(fictional_records(40, grades=("s1",), seed=seed)) for seed in range(12))
    rows = pd.concat(forecast(others, each, {"run_800m", "run_1000m", "sprint_50m"}) for each in classes)
    rows = rows[rows["actual"].notna() & (rows["basis"] == "baseline")]
    failed, sure = rows["actual"] == "fail", rows[list(BANDS)].max(axis=1) > 0.98
    assert rows["fail"].mean() == pytest.approx(failed.mean(), rel=0.25)
    assert (rows["fail"][failed] >= AT_RISK).mean() > 0.65
    assert (rows["band"] == rows["actual"])[sure].mean() > 0.98


def test_totals_under_missing_zero_are_no_labels(school):
    closed = fitness.load(school, missing="zero")
    assert closed.scores["band"].notna().sum() > (closed.scores["status"] == "complete").sum()
    assert set(closed.scores["status"][answered(closed, "missing").record]) == {"complete"}
    assert set(closed.scores["status"][answered(closed, "next-year").record]) == {"complete"}


def test_no_accuracy_is_reported_where_nothing_could_be_hidden():
    report = fitness.train(fictional_records(40, grades=("p1",))).report
    assert {each.trial for each in report.measures} == {"several"}


@pytest.mark.parametrize("stage", ["primary", "senior", "university"])
def test_every_stage_can_be_learnt(stage):
    records = fictional_records(70, years=(2025, 2026), grades=STAGES[stage], seed=4)
    trained = fitness.train(records, method="adaboost")
    assert trained.report.outcome == "model_wins"
    table = fitness.predict(records, trained)
    assert table["预测等级"].notna().sum() == score_records(records)["earned"].notna().sum()


def test_one_class_uses_the_median_and_says_so():
    records = fictional_records(40, grades=("s1",), seed=3)
    trained, complete = fitness.train(records), records[score_records(records)["status"] == "complete"]
    assert trained.ensemble is None
    assert "too few" in verdict(trained).text("en")
    girls = complete.query("sex == 'F'")
    filled = fitness.score(girls.assign(run_800m=girls["run_800m"].median().round()))
    assert list(fitness.predict(girls, trained, hide="长跑")["预测等级"]) == list(filled["总分等级"])


def test_a_model_that_loses_to_the_baseline_is_dropped(school, monkeypatch):
    monkeypatch.setattr(training, "calibrate", lambda *_: np.zeros(3))  # a coin toss at every floor
    trained = fitness.train(school, method="adaboost")
    assert (trained.report.outcome, trained.ensemble) == ("baseline_wins", None)
    assert "not worth using" in verdict(trained).text("en")
    assert "按简单办法估计" in set(fitness.predict(school, trained)["预测方式"])


@pytest.mark.parametrize("students", [1, 4, 6, 12, 101, 130])
def test_few_or_identical_students_give_probabilities_or_a_reason(students):
    first = fictional_records(5, grades=("s1",), seed=1).iloc[0]
    twins = fictional_records(students, grades=("s1",)).assign(
        **first[list(MEASURES)].astype(float), exempt=False, deferred=False
    )
    twins["sex"] = first["sex"]
    table = fitness.predict(twins, fitness.train(twins), hide="长跑")
    assert table["预测等级"].isna().all() if students < 5 else (table["预测等级"] == table["实际等级"]).all()


def test_training_reports_progress_to_the_end(school):
    steps = []
    fitness.train(school, task="next-year", method="adaboost", progress=lambda *step: steps.append(step))
    assert steps == sorted(steps) and set(steps) == {(done, 12) for done in range(13)}


def test_the_interval_is_wilsons_and_widens_for_repeated_students():
    hits = np.repeat([1.0, 0.0], [80, 20])
    assert accuracy_interval(hits, np.arange(100)) == pytest.approx((0.7112, 0.8666), abs=1e-4)
    assert accuracy_interval(hits.repeat(4), np.arange(100).repeat(4)) == pytest.approx((0.7112, 0.8666), abs=1e-4)


def test_real_university_records_meet_the_targets(real):
    results = fitness.load(real / "university_four_years.xlsx", stage="university")
    unfinished, ahead = fitness.train(results), fitness.train(results, task="next-year", method="bagging")
    # scikit-learn's stack on the same folds: 86.0% and 0.352 without the long run, 0.582 for next year.
    assert 1 - unfinished.report.find("model").accuracy < 0.8 * (1 - 0.860)
    assert unfinished.report.find("model").log_loss < 0.8 * 0.352
    assert ahead.report.find("model").log_loss < 0.582
    for report in (unfinished.report, ahead.report):
        for trial in {each.trial for each in report.measures}:
            assert report.find("model", trial).accuracy > report.find("baseline", trial).accuracy
    incomplete = (results.scores["status"] == "incomplete").to_numpy()
    assert fitness.predict(results, unfinished)["预测等级"][incomplete].notna().sum() == incomplete.sum() > 300


def test_a_few_stragglers_from_another_stage_do_not_spoil_the_model(school, tmp_path):
    young = fictional_records(30, grades=("p1", "p5"), seed=6)
    young = young[(score_records(young)["status"] == "complete") & (young["sex"] == "M")].groupby("grade").head(3)
    mixed = pd.concat([school, young.assign(student=young["student"] + 10_000)], ignore_index=True)
    fitness.train(mixed, tmp_path / "model.npz", method="adaboost")
    table = fitness.predict(young, tmp_path / "model.npz", hide="50米跑")
    assert list(table["预测等级"].notna()) == [True] * 3 + [False] * 3  # only three have run the shuttle
