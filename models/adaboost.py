"""AdaBoost for many classes: SAMME and SAMME.R (Zhu, Zou, Rosset and Hastie, 2009)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.arrays import Array, Floats, shares, softmax
from models.decision_tree import as_members, member_settings
from models.estimator import ForestClassifier, Training, signed_scores
from models.parameters import choice, draw_seeds, number, tree_rules, whole
from models.threads import Progress
from models.trees.bin import bin_features
from models.trees.grow import Grower
from models.trees.predict import LEAF, Forest, Tree
from models.trees.split import Rules

_EPSILON = float(np.finfo(np.float64).eps)
_LEAST_WEIGHT = 1e-100  # keeps every row in play, and squares of weights from underflowing
_DRAWS = 10  # a resample can be unlucky, so a useless tree ends the boosting only after this many


@dataclass(frozen=True, eq=False)
class Round:
    """One round, as a textbook shows it."""

    tree: Tree
    error: float
    weights_before: Floats  # what the tree was grown on; they sum to 1
    weights_after: Floats
    misclassified: Array  # by this tree, for each row
    training_error: float  # of the ensemble so far

    @property
    def alpha(self) -> float:
        """½ ln((1 − e) / e), whatever the learning rate and the number of classes."""
        return 0.5 * math.log((1 - self.error) / self.error) if self.error else math.inf

    @property
    def feature(self) -> int | None:
        """The root's split, or None for a tree that gives one answer everywhere."""
        return None if self.tree.feature[0] == LEAF else int(self.tree.feature[0])

    @property
    def threshold(self) -> float | None:
        return None if self.feature is None else float(self.tree.threshold[0])


