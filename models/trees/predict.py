"""Stage 5: grown trees, and sending rows down them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from models.arrays import Array, Floats, as_table, shares, softmax
from models.threads import run_all
from models.trees.compiled import kernel

LEAF = -1
NODE = np.dtype([("threshold", "f8"), ("feature", "i4"), ("left", "i4"), ("missing_left", "?")], align=True)

_BLOCK_ROWS = 1024
_VISITS_PER_TASK = 500_000  # rows × trees; below this, starting a thread costs more than it saves


@dataclass(frozen=True, eq=False)
class Tree:
    """One entry a node in each array, under scikit-learn's names. Node 0 is the root.

    A row goes left when its `feature` is at most `threshold`. A leaf's children and feature are -1.
    """

    n_features: int
    children_left: Array
    feature: Array
    threshold: Floats
    missing_go_to_left: Array
    value: Floats  # (nodes, classes) shares of the weight, or (nodes, 1) steps in log-odds
    n_node_samples: Array
    weighted_n_node_samples: Floats
    gain: Floats

    @property
    def children_right(self) -> Array:
        return np.where(self.children_left == LEAF, LEAF, self.children_left + 1)

    @property
    def node_count(self) -> int:
        return len(self.feature)

    @property
    def n_leaves(self) -> int:
        return (self.node_count + 1) // 2

    @property
    def max_depth(self) -> int:
        depth, parents = 0, self.children_left[:1]
        while len(parents := parents[parents != LEAF]):
            depth, parents = depth + 1, self.children_left[np.append(parents, parents + 1)]
        return depth

    def gain_by_feature(self) -> Floats:
        return np.bincount(self.feature + 1, self.gain, self.n_features + 1)[1:].astype(np.float64)

    def predict(self, X: Any) -> Floats:
        """The value of each row's leaf."""
        return self.value[self.apply(X)]

    def apply(self, X: Any) -> Array:
        """The number of each row's leaf."""
        numbers = np.arange(self.node_count, dtype=np.float64)[:, None]
        return Forest.of([self], [numbers], "share").scores(X)[:, 0].astype(np.intp)


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees packed end to end. A row's scores are the baseline plus the values of its leaves."""

    n_features: int
    nodes: Array  # of NODE; `left` counts from the tree's root
    values: Floats  # (nodes, width)
    roots: Array  # (trees,)
    columns: Array  # (trees,) the first of the `width` scores that a tree adds to
    baseline: Floats  # (classes,)
    link: Literal["share", "softmax"]  # how scores become probabilities

    @classmethod
    def of(
        cls,
        trees: Sequence[Tree],
        values: Sequence[Floats],
        link: Literal["share", "softmax"],
        baseline: Floats | None = None,
        columns: Sequence[int] | None = None,
    ) -> Self:
        sizes = [tree.node_count for tree in trees]
        nodes = np.zeros(sum(sizes), NODE)
        nodes["threshold"] = np.concatenate([tree.threshold for tree in trees])
        nodes["feature"] = np.concatenate([tree.feature for tree in trees])
        nodes["left"] = np.concatenate([tree.children_left for tree in trees])
        nodes["missing_left"] = np.concatenate([tree.missing_go_to_left for tree in trees])
        return cls(
            trees[0].n_features,
            nodes,
            np.ascontiguousarray(np.concatenate(values), np.float64),
            np.cumsum([0, *sizes[:-1]], dtype=np.int64),
            np.array(columns or [0] * len(trees), np.int64),
            np.zeros(values[0].shape[1]) if baseline is None else baseline,
            link,
        )

    def scores(self, X: Any, n_jobs: int | None = None) -> Floats:
        scores = np.tile(self.baseline, (len(X), 1))
        self.add_scores(X, scores, slice(None), n_jobs)
        return scores

    def add_scores(self, X: Any, scores: Floats, trees: slice, n_jobs: int | None = None) -> None:
        table, roots, columns = as_table(X, self.n_features), self.roots[trees], self.columns[trees]

        def add(rows: slice) -> None:
            places, travelling = np.empty((2, _BLOCK_ROWS), np.uint32)
            _add_leaf_values(table[rows], self.nodes, self.values, roots, columns, scores[rows], places, travelling)

        size = max(_BLOCK_ROWS, _VISITS_PER_TASK // len(roots))
        run_all(add, [slice(start, start + size) for start in range(0, len(table), size)], n_jobs)

    def probabilities(self, X: Any, n_jobs: int | None = None) -> Floats:
        scores = self.scores(X, n_jobs)
        return softmax(scores) if self.link == "softmax" else shares(scores)


@kernel
def _add_leaf_values(
    X: Floats, nodes: Array, values: Floats, roots: Array, columns: Array, scores: Floats, places: Array, moving: Array
) -> None:
    # A block of rows descends level by level, without branches, so the processor overlaps their memory reads.
    for start in range(0, len(X), _BLOCK_ROWS):
        block, block_scores = X[start : start + _BLOCK_ROWS], scores[start : start + _BLOCK_ROWS]
        for tree in range(len(roots)):
            root = roots[tree]
            for row in range(len(block)):
                places[row], moving[row] = root, row
            n_moving = 0 if nodes[root].left == LEAF else len(block)
            while n_moving:
                kept = 0
                for i in range(n_moving):
                    row = moving[i]
                    node = nodes[places[row]]
                    value = block[row, np.uint32(node.feature)]
                    goes_left = (value <= node.threshold) | ((value != value) & node.missing_left)
                    place = np.uint32(root + node.left + 1 - goes_left)
                    places[row], moving[np.uint32(kept)] = place, row
                    kept += nodes[place].left != LEAF
                n_moving = kept
            for lane in range(values.shape[1]):
                column = np.uint32(columns[tree] + lane)
                for row in range(len(block)):
                    block_scores[row, column] += values[places[row], lane]
