"""Whole commands on Letter, from the program's start to its end."""

from functools import partial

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


def run() -> None:
    model = trained(LETTER_TRAIN, "--pairs", 8192)
    one, million = resized(LETTER_TEST, 1), resized(LETTER_TEST, MILLION)
    predict = partial(dendra, "predict", "--threads", 1, model)
    one_thread = pyarrow.csv.ReadOptions(use_threads=False)
    actions = {
        "`predict`, one row": partial(predict, one),
        "`predict`, a million rows": partial(predict, million),
        "pyarrow, only reading those rows": partial(pyarrow.csv.read_csv, million, one_thread),
        "`predict --device sim`, 4,000 rows": partial(predict, LETTER_TEST, "--device", "sim"),
        "`info`": partial(dendra, "info", model),
        "`plot` to PNG, 4,000 rows": partial(
            dendra, "plot", model, LETTER_TEST, "-o", WORK / "timed.png"
        ),
    }
    times = ([name, duration(seconds)] for name, seconds in race(actions).items())
    print_table("Commands on Letter with 8,192 pairs", ["Command", "CPU time"], times)
