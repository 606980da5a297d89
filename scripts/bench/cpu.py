"""The CPU device through the C interface, beside the plain vector loop."""

import json
import subprocess
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from measure import (
    LETTER_TEST,
    LETTER_TRAIN,
    ROUNDS,
    WORK,
    dendra_bench,
    duration,
    generated,
    print_table,
    read_table,
    trained,
)


def without_levels(model: Path) -> Path:
    document = json.loads(model.read_text())
    for feature in document["features"]:
        feature.pop("levels", None)
    plain = WORK / "plain.json"
    plain.write_text(json.dumps(document))
    return plain


def measure_model(name: str, model: Path, rows: Path) -> list[str]:
    ways = (("--threads", 1, "--codes"), ("--threads", 1), ("--threads", 2))
    rounds = [[dendra_bench(model, rows, *way) for way in ways] for _ in range(ROUNDS)]
    codes, floats, both = (
        max(runs, key=itemgetter("rows_per_second")) for runs in zip(*rounds, strict=True)
    )
    encoding = 1 / floats["rows_per_second"] - 1 / codes["rows_per_second"]
    return [
        name,
        f"{codes['synapses_per_second'] / 1e9:.0f}",
        f"{floats['synapses_per_second'] / 1e9:.0f}",
        f"{floats['rows_per_second']:,.0f}",
        f"{encoding * 1e9 / read_table(rows)[0].shape[1]:.1f} ns",
        f"{both['rows_per_second'] / floats['rows_per_second']:.2f}x",
        duration(floats["row_seconds"]),
    ]


def measure_models() -> Iterator[list[str]]:
    letter = trained(LETTER_TRAIN, "--pairs", 8192)
    yield measure_model("Letter", letter, LETTER_TEST)
    yield measure_model("Letter, `levels` removed", without_levels(letter), LETTER_TEST)
    for features in (8, 64, 400):
        table = generated(features)
        yield measure_model(f"{features} features", trained(table, "--pairs", 8192), table)


def run() -> None:
    columns = ["Table", "G synapses/s, codes", "G synapses/s, floats", "Rows/s, floats"]
    columns += ["Encoding a feature", "Two threads", "One row"]
    print_table("The CPU device at 8,192 pairs", columns, measure_models())
    if (WORK / "cpu_loop").exists():
        loop = float(subprocess.check_output(WORK / "cpu_loop"))
        print(f"\nThe plain AVX2 loop: {loop / 1e9:.0f} G synapses/s.")
