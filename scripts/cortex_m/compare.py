"""Compares models exported as C with emlearn's forests, on a Cortex-M4 in QEMU.

Both tables have features of 16-bit integers, and then the class.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path

import cortex_m
import emlearn
from sklearn.ensemble import RandomForestClassifier

DENDRA = Path(__file__).resolve().parents[2] / "build/dendra"
TRAININGS = ["--luts 150", "--luts 300", "--pairs 1024"]
FOREST_SIZES = [10, 100]

Table = tuple[list[list[int]], list[str]]


def read(path: Path) -> Table:
    _, *lines = csv.reader(path.read_text().splitlines())
    return [list(map(int, line[:-1])) for line in lines], [line[-1] for line in lines]


def report(name: str, run: cortex_m.Run, classes: list[str], labels: list[str]) -> None:
    right = sum(classes[a & 0xFF] == label for a, label in zip(run.answers, labels, strict=True))
    figures = f"{100 * right / len(labels):.1f} | {run.flash / 1000:.3g} | {run.instructions:.0f}"
    print(f"| {name} | {figures} |", flush=True)


def measure_dendra(folder: Path, train: Path, test: Table, options: str) -> None:
    model = folder / "model.json"
    for command in (
        ["train", train, *options.split(), "-o", model],
        ["export", model, "--as", "c", "-o", folder],
    ):
        subprocess.run([DENDRA, *map(str, command)], check=True, capture_output=True)
    names = json.loads((folder / "names.json").read_text())
    with train.open() as file:
        columns = next(csv.reader(file))
    places = [columns.index(entry["name"]) for entry in names["row"]]
    run = cortex_m.run(folder, "cortex-m4", ([row[p] for p in places] for row in test[0]))
    report(f"dendra `{options}`", run, [each["name"] for each in names["classes"]], test[1])


def measure_forest(folder: Path, train: Table, test: Table, trees: int) -> None:
    forest = RandomForestClassifier(trees, random_state=0).fit(*train)
    emlearn.convert(forest, method="inline").save(file=str(folder / "forest.h"), name="forest")
    (folder / "dendra_model.h").write_text(f"""
        #include <stdint.h>
        #define DENDRA_MODEL_ROW_VALUES {len(test[0][0])}
        typedef int16_t dendra_model_value;
        uint32_t dendra_model_classify(const int16_t *row);
    """)
    (folder / "dendra_model.c").write_text("""
        #include "dendra_model.h"
        // Declared static first, so that only the code that gives a class is kept and counted.
        static int32_t forest_predict(const int16_t *, int32_t);
        static int forest_predict_proba(const int16_t *, int32_t, float *, int);
        #include "forest.h"
        void *memset(void *to, int byte, __SIZE_TYPE__ size) {
          while (size--) ((char *)to)[size] = byte;
          return to;
        }
        uint32_t dendra_model_classify(const int16_t *row) {
          return forest_predict(row, DENDRA_MODEL_ROW_VALUES);
        }
    """)
    run = cortex_m.run(folder, "cortex-m4", test[0])
    report(f"emlearn, {trees} trees", run, list(forest.classes_), test[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    arguments = parser.parse_args()
    train, test = read(arguments.train), read(arguments.test)
    print("| Classifier | Right, % | Flash, kB | Instructions a row |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for options in TRAININGS:
            measure_dendra(Path(folder), arguments.train, test, options)
        for trees in FOREST_SIZES:
            measure_forest(Path(folder), train, test, trees)


if __name__ == "__main__":
    main()
