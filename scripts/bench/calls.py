"""What one call from Python costs, for each form and size of its input."""

from functools import partial

import numpy as np
import pandas as pd
from dendra import DendraClassifier
from measure import LETTER_TEST, LETTER_TRAIN, MILLION, duration, print_table, race, read_table

COUNTS = (1, 32, 256, 1000, MILLION)


def run() -> None:
    values, labels = read_table(LETTER_TRAIN)
    model = DendraClassifier(pairs=8192).fit(values, labels).set_params(n_jobs=1)
    default = DendraClassifier().fit(values, labels).set_params(n_jobs=1)
    floats = np.resize(read_table(LETTER_TEST)[0], (MILLION, values.shape[1]))
    forms = {
        "`predict`, float32": (model.predict, floats),
        "`predict`, float64": (model.predict, floats.astype(np.float64)),
        "`predict`, int64": (model.predict, floats.astype(np.int64)),
        "`predict`, a pandas frame": (model.predict, pd.DataFrame(floats)),
        "`predict_proba`, float32": (model.predict_proba, floats),
        "`predict`, the default model": (default.predict, floats),
        "`predict_proba`, the default model": (default.predict_proba, floats),
    }
    seconds = race(
        {
            (name, count): partial(call, rows[:count])
            for name, (call, rows) in forms.items()
            for count in COUNTS
        }
    )
    times = ([name, *(duration(seconds[name, count]) for count in COUNTS)] for name in forms)
    columns = ["Call", "1 row", *(f"{count:,}" for count in COUNTS[1:])]
    print_table("One call from Python, on Letter with 8,192 pairs", columns, times)
