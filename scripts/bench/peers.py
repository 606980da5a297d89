"""Accuracy against speed from Python: dendra and its fastest peers, each at several sizes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import mlps
import numpy as np
from catboost import CatBoostClassifier
from dendra import DendraClassifier
from frontier import DENDRA, Result, draw_frontiers, frontier
from measure import PROGRAM, WORK, Array, duration, figure, print_table, race
from mlp16 import in_c
from mlp_onnx import in_onnx_runtime
from tables import BATCH_ROWS, Predictor, Table, kept, tables

PEERS = ONNX, C_MLP, CATBOOST = "ONNX Runtime MLP", "16-bit C MLP", "CatBoost"
PAIRS = (256, 512, 1024, 2048, 4096, 8192, 16384)
LUTS = (150, 400, 800, 2000, 4200, 10000)
ROUNDS = (25, 50, 100, 200)


@dataclass(frozen=True)
class Entrant:
    family: str
    size: str
    predict: Predictor


@kept  # type: ignore[untyped-decorator]
def fit_dendra(values: Array, labels: Array, size: dict[str, int], _build: float) -> Any:
    return DendraClassifier(**size).fit(values, labels).set_params(n_jobs=1)  # type: ignore[arg-type]


def dendra_entrants(table: Table) -> Iterator[Entrant]:
    """Sizes that are far too small for the classes, or too large for the rows, are left out."""
    least, most = 40 * (table.labels.max() + 1), 2 * len(table.labels)
    sizes = [{"pairs": pairs} for pairs in PAIRS if least <= pairs <= most]
    sizes += [{"luts": luts} for luts in LUTS if least <= 2 * luts <= most]
    for size in [{}, *sizes]:
        model = fit_dendra(table.values, table.labels, size, PROGRAM.stat().st_mtime)
        name = "".join(f"{count:,} {unit}" for unit, count in size.items()).replace("luts", "LUTs")
        yield Entrant(DENDRA, name or "default", model.predict)


@kept  # type: ignore[untyped-decorator]
def fit_catboost(values: Array, labels: Array) -> Any:
    """Deep trees for a long table, and shallow ones on a part of the columns for a wide one."""
    settings: dict[str, Any] = {"depth": 6, "learning_rate": 0.2, "border_count": 32}
    if len(values) > 10_000:
        settings |= {"depth": 8, "learning_rate": 0.4, "l2_leaf_reg": 0.5, "bootstrap_type": "No"}
    if values.shape[1] > 100:
        settings |= {"depth": 4, "rsm": 0.3, "border_count": 16}
    model = CatBoostClassifier(max(ROUNDS), verbose=0, allow_writing_files=False, **settings)
    return model.fit(values, labels)


def predict_catboost(model: Any, rows: Array) -> Array:
    """CatBoost is faster by columns, even with the copy."""
    scores = model.predict(np.asfortranarray(rows), "RawFormulaVal", thread_count=1)
    return np.asarray(scores.argmax(1) if scores.ndim == 2 else scores > 0)


def peer_entrants(table: Table) -> Iterator[Entrant]:
    for size, net in mlps.networks(table):
        for family, runtime in (ONNX, in_onnx_runtime), (C_MLP, in_c):
            for kind, predict in runtime(net, table.values).items():
                yield Entrant(family, f"{size}, {kind}", predict)
    for rounds in ROUNDS:
        model = fit_catboost(table.values, table.labels).copy()
        model.shrink(rounds)
        yield Entrant(CATBOOST, f"{rounds} rounds", partial(predict_catboost, model))


def measure(table: Table) -> list[Result]:
    entrants, batch = [*dendra_entrants(table), *peer_entrants(table)], table.batch
    seconds = race(
        {
            (entrant, count): partial(entrant.predict, batch[:count])
            for count in (BATCH_ROWS, 1)
            for entrant in entrants
        }
    )
    return [
        Result(
            each.family,
            each.size,
            table.accuracy(each.predict),
            BATCH_ROWS / seconds[each, BATCH_ROWS],
            seconds[each, 1],
        )
        for each in entrants
    ]


def fastest(results: list[Result], family: str, bar: float) -> Result | None:
    good = (each for each in results if each.family == family and each.accuracy >= bar)
    return max(good, key=lambda each: each.rate, default=None)


def describe(result: Result) -> str:
    return f"{result.size}: {100 * result.accuracy:.1f}%, {figure(result.rate / 1e6)} M"


def duels(table: Table, results: list[Result]) -> Iterator[list[str]]:
    """Each side's fastest model that is within one standard error of the peer's best."""
    for family in PEERS:
        top = max((each.accuracy for each in results if each.family == family), default=0)
        bar = top - table.standard_error(top)
        ours, theirs = fastest(results, DENDRA, bar), fastest(results, family, bar)
        if theirs:
            lead = [describe(ours), figure(ours.rate / theirs.rate)] if ours else ["none", "-"]
            yield [table.name, family, describe(theirs), *lead]


def run(folder: str) -> None:
    frontiers = {}
    summary: list[list[str]] = []
    for table in tables(folder):
        results = frontiers[table.name] = measure(table)
        summary += duels(table, results)
        rows = (
            [r.family, r.size, f"{100 * r.accuracy:.1f}", figure(r.rate / 1e6), duration(r.alone)]
            for family in (DENDRA, *PEERS)
            for r in frontier(results, family)
        )
        print_table(table.name, ["Runtime", "Size", "Right, %", "M rows/s", "One row"], rows)
    columns = ["Table", "Peer", "Its model: right, rows/s", "dendra's", "Times as fast"]
    print_table("At equal accuracy", columns, summary)
    draw_frontiers(frontiers, WORK / "speed.png")
    print(f"\nThe plot is {WORK / 'speed.png'}.")
