"""What holds for every estimator."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import models
from models import AdaBoostClassifier, BaggingClassifier, DecisionTreeClassifier, GradientBoostingClassifier

RESAMPLING = {"BaggingClassifier", "StackingClassifier"}


@pytest.mark.parametrize("name", models.__all__)
def test_scikit_learns_checks_pass_with_no_arguments(name):
    results = check_estimator(getattr(models, name)(), on_fail=None, on_skip=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    if name in RESAMPLING:
        failed.pop("check_sample_weight_equivalence_on_dense_data", None)
    assert len(results) > 50
    assert failed == {}


def test_text_labels_and_frames_with_gaps_survive_pickling(estimator, gappy_table):
    X = pd.DataFrame(gappy_table[0], columns=list("abcdef")).astype("Float64")
    y = pd.Series(np.array(["及格", "良好", "优秀"])[gappy_table[1]])
    model = pickle.loads(pickle.dumps(estimator.fit(X, y)))
    assert np.array_equal(model.predict_proba(X), estimator.predict_proba(X))
    assert model.score(X, y) > 0.6
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X[list("fedcba")])


def test_importance_goes_to_the_feature_that_decides(estimator, table):
    importances = estimator.fit(table[0], table[0][:, 4] > 0).feature_importances_
    assert importances == pytest.approx([0, 0, 0, 0, 1, 0], abs=1e-3)


def test_a_single_class_and_empty_columns_are_learnt(estimator):
    X = np.column_stack([np.full(6, np.nan), np.ones(6)])
    assert estimator.fit(X, ["及格"] * 6).predict_proba(X).tolist() == [[1.0]] * 6


def test_fits_in_several_threads_at_once_agree(estimator, gappy_table):
    X, y = gappy_table
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: clone(estimator).fit(X, y).predict_proba(X), range(4)))
    assert all(np.array_equal(answer, estimator.fit(X, y).predict_proba(X)) for answer in answers)


@pytest.mark.parametrize(
    "model",
    [
        BaggingClassifier(n_estimators=30, max_features=0.7),
        GradientBoostingClassifier(n_estimators=10, subsample=0.7, max_features=3),
        models.StackingClassifier([("bagging", BaggingClassifier(n_estimators=5))]),
    ],
)
def test_the_seed_decides_the_result_and_the_threads_do_not(model, gappy_table):
    X, y = gappy_table[0].repeat(2, axis=0), gappy_table[1].repeat(2)
    alone, shared, reseeded = (
        clone(model).set_params(n_jobs=n_jobs, random_state=seed).fit(X, y).predict_proba(X.repeat(10, axis=0))
        for n_jobs, seed in [(1, 0), (3, 0), (3, 1)]
    )
    assert np.array_equal(alone, shared)
    assert not np.array_equal(alone, reseeded)


@pytest.mark.parametrize(
    "model",
    [DecisionTreeClassifier(), AdaBoostClassifier(), GradientBoostingClassifier(n_estimators=9, min_samples_leaf=1)],
)
def test_whole_weights_equal_repeated_rows(model):
    random = np.random.default_rng(0)
    X, y, repeats = random.normal(size=(600, 3)), random.integers(0, 3, 600), random.integers(0, 4, 600)
    repeated = clone(model).fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    np.testing.assert_allclose(clone(model).fit(X, y, repeats).predict_proba(X), repeated.predict_proba(X))


@pytest.mark.parametrize("estimator", ["adaboost", "bagging", "boosting", "stack"], indirect=True)
def test_progress_comes_in_the_callers_thread_and_can_cancel(estimator, table):
    calls = []
    estimator.fit(*table, progress=lambda done, total: calls.append((done, total, threading.get_ident())))
    assert len(calls) >= 8
    assert calls == [(done + 1, len(calls), threading.get_ident()) for done in range(len(calls))]
    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        estimator.fit(*table, progress=lambda done, total: 1 / 0)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (DecisionTreeClassifier, "max_depth", 0),
        (DecisionTreeClassifier, "min_samples_leaf", 0),
        (DecisionTreeClassifier, "max_leaf_nodes", 1),
        (DecisionTreeClassifier, "criterion", "mse"),
        (AdaBoostClassifier, "n_estimators", 2.5),
        (AdaBoostClassifier, "learning_rate", float("nan")),
        (AdaBoostClassifier, "algorithm", "samme"),
        (BaggingClassifier, "max_features", 7),
        (BaggingClassifier, "n_jobs", 0),
        (GradientBoostingClassifier, "subsample", 0),
        (GradientBoostingClassifier, "max_bins", 256),
        (models.StackingClassifier, "estimators", []),
        (models.StackingClassifier, "cv", 1),
    ],
)
def test_an_impossible_parameter_is_named(method, name, value, table):
    with pytest.raises(ValueError, match=name):
        method(**{name: value}).fit(*table)


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, np.nan], [1], [1e200, 1]])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        DecisionTreeClassifier().fit([[0], [1]], [0, 1], weights)
