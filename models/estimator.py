"""What the tree estimators share: scikit-learn's conventions for input, labels and tags."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from models.arrays import Array, Floats, as_table
from models.trees.predict import Forest

_TABLE = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class Training(NamedTuple):
    X: Floats
    labels: Array  # positions in `classes_`
    weights: Floats


def checked_weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight needs one weight for each of {n_rows} rows, not the shape {weights.shape}.")
    if weights.min() < 0 or weights.max() == 0:
        raise ValueError("sample_weight must hold no negative weight, and at least one weight above zero.")
    if not 1e-50 <= weights.max() <= 1e50:  # the criteria multiply sums of weights together
        raise ValueError("sample_weight is too large or too small to compute with. Divide it by its largest value.")
    return weights


def as_counts(weights: Floats) -> Floats:
    """Weights that average under 1 scaled up to it, or a penalty meant for counts of rows would outweigh them."""
    return weights / min(1.0, weights[weights > 0].mean())


def signed_scores(scores: Floats) -> Floats:
    """scikit-learn's shape for a decision function: with two classes, the second one's lead."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores.copy()


class ForestClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose `fit` leaves a `forest_`."""

    forest_: Forest

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def predict_proba(self, X: Any) -> Floats:
        table = self._table(X)
        return self.forest_.probabilities(table, getattr(self, "n_jobs", None))

    def predict_log_proba(self, X: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        X, y = validate_data(self, X, y, **_TABLE)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.n_classes_ = len(self.classes_)
        return Training(as_table(X, self.n_features_in_), labels, checked_weights(sample_weight, len(y)))

    def _table(self, X: Any) -> Floats:
        check_is_fitted(self, "forest_")
        return as_table(validate_data(self, X, reset=False, **_TABLE), self.n_features_in_)
