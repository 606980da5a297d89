"""What the default trainers achieve, through the program."""

import csv
import io
import json

import numpy as np
import pytest


def answers(dendra, model, table):
    return list(csv.DictReader(io.StringIO(dendra("predict", model, table).stdout)))


def shares(dendra, model, table):
    """Of the rows whose nearest class is right, and of those rejected."""
    labels = [row["class"] for row in csv.DictReader(table.read_text().splitlines())]
    rows = answers(dendra, model, table)
    right = [row["nearest"] == label for row, label in zip(rows, labels, strict=True)]
    return np.mean(right), np.mean([row["class"] == "" for row in rows])


def write(path, values, labels):
    header = [*(f"x{i}" for i in range(values.shape[1])), "class"]
    rows = ([*row, label] for row, label in zip(values.round(4).tolist(), labels, strict=True))
    with path.open("w", newline="") as out:
        csv.writer(out).writerows([header, *rows])
    return path


@pytest.mark.parametrize(("options", "least"), [((), 0.96), (("--method", "lattice"), 0.93)])
def test_letter_is_learnt_and_fills_the_array(dendra, trained, data, options, least):
    model = trained("letter", "--pairs", 8192, *options)
    right, rejected = shares(dendra, model, data / "letter_test.csv")
    assert right >= least
    assert rejected <= 0.02
    assert 0.97 * 8192 <= json.loads(dendra("info", model, "--json").stdout)["pairs"] <= 8192


def test_a_class_of_three_rows_among_50000_is_learnt(dendra, tmp_path):
    random = np.random.default_rng(0)
    common = random.normal(size=(50_000, 6))
    rare = random.normal(scale=0.2, size=(3, 6)) + np.array([2, -2, 2, -2, 0, 0])
    labels = [*np.where(common[:, 0] > 0, "right", "left"), *["rare"] * 3]
    table = write(tmp_path / "all.csv", np.vstack([common, rare]), labels)
    dendra("train", table, "-o", tmp_path / "model.json", "--pairs", 512, "--epochs", 10)
    rare_table = write(tmp_path / "rare.csv", rare, labels[-3:])
    assert shares(dendra, tmp_path / "model.json", rare_table) == (1, 0)
    assert shares(dendra, tmp_path / "model.json", table)[0] > 0.98


@pytest.mark.parametrize("labels", ["nyyn", "nnny"])
def test_a_truth_table_of_four_rows_is_learnt(dendra, tmp_path, labels):
    table = write(tmp_path / "truth.csv", np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), labels)
    dendra("train", table, "-o", tmp_path / "model.json")
    assert shares(dendra, tmp_path / "model.json", table) == (1, 0)
