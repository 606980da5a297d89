"""Reproduces the morphological perceptron paper: perceptron.py OUT_DIR [DATA_DIR]"""

import json
import sys
import time
from pathlib import Path

import open_surface
from report import TEST_DATA, Report, csv_rows, dendra, dendra_json

DEVICES = ("ref", "cpu", "sim")
EXAMPLES = {
    "interval": ("Example 1", "[a, b]"),
    "point-interval-ray": ("Example 2", "{a}, [b, c] and [d, inf)"),
    "xor": ("Example 3", "XOR, with no hidden layer"),
    "fuzzy": ("Fig. 13", "a ramp, alpha wide"),
    "two-input-neurons": ("Fig. 15a", "[a, b], by two inputs"),
    "hidden-neuron": ("Fig. 15b", "[a, b], by a hidden neuron"),
}
MEMBERSHIP_TOLERANCE = 0.05
MOST_SPIRAL_DENDRITES = 81
LEAST_MERGING_ACCURACY = {"letter": 0.89, "satellite": 0.885}
TABLES = ("spirals", "two_spirals", "iris", "satellite", "letter")


def is_right(expected: dict[str, str], answer: dict[str, str]) -> bool:
    if "membership" in expected:
        error = float(answer["score:M"]) - float(expected["membership"])
        if abs(error) > MEMBERSHIP_TOLERANCE:
            return False
    return answer["class"] == expected["class"]


def typed_examples(report: Report, out: Path) -> None:
    for name, (example, claim) in EXAMPLES.items():
        model, table = (TEST_DATA / f"cases/{name}.{kind}" for kind in ("json", "csv"))
        expected = csv_rows(table.read_text())
        answers = [csv_rows(dendra("predict", model, table, "--fuzzy", "-d", d)) for d in DEVICES]
        right = sum(
            all(is_right(row, answer) for answer in others)
            for row, *others in zip(expected, *answers, strict=True)
        )
        ours = f"{right} of {len(expected)} inputs on {', '.join(DEVICES)}"
        report.add(example, claim, ours, right == len(expected))
        shading = ["--fuzzy"] if name == "fuzzy" else []
        dendra("plot", model, "-o", out / f"{name}.png", "--title", f"{example}: {claim}", *shading)


def train(table: Path, method: str, out: Path) -> Path:
    model = out / f"{table.stem.removesuffix('_train')}-{method}.json"
    dendra("train", table, "-o", model, "--method", method)
    return model


def spirals(report: Report, out: Path) -> None:
    table = TEST_DATA / "spirals_train.csv"
    model = train(table, "merging", out)
    dendrites = dendra_json("info", model)["dendrites"]
    accuracy = dendra_json("eval", model, TEST_DATA / "spirals_test.csv")["accuracy"]
    report.add("Example 4: test rows", "100%", f"{accuracy:.0%}", accuracy == 1)
    few = dendrites <= MOST_SPIRAL_DENDRITES
    report.add("Example 4: dendrites", "163", f"{dendrites}, for both classes", few)
    title = f"Two spirals, learnt in one epoch by {dendrites} dendrites"
    dendra("plot", model, table, "-o", out / "spirals.png", "--title", title)


def twenty_points(report: Report, out: Path) -> None:
    table = TEST_DATA / "twenty_train.csv"
    for method, figure, most in (("merging", "Fig. 10", 20), ("elimination", "Fig. 11", 4)):
        model = train(table, method, out)
        dendrites = len(json.loads(model.read_text())["neurons"][0]["dendrites"])
        recall = dendra_json("eval", model, table)["accuracy"]
        report.add(
            f"Example 5: {method}",
            f"100%, {most} dendrites for C1",
            f"{recall:.0%}, {dendrites} dendrites for C1",
            recall == 1 and dendrites <= most,
        )
        picture, title = model.with_suffix(".png"), f"{figure}: {method}, the region of C1"
        dendra("plot", model, table, "-o", picture, "--class", "C1", "--title", title)
    merged = out / "twenty-merging.json"
    perceptron, ours = open_surface.compare(merged, table, out / "open-and-closed.png")
    report.add("Fig. 12: perceptron", "open", f"accepts {perceptron:.0%} of far points")
    report.add("Fig. 12: dendrites", "closed", f"accept {ours:.0%} of far points", ours == 0)


def measure_trainer(report: Report, folder: Path, name: str, method: str, out: Path) -> None:
    table = folder / f"{name}_train.csv"
    start = time.perf_counter()
    model = train(table, method, out)
    seconds = time.perf_counter() - start
    recall = dendra_json("eval", model, table)["accuracy"]
    test = dendra_json("eval", model, folder / f"{name}_test.csv")
    least = LEAST_MERGING_ACCURACY.get(name, 0) if method == "merging" else 0
    report.add(
        f"{name}, {method}",
        "recall 100%",
        f"recall {recall:.1%}; test {test['nearest_accuracy']:6.1%} nearest, "
        f"{test['accuracy']:6.1%} class; {dendra_json('info', model)['dendrites']:4} dendrites; "
        f"{seconds:.2f} s",
        recall == 1 and test["nearest_accuracy"] >= least,
    )


def tables(report: Report, folders: list[Path], out: Path) -> None:
    for name in TABLES:
        folder = next((f for f in folders if (f / f"{name}_train.csv").exists()), None)
        if not folder:
            report.add(name, "recall 100%", f"skipped: give DATA=DIR with {name}_train.csv")
            continue
        for method in ("merging", "elimination"):
            measure_trainer(report, folder, name, method, out)
    iris = (out / "iris-elimination.json", TEST_DATA / "iris_train.csv")
    view = "--x", "petal_length", "--y", "petal_width", "--at", "sepal_width=3"
    dendra("plot", *iris, *view, "-o", out / "iris-slice.png", "--title", "Iris, by elimination")


def main(out: Path, *data: Path) -> int:
    out.mkdir(parents=True, exist_ok=True)
    examples = Report("Ritter, Iancu and Urcid: Neurons, Dendrites, and Pattern Classification")
    typed_examples(examples, out)
    spirals(examples, out)
    twenty_points(examples, out)
    status = examples.finish()
    trainers = Report("The one-epoch trainers on tables")
    tables(trainers, [TEST_DATA, *data], out)
    return trainers.finish() or status


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
