"""The estimator of whether a row is normal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin
from sklearn.utils.metaestimators import available_if

from . import _native
from ._learner import Learner, can_learn
from ._runner import Array, Runner
from ._training import TrainingRows, checked_weights

_CLASSES = ("normal",)
_LEARNT = "learnt"  # a class of its own, as only a learnt class grows new boxes


@dataclass(repr=False, eq=False, kw_only=True)
class DendraDetector(OutlierMixin, Learner):  # type: ignore[misc]
    """Learns what normal rows look like, and finds those that are not.

    {parameters}
    spare : 1 or more trains a model that `partial_fit` can go on teaching
    """

    reject: float | str | None = 0.03  # so that some training rows are outliers, as is the custom

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Trains on normal rows; y is ignored."""
        rows = TrainingRows(X, None, checked_weights(sample_weight), self.window)
        return self._fit(rows, rows.y, _CLASSES)

    @available_if(can_learn)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: ArrayLike, y: object = None, *, afresh: bool = False) -> Self:
        """Learns that a few more rows are normal or, if `afresh`, that these alone are.

        The first call trains as `fit` does.
        """
        if not hasattr(self, "_runner"):
            rows = TrainingRows(X, window=self.window)
            return self._fit(rows, rows.y, _CLASSES, spare=self.spare or 1)
        values = self._model_rows(X)[0]
        forgotten = tuple(self._runner.classes) if afresh else ()
        room = 0 if _LEARNT in self._runner.classes else self.spare or 1
        self._carry_on_with(self._learn(values, (_LEARNT,) * len(values), forgotten, room))
        return self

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
