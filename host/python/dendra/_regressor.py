"""The estimator of a number."""

from __future__ import annotations

from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from . import _native
from ._base import Estimator
from ._runner import Array
from ._training import TrainingRows, checked_weights, checked_y


class DendraRegressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Predicts a number from the votes of dendrites, and knows rows that are out of its range.

    {parameters}
    """

    _predicts_number = True

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Trains on X, where NaN is a missing value and columns of text are categories."""
        rows = TrainingRows(X, checked_y(y), checked_weights(sample_weight), self.window)
        return self._fit(rows, rows.y, classes=())

    def predict(self, X: ArrayLike) -> Array:
        """Each row's estimate, whether or not the row is rejected."""
        return self._numbers(X, _native.estimates)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The R² of `predict`."""
        targets, weights = self._by_answer(X, checked_y(y), checked_weights(sample_weight))
        return float(r2_score(targets, self.predict(X), sample_weight=weights))
