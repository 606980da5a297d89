"""Trains dendra or a peer on one table, and gives its answers for another."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
import xgboost
from measure import WORK, Array, dendra
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PEERS = ("XGBoost", "Forest", "MLP")
MODEL = WORK / "accuracy.json"


@dataclass(frozen=True)
class Answers:
    nearest: Array
    score: Array
    rejected: Array


def read_frame(path: Path) -> Any:
    """The label is the last column, and is read as text."""
    label = pd.read_csv(path, nrows=0).columns[-1]
    return pd.read_csv(path, na_values="?", dtype={label: str})


def values_of(frame: Any) -> Array:
    return np.asarray(frame.iloc[:, :-1], dtype=np.float64)


def labels_of(frame: Any) -> Array:
    return np.asarray(frame.iloc[:, -1], dtype=str)


def model_answers(test: Path) -> Answers:
    """From the model that was trained last."""
    output = io.StringIO(dendra("predict", MODEL, test, keep_output=True))
    frame = pd.read_csv(output, dtype={"class": str, "nearest": str}, keep_default_na=False)
    nearest = np.asarray(frame["nearest"], dtype=str)
    return Answers(nearest, np.asarray(frame["score"]), np.asarray(frame["class"] == ""))


def dendra_answers(train: Path, test: Path, *options: object) -> Answers:
    dendra("train", train, "-o", MODEL, *options)
    return model_answers(test)


def make_peer(name: str) -> Any:
    if name == "XGBoost":
        return xgboost.XGBClassifier(tree_method="hist")
    if name == "Forest":
        return RandomForestClassifier(random_state=0)
    network = MLPClassifier(random_state=0)
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), network)


def fit_peer(peer: Any, values: Array, labels: Array, rows: Array) -> tuple[Array, Array]:
    classes, numbers = np.unique(labels, return_inverse=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        chances = peer.fit(values, numbers).predict_proba(rows)
    return classes[chances.argmax(axis=1)], chances.max(axis=1)


def peer_answers(name: str, train: Any, test: Any) -> Answers:
    """The peers are slow and do not change, so their answers are kept between runs."""
    fit = joblib.Memory(WORK / "peers", verbose=0).cache(fit_peer)
    nearest, score = fit(make_peer(name), values_of(train), labels_of(train), values_of(test))
    return Answers(nearest, score, np.zeros(len(test), dtype=bool))
