"""Stacking: a final estimator learns how far to trust each base estimator (Wolpert, 1992)."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils import Bunch, _safe_indexing, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from models.adaboost import AdaBoostClassifier
from models.arrays import Array, Floats, shares, softmax
from models.bagging import BaggingClassifier
from models.decision_tree import DecisionTreeClassifier
from models.estimator import as_counts, checked_weights
from models.folds import make_folds
from models.gradient_boosting import GradientBoostingClassifier
from models.parameters import choice, draw_seeds
from models.predictor import side_by_side
from models.threads import Progress, run_all


def default_estimators(n_jobs: int | None = None) -> list[tuple[str, Any]]:
    return [
        ("adaboost", AdaBoostClassifier(max_depth=3)),
        ("bagging", BaggingClassifier(min_samples_leaf=3, n_jobs=n_jobs)),
        ("gradient_boosting", GradientBoostingClassifier(n_jobs=n_jobs)),
    ]


class StackingClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """The final estimator learns from the bases' out-of-fold probabilities; the bases are then refitted on all rows.

    By default AdaBoost, bagging and gradient boosting are the bases and logistic regression is the final estimator.
    `random_state` seeds every estimator that has no seed of its own.
    """

    def __init__(
        self,
        estimators: list[tuple[str, Any]] | None = None,
        final_estimator: Any = None,
        *,
        cv: Any = 5,
        stack_method: str = "auto",
        passthrough: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimators = estimators
        self.final_estimator = final_estimator
        self.cv = cv
        self.stack_method = stack_method
        self.passthrough = passthrough
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, progress: Progress | None = None
    ) -> Self:
        """Rows with the same entry in `groups` stay in one fold."""
        y = validate_data(self, y=y)
        check_classification_targets(y)
        X, y = indexable(self._rows(X, reset=True), y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = None if sample_weight is None else checked_weights(sample_weight, len(y))
        names, bases = zip(*self._checked_bases(), strict=True)
        *bases, final = _seeded([*bases, self._final()], self.random_state)
        folds = make_folds(self.cv, X, labels, groups)
        out_of_fold = np.zeros((len(bases), len(y), len(self.classes_)))

        def fit_base(task: tuple[int, tuple[Array, Array] | None]) -> Any:
            index, fold = task
            if fold is None:
                return _fitted(bases[index], X, y, weights)
            training, held_out = fold
            present = np.unique(labels[training if weights is None else training[weights[training] > 0]])
            if len(present) < 2:  # many estimators refuse a single class, and there is nothing to learn
                out_of_fold[index][np.ix_(held_out, present)] = 1.0
                return None
            part = None if weights is None else weights[training]
            base = _fitted(bases[index], _safe_indexing(X, training), y[training], part)
            out_of_fold[index, held_out] = self._probabilities(base, _safe_indexing(X, held_out))
            return None

        tasks = [(index, fold) for fold in [None, *folds] for index in range(len(bases))]
        self.estimators_ = run_all(fit_base, tasks, self.n_jobs, progress)[: len(bases)]
        self.named_estimators_ = Bunch(**dict(zip(names, self.estimators_, strict=True)))
        if weights is not None and self.final_estimator is None:
            weights = as_counts(weights)
        self.final_estimator_ = _fitted(
            final, side_by_side(list(out_of_fold), X if self.passthrough else None), y, weights
        )
        return self

    def transform(self, X: Any) -> Floats:
        """What the final estimator sees: each base's probabilities (for two classes, the second one's)."""
        return self._final_input(X)

    def predict(self, X: Any) -> Array:
        table = self._final_input(X)
        return self.final_estimator_.predict(table)

    def predict_proba(self, X: Any) -> Floats:
        table = self._final_input(X)
        return self._probabilities(self.final_estimator_, table)

    @available_if(lambda self: hasattr(getattr(self, "final_estimator_", self._final()), "decision_function"))
    def decision_function(self, X: Any) -> Floats:
        table = self._final_input(X)
        return self.final_estimator_.decision_function(table)

    @property
    def feature_importances_(self) -> Floats:
        """The mean over the bases that have importances."""
        known = [base.feature_importances_ for base in self.estimators_ if hasattr(base, "feature_importances_")]
        if not known:
            raise AttributeError("None of the base estimators has feature_importances_.")
        return shares(np.sum(known, axis=0))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each base by its name and its parameters as `name__parameter`."""
        params = super().get_params(deep)
        if deep and isinstance(self.estimators, list):
            for name, base in (pair for pair in self.estimators if isinstance(pair, tuple) and len(pair) == 2):
                inner = base.get_params() if hasattr(base, "get_params") else {}
                params |= {name: base} | {f"{name}__{key}": value for key, value in inner.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        self.estimators = params.pop("estimators", self.estimators)
        if {key.partition("__")[0] for key in params} - set(super().get_params(deep=False)):
            self.estimators = [(name, params.pop(name, base)) for name, base in self._bases()]
        if any(key.startswith("final_estimator__") for key in params):
            self.final_estimator = self._final()
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        readers = [base for _, base in self._bases() if base != "drop"] + [self._final()] * bool(self.passthrough)
        tags.input_tags.allow_nan = all(get_tags(reader).input_tags.allow_nan for reader in readers)
        return tags

    def _bases(self) -> list[tuple[str, Any]]:
        return default_estimators(self.n_jobs) if self.estimators is None else self.estimators

    def _checked_bases(self) -> list[tuple[str, Any]]:
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in self._bases()):
            raise ValueError("estimators must be a list of (name, estimator) pairs.")
        bases = [(name, base) for name, base in self._bases() if base != "drop"]
        if not bases or len(dict(bases)) < len(bases):
            raise ValueError("estimators needs at least one estimator, and a different name for each.")
        strict = choice("stack_method", self.stack_method, ("auto", "predict_proba")) == "predict_proba"
        if strict and (lacking := [name for name, base in bases if not hasattr(base, "predict_proba")]):
            raise ValueError(f"{lacking[0]} has no predict_proba. Use stack_method='auto'.")
        return bases

    def _final(self) -> Any:
        return LogisticRegression(max_iter=1000) if self.final_estimator is None else self.final_estimator

    def _rows(self, X: Any, reset: bool) -> Any:
        """A DataFrame reaches the bases whole, since a pipeline may pick its columns by name."""
        if hasattr(X, "columns"):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)

    def _final_input(self, X: Any) -> Floats:
        check_is_fitted(self, "final_estimator_")
        X = self._rows(X, reset=False)
        return side_by_side(
            [self._probabilities(base, X) for base in self.estimators_], X if self.passthrough else None
        )

    def _probabilities(self, estimator: Any, X: Any) -> Floats:
        """A column for each of `classes_`. A class that the estimator never saw has probability 0."""
        if hasattr(estimator, "predict_proba"):
            known = estimator.predict_proba(X)
        elif hasattr(estimator, "decision_function"):
            scores = estimator.decision_function(X)
            known = softmax(np.column_stack([np.zeros_like(scores), scores]) if scores.ndim == 1 else scores)
        else:
            known = estimator.predict(X)[:, None] == estimator.classes_
        probabilities = np.zeros((len(known), len(self.classes_)))
        probabilities[:, np.searchsorted(self.classes_, estimator.classes_)] = known
        return probabilities


def _seeded(estimators: list[Any], random_state: Any) -> list[Any]:
    copies = [clone(estimator) for estimator in estimators]
    for copy, seed in zip(copies, draw_seeds(random_state, len(copies)), strict=True):
        unseeded = [key for key, value in copy.get_params().items() if key.endswith("random_state") and value is None]
        copy.set_params(**dict.fromkeys(unseeded, seed))
    return copies


def _fitted(estimator: Any, X: Any, y: Array, weights: Floats | None) -> Any:
    # Logistic regression refuses a single class; a tree of one leaf answers with it.
    copy = clone(estimator) if (y != y[0]).any() else DecisionTreeClassifier()
    if weights is None:
        return copy.fit(X, y)
    prefix = f"{copy.steps[-1][0]}__" if isinstance(copy, Pipeline) else ""
    return copy.fit(X, y, **{f"{prefix}sample_weight": weights})
