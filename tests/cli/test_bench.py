"""dendra bench on each kind of model, and the cpu device's narrower builds."""

import json
import math

import pytest


def bench(dendra, *arguments):
    return json.loads(dendra("bench", *arguments, "--json", "--threads", 1).stdout)


def test_bench_takes_the_codes_of_a_column_that_is_cut_twice(dendra, trained, data, tmp_path):
    document = json.loads(trained("iris").read_text())
    first = document["features"][0]
    again = {key: first[key] for key in first.keys() - {"span", "importance", "whole"}}
    document["features"].append(again | {"name": "again", "column": first["name"]})
    model = tmp_path / "model.json"
    model.write_text(json.dumps(document))
    speed = bench(dendra, model, data / "iris_test.csv", "--codes", "--device", "ref")
    assert (speed["input"], speed["rows"]) == ("codes", 45)


def test_bench_takes_a_model_of_a_number(dendra, trained, data):
    model = trained("iris", "--target", "petal_width", "--pairs", 64, "--epochs", 3)
    assert bench(dendra, model, data / "iris_train.csv")["rows_per_second"] > 0


@pytest.fixture
def recording(dendra, tmp_path):
    samples, model = tmp_path / "samples.csv", tmp_path / "model.json"
    speeds = [0.3 if n // 256 % 2 else 1.4 for n in range(2048)]
    lines = (f"{math.sin(n * speed):.3f},at {speed}\n" for n, speed in enumerate(speeds))
    samples.write_text("x,class\n" + "".join(lines))
    dendra("train", samples, "-o", model, "--window", 32, "--hop", 8, "--pairs", 64, "--epochs", 3)
    return model, samples


def test_bench_counts_samples_and_windows(dendra, recording):
    speed = bench(dendra, *recording)
    assert speed["input"] == "samples"
    assert speed["samples_per_second"] == pytest.approx(8 * speed["rows_per_second"])


def test_bench_needs_a_whole_window(dendra, recording):
    result = dendra("bench", recording[0], "-", input="x\n1\n2\n", status=1)
    assert "too few samples for a window" in result.stderr


def test_the_baseline_build_gives_the_same_bytes(dendra, trained, data):
    command = ("predict", trained("iris"), data / "iris_test.csv", "--scores", "--device")
    assert dendra(*command, "cpu:baseline").stdout == dendra(*command, "cpu").stdout
    assert "baseline, avx2 or avx512" in dendra(*command, "cpu:sse", status=2).stderr
