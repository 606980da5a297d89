"""The core in someone else's design: what `dendra export` writes, run on the Verilog."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pytest
from cocotb_tools.runner import get_results, get_runner

ROOT = Path(__file__).resolve().parents[2]
RTL = ROOT / "rtl"
# All that docs/embedding.md tells the user to add.
FOLDERS = [RTL / name for name in ("common", "encoder", "array", "tree")]
CORE = [RTL / "dendra_core.v", *(path for folder in FOLDERS for path in folder.glob("*.v"))]
SHAPE = ["ENGINE", "CELLS", "LANES", "DEPTH", "FEATURES", "CLASSES", "ENCODER"]
EXPORT = "letter"  # the folder that the documented module reads its image from
QUICK = ("--pairs", 512, "--epochs", 5)


def hex_lines(path):
    return [[int(word, 16) for word in line.split()] for line in path.read_text().splitlines()]


def constants(folder):
    text = (folder / "dendra_model.vh").read_text()
    return {name: int(value) for name, value in re.findall(r"DENDRA_MODEL_(\w+) (\d+)", text)}


def table_rows(path, count):
    """Rows of a table. In every third, one feature is pushed out by any distance that fits."""
    chooser = random.Random(1)
    lines = path.read_text().splitlines()[1 : count + 1]
    rows = [[int(cell) for cell in line.split(",")[:-1]] for line in lines]
    for row in rows[2::3]:
        feature = chooser.randrange(len(row))
        distance = chooser.choice([-1, 1]) * int(2 ** chooser.uniform(2, 17))
        row[feature] = max(-32768, min(32767, row[feature] + distance))
    return rows


@pytest.fixture
def job(dendra, tmp_path):
    """Exports a model, and pairs rows with the answers of `dendra predict`."""

    def make(model, rows, *options):
        folder = tmp_path / EXPORT
        dendra("export", model, "-o", folder, *options)
        names = json.loads((folder / "names.json").read_text())
        numbers = {each["name"]: each["number"] for each in names["classes"]}
        lines = [[feature["name"] for feature in names["row"]], *rows]
        table = "".join(",".join(map(str, line)) + "\n" for line in lines)
        answers = [
            [numbers[line["nearest"]], int(line["score"]), line["class"] != ""]
            for line in csv.DictReader(
                io.StringIO(dendra("predict", model, "-", input=table).stdout)
            )
        ]
        image = [line[0] for line in hex_lines(folder / "image.hex")]
        return {"image": image, "rows": rows, "answers": answers, "shape": constants(folder)}

    return make


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/rtl")

    def run(tests, jobs, top="dendra_core", sources=()):
        folder = tmp_path / EXPORT
        (folder / "jobs.json").write_text(json.dumps(jobs))
        shape = {name: max(each["shape"][name] for each in jobs) for name in SHAPE}
        runner = get_runner("icarus")
        runner.build(
            sources=[*CORE, *sources],
            includes=[*FOLDERS, folder],
            hdl_toplevel=top,
            parameters={} if sources else shape,
            build_dir=folder,
            timescale=("1ns", "1ns"),
        )
        environment = {"JOBS": str(folder / "jobs.json")}
        results = runner.test(
            "core_bench", top, testcase=tests, seed=1, extra_env=environment, test_dir=tmp_path
        )
        assert get_results(results) == (len(tests.split(",")), 0)

    return run


def test_letter_and_shuttle_from_raw_integers(job, simulate, trained, data):
    jobs = [
        job(trained(table, *QUICK), table_rows(data / f"{table}_test.csv", 60))
        for table in ("letter", "shuttle")
    ]
    for each in jobs:
        kinds = {(score >= 0, accepted) for _, score, accepted in each["answers"]}
        assert {(True, True), (True, False)} <= kinds, "the guard alone must reject some row"
    simulate("gaps_stalls_and_resets", jobs)


def test_trees_from_raw_integers(job, simulate, trained, data):
    model = trained("shuttle", "--method", "tree", "--leaves", 4, "--epochs", 1)
    rows = table_rows(data / "shuttle_test.csv", 15)
    simulate("gaps_stalls_and_resets", [job(model, rows, "--cells", 2)])  # which trees ignore


def test_unsigned_values_and_an_unread_last_feature(job, simulate, dendra, tmp_path):
    chooser = random.Random(2)
    rows = [
        [chooser.randrange(65536), chooser.randrange(3), chooser.randrange(9)] for _ in range(90)
    ]
    lines = [f"{a},{b},{c},{a > 40000}\n" for a, b, c in rows]
    (tmp_path / "data.csv").write_text("a,b,c,label\n" + "".join(lines))
    model = tmp_path / "model.json"
    dendra("train", tmp_path / "data.csv", "-o", model, "--method", "merging")
    # Only the guard is left to watch b and c.
    text = json.loads(model.read_text())
    for neuron in text["neurons"]:
        for dendrite in neuron["dendrites"]:
            dendrite["bounds"] = {"a": dendrite["bounds"]["a"]}
    text.pop("sequence", None)
    model.write_text(json.dumps(text))

    a = rows[0][0]
    rows = [*rows[:12], [0, 0, 0], [65535, 0, 0], [a, 65535, 0], [a, 0, 65535]]
    unsigned = job(model, rows, "--input", "unsigned", "--cells", 2)
    assert [answer[2] for answer in unsigned["answers"][-2:]] == [False, False]
    simulate("gaps_stalls_and_resets", [unsigned])


def exported_vectors(dendra, model, folder, *options):
    dendra("export", model, "-o", folder, *options)
    answers = []
    for nearest, *rest in hex_lines(folder / "answers.hex"):
        signed = int.from_bytes(
            [*rest[:-1], rest[-1] & 0x7F | rest[-1] << 1 & 0x80], "little", signed=True
        )
        answers.append([nearest, signed, rest[-1] >= 0x80])
    return {
        "image": [line[0] for line in hex_lines(folder / "image.hex")],
        "rows": hex_lines(folder / "rows.hex"),
        "answers": answers,
        "shape": constants(folder),
    }


def test_rows_of_codes_give_the_exported_answers(dendra, simulate, trained, tmp_path):
    model = trained("shuttle", *QUICK)
    vectors = exported_vectors(dendra, model, tmp_path / EXPORT, "--input", "codes")
    simulate("gaps_stalls_and_resets", [vectors])


@pytest.mark.parametrize("kind", ["signed", "codes"])
@pytest.mark.parametrize("engine", ["array", "tree"])
def test_images_wait_for_rows_and_may_end_early(dendra, simulate, tmp_path, engine, kind):
    table = "a,b,label\n" + "".join(f"{a},{b},{a > b}\n" for a in range(6) for b in range(6))
    options = ["--method", "tree", "--leaves", 4] if engine == "tree" else ["--pairs", 16]
    model = tmp_path / "model.json"
    dendra("train", "-", "-o", model, *options, input=table)
    shape = ["--input", kind, "--cells", 2, "--lanes", 4 if engine == "tree" else 3]
    jobs = [exported_vectors(dendra, model, tmp_path / EXPORT, *shape)]

    text = json.loads(model.read_text())
    for neuron in text["neurons"]:
        if engine == "tree":
            neuron["nodes"][-1]["k"][-1] //= 2
        else:
            neuron["threshold"] = neuron.get("threshold", 0) + 1
    model.write_text(json.dumps(text))
    jobs.append(exported_vectors(dendra, model, tmp_path / EXPORT, *shape))
    assert jobs[0]["rows"] == jobs[1]["rows"] and jobs[0]["answers"] != jobs[1]["answers"]
    simulate("images_take_turns_with_rows,an_image_ends_early", jobs)


def test_the_documented_instantiation_gives_the_exported_answers(dendra, simulate, data, tmp_path):
    vectors = exported_vectors(dendra, data / "cases/union-minus-hole.json", tmp_path / EXPORT)
    [code] = re.findall(r"```verilog\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.S)
    (tmp_path / "classifier.v").write_text(code)
    simulate("model_from_the_bitstream", [vectors], "classifier", [tmp_path / "classifier.v"])


def test_the_hx8k_answers_a_lone_row_within_5_microseconds(dendra, trained, data):
    model = trained("letter", "--board", "hx8k", "--epochs", 5)
    assert json.loads(dendra("info", model, "--json").stdout)["pairs"] > 3900
    result = dendra(
        "bench",
        model,
        "-",
        "--device",
        "sim:hx8k",
        "--json",
        input="".join((data / "letter_test.csv").read_text().splitlines(True)[:20]),
    )
    clock_hz = int(
        re.search(r"CORE_HZ=(\d+)", (ROOT / "constraints/designs/hx8k.mk").read_text())[1]
    )
    assert json.loads(result.stdout)["latency_cycles"] / clock_hz < 5e-6
