"""Every trainer and device, through each interface, on generated tables of several sizes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from dendra import DendraClassifier
from measure import (
    MILLION,
    WORK,
    best_seconds,
    dendra,
    dendra_bench,
    duration,
    generated,
    print_table,
    resized,
    trained,
)

METHODS = ("vote", "lattice", "elimination", "merging", "tree", "tree-polished")
NARROW, WIDE = 8, 400
MOST_ROWS = {NARROW: MILLION, WIDE: 50_000}
PATIENCE = 0.2


def measure_trainers() -> Iterator[list[str]]:
    tables = [resized(generated(width), rows) for width in MOST_ROWS for rows in (1000, 10_000)]
    for method in METHODS:
        train = partial(dendra, "train", "-o", WORK / "timed.json", "--method", method)
        yield [method, *(duration(best_seconds(partial(train, t), PATIENCE)) for t in tables)]


def measure_device(model: Path, width: int, device: str) -> list[str]:
    table = generated(width)
    counts = (1, 1000, MOST_ROWS[width]) if device == "cpu" else (1, 1000)
    classifier = DendraClassifier.load(model, device=device)
    frame = pd.read_csv(table).iloc[:, :-1].astype(np.float32)
    by_command, by_python = [], []
    for count in counts:
        command = partial(dendra, "predict", model, resized(table, count), "--device", device)
        by_command.append(duration(best_seconds(command, PATIENCE)))
        rows = frame.iloc[np.arange(count) % len(frame)]
        by_python.append(duration(best_seconds(partial(classifier.predict, rows), PATIENCE)))
    from_c = dendra_bench(model, resized(table, 1000), "--device", device)
    by_c = f"{duration(from_c['row_seconds'])}; {from_c['rows_per_second']:,.0f} rows/s"
    return [" / ".join(by_command), " / ".join(by_python), by_c]


def measure_devices() -> Iterator[list[object]]:
    for width in MOST_ROWS:
        for method in ("vote", "tree-polished"):
            model = trained(resized(generated(width), 1000), "--method", method)
            for device in ("cpu", "ref", "sim"):
                yield [width, method, device, *measure_device(model, width, device)]


def run() -> None:
    sizes = [f"{rows} rows of {width}" for width in MOST_ROWS for rows in ("1,000", "10,000")]
    print_table("Training, every core", ["Method", *sizes], measure_trainers())
    columns = ["Features", "Method", "Device", "`dendra predict`", "Python, from a frame", "C"]
    title = "Classifying 1 / 1,000 / a million rows (50,000 wide ones), every core"
    print_table(title, columns, measure_devices())
