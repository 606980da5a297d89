"""The trainers `merging` and `elimination`, against the paper's results."""

import csv
import json
import math

import pytest

METHODS = ["merging", "elimination"]
DEVICES = ["ref", "cpu", "sim"]


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def assert_recall(dendra, model, table, device):
    """Every row fires its own class and no other."""
    answers = rows_of(dendra("predict", model, "-", "--scores", "-d", device, input=table).stdout)
    for row, answer in zip(rows_of(table), answers, strict=True):
        firing = [key for key, score in answer.items() if ":" in key and score[0] != "-"]
        assert (answer["class"], firing) == (row["class"], ["score:" + row["class"]]), row


@pytest.fixture
def train(dendra, tmp_path):
    def run(table, method, *options):
        model = tmp_path / "model.json"
        notes = dendra("train", "-", "-o", model, "--method", method, *options, input=table).stderr
        return model, notes

    return run


def classes_of(dendra, model, table):
    return [row["class"] for row in rows_of(dendra("predict", model, "-", input=table).stdout)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["spirals", "iris", "twenty", "letter"])
def test_training_rows_are_recalled(dendra, data, trained, name, method, device):
    lines = (data / f"{name}_train.csv").read_text().splitlines(keepends=True)
    table = "".join(lines if device == "cpu" else lines[:200])
    assert_recall(dendra, trained(name, "--method", method), table, device)


@pytest.mark.parametrize("method", METHODS)
def test_wielands_spirals_are_recalled(dendra, train, method):
    table = "x,y,class\n"
    for i in range(97):
        angle, radius = i * math.pi / 16, (104 - i) / 16
        for side in (1, -1):
            table += (
                f"{side * radius * math.cos(angle)},{side * radius * math.sin(angle)},s{side}\n"
            )
    model, _ = train(table, method)
    for device in DEVICES:
        assert_recall(dendra, model, table, device)


@pytest.mark.parametrize("device", DEVICES)
def test_merging_follows_the_spirals_with_few_dendrites(dendra, data, trained, device):
    model = trained("spirals", "--method", "merging")
    assert json.loads(dendra("info", model, "--json").stdout)["dendrites"] <= 81
    assert_recall(dendra, model, (data / "spirals_test.csv").read_text(), device)


def test_elimination_needs_four_dendrites_for_twenty_points(trained):
    neurons = json.loads(trained("twenty", "--method", "elimination").read_text())["neurons"]
    responses = [dendrite.get("response", 1) for dendrite in neurons[0]["dendrites"]]
    assert responses == [1, -1, -1, -1][: len(responses)]


def test_merging_learns_letter(dendra, data, trained):
    model = trained("letter", "--method", "merging")
    result = json.loads(dendra("eval", model, data / "letter_test.csv", "--json").stdout)
    assert result["nearest_accuracy"] >= 0.89


@pytest.mark.parametrize("method", METHODS)
def test_boundaries_lie_midway_and_surfaces_are_closed(dendra, train, method):
    model, _ = train("x,class\n0,a\n1,a\n3,b\n4,b\n18,c\n20,c\n", method)
    probes = "x\n-4\n1.7\n2.3\n10.7\n11.3\n24\n"
    assert classes_of(dendra, model, probes) == ["", "a", "b", "b", "c", ""]


@pytest.mark.parametrize("method", METHODS)
def test_identical_rows_with_two_labels_are_reported(dendra, train, method):
    table = "x,y,class\n0,0,a\n1,5,b\n1,5,b\n1,5,c\n2,1,a\n"
    model, notes = train(table, method)
    assert "3 rows are identical as codes" in notes
    assert "row 2" in notes
    assert classes_of(dendra, model, table) == ["a", "b", "b", "b", "a"]


@pytest.mark.parametrize("method", METHODS)
def test_a_long_tail_does_not_crowd_rows_together(dendra, train, method):
    table = "x,class\n" + "".join(f"{10.0**i},{'ab'[i % 2]}\n" for i in range(12))
    model, notes = train(table, method)
    assert "identical" not in notes
    assert_recall(dendra, model, table, "cpu")


@pytest.mark.parametrize("method", METHODS)
def test_words_gaps_and_constant_columns_are_recalled(dendra, train, method):
    table = "colour,k,x,class\nred,7,1,a\nblue,7,,b\nred,7,4,b\ngreen,7,2,a\nblue,7,9,a\n"
    model, _ = train(table, method)
    assert_recall(dendra, model, table, "cpu")


def test_epsilon_hollows_out_a_ring_of_one_class(dendra, train):
    table = "x,y,class\n" + "".join(
        f"{math.cos(i / 10)},{math.sin(i / 10)},ring\n" for i in range(63)
    )
    probes = "x,y\n0,0\n0.5,0.5\n0.71,0.71\n"
    assert classes_of(dendra, train(table, "merging")[0], probes) == ["ring"] * 3
    assert classes_of(dendra, train(table, "merging", "--epsilon", 8)[0], probes) == [
        "",
        "",
        "ring",
    ]


@pytest.mark.parametrize("method", METHODS)
def test_the_model_does_not_depend_on_threads(trained, method):
    alone = trained("letter", "--method", method, "--threads", 1)
    assert alone.read_bytes() == trained("letter", "--method", method).read_bytes()
