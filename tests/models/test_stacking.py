import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from models import DecisionTreeClassifier, StackingClassifier
from models.folds import make_folds

MEMORISER = [("tree", DecisionTreeClassifier())]


@pytest.mark.parametrize(("n_classes", "passthrough"), [(2, False), (3, True)])
def test_it_matches_scikit_learns_stack(n_classes, passthrough, table):
    X, y = table[0], table[1] % n_classes
    bases = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=3)), ("unused", "drop")]
    ours, theirs = (
        stack(bases, LogisticRegression(max_iter=1000), cv=KFold(3), passthrough=passthrough).fit(X, y)
        for stack in (StackingClassifier, ensemble.StackingClassifier)
    )
    np.testing.assert_allclose(ours.transform(X), theirs.transform(X))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


def test_the_default_stack_keeps_up_with_histogram_boosting():
    X, y = make_classification(15_000, 10, n_informative=7, n_classes=3, random_state=0)
    with threadpool_limits(1):
        theirs = ensemble.HistGradientBoostingClassifier().fit(X[:10_000], y[:10_000]).score(X[10_000:], y[10_000:])
    assert StackingClassifier(random_state=0).fit(X[:10_000], y[:10_000]).score(X[10_000:], y[10_000:]) > theirs - 0.01


def test_groups_stop_a_base_from_being_trusted_for_remembering_a_student():
    random = np.random.default_rng(0)
    students = np.arange(200).repeat(4)
    X, y = random.normal(size=(200, 3))[students], random.integers(0, 2, 200)[students]
    names = np.array([f"学生{number}" for number in students], dtype=object)
    assert StackingClassifier(MEMORISER).fit(X, y).final_estimator_.coef_[0, 0] > 4
    assert abs(StackingClassifier(MEMORISER).fit(X, y, groups=names).final_estimator_.coef_[0, 0]) < 1


@pytest.mark.parametrize("cv", [5, GroupKFold(5)])
def test_folds_hold_out_every_row_once_and_never_split_a_group(cv, table):
    X, y = table
    groups = np.random.default_rng(0).integers(0, 300, len(y))
    folds = make_folds(cv, X, y, groups)
    assert sorted(np.concatenate([held_out for _, held_out in folds])) == list(range(len(y)))
    assert [set(groups[training]) & set(groups[held_out]) for training, held_out in folds] == [set()] * 5


def test_a_rare_class_is_spread_over_the_folds():
    labels = np.isin(np.arange(100), [0, 10, 20, 30, 40]).astype(int)
    assert [labels[held_out].sum() for _, held_out in make_folds(5, None, labels, np.arange(100) // 2)] == [1] * 5


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(("cv", "message"), [(KFold(3), "both sides"), (ShuffleSplit(3), "exactly once")])
def test_folds_that_would_leak_are_refused(cv, message, table):
    with pytest.raises(ValueError, match=message):
        StackingClassifier(MEMORISER, cv=cv).fit(*table, groups=np.arange(1200) % 7)


@pytest.mark.parametrize("common", [["b"], ["b", "c"], ["b", "c", "d"]])
def test_a_class_may_be_absent_from_a_fold(common):
    y = np.array(["a", *np.repeat(common, 20)])
    X = np.unique(y, return_inverse=True)[1][:, None].astype(float)
    model = StackingClassifier([*MEMORISER, ("linear", LogisticRegression()), ("ridge", RidgeClassifier())]).fit(X, y)
    assert model.predict_proba(X).shape == (len(y), 1 + len(common))
    assert model.predict(X)[1:].tolist() == y[1:].tolist()


def test_a_base_may_pick_text_columns_by_name():
    X = pd.DataFrame({"sex": ["m", "f"] * 20, "noise": range(40)}, index=range(100, 140))
    base = make_pipeline(make_column_transformer((OneHotEncoder(), ["sex"])), LogisticRegression())
    assert StackingClassifier([("by_sex", base)]).fit(X, X["sex"], np.ones(40)).score(X, X["sex"]) == 1


def test_a_search_reaches_the_bases_parameters(table):
    stack = StackingClassifier([("tree", DecisionTreeClassifier())], cv=2)
    search = GridSearchCV(stack, {"tree__max_depth": [1, 5], "final_estimator__alpha": [2.0]}, cv=2).fit(*table)
    assert search.best_estimator_.named_estimators_.tree.get_depth() == 5
    assert search.best_estimator_.final_estimator_.alpha == 2
    assert stack.get_params()["tree__max_depth"] is None
    assert StackingClassifier().set_params(bagging__n_estimators=3).get_params()["bagging"].n_estimators == 3


def test_weights_that_sum_to_one_learn_as_much_as_counts():
    X, y = make_classification(300, 6, weights=[0.8], random_state=0)
    small, plain = (StackingClassifier(random_state=0).fit(X, y, each) for each in (np.full(300, 1 / 256), None))
    assert small.predict_proba(X) == pytest.approx(plain.predict_proba(X), abs=0.01)


def test_stack_method_can_insist_on_probabilities():
    X, y = make_classification(60, 4, random_state=0)
    with pytest.raises(ValueError, match="ridge has no predict_proba"):
        StackingClassifier([("ridge", RidgeClassifier())], stack_method="predict_proba").fit(X, y)
