"""How values, words and gaps become an export's integers, and the test rows that it writes."""

import json
import random
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

# Each column's values for class number c, with noise n from 0 to 1.
COLUMNS = {
    "count": lambda c, n: round(300 * c + 400 * n),
    "volts": lambda c, n: round(0.1 * c + 0.2 * n, 3),
    "strain": lambda c, n: float(f"{(c + 2 * n) * 1e-9:.3g}"),
    "pascals": lambda c, n: round(101_000 + 200 * c + 500 * n),
    "hertz": lambda c, n: round(2e9 * (1 + c + 2 * n)),
    "latitude": lambda c, n: round(48.1 + (c + 2 * n) / 1000, 5),
    "fixed": lambda c, n: 0.25,
}


def table_text(names, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [names, *rows])


def train(dendra, folder, columns, *options):
    noise = random.Random(1)
    rows = [[make(r % 3, noise.random()) for make in columns.values()] for r in range(300)]
    labelled = [[*row, "abc"[r % 3]] for r, row in enumerate(rows)]
    model, text = folder / "model.json", table_text([*columns, "class"], labelled)
    dendra("train", "-", "-o", model, "--pairs", 128, "--epochs", 5, *options, input=text)
    return model, rows


def entries(dendra, model, folder, *options):
    dendra("export", model, "-o", folder, *options)
    return json.loads((folder / "names.json").read_text())["row"]


def integer(entry, value):
    return round((value - entry.get("offset", 0)) * entry.get("scale", 1))


def value(entry, integer):
    scale, offset = (Fraction(str(entry.get(*key))) for key in [("scale", 1), ("offset", 0)])
    return float(integer / scale + offset)


def predict(dendra, model, names, rows):
    lines = dendra("predict", model, "-", input=table_text(names, rows)).stdout.splitlines()
    return [line.split(",") for line in lines[1:]]


@pytest.fixture(scope="module")
def mixed(dendra, tmp_path_factory):
    return train(dendra, tmp_path_factory.mktemp("mixed"), COLUMNS)


@pytest.mark.parametrize(
    ("kind", "least", "most"), [("signed", -32768, 32767), ("unsigned", 0, 65535)]
)
def test_scaled_rows_keep_their_classes_and_the_guard(dendra, mixed, tmp_path, kind, least, most):
    model, rows = mixed
    row = entries(dendra, model, tmp_path, "--input", kind)
    assert ["scale" in entry for entry in row] == [False] + [True] * 6
    assert kind == "unsigned" or (row[1]["offset"] == 0 != row[5]["offset"])
    sent = [list(map(integer, row, values)) for values in rows]
    assert least < min(map(min, sent)) and max(map(max, sent)) < most
    received = [list(map(value, row, integers)) for integers in sent]
    before, after = (predict(dendra, model, COLUMNS, table) for table in (rows, received))
    assert [answer[:2] for answer in after] == [answer[:2] for answer in before]

    ends = [
        [*rows[0][:c], value(row[c], end), *rows[0][c + 1 :]]
        for c in range(1, len(row))
        for end in (least, most)
    ]
    assert before[0][0] and not any(answer[0] for answer in predict(dendra, model, COLUMNS, ends))


def test_the_header_has_the_scales_of_names_json(dendra, mixed, tmp_path):
    row = entries(dendra, mixed[0], tmp_path)
    for key, usual in ("scale", 1), ("offset", 0):
        header = (tmp_path / "dendra_model.h").read_text().replace("\\\n", "")
        [listed] = re.findall(key.upper() + r"S \{(.*), \}", header)
        assert list(map(float, listed.split(","))) == [entry.get(key, usual) for entry in row]


def test_the_test_rows_are_ordinary_and_reach_every_class(dendra, mixed, tmp_path):
    model, rows = mixed
    row = entries(dendra, model, tmp_path)
    lines = (tmp_path / "rows.hex").read_text().splitlines()
    sent = [[(int(word, 16) ^ 0x8000) - 0x8000 for word in line.split()] for line in lines]
    for place, entry in enumerate(row):
        tested, seen = [each[place] for each in sent[:-4]], [each[place] for each in rows]
        assert integer(entry, min(seen)) <= min(tested) <= max(tested) <= integer(entry, max(seen))
    answers = predict(dendra, model, COLUMNS, [list(map(value, row, each)) for each in sent])
    assert {answer[0] for answer in answers[:-4]} == set("abc")
    expected = (tmp_path / "answers.hex").read_text().splitlines()
    for (accepted, nearest, score), line in zip(answers, expected, strict=True):
        word = "abc".index(nearest) | int(score) % 2**23 << 8 | bool(accepted) << 31
        assert bytes.fromhex(line) == word.to_bytes(4, "little")


def test_words_and_gaps_have_their_integers(dendra, tmp_path):
    columns = {
        "pump": lambda c, n: ["zeta", "alpha", "mu"][c],
        "gappy": lambda c, n: "" if c == 1 and n < 0.7 else round(c + 2 * n, 2),
    }
    model, _ = train(dendra, tmp_path, columns, "--keep", "pump")
    pump, gappy = entries(dendra, model, tmp_path / "out")
    trained_words = json.loads(model.read_text())["features"][0]["categories"]
    assert pump["categories"] == trained_words != sorted(trained_words)
    assert not 0 <= pump["new_word"] < 3
    assert pump["gap"] == pump["new_word"] and gappy["gap"] == -32767


def test_a_feature_that_integers_cannot_carry_is_refused_by_name(dendra, tmp_path):
    columns = {"fine": lambda c, n: c + n, "decades": lambda c, n: 10 ** (c + 40 * n)}
    model, _ = train(dendra, tmp_path, columns)
    assert '"decades"' in dendra("export", model, "-o", tmp_path / "out", status=1).stderr
    dendra("export", model, "-o", tmp_path / "out", "--input", "codes")


@pytest.mark.parametrize(
    ("bounds", "options", "scaled"),
    [
        ([0, 10], (), False),
        ([0, 10], ("--input", "unsigned"), False),
        ([0.25, 10], (), True),
        ([40000, 50000], (), True),
        ([40000, 50000], ("--input", "unsigned"), False),
    ],
)
def test_a_typed_model_keeps_whole_bounds_that_fit(dendra, tmp_path, bounds, options, scaled):
    neuron = {"name": "a", "dendrites": [{"bounds": {"x": bounds}}]}
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": ["x"], "neurons": [neuron]}))
    [entry] = entries(dendra, model, tmp_path, *options)
    assert ("scale" in entry) == scaled
    assert [value(entry, integer(entry, bound)) for bound in bounds] == bounds


def test_a_decimal_on_a_typed_bound_stays_inside(dendra, tmp_path):
    points = [round(30.3 + n / 100, 2) for n in range(1, 29)]
    neurons = [{"name": str(x), "dendrites": [{"bounds": {"x": [x, x]}}]} for x in points]
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": ["x"], "neurons": neurons}))
    dendra("export", model, "--as", "c", "-o", tmp_path)
    [entry] = json.loads((tmp_path / "names.json").read_text())["row"]
    assert entry["offset"]
    sources = Path(__file__).parents[1] / "firmware/on_host.c", "dendra_model.c"
    subprocess.run(["gcc", "-I.", *sources], cwd=tmp_path, check=True)
    sent = " ".join(str(integer(entry, x)) for x in points)
    words = subprocess.check_output(tmp_path / "a.out", input=sent, text=True).split()
    assert [int(word, 16) & 0x800000FF for word in words] == [1 << 31 | n for n in range(28)]
