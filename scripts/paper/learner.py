"""libdendra's online learner, for a yes-or-no task."""

import ctypes
import weakref
from collections.abc import Sequence

from report import ROOT

LIBRARY = ctypes.CDLL(str(ROOT / "build/libdendra.so"))
ERROR_BYTES = 512
CLASSES = ("no", "yes")


class Options(ctypes.Structure):
    _fields_ = (
        ("feature_names", ctypes.POINTER(ctypes.c_char_p)),
        ("feature_count", ctypes.c_size_t),
        ("class_names", ctypes.POINTER(ctypes.c_char_p)),
        ("class_count", ctypes.c_size_t),
        ("shape", ctypes.c_char_p),
        ("seed", ctypes.c_uint64),
    )


def call(name: str, *arguments: object) -> None:
    error = ctypes.create_string_buffer(ERROR_BYTES)
    if getattr(LIBRARY, name)(*arguments, error):
        raise RuntimeError(error.value.decode())


def strings(words: Sequence[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * len(words))(*(word.encode() for word in words))


class Learner:
    """The tree of the class "yes" is the paper's single tree."""

    def __init__(self, features: Sequence[str], shape: str, seed: int) -> None:
        options = Options(
            strings(features), len(features), strings(CLASSES), len(CLASSES), shape.encode(), seed
        )
        self._row = ctypes.c_double * len(features)
        self._handle = ctypes.c_void_p()
        call("dendra_learner_create", ctypes.byref(options), ctypes.byref(self._handle))
        weakref.finalize(self, LIBRARY.dendra_learner_free, self._handle)

    def learn(self, row: Sequence[float], truth: bool, rate: float) -> None:
        label = ctypes.c_size_t(truth)
        call("dendra_learner_learn", self._handle, self._row(*row), label, ctypes.c_double(rate))

    def output(self, row: Sequence[float]) -> float:
        outputs = (ctypes.c_double * len(CLASSES))()
        LIBRARY.dendra_learner_predict(self._handle, self._row(*row), outputs)
        return float(outputs[1])
