"""predict --explain."""

import csv
import json
import random
import re

import pytest


def explain(dendra, model, table):
    output = dendra("predict", model, "-", "--explain", input=table).stdout
    return list(csv.DictReader(output.splitlines()))


@pytest.mark.parametrize(
    ("case", "table", "expected"),
    [
        ("union-minus-hole", "x,y\n7,1", "inside 6 <= x <= 8 and 0 <= y <= 2"),
        (
            "union-minus-hole",
            "x,y\n2.1,1.5",
            "inside 0 <= x <= 4 and 0 <= y <= 4; outside 1 < x < 2 and 1 < y < 2",
        ),
        ("union-minus-hole", "x,y\n1.5,1.5", "inhibited in M: inside 1 < x < 2 and 1 < y < 2"),
        ("union", "x\n3.5", "inside 3 <= x <= 4"),
        ("hidden-neuron", "x\n3", "inside x >= 2 and N2 is silent"),
        ("hidden-neuron", "x\n6", "N2 fires and does not suit M"),
        ("fuzzy", "height,weight\n175,93", "weight = 93 is too high for M (up to 90)"),
        ("fuzzy", "height,weight\n-1e9,1000", "height = -1000000000 is too low for M (from 180)"),
        ("fuzzy", "height,weight\n190,", "weight is missing"),
    ],
)
def test_typed_models_are_explained_in_their_own_numbers(dendra, data, case, table, expected):
    [row] = explain(dendra, data / f"cases/{case}.json", table + "\n")
    assert row["explanation"] == expected


@pytest.mark.parametrize("method", ["lattice", "merging", "elimination"])
def test_an_accepted_row_obeys_its_rule(dendra, data, trained, method):
    table = (data / "iris_test.csv").read_text()
    answers = explain(dendra, trained("iris", "--method", method), table)
    assert sum(answer["class"] != "" for answer in answers) > 30
    for row, answer in zip(csv.DictReader(table.splitlines()), answers, strict=True):
        values = {name: float(value) for name, value in row.items() if name != "class"}
        for part in answer["explanation"].split("; ") if answer["class"] else []:
            place, rule = part.split(" ", 1)
            assert eval(rule, values) == (place == "inside"), part


@pytest.mark.parametrize("method", ["vote", "lattice", "merging", "elimination"])
def test_a_rejected_row_names_the_feature_furthest_out(dendra, trained, method):
    options = ("--reject", 0.05) if method == "vote" else ()  # a short table spends little
    table = "sepal_length,sepal_width,petal_length,petal_width\n500,3,1.4,9000\n5,3.4,1.4,4.4\n"
    far, near = explain(dendra, trained("iris", "--method", method, *options), table)
    assert far["explanation"] == "petal_width = 9000 is far outside the training data"
    assert near["class"] == "" and re.search("too (high|low) for ", near["explanation"])


def test_words_are_listed_and_long_rules_are_cut_short(dendra, tmp_path):
    numbers = [",".join([value] * 20) for value in ("1", "9")]
    table = "colour," + ",".join(f"x{i}" for i in range(20)) + ",class\n"
    table += f"red,{numbers[0]},a\nblue,{numbers[1]},b\n"
    dendra("train", "-", "-o", tmp_path / "m.json", "--method", "merging", input=table)
    red, _, pink = explain(dendra, tmp_path / "m.json", table + f"pink,{numbers[0]},a\n")
    assert re.fullmatch("inside colour is red and .* and 5 looser bounds", red["explanation"])
    assert pink["explanation"] == "colour is an unknown word"


def test_a_vote_names_the_columns_that_put_the_winner_ahead(dendra, tmp_path):
    rng = random.Random(1)
    rows = [[round(rng.random(), 3) for _ in range(4)] for _ in range(600)]
    table = "idle,load,spare,heat,state\n" + "".join(
        ",".join(map(str, row)) + (",trip\n" if max(row[1], row[3]) > 0.7 else ",run\n")
        for row in rows
    )
    dendra("train", "-", "-o", tmp_path / "m.json", input=table)
    new = "idle,load,spare,heat\n0.5,0.9,0.5,0.3\n0.5,0.3,0.5,0.9\n"
    loaded, hot = (row["explanation"] for row in explain(dendra, tmp_path / "m.json", new))
    assert re.match(r"\d+ ahead of run: load = 0.9 \(\+", loaded)
    assert re.match(r"\d+ ahead of run: heat = 0.9 \(\+", hot)


def test_typed_step_votes_are_explained_by_the_heaviest_that_fires(dendra, tmp_path):
    dendrites = [
        {"bounds": {"x": [0, 9]}, "weight": 1},
        {"bounds": {"x": [2, 3]}, "weight": 4},
        {"bounds": {"x": [7, 8]}, "join": "max"},
    ]
    neuron = {"name": "M", "soma": "vote", "threshold": 2, "dendrites": dendrites}
    model = tmp_path / "m.json"
    model.write_text(json.dumps({"dendra": 2, "features": ["x"], "neurons": [neuron]}))
    assert [row["explanation"] for row in explain(dendra, model, "x\n7\n5\n")] == [
        "inside 7 <= x <= 8",
        "too few votes for M: inside 0 <= x <= 9",
    ]
