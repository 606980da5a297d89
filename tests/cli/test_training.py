"""What the default trainers achieve, through the program."""

import csv
import io
import json
import re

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


def write(path, values, labels, **extra):
    header = [*(f"x{i}" for i in range(values.shape[1])), *extra, "class"]
    cells = zip(values.round(4).tolist(), *extra.values(), labels, strict=True)
    with path.open("w", newline="") as out:
        csv.writer(out).writerows([header, *([*row, *rest] for row, *rest in cells)])
    return path


def info(dendra, model):
    return json.loads(dendra("info", model, "--json").stdout)


@pytest.fixture
def fit(dendra, tmp_path):
    """Trains on arrays, and gives the model's path and what the program said."""

    def run(values, labels, *options, **extra):
        table, model = write(tmp_path / "train.csv", values, labels, **extra), tmp_path / "m.json"
        return model, dendra("train", table, "-o", model, "--threads", 1, *options).stderr

    return run


def uniform(rows, columns, seed):
    return np.random.default_rng(seed).random((rows, columns))


def by_rules(x):
    first, second = (x[:, 0] > 0.63) & (x[:, 1] < 0.41), (x[:, 2] > 0.77) & (x[:, 3] > 0.2)
    return np.where(first, "a", np.where(second | (x[:, 1] > 0.9), "b", "c"))


@pytest.mark.parametrize(("options", "least"), [((), 0.962), (("--method", "lattice"), 0.925)])
def test_letter_is_learnt_and_fills_the_array(dendra, trained, data, options, least):
    model = trained("letter", "--pairs", 8192, *options)
    right, rejected = shares(dendra, model, data / "letter_test.csv")
    assert right >= least
    assert 0.001 <= rejected <= 0.009  # 0.5%, give or take the luck of 1,333 held-out rows
    assert 0.97 * 8192 <= info(dendra, model)["pairs"] <= 8192


def test_probabilities_are_as_sure_as_the_answers_are_right(dendra, trained, data):
    model, table = trained("letter", "--pairs", 8192), data / "letter_test.csv"
    lines = dendra("predict", model, table, "--scores").stdout.splitlines()[1:]
    scores = np.array([line.split(",")[3:] for line in lines], dtype=float)
    logits = (scores - scores.max(axis=1)[:, None]) * json.loads(model.read_text())["softmax_scale"]
    sureness = np.mean(1 / np.exp(logits).sum(axis=1))
    assert sureness == pytest.approx(shares(dendra, model, table)[0], abs=0.01)


def test_rate_and_accuracy_come_from_rows_that_were_not_learnt(dendra, data, tmp_path):
    """So few rows are learnt by heart, and would promise far too much."""
    lines = (data / "letter_train.csv").read_text().splitlines(keepends=True)
    model = tmp_path / "model.json"
    options = ("--reject", 0.05, "--pairs", 4096, "--epochs", 100)
    said = dendra("train", "-", "-o", model, *options, input="".join(lines[:2001])).stderr
    right, rejected = shares(dendra, model, data / "letter_test.csv")
    assert 0.035 <= rejected <= 0.065
    promised = float(re.search(r"held-out accuracy (.*)%", said)[1]) / 100
    assert promised == pytest.approx(right, abs=0.03)


def test_sharp_rules_get_step_votes_and_name_their_columns(dendra, fit, tmp_path):
    known, fresh = uniform(3000, 6, 1), uniform(3000, 6, 2)
    model, _ = fit(known, by_rules(known))
    right, rejected = shares(dendra, model, write(tmp_path / "new.csv", fresh, by_rules(fresh)))
    assert right >= 0.99
    assert rejected <= 0.01
    about = info(dendra, model)
    assert about["step_votes"] > 0
    assert about["pairs"] < 4096
    assert sum(about["importances"]) == pytest.approx(1)
    assert min(about["importances"][:4]) > 5 * max(about["importances"][4:])


@pytest.mark.parametrize("size", [("--board", "hx8k"), ("--board", "icebreaker"), ("--pairs", 700)])
def test_step_votes_keep_to_a_given_size(dendra, fit, size):
    """Training fails if the model does not fit its board in one pass."""
    known = uniform(800, 12, 1)
    about = info(dendra, fit(known, by_rules(known), "--epochs", 20, *size)[0])
    assert about["step_votes"] > 0
    assert size[0] == "--board" or about["pairs"] <= size[1]


def test_rejection_off_rejects_nothing_and_costs_no_accuracy(dendra, fit, tmp_path):
    known, fresh = uniform(400, 4, 1), uniform(500, 4, 2)
    table = write(tmp_path / "new.csv", fresh, by_rules(fresh))
    usual = shares(dendra, fit(known, by_rules(known))[0], table)
    assert shares(dendra, fit(known, by_rules(known), "--reject", "off")[0], table) == (usual[0], 0)


