"""Recordings: rows that are a sensor's samples, of which a model reads a window at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native, _tables, _values
from ._runner import ANSWER, Array, Runner


@dataclass
class Recordings:
    samples: Array  # of every recording in turn
    lengths: Array
    first: Any  # as it was given, with its columns' names
    is_single: bool  # X was one recording, not a collection

    @classmethod
    def of(cls, X: Any, check: Callable[[Any], Any] = lambda table: table) -> Recordings:
        """X is one table of samples, an array of three dimensions, or a sequence of tables."""
        if getattr(X, "ndim", 0) == 3 and len(X):
            samples = check(np.asarray(X).reshape(len(X) * X.shape[1], X.shape[2]))
            return cls(_samples(samples), np.full(len(X), X.shape[1]), samples, False)
        is_single = is_one_recording(X)
        given = map(check, [X] if is_single else X)
        tables, names = zip(*map(_tables.checked, given), strict=True)
        for index, table in enumerate(tables):
            if names[index] != names[0] or table.shape[1] != tables[0].shape[1]:
                raise ValueError(f"recording {index} does not have the channels of the first")
        parts = [_samples(table) for table in tables]
        samples = parts[0] if is_single else np.concatenate(parts)
        return cls(samples, np.array([len(part) for part in parts]), tables[0], is_single)

    def by_sample(self, values: Array) -> Array:
        """Labels or weights, given for each recording or each sample, for each sample."""
        return values.repeat(self.lengths) if len(values) == len(self.lengths) else values

    def windows(self, runner: Runner) -> tuple[Array, Array]:
        """The model's row for each window, and how many of them each recording has."""
        if self.lengths.min() < runner.window:
            raise ValueError(
                f"recording {self.lengths.argmin()} has {self.lengths.min()} samples, but a window "
                f"has {runner.window}"
            )
        counts = (self.lengths - runner.window) // runner.hop + 1
        rows = np.empty((counts.sum(), runner.columns))
        _native.windows(runner.model, self.samples, self.lengths.astype(np.uintp), rows)
        return rows, counts


def is_one_recording(X: Any) -> bool:
    return len(getattr(X, "shape", ())) == 2 or not len(X) or np.ndim(next(iter(X))) < 2


def _samples(table: Any) -> Array:
    table, names = _tables.checked(table)
    channels = tuple(map(str, names or range(table.shape[1])))
    return _values.numbers(table, channels)


def pool(answers: Array, scores: Array, counts: Array) -> list[Array]:
    """One answer and one row of scores for each recording, from those of its windows.

    A recording is accepted if most of its windows are, and has the mean scores of the windows that
    share its verdict.
    """
    starts = counts.cumsum() - counts
    pooled = np.empty(len(counts), ANSWER)
    pooled["accepted"] = 2 * np.add.reduceat(answers["accepted"], starts, dtype=int) > counts
    agrees = answers["accepted"] == pooled["accepted"].repeat(counts)
    agreeing = np.add.reduceat(agrees, starts, dtype=int)
    totals = np.add.reduceat(scores * agrees[:, None], starts, dtype=int)
    means = (totals // agreeing[:, None]).astype(np.int32)
    pooled["nearest"] = means.argmax(axis=1)
    pooled["score"] = np.add.reduceat(answers["score"] * agrees, starts, dtype=int) // agreeing
    return [pooled, means]
