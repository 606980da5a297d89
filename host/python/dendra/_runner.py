"""A model and the device that it is loaded on."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Array = NDArray[Any]

# dendra_answer
ANSWER = np.dtype([("score", np.int32), ("nearest", np.uint16), ("accepted", np.bool_)], align=True)

_runners: weakref.WeakSet[Runner] = weakref.WeakSet()


class Runner:
    """Opens its device at the first call and keeps it. A pickle holds the model file alone."""

    def __init__(self, model: _native.Model) -> None:
        self.model = model
        info = _native.info(model)
        self.method, self.predicts_number = info["method"], info["predicts_number"]
        self.features, self.holds_words, self.importances = zip(*info["inputs"], strict=True)
        self.reads_words = any(self.holds_words)
        self.classes, self.columns = info["classes"], info["columns"]
        self.window, self.hop = info["window"], info["hop"]
        self.start_afresh()
        _runners.add(self)

    def __reduce__(self) -> tuple[Callable[[str], Runner], tuple[str]]:
        return _parse, (_native.text(self.model),)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._device: _native.Device | None = None
        self._opened_as = ("", 0)

    def classify(self, device: str, threads: int, values: Array, *results: Array) -> None:
        """Fills in the answers, and the scores if there is an array for them."""
        with self._lock:
            if self._device is None or self._opened_as != (device, threads):
                self._device = None  # a board serves one owner at a time
                self._device = _native.open_device(device, threads, self.model)
                self._opened_as = (device, threads)
            try:
                _native.classify(self._device, values, *results)
            except BaseException:
                self._device = None
                raise

    def close(self) -> None:
        with self._lock:
            self._device = None


def _parse(text: str) -> Runner:
    return Runner(_native.parse(text))


def _after_fork() -> None:
    """A child has none of its parent's other threads, which may have held a lock or a device."""
    for runner in _runners:
        runner.start_afresh()


os.register_at_fork(after_in_child=_after_fork)
