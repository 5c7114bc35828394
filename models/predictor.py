"""A fitted model reduced to what predicting needs. Nothing here imports scikit-learn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from models.arrays import Array, Floats, as_table, softmax
from models.trees.predict import Forest


def side_by_side(probabilities: list[Floats], X: Any = None) -> Floats:
    """A stack's final input. Of two classes only the second is kept, since the first adds nothing."""
    blocks = [block[:, 1:] if block.shape[1] == 2 else block for block in probabilities]
    return np.hstack(blocks if X is None else [*blocks, np.asarray(X, np.float64)])


@dataclass(frozen=True, eq=False)
class Linear:
    """Logistic regression."""

    coefficients: Floats  # (features, classes)
    intercepts: Floats

    def probabilities(self, X: Floats) -> Floats:
        if np.isnan(X).any():
            raise ValueError("X has missing values, which this model's logistic regression cannot take.")
        return softmax(X @ self.coefficients + self.intercepts)


@dataclass(frozen=True, eq=False)
class Stack:
    bases: list[Model]
    final: Model
    passthrough: bool

    def probabilities(self, X: Floats) -> Floats:
        answers = [base.probabilities(X) for base in self.bases]
        return self.final.probabilities(side_by_side(answers, X if self.passthrough else None))


type Model = Forest | Linear | Stack


@dataclass(frozen=True, eq=False)
class Predictor:
    """Predicts as the estimator that it was made from, under the same names. It cannot be fitted again."""

    model: Model
    classes_: Array
    n_features_in_: int
    feature_names_in_: list[str] | None
    feature_importances_: Floats | None

    def predict_proba(self, X: Any) -> Floats:
        if self.feature_names_in_ and hasattr(X, "columns") and list(X.columns) != self.feature_names_in_:
            raise ValueError(f"The model needs the columns {self.feature_names_in_}, in that order.")
        table = as_table(X.to_numpy(np.float64, na_value=np.nan) if hasattr(X, "columns") else X, self.n_features_in_)
        if np.isinf(table).any():
            raise ValueError("X contains infinity. Use NaN for a value that is not known.")
        return self.model.probabilities(table)

    def predict(self, X: Any) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
