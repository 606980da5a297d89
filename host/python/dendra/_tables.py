"""The kinds of X: arrays, sparse matrices, and the frames of pandas, Polars and Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array

from ._runner import Array

FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
NUMERIC = "biuf"  # kinds of dtype

BLOCK_CELLS = 1 << 19
_BLOCK_FRAME_ROWS = 1 << 16  # at least, as each column of each block has a fixed cost
_SHORT_ROWS, _SHORT_POLARS_ROWS = 1024, 4096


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


def _is_polars(X: Any) -> bool:
    return hasattr(X, "get_columns")


def is_short(X: Any) -> bool:
    """Whether reading X cell by cell is quicker than taking it apart into columns."""
    return not issparse(X) and X.shape[0] <= (_SHORT_POLARS_ROWS if _is_polars(X) else _SHORT_ROWS)


def blocks(X: Any, width: int) -> Iterable[tuple[slice, Any]]:
    """X in parts, so that a step which makes `width` cells of each row never holds them all."""
    least = 1 if isinstance(X, np.ndarray) or issparse(X) else _BLOCK_FRAME_ROWS
    rows, step = X.shape[0], max(BLOCK_CELLS // width, least)
    if rows <= step:
        return [(slice(None), X)]
    spans = (slice(first, first + step) for first in range(0, rows, step))
    return ((span, X.iloc[span] if is_pandas(X) else X[span]) for span in spans)


def is_readable(X: Any) -> bool:
    """Whether the library can read X as it is. It takes two strides of zero for packed rows."""
    return isinstance(X, np.ndarray) and X.dtype in FLOATS and X.flags.aligned and any(X.strides)


def numbers(X: Any) -> Array | None:
    """All of X as floats that the library can read, or None unless its types are all numeric."""
    array: Array | None = X if isinstance(X, np.ndarray) else _numeric_array(X)
    if array is None or array.dtype.kind not in NUMERIC:
        return None
    if array.dtype not in FLOATS:
        return array.astype(np.float32 if array.itemsize <= 2 else np.float64)
    return array if is_readable(array) else array.copy()


def _numeric_array(X: Any) -> Any:
    if issparse(X):
        return X.toarray()
    if is_pandas(X):
        types = set(X.dtypes.tolist())
        if all(isinstance(type_, np.dtype) and type_.kind in NUMERIC for type_ in types):
            return X.to_numpy(np.result_type(np.float32, *types))
    elif _is_polars(X) and all(type_.is_numeric() for type_ in set(X.dtypes)):
        return X.to_numpy()
    return None


def objects(X: Any) -> Array:
    """All of X as objects."""
    if isinstance(X, np.ndarray):
        cells = X.astype(str) if X.dtype.kind in "SmM" else X  # or they would look like numbers
        return cells.astype(object, copy=False)
    if is_pandas(X):
        if len(X) == 1 and (row := X.iloc[0]).dtype == object:  # which takes half the time
            return np.asarray(row.to_numpy()[None])
        return np.asarray(X.to_numpy(object))
    if _is_polars(X):
        return np.array(X.rows(), object)
    return np.array([column.to_pylist() for column in X.columns], object).T


def columns(X: Any) -> Iterator[Column]:
    if issparse(X):
        X = X.toarray()
    if isinstance(X, np.ndarray):
        return map(Column, X.T)
    if is_pandas(X):
        return (_PandasColumn(cells) for _, cells in X.items())
    return map(_polars_column, X.get_columns()) if _is_polars(X) else map(_arrow_column, X.columns)


class Column:
    """One column of an array, or of a frame that gives it as an array."""

    def __init__(self, cells: Any, is_categorical: bool = False) -> None:
        self._cells, self.is_categorical = cells, is_categorical

    @property
    def kind(self) -> str:
        return str(self._cells.dtype.kind)

    def numbers(self) -> Array:
        return np.asarray(self._cells)

    def distinct(self) -> tuple[Array, Array]:
        """The distinct cells, as objects, and each row's index among them."""
        if self.kind != "O":
            cells, indices = np.unique(self._cells, return_inverse=True)
            return objects(cells), indices
        rows = self._cells.tolist()
        places = {cell: place for place, cell in enumerate(dict.fromkeys(rows))}
        return np.fromiter(places, object), np.fromiter(map(places.__getitem__, rows), np.intp)


class _PandasColumn(Column):
    def __init__(self, cells: Any) -> None:
        super().__init__(cells, cells.dtype.name.startswith(("category", "dictionary")))

    def numbers(self) -> Array:
        return np.asarray(self._cells.to_numpy(np.float64, na_value=np.nan))

    def distinct(self) -> tuple[Array, Array]:
        indices, cells = self._cells.factorize(use_na_sentinel=False)
        return cells.to_numpy(object), indices


class _PolarsText(Column):
    kind = "O"

    def distinct(self) -> tuple[Array, Array]:
        cells = self._cells.unique()
        indices = self._cells.replace_strict(cells, np.arange(len(cells)), return_dtype=int)
        return np.fromiter(cells, object), indices.to_numpy()


def _polars_column(cells: Any) -> Column:
    type_ = str(cells.dtype.base_type())
    if type_ in ("String", "Categorical", "Enum"):
        return _PolarsText(cells.cast(str), is_categorical=type_ != "String")
    return Column(cells.to_numpy())


def _arrow_column(cells: Any) -> Column:
    if str(cells.type).startswith("dictionary"):  # which would lose its gaps in NumPy
        return Column(np.asarray(cells.cast(cells.type.value_type)), is_categorical=True)
    return Column(np.asarray(cells))
