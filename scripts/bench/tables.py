"""The tables that dendra and its peers race on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from measure import LETTER_TRAIN, WORK, Array

BATCH_ROWS = 4096
Predictor = Callable[[Array], Array]

# The peers train slowly and do not change, so their models are kept between runs.
kept = joblib.Memory(WORK / "peers", verbose=0).cache


@dataclass(frozen=True)
class Table:
    """Row-major floats, and labels from 0 up. A test label that training lacks is -1."""

    name: str
    values: Array
    labels: Array
    test_values: Array
    test_labels: Array

    @property
    def batch(self) -> Array:
        """The test rows, cut short or repeated."""
        return np.resize(self.test_values, (BATCH_ROWS, self.values.shape[1]))

    def accuracy(self, predict: Predictor) -> float:
        return float(np.mean(predict(self.test_values) == self.test_labels))

    def standard_error(self, accuracy: float) -> float:
        return float(np.sqrt(accuracy * (1 - accuracy) / len(self.test_labels)))


def read_pair(train: Path) -> Table | None:
    """None unless every feature is a number with no gaps, as the MLPs need."""
    name = train.name.removesuffix("_train.csv")
    frames = pd.read_csv(train), pd.read_csv(train.with_name(f"{name}_test.csv"))
    features = pd.concat(frames).iloc[:, :-1]
    if features.select_dtypes("number").shape != features.shape or features.isna().any(axis=None):
        return None
    values, test_values = (np.ascontiguousarray(each.iloc[:, :-1], np.float32) for each in frames)
    classes = pd.Index(frames[0].iloc[:, -1].unique())
    labels, test_labels = (classes.get_indexer(each.iloc[:, -1]) for each in frames)
    return Table(name, values, labels, test_values, test_labels)


def tables(folder: str) -> Iterator[Table]:
    """Letter, and then each NAME_train.csv and NAME_test.csv of the folder, if one is given."""
    further = sorted(Path(folder).glob("*_train.csv")) if folder else []
    if folder and not further:
        raise SystemExit(f"{folder} has no file named NAME_train.csv")
    for train in {path.name: path for path in (LETTER_TRAIN, *further)}.values():
        if table := read_pair(train):
            yield table
        else:
            print(f"\n{train.name} is left out, as it has words or gaps.")
