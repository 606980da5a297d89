"""What each library of trees must be asked, beyond what Treelite reads from it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.utils.validation import check_is_fitted


@dataclass
class Source:
    """Another library's fitted model."""

    trees: Any  # a treelite.Model
    predict: Callable[[Any], Any]  # classes, their probabilities, or numbers
    names: list[str] | None
    rounds_to_float: bool = True  # a row's values, before it compares them
    logit_scale: float = 1
    takes_sparse: bool = True  # an entry that a sparse matrix leaves out is a zero
    labels: Any = None
    is_regressor: bool = False


def source_of(estimator: Any) -> Source:
    try:
        import treelite
    except ImportError as error:
        raise ImportError("from_trees needs Treelite: pip install treelite") from error
    if hasattr(estimator, "fit"):
        check_is_fitted(estimator)
    packages = {kind.__module__.partition(".")[0] for kind in type(estimator).__mro__}
    try:
        if "xgboost" in packages:
            source = _xgboost(estimator, treelite.frontend.from_xgboost)
        elif "lightgbm" in packages:
            source = _lightgbm(estimator, treelite.frontend.from_lightgbm)
        else:
            source = _scikit_learn(estimator, treelite.sklearn.import_model)
    except (treelite.TreeliteError, NotImplementedError) as error:
        raise ValueError(str(error).splitlines()[0]) from error
    source.labels = getattr(estimator, "classes_", None)
    source.is_regressor = isinstance(estimator, RegressorMixin)
    return source


def by_category(column: str | int) -> ValueError:
    return ValueError(f"it splits column {column!r} by category; train on that column as numbers")


def _given(names: list[str] | None, prefix: str) -> list[str] | None:
    """The columns' names, unless the library made them up from their numbers."""
    made_up = [f"{prefix}{index}" for index in range(len(names or ()))]
    return None if names == made_up else names


def _xgboost(estimator: Any, read: Callable[[Any], Any]) -> Source:
    if not hasattr(estimator, "get_booster"):
        booster, predict = estimator, estimator.inplace_predict
    else:
        booster, predict = estimator.get_booster(), estimator.predict
        if estimator.missing is not None and not np.isnan(estimator.missing):
            raise ValueError(f"it takes {estimator.missing} for a gap; only NaN can be one")
        if hasattr(booster, "best_iteration"):
            booster = booster[: booster.best_iteration + 1]
    if json.loads(booster.save_config())["learner"]["gradient_booster"]["name"] == "gblinear":
        raise ValueError("the booster gblinear has no trees")
    if "c" in (booster.feature_types or ()):
        index = booster.feature_types.index("c")
        raise by_category(booster.feature_names[index] if booster.feature_names else index)
    return Source(read(booster), predict, _given(booster.feature_names, ""), takes_sparse=False)


def _lightgbm(estimator: Any, read: Callable[[Any], Any]) -> Source:
    booster = getattr(estimator, "booster_", estimator)
    settings = booster.model_to_string(num_iteration=1).splitlines()
    for setting in ("linear_tree", "zero_as_missing", "reg_sqrt"):
        if f"[{setting}: 1]" in settings:
            raise ValueError(f"it was trained with {setting}")
    if booster.pandas_categorical:
        raise ValueError("it has categorical columns; encode them as numbers before training")
    names = _given(booster.feature_name(), "Column_")
    return Source(read(booster), estimator.predict, names, rounds_to_float=False)


def _scikit_learn(estimator: Any, read: Callable[[Any], Any]) -> Source:
    names = getattr(estimator, "feature_names_in_", None)
    source = Source(read(estimator), estimator.predict, None if names is None else list(names))
    source.rounds_to_float = not hasattr(estimator, "max_bins")  # as histogram boosting does not
    if isinstance(estimator, GradientBoostingClassifier) and estimator.loss == "exponential":
        source.logit_scale = 2
    return source
