import numpy as np
import pytest
from sklearn import ensemble

from models import BaggingClassifier


def test_votes_are_the_trees_mean_probability_or_their_answers(table):
    X, y = table
    soft, hard = (BaggingClassifier(n_estimators=7, max_depth=3, voting=v).fit(X, y) for v in ("soft", "hard"))
    np.testing.assert_allclose(soft.predict_proba(X), np.mean([t.predict_proba(X) for t in soft.estimators_], axis=0))
    np.testing.assert_allclose(hard.predict_proba(X), np.eye(3)[[t.predict(X) for t in hard.estimators_]].mean(axis=0))


def test_each_tree_grows_on_its_own_bootstrap_sample(table):
    X, y = table
    model = BaggingClassifier(n_estimators=5, random_state=0).fit(X, y)
    for tree, sample in zip(model.trees_, model.estimators_samples_, strict=True):
        assert tree.value[0] == pytest.approx(np.bincount(y[sample]) / len(y))
        assert tree.n_node_samples[0] == len(set(sample)) == pytest.approx(0.632 * len(y), rel=0.05)


def test_a_row_is_judged_only_by_trees_that_never_drew_it(table):
    X, y = table
    model = BaggingClassifier(n_estimators=4, oob_score=True, random_state=0).fit(X, y)
    unseen = np.array([~np.isin(np.arange(len(y)), sample) for sample in model.estimators_samples_])
    votes = (np.array([tree.predict_proba(X) for tree in model.estimators_]) * unseen[..., None]).sum(axis=0)
    judged = unseen.any(axis=0)
    np.testing.assert_allclose(model.oob_decision_function_[judged], votes[judged] / unseen.sum(axis=0)[judged, None])
    assert np.isnan(model.oob_decision_function_[~judged]).all()
    assert model.oob_score_ == pytest.approx(np.mean(votes[judged].argmax(axis=1) == y[judged]))


def test_it_is_as_accurate_as_scikit_learns(table):
    ours = BaggingClassifier(oob_score=True, random_state=0).fit(*table)
    theirs = ensemble.BaggingClassifier(n_estimators=50, oob_score=True, random_state=0).fit(*table)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.015)


def test_trees_can_be_limited_to_some_rows_and_features(table):
    model = BaggingClassifier(max_samples=100, bootstrap=False, max_features=2, random_state=0).fit(*table)
    used = [frozenset(tree.feature[tree.feature >= 0]) for tree in model.trees_]
    assert {len(features) for features in used} == {2}
    assert len(set(used)) > 5
    assert {tree.n_node_samples[0] for tree in model.trees_} == {100}


def test_out_of_bag_needs_rows_left_out(table):
    with pytest.raises(ValueError, match="bootstrap=True"):
        BaggingClassifier(bootstrap=False, oob_score=True).fit(*table)
