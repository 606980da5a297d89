"""dendra plot. The SVG's own shapes say what was drawn, and where."""

import json
import random
import re
import struct
from xml.etree import ElementTree

import pytest

BLUE, ORANGE = "rgb(0%,45%,70%)", "rgb(84%,37%,0%)"


def style_of(element):
    """Cairo writes styles as one attribute or as several, by its version."""
    pairs = [part.split(":") for part in element.get("style", "").split(";") if part]
    return {key: value.replace(" ", "") for key, value in [*element.items(), *pairs]} | {
        "d": element.get("d")
    }


def extent(shape):
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", shape["d"])]
    return min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])


@pytest.fixture
def shapes(dendra, tmp_path):
    """Plots, and gives the paths left of the legend."""

    def plot(*arguments, **keywords):
        dendra("plot", *arguments, "-o", tmp_path / "plot.svg", **keywords)
        paths = ElementTree.parse(tmp_path / "plot.svg").iter("{http://www.w3.org/2000/svg}path")
        return [s for s in map(style_of, paths) if s["d"] and extent(s)[0] < 590]

    return plot


def outlines(shapes, colour):
    return [shape for shape in shapes if shape.get("stroke") == colour]


def regions(shapes, colour):
    return [s for s in shapes if s.get("fill") == colour and float(s["fill-opacity"]) < 1]


def markers(shapes, colour):
    return [s for s in shapes if s.get("fill") == colour and float(s["fill-opacity"]) == 1]


def test_png_is_written(dendra, data, tmp_path):
    dendra("plot", data / "cases/xor.json", "-o", tmp_path / "xor.png")
    header = (tmp_path / "xor.png").read_bytes()[:24]
    assert header.startswith(b"\x89PNG")
    assert struct.unpack(">II", header[16:]) == (1440, 1160)


def test_excitatory_boxes_are_solid_and_inhibitory_ones_dashed(shapes, data):
    boxes = outlines(shapes(data / "cases/union-minus-hole.json"), BLUE)
    assert ["stroke-dasharray" in box for box in boxes] == [False, False, True]


def test_a_region_fills_its_box(shapes, data):
    drawn = shapes(data / "cases/fuzzy.json")
    [region], [box] = regions(drawn, BLUE), outlines(drawn, BLUE)
    assert extent(region) == pytest.approx(extent(box), abs=0.1)
    assert len(regions(shapes(data / "cases/fuzzy.json", "--fuzzy"), BLUE)) > 5


def test_isolated_points_are_marked(shapes, data):
    dots = [s for s in shapes(data / "cases/xor.json") if s.get("stroke-width") == "15"]
    assert sorted(dot["stroke"] for dot in dots) == [BLUE, BLUE, ORANGE, ORANGE]


def test_one_feature_gives_the_response_curve(shapes, data):
    drawn = shapes(data / "cases/interval.json")
    [band], [curve, _] = regions(drawn, BLUE), outlines(drawn, BLUE)
    assert extent(curve)[1::2] == pytest.approx(extent(band)[1::2], abs=0.1)
    assert extent(curve)[0] < extent(band)[0] < extent(band)[2] < extent(curve)[2]


@pytest.mark.parametrize("method", ["merging", "vote", "tree"])
def test_each_class_has_a_region_and_its_points(shapes, data, trained, method):
    drawn = shapes(trained("twenty", "--method", method), data / "twenty_train.csv")
    for colour in (BLUE, ORANGE):
        assert regions(drawn, colour)
        assert len(markers(drawn, colour)) == 10


def test_rows_need_no_labels(shapes, data):
    drawn = shapes(data / "cases/xor.json", "-", input="x2,x1\n0.5,0.5\n0.2,0.1\n")
    assert len(markers(drawn, "rgb(45%,47%,51%)")) == 2