class AdaBoostClassifier(ForestClassifier):
    """Trees grown in turn, each on weights that stress the rows which the earlier ones got wrong.

    `resample` draws rows by their weights instead of weighting them. `stop_at_zero_error` stops once the ensemble
    makes no training error. `trace` keeps a `Round` for each tree in `trace_`.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        algorithm: str = "SAMME",
        criterion: str = "gini",
        max_depth: int | None = 1,
        min_samples_leaf: float = 1,
        resample: bool = False,
        stop_at_zero_error: bool = False,
        trace: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.algorithm = algorithm
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.resample = resample
        self.stop_at_zero_error = stop_at_zero_error
        self.trace = trace
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, progress: Progress | None = None) -> Self:
        rounds = whole("n_estimators", self.n_estimators, 1)
        number("learning_rate", self.learning_rate)
        choice("algorithm", self.algorithm, ("SAMME", "SAMME.R"))
        settings = member_settings(
            self.estimator, criterion=self.criterion, max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf
        )
        data = self._training(X, y, sample_weight)
        boosting = _Boosting(self, data, tree_rules(settings, *data.X.shape))
        for done, seed in enumerate(draw_seeds(self.random_state, rounds), 1):
            goes_on = boosting.add_tree(seed)
            if progress:
                progress(done if goes_on else rounds, rounds)
            if not goes_on:
                break
        self.trees_, self.trace_ = boosting.trees, boosting.trace
        self.estimators_ = as_members(self.trees_, settings, self)
        self.estimator_weights_, self.estimator_errors_ = np.array(boosting.says), np.array(boosting.errors)
        self.feature_importances_ = shares(
            self.estimator_weights_ @ shares(np.array([tree.gain_by_feature() for tree in self.trees_]))
        )
        # scikit-learn's probabilities are the softmax of the mean vote divided by this.
        self._spread = max(1, self.n_classes_ - 1)
        scale = self._spread * (self.estimator_weights_.sum() or 1.0)
        self.forest_ = Forest.of(self.trees_, [votes / scale for votes in boosting.votes], "softmax")
        return self

    def decision_function(self, X: Any) -> Floats:
        table = self._table(X)
        return signed_scores(self.forest_.scores(table) * self._spread)

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        return (signed_scores(scores * self._spread) for scores in self._staged_scores(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        return (softmax(scores) for scores in self._staged_scores(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        return (self.classes_[probabilities.argmax(axis=1)] for probabilities in self.staged_predict_proba(X))

    def staged_score(self, X: Any, y: Any, sample_weight: Any = None) -> Iterator[float]:
        return (float(np.average(stage == np.ravel(y), weights=sample_weight)) for stage in self.staged_predict(X))

    def _staged_scores(self, X: Any) -> Iterator[Floats]:
        table = self._table(X)
        scores, says = np.zeros((len(table), self.n_classes_)), np.cumsum(self.estimator_weights_)
        for stage, say in enumerate(says):
            self.forest_.add_scores(table, scores, slice(stage, stage + 1))
            yield scores * (says[-1] / say if say else 1.0)


class _Boosting:
    """The state of one fit."""

    def __init__(self, model: AdaBoostClassifier, data: Training, rules: Rules) -> None:
        self.model, self.data, self.n_classes = model, data, model.n_classes_
        self.grower = Grower(bin_features(data.X, data.weights), rules, self.n_classes)
        self.shuffles = rules.features_per_split < data.X.shape[1]
        self.rows = np.flatnonzero(data.weights)
        self.weights = shares(data.weights)
        self.floor = _LEAST_WEIGHT * (data.weights > 0)
        self.targets = np.column_stack([self.weights, data.labels])
        self.scores = np.zeros((len(data.X), self.n_classes))
        self.trees: list[Tree] = []
        self.votes: list[Floats] = []  # for each tree, (nodes, classes)
        self.says: list[float] = []
        self.errors: list[float] = []
        self.trace: list[Round] = []

    def add_tree(self, seed: int) -> bool:
        """Do one round, and return whether another could help."""
        for attempt in range(_DRAWS if self.model.resample else 1):
            tree, leaves = self._grow(seed, attempt)
            # All that a round does to a row depends only on its leaf and class, so it is worked out once for each pair.
            pairs = leaves * self.n_classes + self.data.labels
            mass = np.bincount(pairs, self.weights, tree.value.size).reshape(tree.value.shape)
            wrong = np.arange(self.n_classes) != tree.value.argmax(axis=1)[:, None]
            error = float(mass[wrong].sum())
            useless = error > 0 and error >= 1 - 1 / self.n_classes - 1e-12
            if not useless:
                break
        if useless and self.trees:
            return False
        # A leaf that is pure in the resample alone must not be taken for certain.
        say, votes, growth = self._judge(shares(mass) if self.model.resample else tree.value, wrong, error, useless)
        before = self.weights
        if error and not useless:
            factors = np.exp(np.minimum(growth - growth[mass > 0].max(), 0))
            self.weights = np.maximum(before * (factors / (factors * mass).sum()).take(pairs), self.floor)
        self.trees.append(tree)
        self.votes.append(votes)
        self.says.append(say)
        self.errors.append(error)
        if self.model.trace or self.model.stop_at_zero_error:
            self.scores += votes[leaves]
            training_error = float(
                np.average(self.scores.argmax(axis=1) != self.data.labels, weights=self.data.weights)
            )
            if self.model.trace:
                self.trace.append(Round(tree, error, before, self.weights, wrong.take(pairs), training_error))
            if self.model.stop_at_zero_error and training_error == 0:
                return False
        return error > 0 and not useless

    def _grow(self, seed: int, attempt: int) -> tuple[Tree, Array]:
        """A tree for the present weights, and the leaf of every row."""
        weights, rows = self.weights, self.rows
        if self.model.resample:
            weights = np.zeros(len(weights))
            weights[rows] = np.random.default_rng([seed, attempt]).multinomial(len(rows), shares(self.weights[rows]))
            rows = np.flatnonzero(weights)
        self.targets[:, 0] = weights
        tree = self.grower.grow(self.targets, rows, seed if self.shuffles else 0)
        return tree, self.grower.leaf_of_row.astype(np.intp) if len(rows) == len(weights) else tree.apply(self.data.X)

    def _judge(self, chances: Floats, wrong: Array, error: float, useless: bool) -> tuple[float, Floats, Floats]:
        """The tree's weight, and for each node and class its vote and the log of the factor for a row's weight."""
        rate, others = self.model.learning_rate, max(1, self.n_classes - 1)
        real = self.model.algorithm == "SAMME.R"
        if useless:  # kept only as the first tree, so that there is something to predict with
            say = 0.0
        elif error == 0:  # a perfect tree outvotes all the earlier ones
            say = 1.0 + self.n_classes * sum(self.says)
        else:
            say = 1.0 if real else rate * (math.log((1 - error) / error) + math.log(others))
        if not real:
            return say, say * np.where(wrong, -1 / others, 1.0), say * wrong
        logs = np.log(np.maximum(chances, _EPSILON))
        logs -= logs.mean(axis=1, keepdims=True)
        return say, say * others * logs, -rate * logs
