import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from models import GradientBoostingClassifier


@pytest.mark.parametrize("n_classes", [2, 3])
def test_it_matches_scikit_learns_histogram_boosting(n_classes, gappy_table):
    X, y = gappy_table[0], gappy_table[1] % n_classes
    ours = GradientBoostingClassifier(n_estimators=10, max_leaf_nodes=8).fit(X, y)
    with threadpool_limits(1):
        theirs = HistGradientBoostingClassifier(max_iter=10, max_leaf_nodes=8, l2_regularization=1).fit(X, y)
        np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("settings", [{}, {"subsample": 0.5, "max_features": "sqrt"}])
def test_the_training_loss_is_that_of_the_staged_predictions(settings, gappy_table):
    X, y = gappy_table
    model = GradientBoostingClassifier(n_estimators=10, random_state=0, **settings).fit(X, y)
    stages = list(model.staged_predict_proba(X))
    assert model.train_score_ == pytest.approx([log_loss(y, stage) for stage in stages])
    assert (np.diff(model.train_score_) < 0).all()
    np.testing.assert_allclose(stages[-1], model.predict_proba(X))
    assert model.estimators_.shape == (10, 3)


def test_early_stopping_keeps_the_best_round(table):
    model = GradientBoostingClassifier(n_estimators=500, learning_rate=0.3, n_iter_no_change=5, tol=0, random_state=0)
    model.fit(*table)
    assert model.n_estimators_ == model.validation_score_.argmin() + 1 == len(model.validation_score_) - 5
    assert model.trees_[0].n_node_samples[0] == pytest.approx(0.9 * len(table[1]), abs=2)


def test_a_class_of_one_row_is_not_held_out(table):
    X, y = table[0], np.append(table[1][:-1], 3)
    model = GradientBoostingClassifier(n_iter_no_change=2, validation_fraction=0.9, random_state=0).fit(X, y)
    assert model.forest_.baseline[3] > np.log(1 / len(y))


def test_weights_that_sum_to_one_learn_as_well_as_none(table):
    X, y = table
    plain, scaled = (GradientBoostingClassifier(n_estimators=5).fit(X, y, w) for w in (None, np.full(1200, 1 / 1200)))
    np.testing.assert_allclose(scaled.predict_proba(X), plain.predict_proba(X))


def test_reckless_settings_stay_finite(table):
    model = GradientBoostingClassifier(learning_rate=50, l2_regularization=0, min_samples_leaf=1).fit(*table)
    assert np.isfinite(model.predict_proba(table[0])).all()
    assert np.isfinite(model.train_score_).all()
