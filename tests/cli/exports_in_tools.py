"""Trained models, exported, in other people's tools. `make test-exports` runs these slow tests."""

import csv
import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path

import cortex_m
import pytest
from test_export_rows import integer, table_text, value

QUICK = ("--pairs", 256, "--epochs", 5)
RULES = ("--method", "rules", "--luts", 300)


def export(dendra, model, folder, target):
    dendra("export", model, "--as", target, "-o", folder)
    return json.loads((folder / "names.json").read_text())


def integer_rows(entries, path):
    """A table's rows as an export takes them, and then with each feature in turn far out."""
    lines = csv.DictReader(path.read_text().splitlines())
    rows = [[integer(entry, float(line[entry["name"]])) for entry in entries] for line in lines]
    rows = [[max(-32768, min(32767, each)) for each in row] for row in rows]
    for place in range(len(entries)):
        rows += [[*rows[0][:place], end, *rows[0][place + 1 :]] for end in (-32768, 32767)]
    return rows


def expect_predict(dendra, model, names, entries, rows, words):
    text = table_text([entry["name"] for entry in entries], [map(value, entries, r) for r in rows])
    lines = list(csv.DictReader(dendra("predict", model, "-", input=text).stdout.splitlines()))
    assert len(lines) == len(words) > 0
    for line, word in zip(lines, words, strict=True):
        score, accepted = (word >> 8 & 0x3FFFFF) - (word >> 8 & 0x400000), bool(word >> 31)
        if "estimate" in names:
            estimate = names["estimate"]["offset"] + names["estimate"]["unit"] * score
            assert abs(float(line["estimate"]) - estimate) <= abs(names["estimate"]["unit"]) / 2
            assert bool(line["value"]) == accepted
        else:
            nearest = names["classes"][word & 0xFF]["name"]
            assert (line["class"], line["nearest"]) == (nearest * accepted, nearest)
            assert int(line["score"]) == score


def expect_on_cortex(dendra, model, folder, names, entries, rows):
    for cpu in cortex_m.MACHINES:
        run = cortex_m.run(
            folder, cpu, rows, "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"
        )
        expect_predict(dendra, model, names, entries, rows, run.answers)
        assert not subprocess.check_output(["arm-none-eabi-nm", "-u", folder / "dendra_model.o"])
    cortex_m.build(folder, "cortex-m0", "-xc++", "-fno-exceptions", "-Wall", "-Werror")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("letter", QUICK),
        ("spirals", ()),
        ("spirals", RULES),
        ("iris", ("--method", "lattice")),
        ("iris", ("--method", "elimination")),
        ("iris", ("--method", "tree")),
        ("iris", ("--target", "petal_width", "--ignore", "class")),
    ],
)
def test_c_gives_the_answers_of_predict(dendra, trained, data, tmp_path, table, options):
    model = trained(table, *options)
    names = export(dendra, model, tmp_path, "c")
    rows = integer_rows(names["row"], data / f"{table}_test.csv")
    expect_on_cortex(dendra, model, tmp_path, names, names["row"], rows)


def test_c_runs_hidden_neurons(dendra, data, tmp_path):
    model = data / "cases/hidden-neuron.json"
    names = export(dendra, model, tmp_path, "c")
    rows = integer_rows(names["row"], model.with_suffix(".csv"))
    expect_on_cortex(dendra, model, tmp_path, names, names["row"], rows)


def test_c_takes_the_samples_of_a_recording(dendra, tmp_path):
    def sample(time, pace):
        return [round(900 * math.sin(time * pace) + time * 37 % 101), time * 53 % 89]

    lines = [[r, *sample(t + r, 1 + r % 2), "ab"[r % 2]] for r in range(20) for t in range(200)]
    model, text = tmp_path / "model.json", table_text(["recording", "x", "y", "class"], lines)
    dendra("train", "-", "--window", 32, "--hop", 24, *QUICK, "-o", model, input=text)
    names = export(dendra, model, tmp_path, "c")
    samples = [sample(time, 1 + time // 300) for time in range(900)]
    expect_on_cortex(dendra, model, tmp_path, names, names["front"]["channels"], samples)


def simulate_logic(root, folder, rows, *sources):
    bits = ["".join(f"{each % 65536:016b}" for each in reversed(row)) for row in rows]
    (folder / "rows").write_text("\n".join(bits))
    bench = [f"-Plogic_bench.ROW_BITS={len(bits[0])}", root / "tests/rtl/logic_bench.v"]
    subprocess.run(["iverilog", "-s", "logic_bench", *bench, *sources], cwd=folder, check=True)
    printed = subprocess.check_output(["vvp", "-n", "a.out", "+rows=rows"], cwd=folder)
    return [int(word, 16) for word in printed.split()]


def test_logic_and_its_netlist_give_the_answers_of_predict(dendra, trained, root, data, tmp_path):
    model = trained("letter", *RULES)
    names = export(dendra, model, tmp_path, "logic")
    rows = integer_rows(names["row"], data / "letter_test.csv")
    for place, feature in enumerate(json.loads(model.read_text())["features"]):
        beside = {math.ceil(cut) + step for cut in feature["cuts"] for step in (-1, 0, 1)}
        rows += [[*rows[each][:place], each, *rows[each][place + 1 :]] for each in sorted(beside)]
    answers = simulate_logic(root, tmp_path, rows, "dendra_model.v")
    expect_predict(dendra, model, names, names["row"], rows, answers)

    script = "synth_ice40 -top dendra_model; splitnets; write_verilog -noattr netlist.v"
    subprocess.run(["yosys", "-q", "-p", script, "dendra_model.v"], cwd=tmp_path, check=True)
    cells = Path(shutil.which("yosys")).resolve().parents[1] / "share/yosys/ice40/cells_sim.v"
    sources = "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "netlist.v", cells
    assert simulate_logic(root, tmp_path, rows[-1000:], *sources) == answers[-1000:]


def run_script(root, folder, script):
    """With a copy of the program alone, so that it can find nothing in the checkout."""
    (folder / "bin").mkdir()
    shutil.copy(root / "build/dendra", folder / "bin")
    environment = os.environ | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}
    return subprocess.check_output(["sh", "-ec", script], cwd=folder, env=environment, text=True)


def test_fusesoc_simulates_the_core_as_the_manual_says(root, tmp_path):
    script = re.search(r"```sh\n(.*?)```", (root / "docs/embedding.md").read_text(), re.S)[1]
    assert "PASS: 32 rows" in run_script(root, tmp_path, script)
    lint = ["verilator", "--lint-only", "-Wall", "motor/dendra_model.v"]
    subprocess.run(lint, cwd=tmp_path, check=True)


def test_fusesoc_simulates_logic(root, trained, tmp_path):
    script = f"""dendra export {trained("spirals", *RULES)} --as logic --name coil -o out
        fusesoc --cores-root out run --target sim coil"""
    assert "PASS: 32 rows" in run_script(root, tmp_path, script)


def test_two_cores_live_in_one_design(dendra, trained, tmp_path):
    dendra("export", trained("iris", "--method", "tree"), "--name", "one", "-o", tmp_path / "one")
    dendra(
        "export", trained("iris", "--method", "lattice"), "--name", "two", "-o", tmp_path / "two"
    )
    sources = ["one/one.v", "two/two.v", "two/two_tb.v"]
    subprocess.run(["iverilog", *sources], cwd=tmp_path, check=True)
    assert "PASS" in subprocess.check_output(["vvp", "-n", "a.out"], cwd=tmp_path, text=True)
