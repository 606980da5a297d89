"""What the parts of the benchmark share: tables, clocks, the program and the printing."""

import json
import resource
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import make_classification

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/dendra"
WORK = ROOT / "build/bench"
LETTER_TRAIN = ROOT / "tests/data/letter_train.csv"
LETTER_TEST = ROOT / "tests/data/letter_test.csv"
MILLION = 1_000_000
ROUNDS = 5  # things that are compared take turns, so that a busy spell does not fall on one alone
TURN_SECONDS, LAP_SECONDS = 0.02, 0.001
Array = NDArray[Any]
Key = TypeVar("Key")


def cpu_seconds() -> float:
    """Of this process, and of the programs that it has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(actions: Mapping[Key, Callable[[], object]]) -> dict[Key, float]:
    """Each action's least CPU time for a call. They take turns, so all meet the same load."""
    best = dict.fromkeys(actions, float("inf"))
    for _ in range(ROUNDS):
        for name, action in actions.items():
            end = cpu_seconds() + TURN_SECONDS
            while (start := cpu_seconds()) < end:
                calls = max(int(LAP_SECONDS / best[name]), 1)
                for _ in range(calls):
                    action()
                best[name] = min(best[name], (cpu_seconds() - start) / calls)
    return best


def dendra(*arguments: object, keep_output: bool = False) -> str:
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    command = [str(PROGRAM), *map(str, arguments)]
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)
    return result.stdout


def dendra_bench(model: Path, rows: Path, *options: object) -> dict[str, float]:
    figures: dict[str, float] = json.loads(
        dendra("bench", model, rows, "--json", *options, keep_output=True)
    )
    return figures


def trained(table: Path, *options: object) -> Path:
    """A model is kept until the program is built again."""
    model = WORK / ("_".join(map(str, (table.stem, *options))) + ".json")
    if not model.exists() or model.stat().st_mtime < PROGRAM.stat().st_mtime:
        dendra("train", table, "-o", model, *options)
    return model


def read_table(path: Path) -> tuple[Array, Array]:
    frame = pd.read_csv(path)
    values = np.ascontiguousarray(frame.iloc[:, :-1], dtype=np.float32)
    return values, np.unique(frame.iloc[:, -1], return_inverse=True)[1]


@cache
def generated(features: int) -> Path:
    """2,000 rows of continuous values in six classes."""
    values, labels = make_classification(
        2000, features, n_informative=min(features - 2, 24), n_classes=6, random_state=0
    )
    frame = pd.DataFrame(values).add_prefix("x").assign(label=labels)
    path = WORK / f"generated{features}.csv"
    frame.to_csv(path, index=False, float_format="%.4f")
    return path


@cache
def resized(table: Path, count: int) -> Path:
    """The table's rows, cut short or repeated."""
    header, *rows = table.read_text().splitlines(keepends=True)
    path = WORK / f"{table.stem}_{count}.csv"
    with path.open("w") as out:
        out.write(header)
        for first in range(0, count, len(rows)):
            out.writelines(rows[: count - first])
    return path


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def processor_has(flag: str) -> bool:
    return flag in Path("/proc/cpuinfo").read_text().split()


def figure(value: float) -> str:
    """To three digits."""
    return f"{float(f'{value:.3g}'):,g}" if value >= 100 else f"{value:#.3g}"


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
