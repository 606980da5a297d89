"""A model and the device that it is loaded on."""

from __future__ import annotations

import threading
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Array = NDArray[Any]

# dendra_answer
ANSWER = np.dtype([("score", np.int32), ("nearest", np.uint16), ("accepted", np.bool_)], align=True)


class Runner:
    """Opens its device at the first call and keeps it. A pickle holds the model file alone."""

    def __init__(self, model: _native.Model) -> None:
        self.model = model
        self.features = self._names(_native.feature_name)
        self.classes = self._names(_native.class_name)
        self.word_features = [
            feature
            for feature in range(len(self.features))
            if _native.first_category(model, feature) is not None
        ]
        self._lock = threading.Lock()
        self._device: _native.Device | None = None
        self._opened_as = ("", 0)

    def __reduce__(self) -> tuple[Callable[[str], Runner], tuple[str]]:
        return _parse, (_native.text(self.model),)

    def _names(self, name_at: Callable[[_native.Model, int], str | None]) -> list[str]:
        indices = count()
        return list(iter(lambda: name_at(self.model, next(indices)), None))

    def classify(self, device: str, threads: int, values: Array, *scores: Array) -> Array:
        """Gives the answers, and fills in `scores` if it is given."""
        answers = np.empty(len(values), ANSWER)
        with self._lock:
            if self._device is None or self._opened_as != (device, threads):
                self._device = None  # a board serves one owner at a time
                self._device = _native.open_device(device, threads, self.model)
                self._opened_as = (device, threads)
            try:
                _native.classify(self._device, values, answers, *scores)
            except BaseException:
                self._device = None
                raise
        return answers

    def close(self) -> None:
        with self._lock:
            self._device = None


def _parse(text: str) -> Runner:
    return Runner(_native.parse(text))
