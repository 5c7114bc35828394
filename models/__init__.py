"""Decision trees and their ensembles, as scikit-learn estimators. Arrays in, arrays out."""

# Lazy, so that a stored model predicts without the wait for scikit-learn.
lazy from models.adaboost import AdaBoostClassifier
lazy from models.bagging import BaggingClassifier
lazy from models.decision_tree import DecisionTreeClassifier
lazy from models.gradient_boosting import GradientBoostingClassifier
lazy from models.stacking import StackingClassifier

__all__ = [
    "AdaBoostClassifier",
    "BaggingClassifier",
    "DecisionTreeClassifier",
    "GradientBoostingClassifier",
    "StackingClassifier",
]
