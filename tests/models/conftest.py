import numpy as np
import pytest
from sklearn.datasets import make_classification

import models


@pytest.fixture(scope="session")
def table():
    """Three classes; few enough distinct values for every one to have its own bin, and exact in float32."""
    X, y = make_classification(1200, 6, n_informative=4, n_classes=3, flip_y=0.05, random_state=0)
    return np.round(X * 8) / 8, y


@pytest.fixture(scope="session")
def gappy_table(table):
    X, y = table
    return np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X), y


def small_estimators():
    ensembles = [
        ("adaboost", models.AdaBoostClassifier(n_estimators=8, max_depth=2, random_state=0)),
        ("bagging", models.BaggingClassifier(n_estimators=8, random_state=0)),
        ("boosting", models.GradientBoostingClassifier(n_estimators=12, random_state=0)),
    ]
    stack = models.StackingClassifier(ensembles, cv=3, random_state=0)
    return {"tree": models.DecisionTreeClassifier(max_depth=6), **dict(ensembles), "stack": stack}


@pytest.fixture(params=list(small_estimators()))
def estimator(request):
    """Each of the five estimators in turn, small and seeded."""
    return small_estimators()[request.param]
