"""Stage 3: find a node's best split in its histogram.

Each criterion scores a group of rows, higher being better. A split gains its two sides' scores less its node's.
"""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from models.arrays import Array, Floats
from models.trees.bin import MISSING, Bins
from models.trees.compiled import step
from models.trees.histogram import COUNT, GRADIENT, HESSIAN, list_occupied

GINI, ENTROPY, ERROR, NEWTON = range(4)
CLASS_CRITERIA = {"gini": GINI, "entropy": ENTROPY, "log_loss": ENTROPY, "error": ERROR}

ANY_VALUE = sys.float_info.max  # the threshold of a split that only asks whether the value is missing
MIN_HESSIAN = 1e-3  # a Newton step divides by it
TIE = 1e-11  # closer scores are equal and the first wins, so that rounding never picks the split


class Rules(NamedTuple):
    """What may be split, and how splits are compared."""

    criterion: int
    max_depth: int
    max_leaves: int  # 0 for no limit
    min_rows_to_split: int
    min_rows_in_leaf: int
    features_per_split: int
    l2: float


class Scratch(NamedTuple):
    """Working memory of the search."""

    total: Floats  # (lanes,)
    left: Floats  # (lanes,)
    marks: Array  # (4,) int64
    occupied: Array  # (257,) uint8
    random: Array  # (1,) a generator's state, or 0 to try the features in their order


@step
def _class_score(criterion: int, left: Floats, total: Floats) -> float:
    """The score of the class weights in `left`, plus that of the rest of `total`."""
    left_weight = right_weight = left_score = right_score = 0.0
    for lane in range(1, len(total)):
        here, there = left[lane], total[lane] - left[lane]
        left_weight += here
        right_weight += there
        if criterion == GINI:
            left_score += here * here
            right_score += there * there
        elif criterion == ENTROPY:
            left_score += here * math.log(here) if here > 0 else 0.0
            right_score += there * math.log(there) if there > 0 else 0.0
        else:
            left_score = here if here > left_score else left_score
            right_score = there if there > right_score else right_score
    if criterion == ERROR:
        return left_score + right_score
    score = 0.0
    if left_weight > 0:
        score += left_score / left_weight if criterion == GINI else left_score - left_weight * math.log(left_weight)
    if right_weight > 0:
        score += (
            right_score / right_weight if criterion == GINI else right_score - right_weight * math.log(right_weight)
        )
    return score


@step
def _scan_classes(
    cells: Floats, order: Array, total: Floats, left: Floats, rules: Rules, bar: float, margin: float
) -> tuple[float, int]:
    """Move the bins in `order` to the left one by one. Return the new score to beat and the best position, or -1."""
    best = -1
    for lane in range(len(left)):
        left[lane] = 0.0
    for position in range(len(order)):
        code = order[position]
        for lane in range(len(left)):
            left[lane] += cells[code, lane]
        if total[COUNT] - left[COUNT] < rules.min_rows_in_leaf:
            break
        if left[COUNT] >= rules.min_rows_in_leaf and code != MISSING:
            score = _class_score(rules.criterion, left, total)
            if score > bar:
                bar, best = score + margin, position
    return bar, best


@step
def _scan_gradients(cells: Floats, order: Array, total: Floats, rules: Rules, bar: float) -> tuple[float, int]:
    """As `_scan_classes`, where a side scores gradient² / (hessian + l2)."""
    best = -1
    count = hessian = gradient = 0.0
    for position in range(len(order)):
        code = order[position]
        count += cells[code, COUNT]
        hessian += cells[code, HESSIAN]
        gradient += cells[code, GRADIENT]
        other_hessian, other_gradient = total[HESSIAN] - hessian, total[GRADIENT] - gradient
        if total[COUNT] - count < rules.min_rows_in_leaf or other_hessian < MIN_HESSIAN:
            break
        if count >= rules.min_rows_in_leaf and hessian >= MIN_HESSIAN and code != MISSING:
            here, there = hessian + rules.l2, other_hessian + rules.l2
            numerator = gradient * gradient * there + other_gradient * other_gradient * here
            if numerator > bar * here * there:  # divide only for a new best
                bar, best = numerator / (here * there) * (1 + TIE), position
    return bar, best


@step
def _draw_feature(features: Array, position: int, random: Array) -> int:
    """One step of a Fisher-Yates shuffle, driven by the Lehmer generator."""
    if random[0]:
        random[0] = random[0] * 48271 % 2147483647
        other = position + (random[0] * (len(features) - position) >> 31)
        features[position], features[other] = features[other], features[position]
    return features[position]


@step
def _add_up(cells: Floats, order: Array, total: Floats) -> float:
    """Write the node's sums to `total`, and return that of its class weights."""
    weight = 0.0
    for lane in range(len(total)):
        amount = 0.0
        for position in range(len(order)):
            amount += cells[order[position], lane]
        total[lane] = amount
        weight += amount if lane != COUNT else 0.0
    return weight


@step
def _threshold(bins: Bins, feature: int, order: Array, position: int) -> float:
    """Halfway between the node's neighbouring values on either side of the split."""
    if position + 1 == len(order):
        return ANY_VALUE
    below, above = bins.highest[feature, order[position]], bins.lowest[feature, order[position + 1]]
    middle = below / 2 + above / 2
    return middle if below <= middle < above else below


@step
def find_split(
    node: Any, histogram: Floats, bins: Bins, rows: Array, features: Array, rules: Rules, scratch: Scratch
) -> bool:
    """Write the best split into `node`, and return whether there is one."""
    total = scratch.total
    unsplit = bar = margin = perfect = 0.0
    tried, found = 0, False
    for turn in range(len(features)):
        feature = _draw_feature(features, turn, scratch.random)
        cells = histogram[feature]
        count = list_occupied(cells, bins.by_feature[feature], rows, scratch.marks, scratch.occupied)
        if count < 2:
            continue
        if tried == 0:
            weight = _add_up(cells, scratch.occupied[:count], total)
            if rules.criterion == NEWTON:
                unsplit = total[GRADIENT] * total[GRADIENT] / (total[HESSIAN] + rules.l2)
                bar, perfect = unsplit * (1 + TIE) + TIE, np.inf
            else:
                unsplit, margin = _class_score(rules.criterion, total, total), TIE * weight
                # An impurity may split for no gain, since the next split can bring it (exclusive or).
                bar = unsplit + margin if rules.criterion == ERROR else unsplit - margin
                perfect = 0.0 if rules.criterion == ENTROPY else weight
        # Missing values are tried on the right, by leaving their bin out of the scan, and then on the left.
        has_missing = scratch.occupied[0] == MISSING
        for skip in range(1 if has_missing else 0, -1, -1):
            order = scratch.occupied[skip:count]
            if rules.criterion == NEWTON:
                bar, position = _scan_gradients(cells, order, total, rules, bar)
            else:
                bar, position = _scan_classes(cells, order, total, scratch.left, rules, bar, margin)
            if position >= 0:
                found = True
                node.feature, node.last_left_bin = feature, order[position]
                node.threshold = _threshold(bins, feature, order, position)
                node.saw_missing, node.missing_left = has_missing, skip == 0
                node.gain = bar - margin - unsplit
        tried += 1
        if found and (tried >= rules.features_per_split or bar > perfect):
            break
    return found
