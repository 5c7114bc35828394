"""Stage 1: replace each value by the number of its bin, one byte, once for a whole ensemble."""

from typing import NamedTuple

import numpy as np

from models.arrays import Array, Floats
from models.trees.compiled import kernel

MISSING = 0
MAX_BINS = 255


class Bins(NamedTuple):
    """Bin 0 holds the missing values. Bin b holds the values from lowest[:, b] to highest[:, b], both inclusive."""

    by_row: Array  # (rows, features) uint8; histograms read whole rows
    by_feature: Array  # (features, rows), the same codes; a partition reads one feature
    lowest: Floats  # (features, 256), infinite past the last bin
    highest: Floats


def bin_features(X: Floats, weights: Floats, max_bins: int = MAX_BINS) -> Bins:
    """Give each distinct value its own bin, or, where there are too many, each bin an equal weight."""
    lowest, highest = np.full((2, X.shape[1], MAX_BINS + 1), np.inf)
    by_feature = np.empty(X.shape[::-1], np.uint8)
    uneven = weights.min() < weights.max()
    for feature in range(X.shape[1]):
        column = X[:, feature].copy()
        low, high = _bin_ranges(column, weights if uneven else None, max_bins)
        lowest[feature, 1 : len(low) + 1], highest[feature, 1 : len(high) + 1] = low, high
        _encode(column, lowest[feature], by_feature[feature])
    return Bins(by_feature.T.copy(), by_feature, lowest, highest)


def _bin_ranges(column: Floats, weights: Floats | None, max_bins: int) -> tuple[Floats, Floats]:
    known = ~np.isnan(column)
    mass: Array
    if weights is None:
        values, mass = np.unique(column[known], return_counts=True)
    else:
        known &= weights > 0
        values, position = np.unique(column[known], return_inverse=True)
        mass = np.bincount(position, weights[known])
    if len(values) <= max_bins:
        return values, values
    # A value that fills many bins alone (0 pull-ups, say) would leave too few for the rest.
    capped = mass.astype(np.float64)
    for _ in range(3):
        np.minimum(capped, capped.sum() / max_bins, out=capped)
    cumulative = np.cumsum(capped)
    last = np.searchsorted(cumulative, cumulative[-1] * np.arange(1, max_bins) / max_bins)
    last = np.unique(np.append(last, len(values) - 1))
    return values[np.append(0, last[:-1] + 1)], values[last]


@kernel
def _encode(column: Floats, lowest: Floats, codes: Array) -> None:
    for row in range(len(column)):
        # A binary search with no branch to mispredict. NaN fails every comparison and so stays in bin 0.
        code = 0
        for level in range(8):
            stride = 128 >> level
            code += stride * (lowest[np.uint8(code + stride)] <= column[row])
        codes[row] = code
