import math

import numpy as np
import pytest

import fitness
from fitness.prediction import lab
from fitness.prediction.evaluation import HeldOut
from fitness.standard.bands import BAND_FLOORS


def test_a_sweep_judges_every_value_on_every_fold(school, monkeypatch):
    monkeypatch.setitem(lab.SWEEPS, "n_estimators", (1, 50))
    folds = lab.sweep(fitness.load(school), "missing", "adaboost", "n_estimators")
    losses = folds.pivot(index="fold", columns="value", values="log_loss")
    assert losses.shape == (5, 2)
    assert (losses[1] != losses[50]).all()
    usual = fitness.train(school, method="adaboost").report.find("model")
    assert losses[50].mean() == pytest.approx(usual.log_loss, abs=0.005)


def test_reliability_sets_predicted_risks_against_failures():
    risks, actual = np.repeat([0.05, 0.8], 20), np.repeat([0, 1, 0, 1], [2, 18, 15, 5])
    table = lab.reliability(HeldOut(actual, actual, actual, actual, {"model": risks[:, None]}), "model")
    assert table.to_numpy() == pytest.approx(np.array([[0.05, 0.1, 20], [0.8, 0.75, 20]]))


def test_reliability_pools_the_few_who_are_at_risk():
    risks, actual = np.repeat([0.01, 0.5, 0.9], [20, 2, 2]), np.repeat([1, 0], [23, 1])
    table = lab.reliability(HeldOut(actual, actual, actual, actual, {"model": risks[:, None]}), "model")
    assert table.to_numpy() == pytest.approx(np.array([[0.01, 0, 20], [0.7, 0.25, 4]]))


def test_a_result_that_gives_the_run_away_is_found_to_matter_most(school):
    run = school["run_1000m"].fillna(school["run_800m"])
    results = fitness.load(school.assign(sit_and_reach=((330 - run) / 8).round(1)))
    assert lab.reliance(results, fitness.train(results, method="adaboost")).index[0] == "now:sit_and_reach"


def test_the_walkthrough_follows_the_textbook_without_the_long_run(school):
    watched = lab.walkthrough(fitness.load(school), depth=1)
    first, reaches = watched.rounds[0], watched.totals >= BAND_FLOORS[watched.band]
    assert not {"run_800m", "run_1000m"} & set(watched.items)
    assert first.error == pytest.approx((first.tree.predict(watched.results).argmax(axis=1) != reaches).mean())
    assert first.alpha == pytest.approx(math.log((1 - first.error) / first.error) / 2)
    assert first.weights_after[first.misclassified].sum() == pytest.approx(0.5)


def test_too_few_students_are_told_so(school):
    with pytest.raises(fitness.UnusableInputError, match="至少需要 100 名"):
        lab.compare(fitness.load(school.head(40)), "missing")
    with pytest.raises(fitness.UnusableInputError, match="至少 10 条"):
        lab.walkthrough(fitness.load(school.head(4)), depth=1)
