"""The estimator of classes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if

from . import _labels, _native, _tables
from ._learner import Learner, can_learn
from ._names import Names
from ._runner import Array, Runner
from ._training import TrainingRows, checked_weights, checked_y


@dataclass(repr=False, eq=False, kw_only=True)
class DendraClassifier(ClassifierMixin, Learner):  # type: ignore[misc]
    """A classifier made of dendrites, which can also answer "none of these".

    {parameters}
    spare : room for this many classes that `partial_fit` adds
    class_weight : "balanced" makes every class count alike; or a dict from class to weight
    unknown_label : what `predict` gives for a rejected row; None gives its nearest class
    epsilon : for merging, how far in codes a box may lie from its rows
    leaves, shape : for trees, the leaves in each, or nested column names such as "((a b) c)"
    decay : for tree-polished, the weight decay
    """

    class_weight: Mapping[Any, float] | str | None = None
    unknown_label: Any = None
    epsilon: int | None = None
    leaves: int | None = None
    shape: str | None = None
    decay: float | None = None

    _order = None  # where each of classes_ stands in the model, unless they stand alike

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Trains on X, where NaN is a missing value and columns of text are categories."""
        return self._train(X, _labels.checked(y), checked_weights(sample_weight))

    @available_if(can_learn)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learns from a few more rows, as `dendra learn` does; a new label becomes a new class.

        The first call trains as `fit` does, and keeps room for those of `classes` that y lacks.
        """
        labels = _labels.checked(y)
        if not hasattr(self, "_runner"):
            absent = 0 if classes is None else len(np.setdiff1d(classes, labels))
            return self._train(X, labels, None, spare=max(self.spare or 1, absent))
        rows, counts = self._model_rows(X)
        labels = self._by_answer(X, labels, None)[0].repeat(counts)
        distinct, indices = np.unique(labels, return_inverse=True)
        names = self._class_names(distinct)
        runner = self._learn(rows, tuple(names[index] for index in indices))
        return self._take_classes(runner, dict(zip(names, distinct.tolist(), strict=True)))

    def forget(self, label: Any) -> Self:
        """Removes a class, so that its rows are rejected or go to another."""
        no_rows = np.empty((0, self._fitted().columns))
        runner = self._learn(no_rows, (), forgotten=self._class_names(np.array([label])))
        return self._take_classes(runner, {})

    def _train(self, X: ArrayLike, labels: Array, weights: Array | None, **options: Any) -> Self:
        balance = self.class_weight == "balanced"
        if self.class_weight is not None and not balance:
            check_consistent_length(labels, weights)
            by_class = compute_sample_weight(self.class_weight, labels)
            weights = by_class if weights is None else by_class * weights
        rows = TrainingRows(X, labels, weights, self.window)
        classes, indices = np.unique(rows.y, return_inverse=True)
        self._fit(rows, indices, _labels.names(classes), balance=balance, **options)
        return self._set_classes(classes)

    def predict(self, X: ArrayLike) -> Array:
        """Each row's nearest class or, if it is rejected and there is one, `unknown_label`."""
        (answers,) = self._classify(X)
        if self.unknown_label is None:
            return _labels.pick(self._model_classes, answers)
        labels = _labels.append(self._model_classes, self.unknown_label)
        return _labels.pick(labels, answers, last_is_unknown=True)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`. As in `dendra eval`, a label may be spelt in any usual way."""
        labels, weights = self._by_answer(X, checked_y(y), checked_weights(sample_weight))
        answers = self.predict(X)
        equal = answers.astype(object) == labels.astype(object)
        right = equal | (_labels.keys(answers) == _labels.keys(labels))
        return float(np.average(right, weights=weights))

    def score_samples(self, X: ArrayLike) -> Array:
        """How familiar each row is. Rejected rows rank below accepted ones."""
        return self._numbers(X, _native.familiarities)

    def decision_function(self, X: ArrayLike) -> Array:
        """Every class's score; of two classes the second's lead, and of one its score."""
        scores = self._by_class(self._classify(X, with_scores=True)[1].astype(np.float64))
        if scores.shape[1] == 2:
            return scores[:, 1] - scores[:, 0]
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability, given that the row belongs to one of them."""
        return self._convert(X, _native.probabilities)

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """The logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))

    def memberships(self, X: ArrayLike) -> Array:
        """The fuzzy outputs, from 0 to 1, as `dendra predict --fuzzy` gives them."""
        return self._convert(X, _native.memberships)

    @classmethod
    def _from_runner(cls, runner: Runner, **parameters: Any) -> Self:
        return (
            super()._from_runner(runner, **parameters)._set_classes(_labels.parse(runner.classes))
        )

    def _set_classes(self, labels: Array) -> Self:
        """Takes the labels in the model's order. scikit-learn's metrics need them sorted."""
        order = np.argsort(labels)
        self.classes_ = labels[order]
        self._order = None if np.array_equal(order, np.arange(len(labels))) else order
        return self

    @property
    def _model_classes(self) -> Array:
        """The classes in the model's order."""
        return self.classes_ if self._order is None else self.classes_[np.argsort(self._order)]

    def _class_names(self, labels: Array) -> Names:
        """The model's own name for each label that it knows."""
        known = {_native.key(name): name for name in self._runner.classes}
        return tuple(known.get(_native.key(name), name) for name in _labels.names(labels))

    def _take_classes(self, runner: Runner, taught: dict[str, Any]) -> Self:
        by_name = taught | dict(
            zip(self._runner.classes, self._model_classes.tolist(), strict=True)
        )
        labels = [by_name[name] for name in runner.classes]
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError(f"labels must be all text or all numbers, not {labels}")
        self._carry_on_with(runner)
        return self._set_classes(
            np.array(labels, object if self._model_classes.dtype == object else None)
        )

    def _by_class(self, columns: Array) -> Array:
        return columns if self._order is None else columns.take(self._order, axis=1)

    def _convert(
        self, X: ArrayLike, convert: Callable[[_native.Model, Array, Array, Array], None]
    ) -> Array:
        """A long table goes in blocks, whose scores stay in the cache."""
        runner = self._fitted()
        classes = len(runner.classes)
        if runner.window:
            answers, scores = self._classify(X, with_scores=True)
            convert(runner.model, answers, scores, converted := np.empty(scores.shape))
            return self._by_class(converted)
        table = self._checked(X, runner)
        converted = np.empty((table.shape[0], classes))
        for block, part in _tables.blocks(table, classes):
            answers, scores = self._classify_rows(part, runner, with_scores=True)
            convert(runner.model, answers, scores, converted[block])
        return self._by_class(converted)
