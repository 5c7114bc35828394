"""The four methods, at the sizes that prediction uses, and the calibration of their answers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from fitness.prediction.baseline import Baseline
from fitness.prediction.cases import Cases
from fitness.prediction.estimate import Estimator
from fitness.prediction.model import Ensemble
from fitness.prediction.questions import lesson
from fitness.prediction.slots import Flags, Floats
from fitness.standard.tables import Standard
from models import AdaBoostClassifier, BaggingClassifier, GradientBoostingClassifier, StackingClassifier

STACK_FOLDS = 3

# A small school's records are asked about several times, each with other events hidden; a district's are sampled.
_QUESTIONS_A_RECORD = 8
_USUAL_QUESTIONS = 8_000
_MOST_QUESTIONS = 60_000


def classifier(method: str) -> Any:
    """Small trees with large leaves: the estimate has done the smooth part, and what is left is noisy."""
    bases = {
        "adaboost": AdaBoostClassifier(
            n_estimators=50, learning_rate=0.5, max_depth=3, min_samples_leaf=40, random_state=0
        ),
        "bagging": BaggingClassifier(n_estimators=40, max_samples=0.4, min_samples_leaf=30, random_state=0),
        "gradient-boosting": GradientBoostingClassifier(
            n_estimators=80,
            learning_rate=0.08,
            max_leaf_nodes=8,
            min_samples_leaf=60,
            l2_regularization=10,
            random_state=0,
        ),
    }
    if method != "stacking":
        return bases[method]
    final = LogisticRegression(alpha=10, solver="newton-cholesky")
    return StackingClassifier(list(bases.items()), final, cv=STACK_FOLDS, passthrough=True, random_state=0)


def fit_ensemble(
    method: str, settings: Mapping[str, float], cases: Cases, baseline: Baseline, task: str, standard: Standard
) -> Ensemble:
    """From the complete cases that the baseline was fitted on."""
    estimator, familiar = Estimator.fit(cases), np.flatnonzero(baseline.familiar(cases))
    cases = cases[np.random.default_rng(0).permutation(familiar)[:_MOST_QUESTIONS]]
    size = min(max(len(cases), _USUAL_QUESTIONS), _QUESTIONS_A_RECORD * len(cases))
    questions, unfitted = lesson(cases, task, estimator, standard, size), classifier(method).set_params(**settings)
    grouping = {"groups": questions.student} if isinstance(unfitted, StackingClassifier) else {}
    columns = np.flatnonzero(np.ptp(questions.features, axis=0))  # a constant teaches nothing, and slows the trees
    return Ensemble(estimator, columns, unfitted.fit(questions.features[:, columns], questions.reached, **grouping))


def calibrate(evidence: Floats, reached: Flags) -> Floats:
    """Platt's scaling of held-out answers. The margin smooths the trees' steps and carries on beyond their last."""
    # The two kinds of evidence nearly repeat each other, so a small school could give the ensemble any slope, even a
    # negative one. A few made-up answers, three in four of which agree with it, hold that slope steady.
    votes, agree = np.array([2, 2, -2, -2]), np.array([True, False, True, False])
    fitted = LogisticRegression(alpha=0.1, solver="newton-cholesky").fit(
        np.vstack([evidence, np.column_stack([votes, np.zeros(len(votes))])]),
        np.append(reached, (votes > 0) == agree),
        sample_weight=np.append(np.ones(len(reached)), np.where(agree, 15, 5)),
    )
    return np.append(fitted.coef_[0], fitted.intercept_)
