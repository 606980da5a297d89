"""The estimator of whether a row is normal."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from . import _native
from ._base import Estimator
from ._runner import Array, Runner
from ._training import TrainingRows, checked_weights


class DendraDetector(OutlierMixin, Estimator):  # type: ignore[misc]
    """Learns what normal rows look like, and finds those that are not.

    {parameters}
    """

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Trains on normal rows; y is ignored."""
        rows = TrainingRows(X, None, checked_weights(sample_weight), self.window)
        return self._fit(rows, rows.y, classes=("normal",))

    def predict(self, X: ArrayLike) -> Array:
        """1 for each normal row, and -1 for each outlier."""
        return np.where(self.rejected(X), -1, 1)

    def score_samples(self, X: ArrayLike) -> Array:
        """The lower, the more abnormal the row."""
        return self._numbers(X, _native.familiarities)

    def decision_function(self, X: ArrayLike) -> Array:
        """`score_samples` less `offset_`: negative for outliers."""
        return self.score_samples(X) - self.offset_

    def _adopt(self, runner: Runner, names: list[str] | None) -> Self:
        if runner.method.startswith("tree"):
            raise ValueError("the scores of Bell's trees do not say how normal a row is")
        self.offset_ = 0.0  # the model's scores already count from its threshold
        return super()._adopt(runner, names)
