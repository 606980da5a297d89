"""Typed models: the paper's examples, and random ones against the equations in exact numbers."""

import csv
import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest

DEVICES = ["ref", "cpu", "sim"]
CASES = sorted(path.stem for path in (Path(__file__).parents[1] / "data/cases").glob("*.json"))
INFINITY = Fraction(10) ** 2000  # further than any double, in any alpha


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def margin(bounds, values, alphas):
    sides = []
    for name, (lo, hi) in bounds.items():
        alpha = Fraction(alphas.get(name, 1))
        sides += [] if lo is None else [(values[name] - Fraction(lo)) / alpha]
        sides += [] if hi is None else [(Fraction(hi) - values[name]) / alpha]
    return min(sides, default=INFINITY)


def soma(neuron, values, alphas):
    dendrites = neuron["dendrites"]
    taus = [d.get("response", 1) * margin(d["bounds"], values, alphas) for d in dendrites]
    if neuron.get("soma") == "vote":
        votes = []
        for dendrite, tau in zip(dendrites, taus, strict=True):
            if not votes or dendrite.get("join") != "max":
                votes.append((dendrite.get("weight"), []))
            votes[-1][1].append(tau)
        return sum(
            Fraction(str(weight)) * (max(run) >= 0) if weight else sum(max(tau, 0) for tau in run)
            for weight, run in votes
        )
    total = taus[0]
    for dendrite, tau in zip(dendrites[1:], taus[1:], strict=True):
        total = max(total, tau) if dendrite.get("join") == "max" else min(total, tau)
    return total


def evaluate(model, row):
    """Each class's tau and whether it fires, by the paper's equations."""
    alphas = {f["name"]: f["alpha"] for f in model["features"] if isinstance(f, dict)}
    values = {name: Fraction(value) for name, value in row.items()}
    classes = {}
    for neuron in model["neurons"]:
        total = neuron.get("response", 1) * soma(neuron, values, alphas)
        tau = total - Fraction(neuron.get("threshold", 0))
        fires = tau > 0 if neuron.get("limiter") == "strict" else tau >= 0
        if neuron.get("hidden"):
            values[neuron["name"]] = Fraction(fires)
        else:
            classes[neuron["name"]] = tau, fires
    return classes


def random_neuron(rng, name, places, thresholds):
    def bounds(input_name):
        return [
            None if rng.random() < 0.25 else b for b in sorted(rng.choices(places[input_name], k=2))
        ]

    dendrites = [
        {
            "bounds": {i: bounds(i) for i in rng.sample(list(places), rng.randint(1, len(places)))},
            "response": rng.choice([1, 1, -1]),
            "join": rng.choice(["min", "max"]),
        }
        for _ in range(rng.randint(1, 4))
    ]
    return {
        "name": name,
        "dendrites": dendrites,
        "response": rng.choice([1, -1]),
        "limiter": rng.choice(["hard", "strict"]),
        "threshold": rng.choice(thresholds),
    }


def random_model(rng, draw_place, alphas, thresholds):
    features = [{"name": f"x{i}", "alpha": rng.choice(alphas)} for i in range(rng.randint(1, 3))]
    places = {f["name"]: [draw_place() for _ in range(4)] for f in features}
    neurons = []
    for i in range(rng.randint(0, 2)):
        neurons.append(random_neuron(rng, f"h{i}", places, thresholds) | {"hidden": True})
        places[f"h{i}"] = [0, 0.5, 1]
    neurons += [random_neuron(rng, f"c{i}", places, thresholds) for i in range(3)]
    return {"dendra": 1, "features": features, "neurons": neurons}


def probes(rng, model, count):
    """Rows on the faces, one double to either side of them, and further off."""
    values = {f["name"]: [0.0, -1e308, 1e308] for f in model["features"]}
    for feature in model["features"]:
        for neuron in model["neurons"]:
            shift = neuron["threshold"] * feature["alpha"]
            bounds = [b for d in neuron["dendrites"] for b in d["bounds"].get(feature["name"], [])]
            for face in {b + s for b in bounds if b is not None for s in (shift, -shift)}:
                beside = [math.nextafter(face, -math.inf), math.nextafter(face, math.inf)]
                values[feature["name"]] += [face, *beside, face + rng.uniform(-1, 1)]
    return [{name: rng.choice(pool) for name, pool in values.items()} for _ in range(count)]


@pytest.fixture
def predict(dendra, tmp_path):
    def run(model, rows, *options, status=0):
        path = tmp_path / "model.json"
        path.write_text(json.dumps(model))
        lines = [rows[0], *(map(repr, row.values()) for row in rows)]
        table = "".join(",".join(line) + "\n" for line in lines)
        return dendra("predict", path, "-", *options, input=table, status=status)

    return run


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("case", CASES)
def test_case_gives_its_classes_and_memberships(dendra, data, case, device):
    model, table = data / f"cases/{case}.json", data / f"cases/{case}.csv"
    answers = rows_of(dendra("predict", model, table, "--fuzzy", "--device", device).stdout)
    for row, answer in zip(rows_of(table.read_text()), answers, strict=True):
        assert answer["class"] == row.pop("class"), row
        if "membership" in row:
            assert float(answer["score:M"]) == pytest.approx(float(row["membership"]), abs=0.05)
        for name, (tau, _) in evaluate(json.loads(model.read_text()), row).items():
            assert float(answer[f"score:{name}"]) == pytest.approx(
                min(max(1 + tau, 0), 1), abs=0.05
            )


