import numpy as np
import pytest
from sklearn import ensemble, tree
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from models import AdaBoostClassifier

TEN_POINTS = np.arange(10)[:, None], [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]


@pytest.mark.parametrize("criterion", ["gini", "error"])
def test_ten_points_on_a_line(criterion):
    model = AdaBoostClassifier(n_estimators=3, criterion=criterion, trace=True).fit(*TEN_POINTS)
    assert [step.threshold for step in model.trace_] == [2.5, 8.5, 5.5]
    assert model.estimator_errors_ == pytest.approx([0.3, 0.2143, 0.1818], abs=5e-5)
    assert [step.alpha for step in model.trace_] == pytest.approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert model.estimator_weights_ == pytest.approx([2 * step.alpha for step in model.trace_])
    first = model.trace_[0]
    assert first.weights_before == pytest.approx([0.1] * 10)
    assert first.weights_after == pytest.approx([0.0714] * 6 + [0.1667] * 3 + [0.0714], abs=5e-5)
    assert np.flatnonzero(first.misclassified).tolist() == [6, 7, 8]
    assert [step.training_error for step in model.trace_] == pytest.approx([0.3, 0.3, 0])
    assert list(model.staged_score(*TEN_POINTS)) == pytest.approx([0.7, 0.7, 1])


def test_five_points_in_a_plane():
    X, y = [[1, 2.1], [2, 1.1], [1.3, 1], [1, 1], [2, 1]], [1, 1, -1, -1, 1]
    model = AdaBoostClassifier(criterion="error", stop_at_zero_error=True, trace=True).fit(X, y)
    assert [step.alpha for step in model.trace_] == pytest.approx([0.693, 0.973, 0.896], abs=5e-4)
    assert model.trace_[2].feature is None
    assert model.estimators_[2].predict(X).tolist() == [1] * 5
    assert model.predict([*X, [5, 5], [0, 0]]).tolist() == [*y, 1, -1]


def test_eight_body_weights():
    X = np.array([205, 180, 210, 167, 156, 125, 168, 172])[:, None]
    first = AdaBoostClassifier(trace=True).fit(X, [1, 1, 1, 1, 1, 0, 0, 0]).trace_[0]
    assert (first.threshold, first.error, first.alpha) == pytest.approx((176, 0.25, 0.549), abs=5e-4)


def test_real_boosting_reaches_its_published_accuracy():
    X, y = make_classification(1000, 20, n_informative=15, n_redundant=5, random_state=1)
    model = AdaBoostClassifier(algorithm="SAMME.R", n_estimators=100, learning_rate=0.5)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=2, random_state=1)
    assert cross_val_score(model, X, y, cv=folds).mean() == pytest.approx(0.868, abs=0.01)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_samme_matches_scikit_learns(n_classes, table):
    X, y = table[0], table[1] % n_classes
    # With even weights or tiny leaves two splits can tie, and scikit-learn picks one at random.
    weights = np.random.default_rng(0).uniform(1, 2, len(y))
    settings = {
        "estimator": tree.DecisionTreeClassifier(max_depth=2, min_samples_leaf=30),
        "n_estimators": 15,
        "learning_rate": 0.7,
    }
    ours = AdaBoostClassifier(**settings).fit(X, y, weights)
    theirs = ensemble.AdaBoostClassifier(**settings).fit(X, y, weights)
    for name in ("estimator_weights_", "estimator_errors_", "feature_importances_"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name))
    for name in ("predict_proba", "decision_function"):
        np.testing.assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), atol=1e-12)
        stages = [list(getattr(model, f"staged_{name}")(X)) for model in (ours, theirs)]
        np.testing.assert_allclose(*stages, atol=1e-12)


def test_real_boosting_reweights_as_the_paper_says(table):
    X, y = table
    model = AdaBoostClassifier(algorithm="SAMME.R", n_estimators=2, learning_rate=0.5, trace=True).fit(X, y)
    coded = np.where(y[:, None] == np.arange(3), 1, -1 / 2)
    weights = np.exp(-0.5 * 2 / 3 * (coded * model.estimators_[0].predict_log_proba(X)).sum(axis=1))
    assert model.trace_[1].weights_before == pytest.approx(weights / weights.sum())


@pytest.mark.parametrize("algorithm", ["SAMME", "SAMME.R"])
def test_it_stops_at_a_perfect_or_a_useless_tree(algorithm):
    perfect = AdaBoostClassifier(algorithm=algorithm).fit([[0], [1]], [0, 1])
    assert perfect.estimator_errors_.tolist() == [0]
    useless = AdaBoostClassifier(algorithm=algorithm).fit([[0], [0]], [0, 1])
    assert len(useless.estimators_) == 1
    assert useless.predict_proba([[0]]).tolist() == [[0.5, 0.5]]
    assert len(AdaBoostClassifier(algorithm=algorithm).fit([[0]] * 3, [0, 1, 1]).estimators_) == 1


def test_resampling_follows_its_seed_and_learns_as_well(table):
    X, y = table
    first, again, other = (AdaBoostClassifier(resample=True, max_depth=3, random_state=s).fit(X, y) for s in (0, 0, 1))
    assert first.estimator_errors_.tolist() == again.estimator_errors_.tolist() != other.estimator_errors_.tolist()
    assert first.estimator_errors_[0] == pytest.approx(1 - first.estimators_[0].score(X, y))
    assert first.score(X, y) > AdaBoostClassifier(max_depth=3).fit(X, y).score(X, y) - 0.03


@pytest.mark.parametrize("algorithm", ["SAMME", "SAMME.R"])
def test_a_reckless_learning_rate_stays_finite(algorithm, table):
    model = AdaBoostClassifier(algorithm=algorithm, learning_rate=500, max_depth=4).fit(*table)
    assert np.isfinite(model.predict_proba(table[0])).all()


@pytest.mark.parametrize("other", [LogisticRegression(), tree.DecisionTreeClassifier(class_weight="balanced")])
def test_an_estimator_that_cannot_be_honoured_is_refused(other):
    with pytest.raises(ValueError, match="estimator"):
        AdaBoostClassifier(other).fit(*TEN_POINTS)


def test_real_boosting_survives_resampling():
    X, y = make_classification(2000, 10, n_informative=6, random_state=0)
    model = AdaBoostClassifier(algorithm="SAMME.R", resample=True, max_depth=3, random_state=0)
    assert model.fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.8
