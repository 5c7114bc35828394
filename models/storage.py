"""Fitted models as JSON and plain arrays, with no pickle.

The compiled code checks no bounds, so `from_arrays` proves every index and shape before anything can reach it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.utils.validation import check_is_fitted

from models.arrays import Array, Floats
from models.predictor import Linear, Model, Predictor, Stack
from models.trees.predict import LEAF, NODE, Forest
lazy from models.estimator import ForestClassifier
lazy from models.stacking import StackingClassifier

FORMAT_VERSION = 1

_LARGEST = 1e100  # no sum of such values overflows
_MAX_NESTING = 8
_MAX_FEATURES = 2**31 - 1


def to_arrays(estimator: Any) -> tuple[dict[str, Any], dict[str, Array]]:
    """Metadata for `json.dumps` and arrays for `numpy.savez`, from a fitted estimator or a `Predictor`."""
    arrays: dict[str, Array] = {}
    model = _write(_model_of(estimator), "model", arrays)
    names = getattr(estimator, "feature_names_in_", None)
    importances = getattr(estimator, "feature_importances_", None)
    if importances is not None:
        arrays["importances"] = importances
    meta = {
        "format_version": FORMAT_VERSION,
        "classes": [label.item() if isinstance(label, np.generic) else label for label in estimator.classes_],
        "n_features": int(estimator.n_features_in_),
        "feature_names": None if names is None else list(names),
        "has_importances": importances is not None,
        "model": model,
    }
    return meta, arrays


def from_arrays(meta: Any, arrays: Mapping[str, Array]) -> Predictor:
    """The model that `to_arrays` described. Anything else raises ValueError. Other arrays are ignored."""
    version = _field(meta, "format_version", int)
    if version != FORMAT_VERSION:
        raise ValueError(f"The stored model has format version {version}; this program reads {FORMAT_VERSION}.")
    classes, n_features = _field(meta, "classes", list), _field(meta, "n_features", int)
    kinds = {type(label) for label in classes}
    _require(len(kinds) == 1 and kinds <= {str, int, float, bool}, "its classes are not labels of one kind")
    _require(len(set(classes)) == len(classes), "a class is repeated")
    _require(0 < n_features <= _MAX_FEATURES, "its number of features is impossible")
    names = None if meta.get("feature_names") is None else _field(meta, "feature_names", list)
    _require(names is None or [type(name) for name in names] == [str] * len(names), "a feature's name is not text")
    _require(names is None or len(names) == n_features, "its features and their names differ in number")
    importances = _floats(arrays, "importances", (n_features,)) if _field(meta, "has_importances", bool) else None
    model = _read(_field(meta, "model", dict), "model", arrays, n_features, len(classes))
    return Predictor(model, np.array(classes), n_features, names, importances)


def _model_of(estimator: Any) -> Model:
    if isinstance(estimator, Predictor):
        return estimator.model
    if not isinstance(estimator, ForestClassifier | StackingClassifier | LogisticRegression):
        raise ValueError(f"Only this package's estimators and logistic regression can be stored, not {estimator!r}.")
    check_is_fitted(estimator)
    if isinstance(estimator, ForestClassifier):
        return estimator.forest_
    if isinstance(estimator, StackingClassifier):
        bases = [_model_of(base) for base in estimator.estimators_]
        return Stack(bases, _model_of(estimator.final_estimator_), bool(estimator.passthrough))
    first = len(estimator.classes_) - len(estimator.coef_)  # of two classes, the first has a score of 0
    return Linear(np.pad(estimator.coef_.T, ((0, 0), (first, 0))), np.pad(estimator.intercept_, (first, 0)))


def _write(model: Model, path: str, arrays: dict[str, Array]) -> dict[str, Any]:
    if isinstance(model, Stack):
        bases = [_write(base, f"{path}.{index}", arrays) for index, base in enumerate(model.bases)]
        final = _write(model.final, f"{path}.final", arrays)
        return {"kind": "stack", "bases": bases, "final": final, "passthrough": model.passthrough}
    if isinstance(model, Linear):
        arrays |= {f"{path}.coefficients": model.coefficients.copy(), f"{path}.intercepts": model.intercepts.copy()}
        return {"kind": "linear"}
    arrays |= {f"{path}.{name}": model.nodes[name].copy() for name in NODE.names or ()}
    arrays |= {f"{path}.{name}": getattr(model, name).copy() for name in ("roots", "columns", "baseline")}
    arrays[f"{path}.values"] = model.values[model.nodes["left"] == LEAF]  # no other node's value is ever read
    return {"kind": "forest", "link": model.link}


def _read(meta: Any, path: str, arrays: Mapping[str, Array], n_features: int, n_classes: int) -> Model:
    kind = _field(meta, "kind", str)
    if kind == "forest":
        return _read_forest(meta, path, arrays, n_features, n_classes)
    if kind == "linear":
        coefficients = _floats(arrays, f"{path}.coefficients", (n_features, n_classes))
        return Linear(coefficients, _floats(arrays, f"{path}.intercepts", (n_classes,)))
    _require(kind == "stack", "it is of an unknown kind")
    _require(path.count(".") < _MAX_NESTING, "its stacks are nested too deeply")
    parts, passthrough = _field(meta, "bases", list), _field(meta, "passthrough", bool)
    _require(len(parts) > 0, "a stack has no bases")
    bases = [_read(part, f"{path}.{index}", arrays, n_features, n_classes) for index, part in enumerate(parts)]
    width = len(bases) * (1 if n_classes == 2 else n_classes) + passthrough * n_features
    return Stack(bases, _read(_field(meta, "final", dict), f"{path}.final", arrays, width, n_classes), passthrough)


def _read_forest(meta: Any, path: str, arrays: Mapping[str, Array], n_features: int, n_classes: int) -> Forest:
    link = _field(meta, "link", str)
    _require(link in ("share", "softmax"), "its link is unknown")
    roots = _array(arrays, f"{path}.roots", np.int64, (None,))
    nodes = _read_nodes(path, arrays, roots, n_features)
    leaves = nodes["left"] == LEAF
    leaf_values = _floats(arrays, f"{path}.values", (int(leaves.sum()), None))
    columns = _array(arrays, f"{path}.columns", np.int64, roots.shape)
    _require(columns.min() >= 0 and columns.max() <= n_classes - leaf_values.shape[1], "a tree scores an unknown class")
    baseline = _floats(arrays, f"{path}.baseline", (n_classes,))
    if link == "share":
        _require(min(leaf_values.min(), baseline.min()) >= 0 and leaf_values.any(axis=1).all(), "a vote is impossible")
    values = np.zeros((len(nodes), leaf_values.shape[1]))
    values[leaves] = leaf_values
    return Forest(n_features, nodes, values, roots, columns, baseline, link)


def _read_nodes(path: str, arrays: Mapping[str, Array], roots: Array, n_features: int) -> Array:
    nodes = np.zeros(len(_array(arrays, f"{path}.left", np.int32, (None,))), NODE)
    for name in NODE.names or ():
        nodes[name] = _array(arrays, f"{path}.{name}", NODE[name], nodes.shape)
    nodes["missing_left"] = nodes["missing_left"].view(np.uint8) != 0  # a stored bool is a byte of any value
    _require(roots[0] == 0 and roots[-1] < len(nodes) and (roots[1:] > roots[:-1]).all(), "its trees overlap")
    _require(np.isfinite(nodes["threshold"]).all(), "a threshold is not a finite number")
    sizes = np.diff(roots, append=len(nodes))
    parents = np.flatnonzero(nodes["left"] != LEAF)
    left = np.repeat(roots, sizes)[parents] + nodes["left"][parents]
    # Children after their parent and inside its tree: every descent ends, at a leaf.
    _require(((left > parents) & (left + 1 < np.repeat(roots + sizes, sizes)[parents])).all(), "a branch leads astray")
    arrivals = np.bincount(np.concatenate([roots, left, left + 1]), minlength=len(nodes))
    _require((arrivals == 1).all(), "a node has no parent, or two")
    features = nodes["feature"][parents]
    _require(((features >= 0) & (features < n_features)).all(), "a split reads an unknown feature")
    return nodes


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(f"The stored model is damaged: {otherwise}.")


def _field(meta: Any, name: str, kind: type) -> Any:
    _require(isinstance(meta, Mapping) and type(meta.get(name)) is kind, f"{name} is missing or of the wrong type")
    return meta[name]


def _array(arrays: Mapping[str, Array], name: str, dtype: Any, shape: tuple[int | None, ...]) -> Array:
    """A private copy of a non-empty array. None in `shape` allows any length."""
    _require(name in arrays, f"{name} is missing")
    array = arrays[name]
    _require(isinstance(array, np.ndarray) and np.can_cast(array.dtype, dtype, "equiv"), f"{name} has the wrong type")
    fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
    _require(fits and array.size, f"{name} has the wrong shape")
    return np.array(array, dtype, order="C")


def _floats(arrays: Mapping[str, Array], name: str, shape: tuple[int | None, ...]) -> Floats:
    array = _array(arrays, name, np.float64, shape)
    _require((np.abs(array) <= _LARGEST).all(), f"{name} holds an impossible number")
    return array
