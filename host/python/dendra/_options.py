"""From an estimator's parameters to the library's options."""

from __future__ import annotations

import operator
import os
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils.validation import check_scalar

_REJECT_OFF = -1.0  # DENDRA_REJECT_OFF
_EXPORTS = ("core", "logic", "c")  # dendra_export_target
_INPUTS = ("signed", "unsigned", "codes")  # dendra_input
_BUSES = (None, "wishbone", "axi-lite")  # dendra_ports
_TRAIN_COUNTS = ("pairs", "luts", "epochs", "epsilon", "leaves", "window", "hop", "spare")
_TRAIN_OTHERS = ("method", "board", "reject", "shape", "decay")
_LEAST_COUNTS = {"epsilon": 0, "leaves": 2, "spare": 0}  # the others start at 1
_MOST_COUNT = 2**31 - 1


def for_training(estimator: Any) -> dict[str, Any]:
    options = given(
        {name: getattr(estimator, name, None) for name in _TRAIN_COUNTS + _TRAIN_OTHERS}
    )
    if isinstance(estimator.random_state, np.random.RandomState):
        options["seed"] = estimator.random_state.randint(_MOST_COUNT)
    elif estimator.random_state is not None:
        options["seed"] = operator.index(estimator.random_state)
    if estimator.reject == "off":
        options["reject"] = _REJECT_OFF
    if estimator.luts is not None and estimator.method == "vote":
        options["method"] = "rules"
    return options | {"threads": threads(estimator.n_jobs)}


def threads(n_jobs: int | None) -> int:
    if n_jobs is None or n_jobs > 0:
        return n_jobs or 0
    return max(len(os.sched_getaffinity(0)) + 1 + n_jobs, 1)


def export_choices(as_: str, input: str, bus: str | None) -> tuple[int, int, int]:
    return (
        _choice("as_", as_, _EXPORTS),
        _choice("input", input, _INPUTS),
        _choice("bus", bus, _BUSES),
    )


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that are not None. Counts are checked here, as the library's have no sign."""
    chosen = {name: value for name, value in options.items() if value is not None}
    for name in chosen.keys() - {*_TRAIN_OTHERS, "name"}:
        least = _LEAST_COUNTS.get(name, 1)
        check_scalar(chosen[name], name, Integral, min_val=least, max_val=_MOST_COUNT)
    return chosen


def _choice(name: str, value: str | None, choices: tuple[str | None, ...]) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}")
    return choices.index(value)
