"""Stage 4: grow a tree by splitting nodes until the rules say stop."""

from typing import Any, NamedTuple

import numpy as np

from models.arrays import Array, Floats, shares
from models.trees.bin import MISSING, Bins
from models.trees.compiled import kernel, step
from models.trees.histogram import (
    COUNT,
    FEW_ROWS,
    GRADIENT,
    GRADIENT_BINS,
    GRADIENT_LANES,
    HESSIAN,
    add_rows,
    clear,
    subtract,
)
from models.trees.predict import LEAF, Tree
from models.trees.split import MIN_HESSIAN, NEWTON, Rules, Scratch, find_split

_NODE = np.dtype(
    [
        *[(name, np.float64) for name in ("threshold", "gain")],
        *[(name, np.int32) for name in ("start", "end", "depth", "slot", "left", "feature", "last_left_bin")],
        *[(name, np.bool_) for name in ("saw_missing", "missing_left")],
    ],
    align=True,
)
_NO_SLOT = -1
_MAX_SLOTS = 64
_SLOT_BYTES = 32 * 2**20


class _Memory(NamedTuple):
    """Everything that growing writes to."""

    nodes: Array  # a node owns rows[start:end]; its right child follows its left one
    sums: Floats  # (nodes, lanes), laid out as a histogram's cell
    waiting: Array  # the nodes whose split is found but not yet made
    rows: Array
    spare_rows: Array
    leaf_of_row: Array
    histograms: Floats  # (slots, features, bins, lanes); a slot not in use is all zeros
    free_slots: Array  # a stack; its height is at index 0


