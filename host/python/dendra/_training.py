"""From the arguments of fit to the library's table."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing, check_array, check_consistent_length
from sklearn.utils.validation import validate_data

from . import _names, _native, _tables, _values
from ._names import Names
from ._recordings import Recordings
from ._runner import Array


class TrainingRows:
    """X, y and the weights, checked, and without the rows that weigh nothing."""

    def __init__(
        self,
        X: ArrayLike,
        y: Array | None = None,
        weights: Array | None = None,
        window: int | None = None,
    ) -> None:
        self._recordings = None
        if window is None:
            self._X = named = _tables.checked(X)[0]
        else:
            given = Recordings.of(X)
            self._X, named = given.samples, given.first
            self._recordings = given.by_sample(np.arange(len(given.lengths)))
            y, weights = (None if each is None else given.by_sample(each) for each in (y, weights))
        check_consistent_length(self._X, y, weights)
        blank = BaseEstimator()
        validate_data(blank, named, skip_check_array=True)
        self.names = list(blank.feature_names_in_) if hasattr(blank, "feature_names_in_") else None
        self.features = _names.of_features(self.names, self._X.shape[1])
        self.y = np.zeros(self._X.shape[0], np.uint32) if y is None else y
        self._weights = weights
        if weights is not None and not weights.all():
            self._drop_weightless(weights)

    def _drop_weightless(self, weights: Array) -> None:
        kept = np.flatnonzero(weights)
        if not len(kept):
            raise ValueError("every row's weight is zero")
        self._X, self.y, self._weights = _safe_indexing(self._X, kept), self.y[kept], weights[kept]
        if self._recordings is not None:  # no window may span the samples that are dropped
            self._recordings = (self._recordings + np.cumsum(weights == 0))[kept]

    def table(self, outputs: Array, classes: Names) -> _native.Table:
        """`outputs` are indices into the classes or, with no classes, numbers to predict."""
        values, words = _values.for_training(self._X, self.features)
        outputs = np.ascontiguousarray(outputs, np.uint32 if classes else np.float64)
        table = _native.wrap(values, self.features, outputs, classes)
        if self._recordings is not None:
            _native.set_recordings(table, self._recordings.astype(np.uint32))
        if self._weights is not None:
            _native.set_weights(table, self._weights)
        if words:
            _native.set_categories(table, words)
        return table


def checked_y(y: ArrayLike | None) -> Array:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    return np.asarray(validate_data(BaseEstimator(), y=y))


def checked_weights(sample_weight: ArrayLike | None) -> Array | None:
    if sample_weight is None:
        return None
    weights: Array = check_array(
        sample_weight, dtype=np.float64, order="C", ensure_2d=False, input_name="sample_weight"
    )
    if weights.ndim != 1:
        raise ValueError("sample_weight must hold one number for each row")
    return weights
