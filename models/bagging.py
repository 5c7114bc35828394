"""Bagging: trees grown on bootstrap samples, voting together (Breiman, 1996)."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.arrays import Array, shares
from models.decision_tree import as_members, member_settings
from models.estimator import ForestClassifier, Training
from models.parameters import choice, count_or_share, draw_seeds, tree_rules, whole
from models.threads import Progress, run_all
from models.trees.bin import bin_features
from models.trees.grow import Grower
from models.trees.predict import Forest, Tree


@dataclass(frozen=True, eq=False)
class _Sampler:
    """Draws a tree's rows from its seed, so that the samples need not be kept."""

    rows: Array
    size: int
    replace: bool

    def draw(self, seed: int) -> Array:
        return np.random.default_rng(seed).choice(self.rows, self.size, replace=self.replace)


class BaggingClassifier(ForestClassifier):
    """`voting="soft"` averages the trees' probabilities, and `"hard"` counts their answers."""

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 50,
        *,
        max_samples: float | None = None,
        max_features: float = 1.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        voting: str = "soft",
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: float = 1,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.voting = voting
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, progress: Progress | None = None) -> Self:
        hard = choice("voting", self.voting, ("soft", "hard")) == "hard"
        self._seeds = draw_seeds(self.random_state, whole("n_estimators", self.n_estimators, 1))
        data = self._training(X, y, sample_weight)
        self._sampler = self._checked_sampler(np.flatnonzero(data.weights))
        settings = member_settings(
            self.estimator, criterion=self.criterion, max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf
        )
        self.trees_ = self._grow_trees(data, settings, progress)
        self.estimators_ = as_members(self.trees_, settings, self)
        self.feature_importances_ = shares(
            shares(np.array([tree.gain_by_feature() for tree in self.trees_])).sum(axis=0)
        )
        answers = np.eye(self.n_classes_)
        votes = [answers[tree.value.argmax(axis=1)] if hard else tree.value for tree in self.trees_]
        self.forest_ = Forest.of(self.trees_, votes, "share")
        if self.oob_score:
            self._score_out_of_bag(data)
        return self

    @property
    def estimators_samples_(self) -> list[Array]:
        """The rows drawn for each tree, with repeats."""
        return [self._sampler.draw(seed) for seed in self._seeds]

    def _checked_sampler(self, rows: Array) -> _Sampler:
        wanted = 1.0 if self.max_samples is None else self.max_samples
        size = count_or_share("max_samples", wanted, len(rows), most=np.inf if self.bootstrap else len(rows))
        if self.oob_score and not self.bootstrap and size == len(rows):
            raise ValueError("oob_score needs rows that a tree has not seen. Set bootstrap=True or lower max_samples.")
        return _Sampler(rows, size, bool(self.bootstrap))

    def _grow_trees(self, data: Training, settings: dict[str, Any], progress: Progress | None) -> list[Tree]:
        n_rows, n_features = data.X.shape
        n_allowed = count_or_share("max_features", self.max_features, n_features, most=n_features)
        rules, bins = tree_rules(settings, n_rows, n_allowed), bin_features(data.X, data.weights)
        own = threading.local()

        def grow(seed: int) -> Tree:
            if not hasattr(own, "grower"):
                own.grower, own.targets = (
                    Grower(bins, rules, self.n_classes_),
                    np.column_stack([data.weights, data.labels]),
                )
            repeats = np.bincount(self._sampler.draw(seed), minlength=n_rows)
            own.targets[:, 0] = repeats * data.weights
            features = np.random.default_rng([seed, 1]).permutation(n_features)[:n_allowed]
            # The seed also breaks ties between features, which small nodes are full of, differently in each tree.
            return own.grower.grow(own.targets, np.flatnonzero(repeats > 0), seed, features)

        return run_all(grow, self._seeds, self.n_jobs, progress)

    def _score_out_of_bag(self, data: Training) -> None:
        """Judge each row by the trees that never drew it. A row that every tree drew gets NaN and is left out."""
        votes = np.zeros((len(data.X), self.n_classes_))
        for index, seed in enumerate(self._seeds):
            unseen = np.flatnonzero(np.bincount(self._sampler.draw(seed), minlength=len(votes)) == 0)
            scores = votes[unseen]
            self.forest_.add_scores(data.X[unseen], scores, slice(index, index + 1), self.n_jobs)
            votes[unseen] = scores
        judged = votes.sum(axis=1) > 0
        self.oob_decision_function_ = np.where(judged[:, None], shares(votes), np.nan)
        weights = data.weights * judged
        right = votes.argmax(axis=1) == data.labels
        self.oob_score_ = float(np.average(right, weights=weights)) if weights.any() else np.nan
