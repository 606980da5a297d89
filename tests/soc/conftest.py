import csv
import json
import sys
from pathlib import Path

import pytest
from soc import run

ROOT = Path(__file__).resolve().parents[2]
WINDOW = ("--window", 64, "--hop", 32)


class Models:
    """Runs the program in a folder that the tests share."""

    def __init__(self, folder):
        self.folder = folder

    def dendra(self, *arguments):
        return run(ROOT / "build/dendra", *arguments, cwd=self.folder)

    def train(self, name, table, *options):
        self.dendra("train", table, "-o", f"{name}.json", "--epochs", 20, *options)
        return self.folder / f"{name}.json"

    def export(self, model, name, *options):
        self.dendra("export", model, "-o", name, *options)
        return self.folder / name, json.loads((self.folder / name / "names.json").read_text())

    def write(self, name, rows):
        with (self.folder / name).open("w") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / name

    def answer_words(self, model, table, names):
        numbers = {each["name"]: each["number"] for each in names["classes"]}
        return [
            numbers[a["nearest"]] | int(a["score"]) % (1 << 23) << 8 | bool(a["class"]) << 31
            for a in csv.DictReader(self.dendra("predict", model, table).splitlines())
        ]

    def fan_rows(self, seed, recordings, samples):
        """An accelerometer's samples in mg, which an export takes as they are."""
        script = ROOT / "scripts/example_recordings.py"
        sizes = "--seed", seed, "--recordings", recordings, "--samples", samples
        rows = csv.DictReader(run(sys.executable, script, *sizes).splitlines())
        return [row | {axis: round(1000 * float(row[axis])) for axis in "xyz"} for row in rows]

    def train_fan(self, name, rows, *options):
        return self.train(name, self.write(f"{name}.csv", rows), *WINDOW, *options)


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    return Models(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def letter(models):
    """A small model, and a few of its test rows, one of them far out."""
    model = models.train("letter", ROOT / "tests/data/letter_train.csv", "--pairs", 416)
    rows = list(csv.DictReader((ROOT / "tests/data/letter_test.csv").read_text().splitlines()))[:24]
    rows[5][next(iter(rows[5]))] = 300
    values = [[int(cell) for cell in list(row.values())[:-1]] for row in rows]
    return model, models.write("letters.csv", rows), values
