import numpy as np
import pytest
from sklearn import tree as sklearn_tree

from models import DecisionTreeClassifier
from models.trees import grow
from models.trees.split import ANY_VALUE


def side_score(criterion, y, weights):
    mass = np.bincount(y, weights)
    mass = mass[mass > 0]
    if criterion == "gini":
        return (mass**2).sum() / mass.sum()
    return mass.max() if criterion == "error" else (mass * np.log(mass / mass.sum())).sum()


def best_score(criterion, X, y, weights, least):
    """Every threshold, with the missing values on either side, tried plainly."""
    sides = [
        (column <= value) | (np.isnan(column) & missing_left)
        for column in X.T
        for value in np.unique(column[~np.isnan(column)])
        for missing_left in (False, True)
    ]
    return max(
        side_score(criterion, y[left], weights[left]) + side_score(criterion, y[~left], weights[~left])
        for left in sides
        if min(left.sum(), (~left).sum()) >= least
    )


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
def test_every_node_makes_the_best_split_and_counts_its_own_rows(criterion, gappy_table):
    X, y = np.round(gappy_table[0][:700, :4]), gappy_table[1][:700]
    weights = np.random.default_rng(0).exponential(size=len(y))
    tree = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=4).fit(X, y, weights).tree_
    assert tree.n_leaves > 8
    rows_of = {0: np.arange(len(y))}
    for node in range(tree.node_count):
        rows = rows_of[node]
        assert tree.n_node_samples[node] == len(rows)
        assert tree.value[node] == pytest.approx(np.bincount(y[rows], weights[rows], 3) / weights[rows].sum())
        if tree.children_left[node] >= 0:
            column = X[rows, tree.feature[node]]
            left = np.where(np.isnan(column), tree.missing_go_to_left[node], column <= tree.threshold[node])
            rows_of[tree.children_left[node]], rows_of[tree.children_right[node]] = rows[left], rows[~left]
            score = sum(side_score(criterion, y[side], weights[side]) for side in (rows[left], rows[~left]))
            assert score == pytest.approx(best_score(criterion, X[rows], y[rows], weights[rows], 4))


@pytest.mark.parametrize(
    "limits", [{"max_depth": 3}, {"max_leaf_nodes": 9}, {"min_samples_split": 300, "min_samples_leaf": 30}]
)
def test_trees_match_scikit_learns(limits, table):
    X, y = table
    ours = DecisionTreeClassifier(**limits).fit(X, y)
    theirs = sklearn_tree.DecisionTreeClassifier(**limits, random_state=0).fit(X, y)
    assert ours.predict_proba(X + 0.01) == pytest.approx(theirs.predict_proba(X + 0.01))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


def test_a_threshold_is_halfway_between_the_nodes_own_neighbours():
    X = [[0, 1], [0, 9], [1, 2], [1, 3], [1, 4], [1, 0]]
    tree = DecisionTreeClassifier().fit(X, [0, 1, 2, 2, 2, 2]).tree_
    assert tree.threshold[:2].tolist() == [0.5, 5.0]


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1.0, 2)), (-1e308, 1e308), (0.0, 5e-324), (1e308, 1.7e308)])
def test_extreme_neighbours_are_told_apart(pair):
    X = np.array(pair)[:, None]
    with np.errstate(over="ignore"):
        assert DecisionTreeClassifier().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_exclusive_or_is_learnt_though_the_first_split_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y


def test_being_missing_can_be_the_split():
    model = DecisionTreeClassifier().fit([[1], [2], [np.nan]], [0, 0, 1])
    assert model.tree_.threshold[0] == ANY_VALUE
    assert model.predict([[-99], [99], [np.nan]]).tolist() == [0, 0, 1]


@pytest.mark.parametrize(("weights", "expected"), [([3, 1], 0), ([1, 3], 1)])
def test_a_gap_never_seen_in_training_follows_the_heavier_side(weights, expected):
    assert DecisionTreeClassifier().fit([[0], [1]], [0, 1], weights).predict([[np.nan]]) == [expected]


def test_running_out_of_histograms_changes_nothing(gappy_table, monkeypatch):
    roomy = DecisionTreeClassifier(max_leaf_nodes=60).fit(*gappy_table).tree_
    monkeypatch.setattr(grow, "_SLOT_BYTES", 0)
    cramped = DecisionTreeClassifier(max_leaf_nodes=60).fit(*gappy_table).tree_
    assert np.array_equal(cramped.threshold, roomy.threshold)


def test_rows_are_predicted_in_the_leaves_that_they_grew_in():
    random = np.random.default_rng(0)
    X = np.where(random.random((5000, 3)) < 0.1, np.nan, random.normal(size=(5000, 3)))
    model = DecisionTreeClassifier().fit(X, random.integers(0, 5, 5000))
    tree = model.tree_
    arrivals = np.bincount(model.apply(X), minlength=tree.node_count)
    assert np.array_equal(arrivals, np.where(tree.children_left < 0, tree.n_node_samples, 0))
