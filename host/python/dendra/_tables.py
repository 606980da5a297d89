"""The kinds of X: arrays, sparse matrices, and the frames of pandas, Polars and Arrow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array

from ._runner import Array

FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
NUMERIC = "biuf"  # kinds of dtype


def checked(X: Any) -> tuple[Any, list[Any] | None]:
    """X with two dimensions and at least one cell, and its columns' names if it is a frame."""
    names = None
    if type(X) is not np.ndarray:
        if hasattr(X, "columns"):
            names = X.columns.tolist() if is_pandas(X) else getattr(X, "column_names", X.columns)
        elif issparse(X):
            return check_array(X, accept_sparse="csr", ensure_all_finite=False), None
        else:
            X = _as_array(X)
    if len(X.shape) != 2 or 0 in X.shape or (names is None and X.dtype.kind == "c"):
        check_array(X, dtype=None, ensure_all_finite=False)  # which refuses it in the usual words
    return X, names


def _as_array(rows: Any) -> Array:
    array = np.asarray(rows)
    # Among text, NumPy would turn numbers into text too.
    return np.asarray(rows, object) if array.dtype.kind == "U" else array


def is_pandas(X: Any) -> bool:
    return hasattr(X, "isetitem")


def needs_copy(X: Any) -> bool:
    """Whether X is a matrix, dense or sparse, that the library cannot read where it lies."""
    return X.dtype not in FLOATS if isinstance(X, np.ndarray) else bool(issparse(X))


def numbers(X: Any) -> Array | None:
    """All of X as floats that the library can read, or None unless its types are all numeric."""
    if not isinstance(X, np.ndarray):
        if issparse(X):
            return numbers(X.toarray())
        types = set(X.dtypes.tolist()) if is_pandas(X) else {None}
        if not all(isinstance(type_, np.dtype) and type_.kind in NUMERIC for type_ in types):
            return None
        X = X.to_numpy(np.result_type(np.float32, *types))
    if X.dtype not in FLOATS:
        if X.dtype.kind not in NUMERIC:
            return None
        return X.astype(np.float32 if X.itemsize <= 2 else np.float64)
    # The library reads any aligned strides, except that two zeros mean packed rows.
    return X if X.flags.aligned and any(X.strides) else X.copy()


def objects(X: Any) -> Array:
    """All of X as objects. For a few rows this is quicker than taking a frame apart."""
    if isinstance(X, np.ndarray):
        return X.astype(str if X.dtype.kind in "SmM" else object, copy=False).astype(
            object, copy=False
        )
    if is_pandas(X):
        return np.asarray(X.to_numpy(object))
    return np.array(
        X.rows() if hasattr(X, "rows") else [*zip(*X.to_pydict().values(), strict=True)], object
    )


class Column:
    """One column of an array or a frame."""

    def __init__(self, cells: Any) -> None:
        type_ = cells.type if hasattr(cells, "chunks") else cells.dtype
        self.is_categorical = str(type_).lower().startswith(("categor", "enum", "dictionary"))
        if hasattr(cells, "chunks") and self.is_categorical:
            cells = cells.cast(type_.value_type)  # or NumPy would lose its gaps
        self._cells = cells if hasattr(cells, "factorize") else np.asarray(cells)
        self.kind: str = self._cells.dtype.kind

    def numbers(self) -> Array:
        if isinstance(self._cells, np.ndarray):
            return self._cells
        return np.asarray(self._cells.to_numpy(np.float64, na_value=np.nan))

    def distinct(self) -> tuple[Array, Array]:
        """The distinct cells, as objects, and each row's index among them."""
        if not isinstance(self._cells, np.ndarray):
            indices, cells = self._cells.factorize(use_na_sentinel=False)
            return cells.to_numpy(object), indices
        if self.kind != "O":
            cells, indices = np.unique(self._cells, return_inverse=True)
            return objects(cells), indices
        rows = self._cells.tolist()
        places = {cell: place for place, cell in enumerate(dict.fromkeys(rows))}
        return np.fromiter(places, object), np.fromiter(map(places.__getitem__, rows), np.intp)


def columns(X: Any) -> Iterator[Column]:
    if issparse(X):
        X = X.toarray()
    if isinstance(X, np.ndarray):
        return map(Column, X.T)
    if is_pandas(X):
        return (Column(cells) for _, cells in X.items())
    return map(Column, X.get_columns() if hasattr(X, "get_columns") else X.columns)
