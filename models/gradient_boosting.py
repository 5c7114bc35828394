"""Gradient boosting of the log loss, with Newton steps (Friedman, 2001; Chen and Guestrin, 2016)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from models.arrays import Array, Floats, shares, softmax
from models.estimator import ForestClassifier, Training, as_counts, signed_scores
from models.parameters import draw_seeds, number, tree_rules, whole
from models.threads import Progress, Workers
from models.trees.bin import MAX_BINS, bin_features
from models.trees.gradients import apply_steps, fill_targets, sum_odds
from models.trees.grow import Grower
from models.trees.predict import Forest, Tree
from models.trees.split import Rules

_MAX_STEP = 10.0  # in log-odds; a Newton step overshoots wildly where a rare class has almost no hessian
_CELLS_FOR_THREADS = 10_000  # rows × features; a smaller tree is grown sooner than it is handed over


class GradientBoostingClassifier(ForestClassifier):
    """Each round adds a tree for each class (one in all for two classes), grown best split first.

    `min_samples_leaf=None` is 20 rows, and fewer below 1,000 rows so that a small table can be split at all.
    With `n_iter_no_change`, `validation_fraction` of the rows are held out, boosting stops when their loss has not
    fallen by `tol` for that many rounds, and the rounds after the best one are dropped.
    """

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float | None = None,
        max_features: float | str | None = None,
        subsample: float = 1.0,
        l2_regularization: float = 1.0,
        max_bins: int = MAX_BINS,
        n_iter_no_change: int | None = None,
        validation_fraction: float = 0.1,
        tol: float = 1e-4,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_leaf_nodes = max_leaf_nodes
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.subsample = subsample
        self.l2_regularization = l2_regularization
        self.max_bins = max_bins
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.tol = tol
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, progress: Progress | None = None) -> Self:
        number("learning_rate", self.learning_rate)
        number("subsample", self.subsample, 1)
        whole("max_bins", self.max_bins, 2, MAX_BINS)
        holdout_seed, *seeds = draw_seeds(self.random_state, 1 + whole("n_estimators", self.n_estimators, 1))
        data = self._training(X, y, sample_weight)
        data = data._replace(weights=as_counts(data.weights))
        held_out = self._hold_out(data, holdout_seed)
        boosting = _Boosting(self, data, held_out, self._rules(*data.X.shape))
        rounds = self._boost(boosting, seeds, progress)
        self.estimators_ = np.array(rounds, dtype=object)
        self.n_estimators_, self.n_trees_per_iteration_ = self.estimators_.shape
        self.trees_ = [tree for trees in rounds for tree in trees]
        self.train_score_ = np.array(boosting.training_losses[: len(rounds)])
        self.validation_score_ = np.array(boosting.validation_losses)
        self.feature_importances_ = shares(np.sum([tree.gain_by_feature() for tree in self.trees_], axis=0))
        values = [tree.value for tree in self.trees_]
        self.forest_ = Forest.of(self.trees_, values, "softmax", boosting.baseline, boosting.boosted * len(rounds))
        return self

    def decision_function(self, X: Any) -> Floats:
        table = self._table(X)
        return signed_scores(self.forest_.scores(table, self.n_jobs))

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        return map(signed_scores, self._staged_scores(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        return map(softmax, self._staged_scores(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        return (self.classes_[probabilities.argmax(axis=1)] for probabilities in self.staged_predict_proba(X))

    def _staged_scores(self, X: Any) -> Iterator[Floats]:
        table, size = self._table(X), self.n_trees_per_iteration_
        scores = np.tile(self.forest_.baseline, (len(table), 1))
        for first in range(0, len(self.trees_), size):
            self.forest_.add_scores(table, scores, slice(first, first + size), self.n_jobs)
            yield scores

    def _rules(self, n_rows: int, n_features: int) -> Rules:
        settings = self.get_params()
        if self.min_samples_leaf is None:
            settings["min_samples_leaf"] = min(20, max(1, n_rows // 50))
        return tree_rules(settings, n_rows, n_features, number("l2_regularization", self.l2_regularization, zero=True))

    def _hold_out(self, data: Training, seed: int) -> Array:
        """The same share of each class, rounded so that every class keeps a row to learn from."""
        if self.n_iter_no_change is None:
            return np.zeros(0, np.intp)
        whole("n_iter_no_change", self.n_iter_no_change, 1)
        number("tol", self.tol, zero=True)
        share = number("validation_fraction", self.validation_fraction, 1)
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(data.weights))
        by_class = [rows[data.labels[rows] == label] for label in range(self.n_classes_)]
        return np.sort(np.concatenate([own[: min(round(share * len(own)), len(own) - 1)] for own in by_class]))

    def _boost(self, boosting: _Boosting, seeds: list[int], progress: Progress | None) -> list[list[Tree]]:
        rounds, best, best_loss = [], 0, np.inf
        with Workers(self.n_jobs, len(boosting.boosted) > 1 and boosting.X.size >= _CELLS_FOR_THREADS) as workers:
            for done, seed in enumerate(seeds, 1):
                rounds.append(boosting.add_round(seed, workers))
                if not boosting.validation_losses:
                    best = done
                elif boosting.validation_losses[-1] < best_loss - self.tol:
                    best, best_loss = done, boosting.validation_losses[-1]
                stops = done - best == self.n_iter_no_change
                if progress:
                    progress(len(seeds) if stops else done, len(seeds))
                if stops:
                    break
        return rounds[:best]


class _Boosting:
    """The state of one fit. It keeps exp(score), so that a round costs an exponential a leaf and not one a row."""

    def __init__(self, model: GradientBoostingClassifier, data: Training, held_out: Array, rules: Rules) -> None:
        self.model, self.X, self.labels, self.held_out = model, data.X, data.labels.astype(np.uint32), held_out
        # l2 and the least hessian are in units of a row, and would swamp weights that sum to 1.
        self.weights = data.weights / min(1.0, data.weights[data.weights > 0].mean())
        self.held_out_shares = shares(self.weights[held_out])
        self.weights[held_out] = 0
        self.training_shares = shares(self.weights)
        self.rows: Array = np.flatnonzero(self.weights).astype(np.uint32)
        self.idle = np.flatnonzero(self.weights == 0)
        self.shuffles = rules.features_per_split < data.X.shape[1]
        n_rows, n_classes = len(data.X), model.n_classes_
        self.boosted = [1] if n_classes == 2 else list(range(n_classes))
        prior = np.maximum(shares(np.bincount(data.labels, self.weights, n_classes)), 1e-15)
        self.baseline = np.log(prior)
        self.odds = np.repeat(prior[:, None], n_rows, axis=1)
        self.total = self.odds.sum(axis=0)
        self.fit_of_row = np.empty(n_rows)
        self.bins, self.rules = bin_features(data.X, self.weights, model.max_bins), rules
        self.spare: list[tuple[Grower, Floats]] = []  # working memory that no thread is using
        self.training_losses: list[float] = []
        self.validation_losses: list[float] = []

    def add_round(self, seed: int, workers: Workers) -> list[Tree]:
        rows, unseen = self.rows, self.idle
        if self.model.subsample < 1:
            size = max(1, round(self.model.subsample * len(rows)))
            drawn = np.zeros(len(self.X), bool)
            drawn[np.random.default_rng(seed).choice(rows, size, replace=False, shuffle=False)] = True
            rows, unseen = np.flatnonzero(drawn), np.flatnonzero(~drawn)
        trees = list(workers.map(lambda label: self._add_tree(label, rows, unseen, seed), self.boosted))
        sum_odds(self.odds, self.labels, self.total, self.fit_of_row)
        logs = np.log(self.fit_of_row, out=self.fit_of_row)
        # einsum, because `@` would wake the threads of BLAS to compete with ours.
        self.training_losses.append(-np.einsum("i,i", logs, self.training_shares))
        if len(self.held_out):
            self.validation_losses.append(-np.einsum("i,i", logs[self.held_out], self.held_out_shares))
        return trees

    def _add_tree(self, label: int, rows: Array, unseen: Array, seed: int) -> Tree:
        try:
            grower, targets = self.spare.pop()
        except IndexError:
            grower, targets = Grower(self.bins, self.rules), np.empty((len(self.X), 2))
        fill_targets(self.odds[label], self.total, self.labels, label, self.weights, targets)
        tree = grower.grow(targets, rows, 1 + seed * (label + 1) % (2**31 - 2) if self.shuffles else 0)
        tree = replace(tree, value=(self.model.learning_rate * tree.value).clip(-_MAX_STEP, _MAX_STEP))
        if len(unseen):
            grower.leaf_of_row[unseen] = tree.apply(self.X[unseen])
        apply_steps(self.odds[label], np.exp(tree.value[:, 0]), grower.leaf_of_row)
        self.spare.append((grower, targets))
        return tree
