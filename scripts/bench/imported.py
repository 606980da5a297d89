"""One XGBoost model a table, run by dendra, by oneDAL and by XGBoost itself."""

from functools import partial
from typing import Any

import numpy as np
import xgboost
from dendra import from_trees
from measure import Array, duration, figure, print_table, race
from tables import BATCH_ROWS, Table, kept, tables

try:
    import daal4py
except ImportError:  # it exists for x86 alone
    daal4py = None


@kept  # type: ignore[untyped-decorator]
def fit_xgboost(values: Array, labels: Array) -> Any:
    return xgboost.XGBClassifier().fit(values, labels).set_params(n_jobs=1)


def measure(table: Table) -> list[str]:
    trees, batch = fit_xgboost(table.values, table.labels), table.batch
    ours = from_trees(trees, table.values).set_params(n_jobs=1).predict
    runtimes = {"dendra": ours, "XGBoost": trees.predict}
    if daal4py:
        daal4py.daalinit(1)
        runtimes["oneDAL"] = daal4py.mb.convert_model(trees.get_booster()).predict
    seconds = race(
        {
            (name, count): partial(predict, batch[:count])
            for count in (BATCH_ROWS, 1)
            for name, predict in runtimes.items()
        }
    )
    rates = {name: BATCH_ROWS / seconds[name, BATCH_ROWS] for name in runtimes}
    cells = {n: f"{figure(rates[n] / 1e6)} M; {duration(seconds[n, 1])}" for n in runtimes}
    lead = rates.pop("dendra") / max(rates.values())
    agreement = np.mean(ours(table.test_values) == trees.predict(table.test_values))
    shown = [cells.get(name, "-") for name in ("dendra", "oneDAL", "XGBoost")]
    return [table.name, f"{100 * agreement:.1f}", *shown, figure(lead)]


def run(folder: str) -> None:
    columns = ["Table", "Same class, %", "dendra", "oneDAL", "XGBoost", "Times as fast"]
    print_table("A default XGBoost model: rows/s; one row", columns, map(measure, tables(folder)))
