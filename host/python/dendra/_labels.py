"""Labels: Python's values on one side, and a model's names for its classes on the other."""

from __future__ import annotations

from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets

from . import _native
from ._names import Names
from ._runner import Array
from ._training import checked_y


def checked(y: ArrayLike) -> Array:
    labels = checked_y(y)
    check_classification_targets(labels)
    return labels


def names(classes: Array) -> Names:
    """The classes as a model holds them. The program must be able to tell them apart."""
    labels: dict[str, Any] = {}
    for label in classes.tolist():
        if (other := labels.setdefault(_native.key(str(label)), label)) != label:
            raise ValueError(f"the labels {other!r} and {label!r} are one class, spelt in two ways")
    return tuple(map(str, classes))


def keys(labels: Array) -> Array:
    texts = list(map(str, labels.tolist()))
    by_text = {text: _native.key(text) for text in set(texts)}
    return np.fromiter(map(by_text.__getitem__, texts), object)


def parse(texts: list[str]) -> Array:
    """A model file holds its classes as text; those that were numbers become numbers again."""
    for kind in (int, float, "True".__eq__):
        with suppress(ValueError):
            labels = [kind(name) for name in texts]
            if list(map(str, labels)) == texts:
                return np.array(labels)
    return np.array(texts, dtype=object)


def pick(labels: Array, answers: Array, last_is_unknown: bool = False) -> Array:
    """The label of each answer's nearest class. NumPy would take as long as a small model."""
    if labels.dtype.kind not in "biufU":
        return labels.take(pick(np.arange(len(labels)), answers, last_is_unknown))
    picked = np.empty(len(answers), labels.dtype)
    _native.pick_labels(labels, last_is_unknown, answers, picked)
    return picked


def append(labels: Array, label: Any) -> Array:
    """Keeps numbers numbers and text text, which NumPy would not do when they are mixed."""
    both_numbers = labels.dtype.kind in "biuf" and isinstance(label, Real)
    both_text = labels.dtype.kind == "U" and isinstance(label, str)
    return np.array([*labels.tolist(), label], dtype=None if both_numbers or both_text else object)
