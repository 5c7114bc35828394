import copy
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from models import BaggingClassifier, DecisionTreeClassifier, GradientBoostingClassifier, StackingClassifier
from models.storage import from_arrays, to_arrays


def through_a_file(estimator):
    meta, arrays = to_arrays(estimator)
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    file.seek(0)
    return from_arrays(json.loads(json.dumps(meta, allow_nan=False)), np.load(file))


@pytest.fixture(scope="module")
def stored(table):
    bases = [("a", BaggingClassifier(n_estimators=3, max_depth=2)), ("b", GradientBoostingClassifier(n_estimators=2))]
    return to_arrays(StackingClassifier(bases, random_state=0).fit(*table))


@pytest.mark.parametrize("labels", [["a", "a", "a"], [True, False, True], ["及格", "良好", "优秀"], [5, -1, 2]])
def test_a_stored_model_predicts_the_same(estimator, labels, gappy_table):
    X = gappy_table[0]
    estimator.fit(X, np.array(labels)[gappy_table[1]])
    loaded = through_a_file(through_a_file(estimator))
    np.testing.assert_allclose(loaded.predict_proba(X), estimator.predict_proba(X), atol=1e-12)
    assert loaded.predict(X).tolist() == estimator.predict(X).tolist()
    assert np.array_equal(loaded.feature_importances_, estimator.feature_importances_)


def test_a_stack_may_end_in_trees_that_also_see_the_features(gappy_table):
    X, y = gappy_table
    final = GradientBoostingClassifier(n_estimators=5)
    stack = StackingClassifier([("tree", DecisionTreeClassifier())], final, passthrough=True).fit(X, y)
    assert np.array_equal(through_a_file(stack).predict_proba(X), stack.predict_proba(X))


def test_a_foreign_estimator_is_refused(table):
    with pytest.raises(ValueError, match="GaussianNB"):
        to_arrays(StackingClassifier([("bayes", GaussianNB())]).fit(*table))


def test_the_wrong_columns_are_refused(table):
    X = pd.DataFrame(table[0], columns=list("abcdef"))
    loaded = through_a_file(DecisionTreeClassifier().fit(X, table[1]))
    with pytest.raises(ValueError, match="in that order"):
        loaded.predict(X[list("fedcba")])
    with pytest.raises(ValueError, match="6 columns"):
        loaded.predict(table[0][:, :5])


@pytest.mark.parametrize(
    ("name", "position", "value", "message"),
    [
        ("left", 0, 0, "leads astray"),
        ("left", 0, 6, "leads astray"),
        ("left", 0, -2, "leads astray"),
        ("left", 0, -1, "no parent"),
        ("feature", 0, 6, "unknown feature"),
        ("feature", 0, -1, "unknown feature"),
        ("threshold", 0, np.nan, "finite"),
        ("roots", 1, 0, "overlap"),
        ("columns", 0, 1, "unknown class"),
        ("values", 0, np.inf, "impossible"),
        ("values", 0, 0, "impossible"),
    ],
)
def test_each_kind_of_damage_is_named(name, position, value, message, stored):
    meta, arrays = copy.deepcopy(stored)
    arrays[f"model.0.{name}"][position] = value
    with pytest.raises(ValueError, match=message):
        from_arrays(meta, arrays)


def test_a_missing_or_misshapen_array_is_refused(stored):
    meta, arrays = stored
    for name, array in arrays.items():
        with pytest.raises(ValueError, match="missing"):
            from_arrays(meta, {key: value for key, value in arrays.items() if key != name})
        for wrong in (array[:0], array[:-1], array[None], array.astype(str), array.tolist(), np.array(1)):
            with pytest.raises(ValueError, match="damaged"):
                from_arrays(meta, arrays | {name: wrong})


def test_wrong_metadata_is_refused(stored):
    meta, arrays = stored
    for wrong in (-1, 10**30, "x", [], [[]], {}, 1.5):
        variants = [wrong, *(meta | {key: wrong} for key in meta)]
        variants += [meta | {"model": meta["model"] | {key: wrong}} for key in meta["model"]]
        for variant in variants:
            with pytest.raises(ValueError, match="stored model"):
                from_arrays(variant, arrays)


def test_random_damage_is_refused_or_harmless(stored, gappy_table):
    random, refused = np.random.default_rng(0), 0
    for _ in range(600):
        name = random.choice(list(stored[1]))
        damaged = stored[1][name].copy()
        damaged.reshape(-1).view(np.uint8)[random.integers(damaged.nbytes)] = random.integers(256)
        try:
            model = from_arrays(stored[0], stored[1] | {name: damaged})
        except ValueError:
            refused += 1
        else:
            assert model.predict_proba(gappy_table[0][:50]).sum(axis=1) == pytest.approx(1)
    assert 100 < refused < 500


def test_a_stored_model_predicts_without_scikit_learn(stored, table, tmp_path):
    np.savez(tmp_path / "model.npz", **stored[1])
    script = (
        "import json, sys, numpy, models.storage\n"
        "model = models.storage.from_arrays(json.loads(sys.argv[1]), numpy.load(sys.argv[2]))\n"
        f"print(model.predict([{table[0][0].tolist()}])[0], 'sklearn' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, json.dumps(stored[0]), tmp_path / "model.npz"])
    assert output.decode().split() == [str(from_arrays(*stored).predict(table[0][:1])[0]), "False"]
