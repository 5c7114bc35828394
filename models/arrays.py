"""Names for the arrays that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.float64]


def as_table(X: Any, n_features: int) -> Floats:
    """X in the one layout that the kernels are compiled for. They check no bounds, so its width is checked here."""
    table = np.require(X, np.float64, ["C", "A", "W", "E"])
    if table.ndim != 2 or table.shape[1] != n_features:
        raise ValueError(f"Expected a table of {n_features} columns, but X has the shape {table.shape}.")
    return table


def shares(amounts: Array) -> Floats:
    """Amounts divided by their sum along the last axis; zeros stay zeros."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1.0)


def softmax(scores: Floats) -> Floats:
    """Probabilities from log-odds, both (rows, classes)."""
    by_class = scores.T.copy()  # numpy reduces across long rows many times faster than along short ones
    by_class -= by_class.max(axis=0)
    np.exp(by_class, out=by_class)
    by_class /= by_class.sum(axis=0)
    return np.ascontiguousarray(by_class.T)
