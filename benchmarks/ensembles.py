"""Our ensembles beside scikit-learn's of the same size, on every core: python -m benchmarks.ensembles"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import ensemble
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import models

ROWS = (2_000, 20_000, 200_000)
TEST_ROWS = 20_000
SECONDS_PER_TIMING = 2.0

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


def best_seconds(work: Callable[[], object]) -> float:
    """The best of up to five runs; slow work runs once."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < SECONDS_PER_TIMING:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(estimator: Any, n_rows: int, n_classes: int) -> tuple[float, float, float]:
    """Seconds to fit, seconds to predict the test rows, and the accuracy on them."""
    X, y = make_classification(n_rows + TEST_ROWS, 10, n_informative=7, n_classes=n_classes, random_state=0)
    model = clone(estimator).fit(X[:200], y[:200])  # loads compiled code and starts worker processes
    fit = best_seconds(lambda: model.fit(X[:n_rows], y[:n_rows]))
    return fit, best_seconds(lambda: model.predict_proba(X[n_rows:])), model.score(X[n_rows:], y[n_rows:])


def table(rows: Sequence[int] = ROWS, methods: Sequence[str] | None = None) -> pd.DataFrame:
    """A line for each method and size. A ratio above 1 means that ours is faster."""
    lines = []
    for n_rows in rows:
        for method, (ours, theirs, n_classes) in contests().items():
            if methods and method not in methods:
                continue
            fit, predict, accuracy = measure(ours, n_rows, n_classes)
            their_fit, their_predict, their_accuracy = measure(theirs, n_rows, n_classes)
            lines.append(
                {
                    "method": method,
                    "rows": n_rows,
                    "fit s": round(fit, 3),
                    "sklearn fit s": round(their_fit, 3),
                    "fit ratio": round(their_fit / fit, 1),
                    "predict s": round(predict, 3),
                    "sklearn predict s": round(their_predict, 3),
                    "predict ratio": round(their_predict / predict, 1),
                    "accuracy": round(accuracy, 3),
                    "sklearn accuracy": round(their_accuracy, 3),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=ROWS)
    parser.add_argument("--methods", nargs="+", choices=list(contests()))
    arguments = parser.parse_args()
    print(first_call().to_string(index=False), end="\n\n", flush=True)
    print(f"Predictions are for {TEST_ROWS:,} rows.")
    print(table(arguments.rows, arguments.methods).to_string(index=False))


if __name__ == "__main__":
    main()
