"""The table that most tests use, and the program that they are compared with."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
QUICK = {"pairs": 64, "epochs": 20, "n_jobs": 1}
QUICK_OPTIONS = ("--pairs", 64, "--epochs", 20)
IRIS = pd.read_csv(DATA / "iris_train.csv")
FRAME, LABELS = IRIS.drop(columns="class"), IRIS["class"]
ROWS = np.ascontiguousarray(FRAME)


def program(*args, text=None):
    command = [ROOT / "build/dendra", *map(str, args)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def predicted(model, table, *options):
    text = program("predict", model, "-", *options, text=table.to_csv(index=False))
    return pd.read_csv(io.StringIO(text))