class Grower:
    """Grows one tree after another in the same memory. Each thread needs its own."""

    def __init__(self, bins: Bins, rules: Rules, n_classes: int = 0) -> None:
        self._bins, self._rules = bins, rules
        n_rows, n_features = bins.by_row.shape
        gradients = rules.criterion == NEWTON
        lanes = GRADIENT_LANES if gradients else 1 + n_classes
        leaves = min(n_rows // rules.min_rows_in_leaf + 1, rules.max_leaves or n_rows, 2 ** min(rules.max_depth, 31))
        shape = (n_features, GRADIENT_BINS if gradients else int(bins.by_row.max()) + 1, lanes)
        slots = max(2, min(leaves + 1, _MAX_SLOTS, _SLOT_BYTES // (8 * int(np.prod(shape)))))
        self._memory = _Memory(
            nodes=np.zeros(2 * leaves, _NODE),
            sums=np.zeros((2 * leaves, lanes)),
            waiting=np.zeros(leaves + 1, np.int32),
            rows=np.zeros(n_rows, np.uint32),
            spare_rows=np.zeros(n_rows, np.uint32),
            leaf_of_row=np.zeros(n_rows, np.uint32),
            histograms=_aligned_zeros((slots, *shape)),
            free_slots=np.array([slots, *range(slots)], np.int32),
        )
        self._scratch = Scratch(
            np.zeros(lanes), np.zeros(lanes), np.zeros(4, np.int64), np.zeros(257, np.uint8), np.zeros(1, np.int64)
        )

    @property
    def leaf_of_row(self) -> Array:
        """Where each row that the latest tree was grown on ended up."""
        return self._memory.leaf_of_row

    def grow(self, targets: Floats, rows: Array, seed: int = 0, features: Array | None = None) -> Tree:
        """Grow a tree on some rows (ascending is fastest) of `targets`, which `histogram` describes.

        A seed from 1 to 2³¹ - 2 shuffles the features at each node; 0 tries them in order.
        """
        memory, n_features = self._memory, len(self._bins.by_feature)
        memory.rows[: len(rows)] = rows
        self._scratch.random[0] = seed
        allowed = np.arange(n_features) if features is None else features.astype(np.intp)
        count = _grow(self._bins, targets, len(rows), allowed, self._rules, memory, self._scratch)
        nodes, sums = memory.nodes[:count], memory.sums[:count]
        if self._rules.criterion == NEWTON:
            weight = sums[:, HESSIAN].copy()
            value = (-sums[:, GRADIENT] / np.maximum(weight + self._rules.l2, MIN_HESSIAN))[:, None]
        else:
            weight, value = sums[:, 1:].sum(axis=1), shares(sums[:, 1:])
        return Tree(
            n_features=n_features,
            children_left=nodes["left"].copy(),
            feature=nodes["feature"].copy(),
            threshold=nodes["threshold"].copy(),
            missing_go_to_left=nodes["missing_left"].copy(),
            value=value,
            n_node_samples=sums[:, COUNT].astype(np.int32),
            weighted_n_node_samples=weight,
            gain=np.maximum(nodes["gain"], 0.0),
        )


def _aligned_zeros(shape: tuple[int, ...]) -> Floats:
    """Zeros that start on a cache line, so that no vector addition straddles two."""
    size = int(np.prod(shape))
    block = np.zeros(size + 8)
    start = -block.ctypes.data % 64 // 8
    return block[start : start + size].reshape(shape)


@kernel
def _grow(
    bins: Bins, targets: Floats, n_rows: int, features: Array, rules: Rules, memory: _Memory, scratch: Scratch
) -> int:
    """Fill `memory.nodes` and return how many there are. A parent always comes before its children."""
    nodes, waiting, gradients = memory.nodes, memory.waiting, rules.criterion == NEWTON
    nodes[0].start, nodes[0].end, nodes[0].depth, nodes[0].slot = 0, n_rows, 0, _NO_SLOT
    examined, count, n_waiting = 0, 1, 0
    while True:
        for index in range(examined, count):
            node = nodes[index]
            rows = memory.rows[node.start : node.end]
            node.left = LEAF
            splits = _may_split(node, rows, targets, rules, count)
            if splits:
                if node.slot == _NO_SLOT:
                    _build_histogram(node, bins, targets, memory, gradients)
                splits = find_split(node, memory.histograms[node.slot], bins, rows, features, rules, scratch)
            if splits:
                waiting[n_waiting] = index
                n_waiting += 1
            # A large node keeps its histogram for its children, as long as a slot stays free to work in.
            if not splits or len(rows) <= 2 * FEW_ROWS or memory.free_slots[0] == 0:
                _release_histogram(node, bins, targets, memory, gradients)
        if n_waiting == 0:
            break
        parent = nodes[_take_next(nodes, waiting, n_waiting, rules)]
        n_waiting -= 1
        examined = count
        if count + 1 != 2 * rules.max_leaves:
            _divide(parent, count, bins, memory)
            count += 2
            if parent.slot != _NO_SLOT and parent.depth + 1 < rules.max_depth and count + 1 != 2 * rules.max_leaves:
                _hand_down_histogram(parent, bins, targets, memory, gradients)
        _release_histogram(parent, bins, targets, memory, gradients)
    _sum_nodes(count, targets, memory, gradients)
    return count


@step
def _may_split(node: Any, rows: Array, targets: Floats, rules: Rules, n_nodes: int) -> bool:
    if node.depth >= rules.max_depth or n_nodes + 1 == 2 * rules.max_leaves:
        return False
    if len(rows) < rules.min_rows_to_split or len(rows) < 2 * rules.min_rows_in_leaf:
        return False
    same = 1
    while same < len(rows) and targets[rows[same], 1] == targets[rows[0], 1]:
        same += 1
    return same < len(rows)


@step
def _take_next(nodes: Array, waiting: Array, n_waiting: int, rules: Rules) -> int:
    """With a limit on leaves the best split goes first; otherwise the newest, whose rows are still in the cache."""
    chosen = n_waiting - 1
    if rules.max_leaves:
        for position in range(n_waiting - 1):
            if nodes[waiting[position]].gain > nodes[waiting[chosen]].gain * (1 + 1e-9):
                chosen = position
    index = waiting[chosen]
    waiting[chosen] = waiting[n_waiting - 1]
    return index


@step
def _divide(parent: Any, first_child: int, bins: Bins, memory: _Memory) -> None:
    """Make the parent's split: its left child's rows move to the front, and both sides keep their order."""
    rows, spare, codes = memory.rows[parent.start : parent.end], memory.spare_rows, bins.by_feature[parent.feature]
    lowest = MISSING if parent.missing_left else MISSING + 1
    span = np.uint8(parent.last_left_bin - lowest)
    n_left = 0
    for i in range(len(rows)):
        # Written to both sides and kept on one, because a branch here would be mispredicted half the time.
        row = rows[i]
        goes_left = int(np.uint8(codes[row] - lowest) <= span)  # a missing value that goes right wraps round to 255
        rows[np.uint64(n_left)] = spare[np.uint64(i - n_left)] = row
        n_left += goes_left
    tail = rows[n_left:]
    for i in range(len(tail)):
        tail[i] = spare[i]
    parent.left = first_child
    left, right = memory.nodes[first_child], memory.nodes[first_child + 1]
    left.start, right.end = parent.start, parent.end
    left.end = right.start = parent.start + n_left
    left.depth = right.depth = parent.depth + 1
    left.slot = right.slot = _NO_SLOT


@step
def _build_histogram(node: Any, bins: Bins, targets: Floats, memory: _Memory, gradients: bool) -> None:
    node.slot = memory.free_slots[memory.free_slots[0]]
    memory.free_slots[0] -= 1
    add_rows(memory.histograms[node.slot], bins.by_row, targets, memory.rows[node.start : node.end], gradients)


@step
def _release_histogram(node: Any, bins: Bins, targets: Floats, memory: _Memory, gradients: bool) -> None:
    if node.slot != _NO_SLOT:
        clear(memory.histograms[node.slot], bins.by_row, targets, memory.rows[node.start : node.end], gradients)
        memory.free_slots[0] += 1
        memory.free_slots[memory.free_slots[0]] = node.slot
        node.slot = _NO_SLOT


@step
def _hand_down_histogram(parent: Any, bins: Bins, targets: Floats, memory: _Memory, gradients: bool) -> None:
    """Only the smaller child's rows are added up. What remains of the parent's histogram is the larger one's."""
    middle = memory.nodes[parent.left].end
    left_is_larger = 1 if middle - parent.start > parent.end - middle else 0
    smaller, larger = memory.nodes[parent.left + left_is_larger], memory.nodes[parent.left + 1 - left_is_larger]
    _build_histogram(smaller, bins, targets, memory, gradients)
    subtract(memory.histograms[parent.slot], memory.histograms[smaller.slot])
    larger.slot, parent.slot = parent.slot, _NO_SLOT


@step
def _sum_nodes(count: int, targets: Floats, memory: _Memory, gradients: bool) -> None:
    """Sum each leaf from its own rows, which is free of the rounding that subtraction leaves, and then each parent."""
    sums = memory.sums
    for index in range(count - 1, -1, -1):
        node = memory.nodes[index]
        lean_left = 0.0
        for lane in range(sums.shape[1]):
            sums[index, lane] = 0.0 if node.left == LEAF else sums[node.left, lane] + sums[node.left + 1, lane]
            if node.left != LEAF and (lane == HESSIAN if gradients else lane != COUNT):
                lean_left += sums[node.left, lane] - sums[node.left + 1, lane]
        if node.left != LEAF:
            if not node.saw_missing:  # with no example to learn from, a missing value follows the heavier side
                node.missing_left = lean_left >= 0
            continue
        node.feature, node.threshold, node.gain, node.missing_left = LEAF, 0.0, 0.0, False
        rows = memory.rows[node.start : node.end]
        hessian = gradient = 0.0
        for i in range(len(rows)):
            row = rows[i]
            memory.leaf_of_row[row] = index
            if gradients:
                hessian += targets[row, 0]
                gradient += targets[row, 1]
            else:
                sums[index, np.uint32(targets[row, 1] + 1)] += targets[row, 0]
        sums[index, COUNT] = len(rows)
        if gradients:
            sums[index, HESSIAN], sums[index, GRADIENT] = hessian, gradient
