"""A single classification tree, which is also what AdaBoost and bagging are made of."""

from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier as ScikitTree

from models.arrays import Array, Floats, shares
from models.estimator import ForestClassifier
from models.parameters import draw_seeds, tree_rules
from models.trees.bin import bin_features
from models.trees.grow import Grower
from models.trees.predict import Forest, Tree


class DecisionTreeClassifier(ForestClassifier):
    """A tree grown on binned features. `criterion` is "gini", "entropy" or "error" (the weighted error)."""

    tree_: Tree

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_features: float | str | None = None,
        max_leaf_nodes: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, labels, weights = self._training(X, y, sample_weight)
        rules = tree_rules(self.get_params(), *X.shape)
        seed = draw_seeds(self.random_state, 1)[0] if rules.features_per_split < X.shape[1] else 0
        grower = Grower(bin_features(X, weights), rules, self.n_classes_)
        self.tree_ = grower.grow(np.column_stack([weights, labels]), np.flatnonzero(weights), seed)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

    @property
    def forest_(self) -> Forest:  # type: ignore[override]
        # Packed on demand: an ensemble's members would otherwise hold every tree twice.
        return Forest.of([self.tree_], [self.tree_.value], "share")

    @property
    def feature_importances_(self) -> Floats:
        return shares(self.tree_.gain_by_feature())

    def apply(self, X: Any) -> Array:
        """The number of each row's leaf."""
        table = self._table(X)
        return self.tree_.apply(table)

    def get_depth(self) -> int:
        return self.tree_.max_depth

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves


def member_settings(template: Any, **own: Any) -> dict[str, Any]:
    """The parameters of an ensemble's trees: those of its `estimator` if it has one, or else its own."""
    settings = DecisionTreeClassifier(**own).get_params()
    if template is None:
        return settings
    if not isinstance(template, DecisionTreeClassifier):
        if not isinstance(template, ScikitTree):
            raise ValueError(f"estimator must be a DecisionTreeClassifier, not {template!r}.")
        defaults = ScikitTree().get_params()
        ignored = [
            name for name, value in template.get_params().items() if name not in settings and value != defaults[name]
        ]
        if ignored:
            raise ValueError(f"These trees have no {', '.join(ignored)}. Leave that out of the estimator.")
    return {name: getattr(template, name) for name in settings}


def as_members(trees: list[Tree], settings: dict[str, Any], ensemble: ForestClassifier) -> list[DecisionTreeClassifier]:
    """An ensemble's trees as fitted classifiers that take its columns and answer in its labels."""
    members = [DecisionTreeClassifier(**settings) for _ in trees]
    for member, tree in zip(members, trees, strict=True):
        member.tree_ = tree
        for name in ("classes_", "n_classes_", "n_features_in_"):
            setattr(member, name, getattr(ensemble, name))
    return members
