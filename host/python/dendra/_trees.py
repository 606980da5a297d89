"""from_trees: hands the arrays of a Treelite model to the library's importer."""

from __future__ import annotations

import logging
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _labels, _names, _native
from ._classifier import DendraClassifier
from ._libraries import Source, by_category, source_of
from ._names import Names
from ._regressor import DendraRegressor
from ._runner import Array, Runner
from ._training import TrainingRows

# The structures of train/import/import.h
_TREE = np.dtype([("root", "u4"), ("output", "i4")], align=True)
_NODE = np.dtype(
    [
        *[(name, "f8") for name in ("threshold", "cover", "gain")],
        *[(name, "i4") for name in ("left", "right", "column", "value")],
        *[(name, "?") for name in ("equal_left", "gap_left")],
    ],
    align=True,
)


class _Meaning(IntEnum):
    LOGITS = 0
    SHARES = 1
    NUMBER = 2


# Treelite's numbers and names
_REGRESSOR, _LESS_OR_EQUAL, _CATEGORICAL_SPLIT = 1, 3, 2
_OTHER_TASKS = {3: "it ranks rows", 4: "it is an isolation forest"}
_MEANINGS = {
    "sigmoid": _Meaning.LOGITS,
    "softmax": _Meaning.LOGITS,
    "identity_multiclass": _Meaning.SHARES,
}


def from_trees(estimator: Any, X: ArrayLike | None = None) -> DendraClassifier | DendraRegressor:
    """A fitted estimator that answers as a fitted ensemble of decision trees does.

    `estimator` is a model of XGBoost or LightGBM, or a forest or a gradient-boosted model of
    scikit-learn. With X, its training rows, the result rejects rows that are unlike those, and its
    `agreement_` is the share of X on which the two give one class, or the R² between their numbers.
    """
    try:
        source = source_of(estimator)
        imported = _import(source, X)
    except ValueError as error:
        raise ValueError(f"cannot import this {type(estimator).__name__}: {error}") from error
    imported._takes_sparse = source.takes_sparse
    if X is not None:
        _measure_agreement(imported, source, X, type(estimator).__name__)
    return imported


def _import(source: Source, X: ArrayLike | None) -> DendraClassifier | DendraRegressor:
    header = source.trees.get_header_accessor().get_field
    meaning = _meaning(header, source.is_regressor)
    rows = None if X is None else TrainingRows(X)
    names = _column_names(source, rows)
    features = _names.of_features(names, source.trees.num_feature)
    trees, nodes, values = _arrays(source.trees, features)
    bases = header("base_scores").astype(np.float64)
    averaged = int(np.sum(trees["output"] <= 0))  # the trees that add to the first output
    scale = 1 / averaged if header("average_tree_output")[0] else 1
    if header("postprocessor") == "sigmoid":  # one logit, which is the second class's lead
        slope = source.logit_scale * float(header("sigmoid_alpha")[0])
        trees["output"], bases, scale = 1, np.array([0, slope * bases[0]]), slope * scale
    labels = np.arange(len(bases)) if source.labels is None else np.asarray(source.labels)
    if meaning != _Meaning.NUMBER and len(labels) != len(bases):
        raise ValueError(f"it has {len(labels)} classes, but {len(bases)} outputs")
    classes = () if meaning == _Meaning.NUMBER else _labels.names(labels)
    ordinary = [] if rows is None else [rows.table(rows.y, ("ordinary",))]
    forest = (trees, nodes, values, bases, scale, meaning, source.rounds_to_float)
    runner = Runner(_native.import_trees(*forest, features, classes, *ordinary))
    if meaning == _Meaning.NUMBER:
        return DendraRegressor()._adopt(runner, names)
    return DendraClassifier()._adopt(runner, names)._set_classes(labels)


def _meaning(header: Any, is_regressor: bool) -> _Meaning:
    task, link = header("task_type")[0], header("postprocessor")
    if header("num_target")[0] > 1:
        raise ValueError("it has several targets")
    if task in _OTHER_TASKS:
        raise ValueError(_OTHER_TASKS[task])
    if task == _REGRESSOR and link == "identity":
        return _Meaning.NUMBER
    if task != _REGRESSOR and not is_regressor and link in _MEANINGS:
        return _MEANINGS[link]
    raise ValueError(f"its objective applies the function {link!r} to the sum of its trees")


def _column_names(source: Source, rows: TrainingRows | None) -> list[str] | None:
    """X's names are the true ones, as LightGBM puts underscores in place of spaces."""
    if rows is None or rows.names is None:
        return source.names
    if source.names and _names.places(source.names, rows.names) != list(range(len(rows.names))):
        raise ValueError(f"it was trained on the columns {source.names}, but X has {rows.names}")
    return rows.names


def _arrays(model: Any, features: Names) -> tuple[Array, Array, Array]:
    """The trees, their nodes and their leaves' values."""
    if not model.num_tree:
        raise ValueError("it has no trees")
    trees = np.zeros(model.num_tree, _TREE)
    trees["output"] = model.get_header_accessor().get_field("class_id")
    nodes, values, first_node, first_value = [], [], 0, 0
    for index in range(len(trees)):
        field = model.get_tree_accessor(index).get_field
        if field("has_categorical_split")[0]:
            columns = field("split_index")[field("node_type") == _CATEGORICAL_SPLIT]
            raise by_category(features[columns[0]])
        trees["root"][index] = first_node
        nodes.append(_nodes(field, first_node))
        if len(field("leaf_vector")):
            nodes[-1]["value"] = first_value + field("leaf_vector_begin")
            values.append(field("leaf_vector"))
        else:
            nodes[-1]["value"] = first_value + np.arange(len(nodes[-1]))
            values.append(field("leaf_value"))
        first_node, first_value = first_node + len(nodes[-1]), first_value + len(values[-1])
    return trees, np.concatenate(nodes, dtype=_NODE), np.concatenate(values, dtype=np.float64)


def _nodes(field: Any, first: int) -> Array:
    left = field("cleft")
    nodes = np.zeros(len(left), _NODE)
    nodes["left"] = np.where(left < 0, left, first + left)
    nodes["right"] = first + field("cright")
    nodes["column"] = field("split_index")
    nodes["threshold"] = field("threshold")
    nodes["equal_left"] = field("cmp") == _LESS_OR_EQUAL
    nodes["gap_left"] = field("default_left")
    for name, statistic in (("gain", "gain"), ("cover", "data_count"), ("cover", "sum_hess")):
        if len(known := field(statistic)):
            nodes[name] = known
    return nodes


def _measure_agreement(
    imported: DendraClassifier | DendraRegressor, source: Source, X: ArrayLike, name: str
) -> None:
    theirs = np.asarray(source.predict(X))
    if isinstance(imported, DendraRegressor):
        imported.agreement_ = imported.score(X, theirs)
        summary = f"has an R² of {imported.agreement_:.5f} against the {name}"
    else:
        if source.labels is None:  # a bare booster gives probabilities
            theirs = theirs.argmax(axis=1) if theirs.ndim == 2 else theirs.round()
        imported.agreement_ = float(np.mean(imported.predict(X) == theirs))
        summary = f"agrees with the {name} on {imported.agreement_:.2%} of the rows"
    logging.getLogger("dendra").warning("the imported model %s", summary)