def test_a_slice_shows_the_boxes_that_it_meets(shapes, tmp_path):
    neurons = [
        {"name": "low <&>", "dendrites": [{"bounds": {"a": [0, 1], "b": [0, 1], "c": [0, 1]}}]},
        {"name": "high\x1b", "dendrites": [{"bounds": {"a": [2, 3], "b": [0, 1], "c": [0, 1]}}]},
    ]
    model = tmp_path / "model.json"
    model.write_text(json.dumps({"dendra": 1, "features": ["a", "b", "c"], "neurons": neurons}))

    def boxes(*options):
        drawn = shapes(model, *options)
        return [len(outlines(drawn, colour)) for colour in (BLUE, ORANGE)]

    assert boxes() == [1, 1]
    assert boxes("--x", "b", "--y", "c") == [1, 0]
    assert boxes("--at", "a=2.5") == [0, 1]
    assert boxes("--class", "low <&>") == [1, 0]
    assert not regions(shapes(model, "--class", "low <&>"), ORANGE)
    assert boxes("--no-boxes") == [0, 0]


def test_a_near_copy_is_no_second_axis(dendra, shapes, tmp_path):
    rng = random.Random(1)
    table, model = tmp_path / "table.csv", tmp_path / "model.json"
    rows = []
    for i in range(90):
        size, hue = rng.gauss(9 * (i % 3 == 0), 1), rng.gauss(4 * (i % 3 == 1), 1)
        rows.append(f"{size:.2f},{size + rng.gauss(0, 0.1):.2f},{hue:.2f},{'abc'[i % 3]}\n")
    table.write_text("length,span,hue,kind\n" + "".join(rows))
    dendra("train", table, "-o", model, "--method", "merging")
    assert shapes(model, table) == shapes(model, table, "--y", "hue")


def test_a_report_has_a_square_for_each_answer_given(dendra, shapes, data):
    table = "x,class\n3,M\n4,M\n9,M\n9,other\n"
    drawn = shapes(data / "cases/interval.json", "-", "--report", input=table)
    squares = [extent(s) for s in drawn if s.get("fill") in (BLUE, ORANGE) and extent(s)[3] < 410]
    assert squares == [(82, 64, 252, 234), (252, 64, 422, 234), (252, 234, 422, 404)]


@pytest.mark.parametrize(
    ("name", "options", "status", "message"),
    [
        ("plot.jpg", [], 2, "FILE.png"),
        ("plot.png", ["--x", "z"], 2, "no feature 'z'"),
        ("plot.png", ["--class", "z"], 2, "no class 'z'"),
        ("plot.png", ["--at", "x1"], 2, "NAME=VALUE"),
        ("plot.png", ["--report"], 2, "needs a table"),
        ("plot.png", ["absent.csv"], 1, "absent.csv"),
    ],
)
def test_a_failure_leaves_the_old_picture(dendra, data, tmp_path, name, options, status, message):
    picture = tmp_path / name
    picture.write_text("old")
    result = dendra("plot", data / "cases/xor.json", *options, "-o", picture, status=status)
    assert message in result.stderr
    assert picture.read_text() == "old"


def test_a_recording_is_drawn_with_its_answers_along_it(dendra, shapes, tmp_path):
    rng, model = random.Random(1), tmp_path / "model.json"

    def log(stretches):
        sizes = [size for size in stretches for _ in range(600)]
        lines = (f"{rng.gauss(0, size):.1f},{'calm' if size < 20 else 'wild'}\n" for size in sizes)
        return "level,state\n" + "".join(lines)

    options = "--window", 48, "--pairs", 64, "--epochs", 20
    dendra("train", "-", *options, "-o", model, input=log([5, 60] * 4))
    drawn = shapes(model, "-", input=log([5, 60]))
    [calm, wild] = ([extent(s) for s in regions(drawn, colour)] for colour in (BLUE, ORANGE))
    assert calm and wild
    assert max(box[2] for box in calm) == pytest.approx(333, abs=25)
    assert min(box[0] for box in wild) == pytest.approx(333, abs=25)


def test_a_number_is_drawn_in_levels(shapes, trained, data):
    model = trained("iris", "--target", "petal_width", "--ignore", "class")
    for options, least_colours in ((["--report"], 2), ([], 16)):
        drawn = shapes(model, data / "iris_test.csv", *options)
        assert len({shape.get("fill") for shape in drawn}) > least_colours
