"""Trains dendra or a peer on one table, on one thread, and gives its answers for another."""

import io
import json
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from measure import WORK, Array, dendra

PEERS = ("XGBoost", "LightGBM", "Forest", "CatBoost")
MODEL = WORK / "accuracy.json"
TARGET = "target"  # a last column of this name holds numbers to predict


@dataclass(frozen=True)
class Answers:
    nearest: Array  # the class, or the estimate of a number
    seconds: float  # of the processor, to train
    chances: Any = None  # a frame with a column for each class
    score: Any = None
    rejected: Any = None
    pairs: int = 0


def read_frame(path: Path) -> Any:
    """The label is the last column, and is read as text unless it is the target."""
    label = pd.read_csv(path, nrows=0).columns[-1]
    kind = float if label == TARGET else str
    return pd.read_csv(path, keep_default_na=False, na_values=["", "?"], dtype={label: kind})


def labels_of(frame: Any) -> Array:
    return np.asarray(frame.iloc[:, -1], dtype=float if TARGET in frame else str)


def model_answers(test: Path, seconds: float) -> Answers:
    """From the model that was trained last."""
    info = json.loads(dendra("info", MODEL, "--json", keep_output=True))
    options = ("--scores",) if info["output"] == "class" else ()
    output = io.StringIO(dendra("predict", MODEL, test, *options, keep_output=True))
    frame = pd.read_csv(output, dtype={"class": str, "nearest": str}, keep_default_na=False)
    rejected, pairs = np.asarray(frame.iloc[:, 0] == ""), info["pairs"]
    if not options:
        return Answers(np.asarray(frame["estimate"]), seconds, rejected=rejected, pairs=pairs)
    logits = frame.iloc[:, 3:] * json.loads(MODEL.read_text()).get("softmax_scale", 1)
    odds = np.exp(logits.sub(logits.max(axis=1), axis=0)).set_axis(info["class_names"], axis=1)
    chances = odds.div(odds.sum(axis=1), axis=0)
    # A row that the guard stops ranks below all that it lets through.
    score = np.asarray(frame["score"] - rejected * np.ptp(frame["score"]))
    return Answers(np.asarray(frame["nearest"], str), seconds, chances, score, rejected, pairs)


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def dendra_answers(train: Path, test: Path, *options: object) -> Answers:
    if pd.read_csv(train, nrows=0).columns[-1] == TARGET:
        options = (*options, "--target", TARGET)
    start = children_seconds()
    dendra("train", train, "-o", MODEL, "--threads", 1, *options)
    return model_answers(test, children_seconds() - start)


def make_peer(name: str, number: bool) -> Any:
    """With its library's defaults, but for CatBoost's 300 trees in place of 1,000."""
    kind = "Regressor" if number else "Classifier"
    if name == "XGBoost":
        import xgboost

        return getattr(xgboost, f"XGB{kind}")(enable_categorical=True, n_jobs=1)
    if name == "LightGBM":
        import lightgbm

        return getattr(lightgbm, f"LGBM{kind}")(n_jobs=1, verbose=-1)
    if name == "CatBoost":
        import catboost

        quiet = {"verbose": False, "allow_writing_files": False}
        return getattr(catboost, f"CatBoost{kind}")(iterations=300, thread_count=1, **quiet)
    from sklearn import ensemble

    return getattr(ensemble, f"RandomForest{kind}")(random_state=0)


def features_of(train: Any, test: Any, one_hot: bool) -> tuple[Any, Any]:
    """Words become categories, or else a column each."""
    both = pd.concat([train, test]).iloc[:, :-1]
    words = both.select_dtypes(exclude="number").columns
    both[words] = both[words].fillna("").astype(str).astype("category")
    if one_hot:
        both = pd.get_dummies(both, dtype=float)
    both.columns = [f"x{i}" for i in range(both.shape[1])]
    return both.iloc[: len(train)], both.iloc[len(train) :]


def fit_peer(name: str, train: Any, test: Any) -> Answers:
    number = TARGET in train
    classes, numbers = np.unique(labels_of(train), return_inverse=True)
    # CatBoost's own way with words is very slow for more than two classes.
    one_hot = name == "Forest" or (name == "CatBoost" and len(classes) > 2)
    known, rows = features_of(train, test, one_hot)
    peer = make_peer(name, number)
    if name == "CatBoost":
        peer.set_params(cat_features=list(known.select_dtypes("category").columns))
    start = time.process_time()
    peer.fit(known, labels_of(train) if number else numbers)
    seconds = time.process_time() - start
    if number:
        return Answers(peer.predict(rows), seconds)
    chances = peer.predict_proba(rows)
    nearest = classes[chances.argmax(axis=1)]
    return Answers(nearest, seconds, pd.DataFrame(chances, columns=classes), chances.max(axis=1))


def peer_answers(name: str, train: Any, test: Any) -> Answers:
    """The peers are slow and do not change, so their answers are kept between runs."""
    answers: Answers = joblib.Memory(WORK / "peers", verbose=0).cache(fit_peer)(name, train, test)
    return answers
