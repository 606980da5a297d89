"""What the three estimators share."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import _safe_indexing, check_consistent_length
from sklearn.utils.validation import validate_data

from . import _names, _native, _options, _tables, _values
from ._names import Names
from ._recordings import Recordings, is_one_recording, pool
from ._runner import ANSWER, Array, Runner
from ._training import TrainingRows

Path = str | os.PathLike[str]


@dataclass(repr=False, eq=False)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """Parameters
    ----------
    method : the trainer, as in `dendra train`
    pairs : the model's size; None suits the table, as it does for every parameter
    luts : the size of a model of rules, in four-input LUTs; it selects that method
    board : a board that the model must fit in one pass, in place of `pairs`
    reject : the share of ordinary rows that may be rejected, or "off"
    epochs : passes over the table
    window, hop : X holds recordings, which are read in windows of this many samples, this far apart
    device : "cpu", "ref", "sim", "sim:BOARD", "ftdi" or "ftdi:SPEC"; all give the same answers
    n_jobs : threads; None and -1 use every core. The model does not depend on it
    random_state : an integer seed or a RandomState; None is a fixed seed
    """

    method: str = "vote"
    _: KW_ONLY
    pairs: int | None = None
    luts: int | None = None
    board: str | None = None
    reject: float | str | None = None
    epochs: int | None = None
    window: int | None = None
    hop: int | None = None
    device: str = "cpu"
    n_jobs: int | None = None
    random_state: int | np.random.RandomState | None = None

    _predicts_number: ClassVar[bool] = False
    _takes_sparse = True
    _finds_columns = False  # by name, among others, as the program does

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__doc__:
            cls.__doc__ = cls.__doc__.replace("{parameters}", str(Estimator.__doc__).strip())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share in the model's decisions; all 0 if its trainer measures none."""
        return np.array(self._fitted().importances)

    def rejected(self, X: ArrayLike) -> Array:
        """True for each row that is unlike those that the model was trained on."""
        return ~self._classify(X)[0]["accepted"]

    def explain(self, X: ArrayLike) -> list[str]:
        """Why each row, or each window of recordings, gets its answer."""
        values = self._model_rows(X)[0]
        return [_native.explain(self._runner.model, values, row) for row in range(len(values))]

    def save(self, path: Path) -> None:
        """Writes the model file that the `dendra` program reads."""
        _native.save(self._fitted().model, os.fsencode(path))

    def export(
        self,
        folder: Path,
        as_: str = "core",
        *,
        input: str = "signed",
        bus: str | None = None,
        **options: str | int | None,
    ) -> None:
        """Writes the model into a folder, as an image for the "core", as "logic" or as "c".

        The keywords are the options of `dendra export`, such as name, bits and board.
        """
        choices, counts = _options.export_choices(as_, input, bus), _options.given(options)
        _native.export(self._fitted().model, os.fsencode(folder), *choices, **counts)

    @classmethod
    def load(cls, path: Path, **parameters: Any) -> Self:
        """A fitted estimator from a model file; `parameters` may choose its device."""
        runner = Runner(_native.load(os.fsencode(path)))
        if runner.predicts_number != cls._predicts_number:
            other = "DendraRegressor" if runner.predicts_number else "DendraClassifier"
            raise ValueError(f"{os.fspath(path)} holds the model of a {other}; load it with that")
        loaded = cls._from_runner(runner, **parameters)
        loaded._finds_columns = True
        return loaded

    def close(self) -> None:
        """Releases the device, which the next prediction opens again."""
        self._fitted().close()

    # ---- Fitting ----

    @classmethod
    def _from_runner(cls, runner: Runner, **parameters: Any) -> Self:
        if runner.method not in ("typed", "imported"):
            parameters.setdefault("method", runner.method)
        if runner.window:
            parameters = {"window": runner.window, "hop": runner.hop} | parameters
        is_named = runner.features != _names.defaults(len(runner.features))
        return cls(**parameters)._adopt(runner, list(runner.features) if is_named else None)

    def _adopt(self, runner: Runner, names: list[str] | None) -> Self:
        """Only this changes the fitted state, so a fit that fails leaves the last one whole."""
        self._runner = runner
        self.n_features_in_ = len(runner.features)
        for name in ("feature_names_in_", "agreement_", "_takes_sparse", "_finds_columns"):
            if name in vars(self):
                delattr(self, name)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _fit(self, rows: TrainingRows, outputs: Array, classes: Names, **options: Any) -> Self:
        options = _options.for_training(self) | options
        model = _native.train(rows.table(outputs, classes), **options)
        return self._adopt(Runner(model), rows.names)

    # ---- Predicting ----

    def _fitted(self) -> Runner:
        if not hasattr(self, "_runner"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit or load.")
        return self._runner

    def _checked(self, X: ArrayLike, runner: Runner) -> Any:
        """scikit-learn's own checks take far longer than a row, so they only report a mismatch."""
        table, names = _tables.checked(X)
        if not self._takes_sparse and issparse(table):
            raise ValueError(
                "XGBoost takes the entries that a sparse matrix leaves out for gaps, and dendra "
                "for zeros; give a dense X, with NaN for each gap"
            )
        if names is None:
            if table.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
                return table
        elif tuple(names) == runner.features:
            return table
        elif places := _names.places(runner.features, names):
            if places == list(range(len(names))):
                return table
            if self._finds_columns:
                return _safe_indexing(table, places, axis=1)
        validate_data(self, table, reset=False, skip_check_array=True)
        return table

    def _model_rows(self, X: ArrayLike) -> tuple[Array, Array | int]:
        """The rows that the model reads, and how many of them make up each answer."""
        runner = self._fitted()
        if not runner.window:
            return _values.for_model(self._checked(X, runner), runner), 1
        recordings = Recordings.of(X, lambda table: self._checked(table, runner))
        rows, counts = recordings.windows(runner)
        return rows, 1 if recordings.is_single else counts

    def _by_answer(
        self, X: ArrayLike, y: Array, weights: Array | None
    ) -> tuple[Array, Array | None]:
        """In one recording, a window has the label and the weight of its middle sample."""
        check_consistent_length(X, y, weights)
        window, hop = self._fitted().window, self._runner.hop
        if not (window and is_one_recording(X)):
            return y, weights
        middles = np.arange(0, len(y) - window + 1, hop) + window // 2
        return y[middles], None if weights is None else weights[middles]

    def _classify(self, X: ArrayLike, with_scores: bool = False) -> list[Array]:
        """The answers, and then the scores if they are wanted."""
        runner = self._fitted()
        if not runner.window:
            return self._classify_rows(self._checked(X, runner), runner, with_scores)
        recordings = Recordings.of(X, lambda table: self._checked(table, runner))
        rows, counts = recordings.windows(runner)
        if recordings.is_single:
            return self._classify_rows(rows, runner, with_scores)
        answers, scores = self._classify_rows(rows, runner, with_scores=True)
        return pool(answers, scores, counts)[: 1 + with_scores]

    def _classify_rows(self, table: Any, runner: Runner, with_scores: bool) -> list[Array]:
        (rows, columns), threads = table.shape, _options.threads(self.n_jobs)
        results = [np.empty(rows, ANSWER)]
        if with_scores:
            results.append(np.empty((rows, len(runner.classes)), np.int32))
        if _tables.is_readable(table) and not runner.reads_words:
            runner.classify(self.device, threads, table, *results)
            return results
        for block, part in _tables.blocks(table, columns):
            values = _values.for_model(part, runner)
            runner.classify(self.device, threads, values, *(result[block] for result in results))
        return results

    def _numbers(
        self, X: ArrayLike, convert: Callable[[_native.Model, Array, Array], None]
    ) -> Array:
        """One number for each row's answer."""
        (answers,) = self._classify(X)
        numbers = np.empty(len(answers))
        convert(self._runner.model, answers, numbers)
        return numbers
