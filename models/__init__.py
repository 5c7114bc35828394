"""Decision trees and their ensembles, as scikit-learn estimators. Arrays in, arrays out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from models.adaboost import AdaBoostClassifier
    from models.bagging import BaggingClassifier
    from models.decision_tree import DecisionTreeClassifier
    from models.gradient_boosting import GradientBoostingClassifier
    from models.stacking import StackingClassifier

__all__ = [
    "AdaBoostClassifier",
    "BaggingClassifier",
    "DecisionTreeClassifier",
    "GradientBoostingClassifier",
    "StackingClassifier",
]

_MODULES = dict(zip(__all__, ["adaboost", "bagging", "decision_tree", "gradient_boosting", "stacking"], strict=True))


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a stored model predicts without the wait for scikit-learn.
    if name not in _MODULES:
        raise AttributeError(f"module 'models' has no attribute {name!r}")
    return getattr(import_module(f"models.{_MODULES[name]}"), name)
