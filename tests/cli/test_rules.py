"""The rules trainer, through the program."""

import csv
import io
import json
import re

import numpy as np
import pytest


def write(path, columns):
    with path.open("w", newline="") as out:
        csv.writer(out).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def numbers(values):
    return {f"x{i}": column for i, column in enumerate(values.round(3).T)}


@pytest.fixture
def rules(dendra, tmp_path):
    """Trains briefly on some columns, and gives the model's path."""

    def train(columns, *options, name="model"):
        model = tmp_path / f"{name}.json"
        table = write(tmp_path / "train.csv", columns)
        quick = ("--method", "rules", "--epochs", 24, "--threads", 1)
        dendra("train", table, "-o", model, *quick, *options)
        return model

    return train


@pytest.fixture
def predict(dendra, tmp_path):
    def run(model, columns, field="nearest"):
        text = dendra("predict", model, write(tmp_path / "rows.csv", columns)).stdout
        return np.array([row[field] for row in csv.DictReader(io.StringIO(text))])

    return run


def blobs(seed, rows, classes=4):
    """Overlapping classes in five columns, and a sixth of noise."""
    random = np.random.default_rng(seed)
    centres = np.random.default_rng(0).normal(scale=1.6, size=(classes, 6)) * [1, 1, 1, 1, 1, 0]
    labels = np.arange(rows) % classes
    return {**numbers(centres[labels] + random.normal(size=(rows, 6))), "class": labels.astype(str)}


def test_the_logic_fills_its_budget_and_learns(dendra, rules, predict, tmp_path):
    model = rules(blobs(1, 600), "--luts", 200)
    report = dendra("export", model, "--as", "logic", "--input", "codes", "-o", tmp_path / "logic")
    assert 176 <= int(re.search(r"(\d+) LUT4", report.stderr)[1]) <= 200

    test = blobs(2, 2000)
    assert np.mean(predict(model, test) == test["class"]) > 0.88
    assert np.mean(predict(model, test, "class") == "") <= 0.005
    features = json.loads(model.read_text())["features"]
    assert max(feature["first_code"] + len(feature["cuts"]) for feature in features) <= 15
    importances = [feature.get("importance", 0) for feature in features]
    assert sum(importances) == pytest.approx(1)
    assert importances[5] < 0.06


def test_threads_do_not_change_the_model_but_the_seed_does(rules):
    table = blobs(1, 90)
    first = rules(table).read_text()
    assert rules(table, "--threads", 3).read_text() == first
    assert rules(table, "--seed", 2).read_text() != first


def test_pairs_are_a_budget_too(dendra, rules):
    model = rules(blobs(1, 90), "--pairs", 60)
    assert 45 <= json.loads(dendra("info", model, "--json").stdout)["pairs"] <= 60


def test_words_and_gaps_are_learnt_from(rules, predict):
    random = np.random.default_rng(1)
    word = random.choice(["ant", "bee", "cat", "dog"], 300)
    gap = random.random(300) < 0.4
    size = np.where(gap, "", random.random(300).round(3).astype(str))
    labels = np.where(gap, "gap", np.where(np.isin(word, ["ant", "dog"]), "walks", "other"))
    table = {"word": word, "size": size, "class": labels}
    model = rules(table)
    assert np.all(predict(model, table, "class") == labels)
    unusual = {"word": ["ant", "elk", "ant"], "size": [-0.2, 0.5, 1e6]}
    assert list(predict(model, unusual)[::2]) == ["walks", "walks"]
    assert list(predict(model, unusual, "class")[1:]) == ["", ""]


def test_one_class_rejects_rows_that_break_its_pattern(rules, predict):
    random = np.random.default_rng(1)
    line = random.uniform(-1, 1, (1000, 1)) + random.normal(scale=0.05, size=(1000, 2))
    model = rules({**numbers(line[:500]), "class": ["usual"] * 500})
    assert np.mean(predict(model, numbers(line[500:]), "class") == "") <= 0.02
    odd = np.array([[0.7, -0.7], [-0.7, 0.7], [1.7, 0.0]])
    assert list(predict(model, numbers(odd), "class")) == ["", "", ""]


def test_with_reject_off_two_classes_share_one_sum_and_every_row_has_a_class(rules, predict):
    model = rules(blobs(1, 90, classes=2), "--reject", "off")
    first, second = json.loads(model.read_text())["neurons"]
    assert not first["dendrites"]
    assert second["dendrites"]
    far = numbers(np.random.default_rng(1).normal(scale=30, size=(300, 6)))
    assert set(predict(model, far, "class")) == {"0", "1"}


def test_weights_and_balance_favour_a_rare_class(rules, predict):
    random = np.random.default_rng(1)
    rare = np.arange(200) % 10 == 0
    table = {"x": (random.normal(size=200) + rare).round(3), "class": np.where(rare, "r", "c")}
    weighed = {"count": np.where(rare, 9, 1), **table}
    probe = {"x": [-1, 1.1]}
    assert list(predict(rules(table), probe)) == ["c", "c"]
    assert list(predict(rules(table, "--balance"), probe)) == ["c", "r"]
    assert list(predict(rules(weighed, "--weight", "count"), probe)) == ["c", "r"]


def test_the_telling_column_is_found_among_600(rules, predict):
    values = np.random.default_rng(1).integers(2, size=(60, 600))
    table = {**numbers(values), "class": values[:, 590].astype(str)}
    assert np.all(predict(rules(table, "--luts", 24), table) == table["class"])


@pytest.mark.parametrize(
    ("table", "nearest"),
    [
        ({"x": [1], "class": ["a"]}, "a"),
        ({"x": [3, 3, 3], "class": ["a", "b", "b"]}, "bbb"),
        ({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "class": list("nyyn")}, "nyyn"),
    ],
)
def test_tiny_tables_are_learnt(rules, predict, table, nearest):
    assert "".join(predict(rules(table), table, "class")) == nearest


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--luts", 29), "need at least 30 LUTs"),
        (("--luts", 200001), "at most 200000 LUTs"),
        (("--method", "rules", "--board", "hx8k"), "not by a board"),
        (("--method", "rules", "--target", "petal_width"), "learns classes, not numbers"),
    ],
)
def test_what_it_cannot_do_is_refused_by_name(dendra, data, tmp_path, options, message):
    model = tmp_path / "model.json"
    result = dendra("train", data / "iris_train.csv", "-o", model, *options, status=1)
    assert message in result.stderr
    assert not model.exists()