def test_interleaved_classes_get_the_sharp_recipe(dendra, fit, tmp_path):
    def spirals(turns):
        arm = np.column_stack([np.sin(turns), np.cos(turns)]) * (21 - turns)[:, None]
        return np.vstack([arm, -arm]), ["a"] * len(arm) + ["b"] * len(arm)

    turns = np.linspace(0, 19, 100)
    table = write(tmp_path / "new.csv", *spirals(turns[1:] - 0.1))
    assert shares(dendra, fit(*spirals(turns))[0], table)[0] >= 0.9


def test_a_number_with_a_slope_and_a_jump_is_learnt(dendra, fit, tmp_path):
    def target(x):
        return 100 + 10 * x[:, 0] * x[:, 1] + 8 * (x[:, 2] > 0.7)

    known, fresh = uniform(600, 4, 1), uniform(600, 4, 2)
    model, said = fit(known, target(known), "--target", "class")
    table = write(tmp_path / "new.csv", fresh, target(fresh))
    assert json.loads(dendra("eval", model, table, "--json").stdout)["r2"] > 0.96
    assert 0.95 < float(re.search(r"held-out R² (.*),", said)[1]) < 1


@pytest.mark.parametrize("method", ["vote", "lattice"])
def test_weights_and_balance_move_the_border_between_classes(dendra, fit, tmp_path, method):
    """The classes are normal about 0 and 2, so for equal shares the border is at 1."""
    random = np.random.default_rng(0)
    labels = np.where(np.arange(1000) % 10, "usual", "rare")
    values = random.normal(2.0 * (labels == "rare"))[:, None]
    line = write(tmp_path / "line.csv", np.linspace(0, 3, 61)[:, None], ["usual"] * 61)

    def border(*options, **extra):
        model, _ = fit(values, labels, "--method", method, "--pairs", 64, *options, **extra)
        return 3 * shares(dendra, model, line)[0]

    usual = border()
    assert usual > 1.7
    assert border("--balance") < usual - 0.5
    assert border("--weight", "w", w=np.where(labels == "rare", 9, 1)) < usual - 0.4


def test_one_class_ranks_a_long_tail_below_its_bulk(dendra, fit, tmp_path):
    random = np.random.default_rng(0)
    sizes = np.exp(random.normal(size=(1100, 1)) + random.normal(scale=0.2, size=(1100, 6)))
    model, _ = fit(sizes[:600], ["usual"] * 600)
    rows = answers(dendra, model, write(tmp_path / "new.csv", sizes[600:], ["usual"] * 500))
    scores = np.array([int(row["score"]) for row in rows])[np.argsort(sizes[600:, 0])]
    assert np.mean(scores[-40:, None] < scores[None, 100:300]) > 0.75
    assert np.mean([row["class"] == "" for row in rows]) <= 0.02


def test_many_words_that_tell_nothing_promise_nothing(fit):
    random = np.random.default_rng(0)
    words = [f"shop{word}" for word in random.integers(300, size=1200)]
    _, said = fit(uniform(1200, 1, 1), random.choice(["a", "b"], 1200), "--pairs", 256, shop=words)
    assert float(re.search(r"held-out accuracy (.*)%", said)[1]) < 56


def test_a_few_telling_features_are_found_among_thousands(dendra, fit, tmp_path):
    def wide(seed):
        values = np.random.default_rng(seed).normal(size=(60, 1500))
        values[::2, -30:] += 3
        return values, ["a", "b"] * 30

    model, _ = fit(*wide(1), "--pairs", 1024)
    assert shares(dendra, model, write(tmp_path / "new.csv", *wide(2)))[0] >= 0.95


def test_a_class_of_three_rows_among_50000_is_learnt(dendra, fit, tmp_path):
    random = np.random.default_rng(0)
    common = random.normal(size=(50_000, 6))
    rare = random.normal(scale=0.2, size=(3, 6)) + np.array([2, -2, 2, -2, 0, 0])
    labels = [*np.where(common[:, 0] > 0, "right", "left"), *["rare"] * 3]
    model, _ = fit(np.vstack([common, rare]), labels, "--pairs", 512, "--epochs", 10)
    assert shares(dendra, model, write(tmp_path / "rare.csv", rare, labels[-3:])) == (1, 0)
    assert shares(dendra, model, tmp_path / "train.csv")[0] > 0.98


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("labels", ["nyyn", "nnny"])
def test_a_truth_table_of_four_rows_is_learnt(dendra, fit, tmp_path, labels, seed):
    model, _ = fit(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), labels, "--seed", seed)
    assert shares(dendra, model, tmp_path / "train.csv") == (1, 0)
