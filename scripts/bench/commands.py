"""Whole commands from the program's start to its end."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from measure import (
    LETTER_TEST,
    LETTER_TRAIN,
    MILLION,
    WORK,
    dendra,
    duration,
    print_table,
    race,
    resized,
    trained,
)


def table_of_words() -> Path:
    """2,000 rows of eight columns of words and four of numbers."""
    random, rows = np.random.default_rng(0), 2000
    words = np.array(["low", "medium", "high", "very high", "unknown", "fibre optic", "yes", "no"])
    columns = {f"word{c}": random.choice(words[: 2 + c], rows) for c in range(8)}
    columns |= {f"number{c}": random.normal(50, 10, rows).round(c) for c in range(4)}
    path = WORK / "words.csv"
    pd.DataFrame(columns).assign(label=columns["number1"] > 50).to_csv(path, index=False)
    return path


def run() -> None:
    model = trained(LETTER_TRAIN, "--pairs", 8192)
    one, million = resized(LETTER_TEST, 1), resized(LETTER_TEST, MILLION)
    predict = partial(dendra, "predict", "--threads", 1)
    read = partial(pyarrow.csv.read_csv, read_options=pyarrow.csv.ReadOptions(use_threads=False))
    words = table_of_words()
    word_model, many_words = trained(words, "--pairs", 256), resized(words, MILLION)
    actions = {
        "`predict`, one row": partial(predict, model, one),
        "`predict`, a million rows": partial(predict, model, million),
        "pyarrow, only reading those rows": partial(read, million),
        "`predict`, a million rows of words": partial(predict, word_model, many_words),
        "pyarrow, only reading those words": partial(read, many_words),
        "`predict --device sim`, 4,000 rows": partial(
            predict, model, LETTER_TEST, "--device", "sim"
        ),
        "`info`": partial(dendra, "info", model),
        "`plot` to PNG, 4,000 rows": partial(
            dendra, "plot", model, LETTER_TEST, "-o", WORK / "timed.png"
        ),
    }
    times = ([name, duration(seconds)] for name, seconds in race(actions).items())
    print_table("Commands", ["Command", "CPU time"], times)