@pytest.mark.parametrize("seed", range(24))
def test_which_neurons_fire_is_exact(predict, seed):
    rng = random.Random(seed)
    draw_place = [
        lambda: rng.randint(-6, 6) / 2,
        lambda: rng.uniform(-5, 5),
        lambda: rng.choice([-1, 1]) * 10 ** rng.uniform(-300, 300),
        lambda: 1 + rng.randint(0, 3) * 2**-52,
    ][seed % 4]
    model = random_model(rng, draw_place, [1, 0.1, 3.7], [0, 0, 0.1, -1 / 3, 2])
    rows = probes(rng, model, 200)
    ref, *others = (predict(model, rows, "--scores", "--device", d).stdout for d in DEVICES)
    assert others == [ref, ref]
    for row, answer in zip(rows, rows_of(ref), strict=True):
        expected = evaluate(model, row)
        for name, (tau, _) in expected.items():
            score = int(answer[f"score:{name}"])
            assert (score > 0, score < 0) == (tau > 0, tau < 0), (name, row)
        assert answer["class"] == "" or expected[answer["class"]][1], row
        assert (answer["class"] != "") == any(fires for _, fires in expected.values()), row


@pytest.mark.parametrize("seed", range(10))
def test_memberships_on_a_grid_are_right(predict, seed):
    rng = random.Random(seed)
    model = random_model(rng, lambda: rng.randint(-3, 3) / 2, [1, 2], [0, 0, 0.5])
    if seed % 2:
        voter = model["neurons"][-1]
        voter |= {
            "soma": "vote",
            "response": 1,
            "threshold": 1,
            "dendrites": voter["dendrites"][:2],
        }
    tolerance = 0.1 if seed % 2 else 0.05  # each of the two votes is right to a step
    rows = probes(rng, model, 100)
    for row, answer in zip(rows, rows_of(predict(model, rows, "--fuzzy").stdout), strict=True):
        for name, (tau, _) in evaluate(model, row).items():
            expected = min(max(1 + tau, 0), 1)
            assert abs(float(answer[f"score:{name}"]) - expected) <= tolerance, (name, row)


def cast_steps(rng, neuron, weights):
    for k, dendrite in enumerate(neuron["dendrites"]):
        if k == 0 or dendrite["join"] == "min":
            dendrite["weight"] = rng.choice(weights)
    neuron |= {"soma": "vote", "threshold": rng.choice([0, *weights])}


@pytest.mark.parametrize("seed", range(12))
def test_step_votes_are_exact(predict, seed):
    rng = random.Random(seed)
    draw_place = [lambda: rng.randint(-3, 3) / 2, lambda: rng.uniform(-1e9, 1e9)][seed % 2]
    model = random_model(rng, draw_place, [1], [0])
    rows = probes(rng, model, 200)
    weights = [[1, 2, -3, 7], [0.25, -0.5, 1.5], [1000, -3000]][seed % 3]
    for neuron in model["neurons"][: -1 if seed >= 8 else None]:
        cast_steps(rng, neuron, weights)
    ref, *others = (predict(model, rows, "--scores", "--device", d).stdout for d in DEVICES)
    assert others == [ref, ref]
    for row, answer in zip(rows, rows_of(ref), strict=True):
        expected = evaluate(model, row)
        for neuron in model["neurons"][-3:]:
            score, (tau, fires) = int(answer[f"score:{neuron['name']}"]), expected[neuron["name"]]
            assert (score >= (neuron["limiter"] == "strict")) == fires, (neuron["name"], row)
            assert score == tau or seed % 3 or seed >= 8


def test_one_soma_holds_step_and_margin_votes(predict):
    dendrites = [{"bounds": {"x": [0, 4]}}, {"bounds": {"x": [3, None]}, "weight": -0.5}]
    neuron = {"name": "M", "soma": "vote", "threshold": 1, "dendrites": dendrites}
    model = {"dendra": 2, "features": ["x"], "neurons": [neuron]}
    answers = rows_of(predict(model, [{"x": x} for x in (0.5, 2.9, 3, 3.25)], "--fuzzy").stdout)
    memberships = [float(answer["score:M"]) for answer in answers]
    assert memberships == pytest.approx([0.5, 1, 0.5, 0.25], abs=0.05)


def union_of(intervals):
    dendrites = [{"bounds": {"x": interval}, "join": "max"} for interval in intervals]
    return {"dendra": 1, "features": ["x"], "neurons": [{"name": "M", "dendrites": dendrites}]}


@pytest.mark.parametrize("device", DEVICES)
def test_bounds_on_no_grid_give_classes_but_no_memberships(predict, device):
    model, rows = union_of([[0, 1e-9], [1, 1e9]]), [{"x": x} for x in (1e-9, 2e-9, 5)]
    answers = rows_of(predict(model, rows, "--device", device).stdout)
    assert [answer["class"] for answer in answers] == ["M", "", "M"]
    refusal = predict(model, rows, "--fuzzy", "--device", device, status=1)
    assert "no memberships" in refusal.stderr
    assert refusal.stdout == ""


def test_the_most_bounds_stay_exact_and_one_more_is_refused(predict):
    rows = [{"x": i / 2} for i in range(-1, 254)]
    answers = rows_of(predict(union_of([[i, i] for i in range(127)]), rows).stdout)
    assert [a["class"] == "M" for a in answers] == [row["x"].is_integer() for row in rows]
    refusal = predict(union_of([[i, i] for i in range(128)]), rows, status=1)
    assert "neurons[0].dendrites[127]: x: more than 127 distinct bounds" in refusal.stderr
