"""Folds for stacking: every row is held out once, and a group is never on both sides."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from models.arrays import Array
from models.parameters import whole


def make_folds(cv: Any, X: Any, labels: Array, groups: Any) -> list[tuple[Array, Array]]:
    """(training rows, held-out rows) for each fold. `cv` is a number of folds, a splitter or a list of such pairs."""
    members = _group_numbers(groups, len(labels))
    if cv is None or isinstance(cv, Integral):
        fold_of_row = _deal(labels, members, whole("cv", 5 if cv is None else cv, 2))
        return [(np.flatnonzero(fold_of_row != k), np.flatnonzero(fold_of_row == k)) for k in np.unique(fold_of_row)]
    splits = check_cv(cv).split(X, labels, None if groups is None else members)
    folds = [(np.asarray(training), np.asarray(held_out)) for training, held_out in splits]
    if not np.array_equal(np.sort(np.concatenate([held_out for _, held_out in folds])), np.arange(len(labels))):
        raise ValueError("cv must hold out every row exactly once, as KFold does.")
    if any(np.isin(members[held_out], members[training]).any() for training, held_out in folds):
        raise ValueError("cv puts a row or a group on both sides of a fold. Give cv as a number, or use GroupKFold.")
    return folds


def _group_numbers(groups: Any, n_rows: int) -> Array:
    if groups is None:
        return np.arange(n_rows)
    names = np.asarray(groups)
    if names.shape != (n_rows,):
        raise ValueError(f"groups needs one entry for each of {n_rows} rows, not the shape {names.shape}.")
    return np.unique(names.astype(str) if names.dtype == object else names, return_inverse=True)[1]


def _deal(labels: Array, members: Array, n_folds: int) -> Array:
    """Deal the groups out like cards, sorted by their rarest class, so that each class spreads as far as it can."""
    n_groups = members.max() + 1
    if n_groups < 2:
        raise ValueError("Stacking needs at least two rows, in two groups, but got 1 sample or group.")
    rarity = np.bincount(labels).argsort(kind="stable").argsort()
    rarest = np.full(n_groups, len(rarity))
    np.minimum.at(rarest, members, rarity[labels])
    order = np.lexsort((np.bincount(members), rarest))
    return (order.argsort() % n_folds)[members]
