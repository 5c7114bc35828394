"""Check estimators' parameters, and turn those that shape a tree into the grower's rules."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from models.trees.split import CLASS_CRITERIA, NEWTON, Rules

_UNLIMITED = 2**31 - 1


def whole(name: str, value: Any, least: int, most: float = math.inf) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        limits = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {limits}, not {value!r}.")
    return min(int(value), _UNLIMITED)


def number(name: str, value: Any, most: float = math.inf, *, zero: bool = False) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not 0 <= float(value) <= most or not (value or zero):
        limits = ("of at least 0" if zero else "above 0") + ("" if most == math.inf else f" and at most {most}")
        raise ValueError(f"{name} must be a number {limits}, not {value!r}.")
    return float(value)


def choice(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")
    return value


def count_or_share(name: str, value: Any, total: int, least: int = 1, most: float = math.inf) -> int:
    """An int is a count, and a float is a share of `total`."""
    if isinstance(value, Integral):
        return whole(name, value, least, most)
    return max(least, round(number(name, value, 1) * total))


def draw_seeds(random_state: Any, count: int) -> list[int]:
    """Seeds are drawn before any work is shared out, so that the number of threads cannot change a result."""
    return check_random_state(random_state).randint(1, _UNLIMITED, count, dtype=np.int64).tolist()


def tree_rules(settings: Mapping[str, Any], n_rows: int, n_features: int, l2: float | None = None) -> Rules:
    """Rules from parameters named as `DecisionTreeClassifier`'s. With `l2` they are for gradients, not classes."""
    depth, leaves, features = settings["max_depth"], settings["max_leaf_nodes"], settings["max_features"]
    if isinstance(features, str):
        root = math.sqrt if choice("max_features", features, ("sqrt", "log2")) == "sqrt" else math.log2
        features = max(1, int(root(n_features)))
    return Rules(
        criterion=CLASS_CRITERIA[choice("criterion", settings["criterion"], CLASS_CRITERIA)] if l2 is None else NEWTON,
        max_depth=_UNLIMITED if depth is None else whole("max_depth", depth, 1),
        max_leaves=0 if leaves is None else whole("max_leaf_nodes", leaves, 2),
        min_rows_to_split=count_or_share("min_samples_split", settings["min_samples_split"], n_rows, least=2),
        min_rows_in_leaf=count_or_share("min_samples_leaf", settings["min_samples_leaf"], n_rows),
        features_per_split=n_features if features is None else count_or_share("max_features", features, n_features),
        l2=l2 or 0.0,
    )
