"""From X to the floats that the library reads, by the program's rules for words and numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _native, _tables
from ._names import Names
from ._runner import Array, Runner


def for_model(X: Any, runner: Runner) -> Array:
    """The values of X, with each word as the number that the model knows it by."""
    is_array = isinstance(X, np.ndarray)
    if not runner.reads_words and (values := _tables.numbers(X)) is not None:
        return values
    if (is_array and X.dtype.kind == "O") or _tables.is_short(X):
        return _read(_tables.objects(X), runner.features, 0, runner.model)
    values = np.empty(X.shape, order="F")
    for index, column in enumerate(_tables.columns(X)):
        if column.kind in _tables.NUMERIC and not runner.holds_words[index]:
            values[:, index] = column.numbers()
        else:
            cells, rows = column.distinct()
            _read(cells[:, None], runner.features, index, runner.model).take(
                rows, out=values[:, index]
            )
    return values


def numbers(X: Any, names: Names) -> Array:
    """The values of X, which may hold no words."""
    values = _tables.numbers(X)
    return _read(_tables.objects(X), names, 0) if values is None else values


def for_training(X: Any, names: Names) -> tuple[Array, dict[int, Names]]:
    """The values of X, and the words of each column whose values are indices into them."""
    values = _tables.numbers(X)
    if values is not None:
        return values, {}
    values, words_by_column = np.empty(X.shape), {}
    for index, column in enumerate(_tables.columns(X)):
        values[:, index], words = _learn_column(column, names, index)
        if words:
            words_by_column[index] = words
    return values, words_by_column


def _read(cells: Array, names: Names, first: int, *model: _native.Model) -> Array:
    values = np.empty(cells.shape)
    _native.read_cells(cells, values, names, first, *model)
    return values


def _learn_column(column: _tables.Column, names: Names, index: int) -> tuple[Array, Names]:
    name = names[index]
    if column.kind in _tables.NUMERIC and not column.is_categorical:
        return column.numbers(), ()
    if column.kind in "mM":
        raise ValueError(f"column {name!r} holds dates or times; drop it, or turn it into numbers")
    try:
        cells, rows = column.distinct()
    except TypeError as error:
        problem = f"in column {name!r}, each argument must be a single string or a number"
        raise TypeError(problem) from error
    texts = tuple("" if cell is None else _native.tidy(str(cell)) for cell in cells)
    if not column.is_categorical and not _native.holds_words(name, texts, np.bincount(rows)):
        return _read(cells[:, None], names, index).take(rows), ()
    spellings = [_native.word(text) for text in texts]
    words = tuple(sorted(set(spellings) - {""}))
    places = {word: place for place, word in enumerate(words)}
    return np.take([places.get(word, np.nan) for word in spellings], rows), words
