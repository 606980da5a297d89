"""The scikit-learn estimator."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_scalar, validate_data

from . import _native, _words
from ._runner import Array, Runner

Path = str | os.PathLike[str]

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_REJECT_OFF = -1.0  # DENDRA_REJECT_OFF
_COUNTS = {"pairs": 1, "epsilon": 0, "leaves": 2, "epochs": 1}  # and the least of each
_MOST_COUNT = 2**31 - 1


class DendraClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier made of dendrites, which can also answer "none of these".

    The parameters are the options of `dendra train`, and None leaves a choice to the trainer.

    Parameters
    ----------
    method : "vote", "lattice", "elimination", "merging", "tree" or "tree-polished"
    pairs : the model's size, for vote and lattice
    board : a board that the model must fit in one pass, in place of `pairs`
    reject : the share of ordinary rows that may be rejected; "off" gives every row a class
    epsilon : for merging, how far in codes a box may lie from its rows
    leaves, shape : for trees, the leaves in each, or nested column names such as "((a b) c)"
    epochs : passes over the table
    decay : for tree-polished, the weight decay
    device : "cpu", "ref", "sim", "sim:BOARD", "ftdi" or "ftdi:SPEC"; all give the same answers
    n_jobs : threads; None and -1 use every core. The model does not depend on it
    random_state : an integer seed or a RandomState; None is a fixed seed
    """

    def __init__(
        self,
        method: str = "vote",
        *,
        pairs: int | None = None,
        board: str | None = None,
        reject: float | str | None = None,
        epsilon: int | None = None,
        leaves: int | None = None,
        shape: str | None = None,
        epochs: int | None = None,
        decay: float | None = None,
        device: str = "cpu",
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.method = method
        self.pairs = pairs
        self.board = board
        self.reject = reject
        self.epsilon = epsilon
        self.leaves = leaves
        self.shape = shape
        self.epochs = epochs
        self.decay = decay
        self.device = device
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Trains on X, where NaN is a missing value and a frame's text columns are categories."""
        options = self._train_options()
        categories = _words.find_categories(X) if _words.is_frame(X) else {}
        if categories:
            indices = {c: {w: i for i, w in enumerate(words)} for c, words in categories.items()}
            X = _words.replace_words(X, categories, lambda column, word: indices[column][word])
        values, targets = validate_data(self, X, y, dtype=list(_FLOATS), ensure_all_finite=False)
        check_classification_targets(targets)
        classes, labels = np.unique(targets, return_inverse=True)
        model = _native.train(
            _readable(values),
            tuple(getattr(self, "feature_names_in_", ())),
            categories,
            labels.astype(np.uint32),
            tuple(map(str, classes)),
            **options,
        )
        self._runner = Runner(model)
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The nearest class of each row, whether or not the row is rejected."""
        nearest = self._answers(X)["nearest"]
        return self.classes_.take(nearest)

    def rejected(self, X: ArrayLike) -> Array:
        """True for each row that belongs to none of the classes."""
        return ~self._answers(X)["accepted"]

    def score_samples(self, X: ArrayLike) -> Array:
        """The score of each row's nearest class: the lower, the less familiar the row."""
        return self._answers(X)["score"].astype(np.float64)

    def decision_function(self, X: ArrayLike) -> Array:
        """Every class's score; of two classes the second's lead, and of one its score."""
        scores = self._scores(X)[1].astype(np.float64)
        if scores.shape[1] == 2:
            return scores[:, 1] - scores[:, 0]
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: ArrayLike) -> Array:
        """The trainer's softmax of the scores."""
        return self._convert(X, _native.probabilities)

    def memberships(self, X: ArrayLike) -> Array:
        """The fuzzy outputs, from 0 to 1, as `dendra predict --fuzzy` gives them."""
        return self._convert(X, _native.memberships)

    def explain(self, X: ArrayLike) -> list[str]:
        """Why each row gets its answer."""
        values = self._values(X)
        return [_native.explain(self._runner.model, values, row) for row in range(len(values))]

    def save(self, path: Path) -> None:
        """Writes the model file that the `dendra` program reads."""
        _native.save(self._fitted().model, os.fsencode(path))

    @classmethod
    def load(cls, path: Path, **parameters: Any) -> Self:
        """A fitted classifier from any model file; `parameters` may choose its device."""
        runner = Runner(_native.load(os.fsencode(path)))
        method = _native.method(runner.model)
        if method != "typed":
            parameters.setdefault("method", method)
        loaded = cls(**parameters)
        loaded._runner = runner
        loaded.classes_ = _labels(runner.classes)
        loaded.n_features_in_ = len(runner.features)
        if runner.features != [f"column{i + 1}" for i in range(len(runner.features))]:
            loaded.feature_names_in_ = np.array(runner.features, dtype=object)
        return loaded

    def close(self) -> None:
        """Releases the device, which the next prediction opens again."""
        self._fitted().close()

    def _threads(self) -> int:
        if self.n_jobs is None or self.n_jobs > 0:
            return self.n_jobs or 0
        return max(len(os.sched_getaffinity(0)) + 1 + self.n_jobs, 1)

    def _train_options(self) -> dict[str, Any]:
        options = self.get_params(deep=False) | {"threads": self._threads()}
        del options["device"], options["n_jobs"]
        for name, least in _COUNTS.items():
            if options[name] is not None:
                check_scalar(options[name], name, Integral, min_val=least, max_val=_MOST_COUNT)
        seed = options.pop("random_state")
        is_generator = isinstance(seed, np.random.RandomState)
        options["seed"] = seed.randint(_MOST_COUNT) if is_generator else seed
        if options["seed"] is not None:
            options["seed"] = operator.index(options["seed"])
        if self.reject == "off":
            options["reject"] = _REJECT_OFF
        return {name: value for name, value in options.items() if value is not None}

    def _fitted(self) -> Runner:
        if not hasattr(self, "_runner"):
            raise NotFittedError("This DendraClassifier is not fitted yet; call fit or load.")
        return self._runner

    def _values(self, X: ArrayLike) -> Array:
        runner = self._fitted()
        if runner.word_features and _words.is_frame(X) and np.shape(X)[1] == self.n_features_in_:
            value_of = partial(_native.category_value, runner.model)
            X = _words.replace_words(X, runner.word_features, value_of)
        elif runner.word_features:
            raise ValueError(f"this model reads words, so it needs a frame of {runner.features}")
        values = self._plainly_valid(X)
        if values is None or not len(values):
            values = validate_data(
                self, X, reset=False, dtype=list(_FLOATS), ensure_all_finite=False
            )
        return _readable(values)

    def _plainly_valid(self, X: Any) -> Array | None:
        """The usual input's values, as scikit-learn's checks take far longer than a row."""
        if not hasattr(self, "feature_names_in_"):
            is_plain = type(X) is np.ndarray and X.dtype in _FLOATS
            return X if is_plain and X.shape[1:] == (self.n_features_in_,) else None
        if not _words.is_frame(X) or X.columns.tolist() != self._runner.features:
            return None
        types = set(X.dtypes.tolist())
        if not all(isinstance(type_, np.dtype) and type_.kind in "biuf" for type_ in types):
            return None
        values: Array = X.to_numpy(np.float32 if types == {np.dtype("float32")} else np.float64)
        return values

    def _answers(self, X: ArrayLike) -> Array:
        values = self._values(X)
        return self._runner.classify(self.device, self._threads(), values)

    def _scores(self, X: ArrayLike) -> tuple[Array, Array]:
        values = self._values(X)
        scores = np.empty((len(values), len(self.classes_)), np.int32)
        return self._runner.classify(self.device, self._threads(), values, scores), scores

    def _convert(
        self, X: ArrayLike, convert: Callable[[_native.Model, Array, Array, Array], None]
    ) -> Array:
        answers, scores = self._scores(X)
        converted = np.empty(scores.shape)
        convert(self._runner.model, answers, scores, converted)
        return converted


def _readable(values: Array) -> Array:
    """The library reads any aligned strides, except that two zeros mean packed rows."""
    return values if values.flags.aligned and any(values.strides) else values.copy()


def _labels(names: list[str]) -> Array:
    """A model file holds its classes as text; those that were numbers become numbers again."""
    for kind in (int, float, "True".__eq__):
        with suppress(ValueError):
            labels = [kind(name) for name in names]
            if list(map(str, labels)) == names:
                return np.array(labels)
    return np.array(names, dtype=object)
