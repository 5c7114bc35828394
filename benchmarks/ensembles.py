"""Our ensembles beside scikit-learn's of the same size, on every core."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import ensemble
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import models
from benchmarks.measure import best_seconds

TEST_ROWS = 20_000

_FIRST_CALL = """
import time
import numpy as np
from models import AdaBoostClassifier, BaggingClassifier, GradientBoostingClassifier
X, y = np.arange(60.0).reshape(30, 2), np.arange(30) % 3
start = time.perf_counter()
for method in AdaBoostClassifier, BaggingClassifier, GradientBoostingClassifier:
    method(n_estimators=2).fit(X, y).predict(X)
print(time.perf_counter() - start)
"""


def contests() -> dict[str, tuple[Any, Any, int]]:
    """Our estimator, scikit-learn's with the same settings, and the number of classes."""
    # Early stopping is off, as it is in ours, so that both grow all 100 rounds.
    their_boosting = ensemble.HistGradientBoostingClassifier(l2_regularization=1.0, early_stopping=False)
    their_bases = [
        ("adaboost", ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=3))),
        ("bagging", ensemble.BaggingClassifier(DecisionTreeClassifier(min_samples_leaf=3), 50, random_state=0)),
        ("gradient_boosting", their_boosting),
    ]
    their_bagging = ensemble.BaggingClassifier(n_estimators=50, n_jobs=-1, random_state=0)
    their_stack = ensemble.StackingClassifier(their_bases, LogisticRegression(max_iter=1000), n_jobs=-1)
    return {
        "AdaBoost": (models.AdaBoostClassifier(), ensemble.AdaBoostClassifier(), 4),
        "bagging": (models.BaggingClassifier(random_state=0), their_bagging, 4),
        "gradient boosting": (models.GradientBoostingClassifier(), their_boosting, 4),
        "gradient boosting, 2 classes": (models.GradientBoostingClassifier(), their_boosting, 2),
        "stacking": (models.StackingClassifier(random_state=0), their_stack, 4),
    }


def measure(estimator: Any, n_rows: int, n_classes: int) -> tuple[float, float, float]:
    """Seconds to fit, seconds to predict the test rows, and the accuracy on them."""
    X, y = make_classification(n_rows + TEST_ROWS, 10, n_informative=7, n_classes=n_classes, random_state=0)
    model = clone(estimator).fit(X[:200], y[:200])  # loads compiled code and starts worker processes
    fit = best_seconds(lambda: model.fit(X[:n_rows], y[:n_rows]))
    return fit, best_seconds(lambda: model.predict_proba(X[n_rows:])), model.score(X[n_rows:], y[n_rows:])


def table(rows: Sequence[int]) -> pd.DataFrame:
    """A line for each method and size. Of each pair of figures, ours is the first."""
    lines = []
    for n_rows in rows:
        for method, (ours, theirs, n_classes) in contests().items():
            fit, predict, accuracy = measure(ours, n_rows, n_classes)
            their_fit, their_predict, their_accuracy = measure(theirs, n_rows, n_classes)
            lines.append(
                {
                    "Method": method,
                    "Rows": f"{n_rows:,}",
                    "Fit, s": f"{fit:.3f} / {their_fit:.3f}",
                    "Faster": f"{their_fit / fit:.1f}×",
                    "Predict, s": f"{predict:.3f} / {their_predict:.3f}",
                    "Accuracy": f"{accuracy:.3f} / {their_accuracy:.3f}",
                }
            )
    return pd.DataFrame(lines)


def first_call() -> pd.DataFrame:
    """What a new process waits for its first fit and prediction, imports aside."""
    lines = []
    with tempfile.TemporaryDirectory() as cache:
        for state in ("cold", "warm"):
            seconds = subprocess.check_output(
                [sys.executable, "-c", _FIRST_CALL],
                env=os.environ | {"NUMBA_CACHE_DIR": cache},
                cwd=Path(__file__).parents[1],
            )
            lines.append({"cache": state, "first call s": round(float(seconds), 2)})
    return pd.DataFrame(lines)
