"""Letter from Python on one thread, beside the fastest peers."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from zlib import crc32

import lightgbm
import lleaves
import numpy as np
import xgboost
from dendra import DendraClassifier
from measure import (
    LETTER_TEST,
    LETTER_TRAIN,
    WORK,
    Array,
    best_seconds,
    duration,
    print_table,
    read_table,
)
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

Predictor = Callable[[Array], Array]


def own_predictor(fitted: Any) -> Predictor:
    predict: Predictor = fitted.predict
    return predict


def compiled_predictor(fitted: Any) -> Predictor:
    text = WORK / "lightgbm.txt"
    fitted.booster_.save_model(text)
    compiled = lleaves.Model(model_file=str(text))
    # Compiling takes minutes, so the code is kept for as long as the trees are the same.
    compiled.compile(cache=str(WORK / f"lleaves_{crc32(text.read_bytes())}.o"), raw_score=True)
    return lambda rows: np.asarray(compiled.predict(rows, n_jobs=1).argmax(axis=1))


def measure_peers() -> Iterator[list[str]]:
    train, test = read_table(LETTER_TRAIN), read_table(LETTER_TEST)
    contenders = {
        "dendra, 8,192 pairs": (DendraClassifier(pairs=8192, n_jobs=1), own_predictor),
        "XGBoost": (xgboost.XGBClassifier(tree_method="hist", n_jobs=1), own_predictor),
        "LightGBM, compiled by lleaves": (
            lightgbm.LGBMClassifier(n_jobs=1, verbose=-1),
            compiled_predictor,
        ),
        "MLP, 100 hidden units": (
            make_pipeline(StandardScaler(), MLPClassifier(max_iter=500, random_state=0)),
            own_predictor,
        ),
    }
    for name, (estimator, make_predictor) in contenders.items():
        start = time.perf_counter()
        estimator.fit(*train)
        training = time.perf_counter() - start
        predict = make_predictor(estimator)
        yield [
            name,
            f"{100 * np.mean(predict(test[0]) == test[1]):.2f}%",
            duration(training),
            f"{len(test[0]) / best_seconds(partial(predict, test[0])):,.0f}",
            duration(best_seconds(partial(predict, test[0][:1]), 0.3)),
        ]


def run() -> None:
    with threadpool_limits(1):
        columns = ["Classifier", "Accuracy", "Training", "Rows/s", "One row"]
        print_table("Letter from Python, one thread", columns, measure_peers())
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(f"\nBLAS: {blas['internal_api']} {blas['version']}, {blas.get('architecture')} kernels.")
