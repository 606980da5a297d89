"""Columns of words in pandas frames, as the numbers that stand for them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


def is_frame(table: object) -> bool:
    return hasattr(table, "isetitem")


def _holds_words(column: Any) -> bool:
    import pandas as pd

    if column.dtype.kind != "O":
        return False
    if column.dtype == "category":
        return bool(column.notna().any())
    # A stray word among numbers is left for the conversion to refuse.
    return bool(2 * pd.to_numeric(column, errors="coerce").count() < column.count())


def find_categories(frame: Any) -> dict[int, tuple[str, ...]]:
    """The sorted words of each column that holds words."""
    return {
        index: tuple(sorted({str(word) for word in column.dropna().unique()} - {""}))
        for index, (_, column) in enumerate(frame.items())
        if _holds_words(column)
    }


def replace_words(frame: Any, columns: Iterable[int], value_of: Callable[[int, str], float]) -> Any:
    """A frame with value_of(column, word) in place of each word of these columns."""
    frame = frame.copy(deep=False)
    for index in columns:
        codes, words = frame.iloc[:, index].factorize()
        values = [value_of(index, word) if word else np.nan for word in map(str, words)]
        frame.isetitem(index, np.array([*values, np.nan])[codes])  # a gap's code is -1
    return frame
