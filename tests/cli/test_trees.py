"""Bell's trees from the command line."""

import itertools
import json
import random
import subprocess

import pytest

MULTIPLEXER = "((((d0 a0) (d1 a0)) a1) (((d2 a0) (d3 a0)) a1))"


@pytest.fixture
def multiplexer(tmp_path):
    table = tmp_path / "multiplexer.csv"
    rows = [(*bits, bits[bits[4] + 2 * bits[5]]) for bits in itertools.product((0, 1), repeat=6)]
    table.write_text(
        "d0,d1,d2,d3,a0,a1,out\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    )
    return table


def accuracy(dendra, model, table):
    return json.loads(dendra("eval", model, table, "--json").stdout)["accuracy"]


def nodes(dendra, model):
    return json.loads(dendra("info", model, "--json").stdout)["nodes"]


@pytest.mark.parametrize("method", ["tree", "tree-polished"])
def test_trained_trees_are_accurate_and_the_same_on_every_device(dendra, trained, data, method):
    job = trained("iris", "--method", method), data / "iris_test.csv"
    assert accuracy(dendra, *job) > 0.9
    for option in ([], ["--scores"], ["--fuzzy"]):
        expected = dendra("predict", *job, "--device", "ref", *option).stdout
        for device in ("cpu", "sim", "sim:icebreaker"):
            assert dendra("predict", *job, "--device", device, *option).stdout == expected


def test_the_polish_improves_on_the_rule(dendra, trained, data):
    small = "--epochs", 2, "--leaves", 32
    rule, polished = (
        accuracy(dendra, trained("letter", "--method", m, *small), data / "letter_test.csv")
        for m in ("tree", "tree-polished")
    )
    assert rule > 0.4 and polished > rule + 0.15


def test_the_model_depends_on_the_seed_and_not_on_the_threads(trained):
    options = "letter", "--method", "tree-polished", "--epochs", 1, "--leaves", 40
    alone = trained(*options, "--threads", 1).read_bytes()
    assert trained(*options, "--threads", 3).read_bytes() == alone
    assert trained(*options, "--seed", 2).read_bytes() != alone


def test_a_shape_is_followed(dendra, multiplexer, tmp_path):
    model = tmp_path / "model.json"
    dendra("train", multiplexer, "-o", model, "--method", "tree", "--shape", MULTIPLEXER)
    assert nodes(dendra, model) == 2 * 9
    assert accuracy(dendra, model, multiplexer) == 1


def test_a_shape_with_an_unknown_column_leaves_no_model(dendra, multiplexer, tmp_path):
    model = tmp_path / "model.json"
    options = "--method", "tree", "--shape", "(d0 d9)"
    assert '"d9"' in dendra("train", multiplexer, "-o", model, *options, status=1).stderr
    assert not model.exists()


@pytest.mark.parametrize(("leaves", "size"), [(2, 1), (7, 6)])
def test_leaves_set_the_size(dendra, trained, leaves, size):
    assert nodes(dendra, trained("iris", "--method", "tree", "--leaves", leaves)) == 3 * size


def test_long_training_without_decay_fits_two_spirals(dendra, trained, data):
    options = "--method", "tree-polished", "--leaves", 64, "--epochs", 1000, "--decay", 0
    assert accuracy(dendra, trained("spirals", *options), data / "spirals_train.csv") > 0.98


def test_a_board_shrinks_the_trees_and_their_inputs(dendra, tmp_path):
    table, model = tmp_path / "wide.csv", tmp_path / "model.json"
    columns = range(1500)
    lines = [",".join(f"x{c}" for c in columns) + ",class"]
    lines += [
        ",".join(str((row * 7 + 3) * (c + row) % 31) for c in columns) + f",k{row % 12}"
        for row in range(24)
    ]
    table.write_text("\n".join(lines) + "\n")
    dendra("train", table, "-o", model, "--method", "tree", "--epochs", 1, "--board", "ulx3s-25f")
    assert nodes(dendra, model) == 12 * 255


def test_the_icebreaker_finishes_nearly_a_node_a_clock(dendra, trained, data):
    model = trained("iris", "--method", "tree", "--leaves", 512, "--epochs", 1)
    result = dendra("bench", model, data / "iris_test.csv", "--device", "sim:icebreaker", "--json")
    assert json.loads(result.stdout)["cycles_per_row"] < 1.03 * nodes(dendra, model)


@pytest.fixture
def on_board(root):
    def predict(*args):
        board = root / "scripts/virtual-board", "icebreaker-tree", "--"
        command = *board, root / "build/dendra", "predict", *args, "--device", "ftdi"
        return subprocess.run(command, capture_output=True, text=True, timeout=240)

    return predict


def test_a_board_agrees_on_trained_and_random_trees(dendra, on_board, trained, data, tmp_path):
    model, table = trained("iris", "--method", "tree-polished"), data / "iris_test.csv"
    content, draw = json.loads(model.read_text()), random.Random(1)
    for tree in content["neurons"]:
        for node in tree["nodes"]:
            node["k"] = [draw.randrange(-32768, 32768) for _ in node["k"]]
            node["shift"] = draw.randrange(6, 16)
    scrambled = tmp_path / "scrambled.json"
    scrambled.write_text(json.dumps(content))
    for job in ((model, table), (scrambled, table, "--scores")):
        assert on_board(*job).stdout == dendra("predict", *job, "--device", "ref").stdout


def test_a_board_with_the_tree_engine_names_the_other_bitstream(on_board, data):
    result = on_board(data / "cases/xor.json", data / "cases/xor.csv")
    assert result.returncode == 1
    assert "`make flash BOARD=icebreaker`" in result.stderr
