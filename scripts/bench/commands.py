"""Whole commands on Letter, from the program's start to its end."""

from functools import partial

import pandas as pd
from measure import (
    LETTER_TEST,
    LETTER_TRAIN,
    MILLION,
    ROUNDS,
    WORK,
    best_seconds,
    dendra,
    duration,
    print_table,
    resized,
    trained,
)


def run() -> None:
    model = trained(LETTER_TRAIN, "--pairs", 8192)
    one, million = resized(LETTER_TEST, 1), resized(LETTER_TEST, MILLION)
    predict = partial(dendra, "predict", model)
    actions = {
        "`train --pairs 8192`": partial(
            dendra, "train", LETTER_TRAIN, "-o", WORK / "timed.json", "--pairs", 8192
        ),
        "`predict`, one row": partial(predict, one),
        "`predict`, a million rows": partial(predict, million),
        "`pandas.read_csv` of those rows": partial(pd.read_csv, million),
        "`predict --device sim`, 4,000 rows": partial(predict, LETTER_TEST, "--device", "sim"),
        "`info`": partial(dendra, "info", model),
        "`plot` to PNG, 4,000 rows": partial(
            dendra, "plot", model, LETTER_TEST, "-o", WORK / "timed.png"
        ),
    }
    rounds = [{name: best_seconds(act) for name, act in actions.items()} for _ in range(ROUNDS)]
    times = ([name, duration(min(each[name] for each in rounds))] for name in actions)
    print_table("Commands on Letter, every core", ["Command", "Time"], times)
