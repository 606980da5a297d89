"""What comes with a model in logic, and the examples of the pages on logic and on C."""

import json
import re
import subprocess

import pytest

STEPS = {
    "dendra": 2,
    "features": ["unread", "heat", "hertz"],
    "neurons": [
        {
            "name": name,
            "soma": "vote",
            "threshold": 1,
            "dendrites": [
                {"bounds": {"heat": heat}, "weight": 2},
                {"bounds": {"hertz": [45, 55]}, "weight": weight},
                {"bounds": {"hertz": [95, 105]}, "join": "max"},
            ],
        }
        for name, heat, weight in [("*/ `a\nlarm", [80, None], 1), ("calm", [0, 60], -1)]
    ],
}


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(STEPS))
    return path


def simulate(folder, *sources):
    subprocess.run(["iverilog", "-g2005", "-o", "bench", *sources], cwd=folder, check=True)
    return subprocess.run(["vvp", "-n", "bench"], cwd=folder, capture_output=True, text=True)


def example(root, page, language):
    [code] = re.findall(rf"```{language}\n(.*?)```", (root / "docs" / page).read_text(), re.S)
    return code


@pytest.mark.parametrize("stages", [1, 20])
def test_the_bench_passes_the_module_and_fails_a_changed_one(dendra, model, tmp_path, stages):
    dendra("export", model, "--as", "logic", "--stages", stages, "--name", "fan", "-o", tmp_path)
    assert f"FAN_STAGES {stages}\n" in (tmp_path / "fan.vh").read_text()
    assert "PASS" in simulate(tmp_path, "fan.v", "fan_tb.v").stdout
    subprocess.run(["verilator", "--lint-only", "-Wall", "fan.v"], cwd=tmp_path, check=True)

    module = tmp_path / "fan.v"
    module.write_text(module.read_text().replace("answer_o[31] <= ", "answer_o[31] <= ~"))
    changed = simulate(tmp_path, "fan.v", "fan_tb.v")
    assert changed.returncode and "FAIL: row 0" in changed.stdout


def test_a_row_is_as_wide_as_names_json_says(dendra, model, tmp_path):
    def row(*options):
        dendra("export", model, "--as", "logic", "-o", tmp_path, *options)
        entries = json.loads((tmp_path / "names.json").read_text())["row"]
        width = sum(entry["bits"] for entry in entries)
        assert f"[{width - 1}:0] row_i" in (tmp_path / "dendra_model.v").read_text()
        return {entry["name"]: entry["bits"] for entry in entries}

    assert row() == {"unread": 16, "heat": 16, "hertz": 16}
    assert row("--bits", 7, "--input", "unsigned") == {"unread": 7, "heat": 7, "hertz": 7}
    assert list(row("--input", "codes")) == ["heat", "hertz"]
    refusal = dendra("export", model, "--as", "logic", "--bits", 2, "-o", tmp_path, status=1)
    assert '"heat"' in refusal.stderr and "--bits" in refusal.stderr


def test_the_documented_instantiation_compiles(dendra, model, root, tmp_path):
    dendra("export", model, "--as", "logic", "-o", tmp_path)
    (tmp_path / "sorter.v").write_text(example(root, "logic.md", "verilog"))
    built = simulate(tmp_path, "sorter.v", "dendra_model.v")
    assert built.returncode == 0


def test_the_board_example_answers_through_its_uart(dendra, model, root, tmp_path):
    dendra("export", model, "--as", "logic", "--bits", 9, "-o", tmp_path)
    parts = (
        "io/dendra_uart_rx io/dendra_uart_tx io/dendra_baud common/dendra_sync board/dendra_reset"
    )
    sources = [root / f"rtl/{part}.v" for part in [*parts.split(), "example/dendra_logic_example"]]
    bench = root / "tests/rtl/logic_example_tb.v"
    assert "PASSED" in simulate(tmp_path, bench, "dendra_model.v", *sources).stdout


def test_the_documented_c_classifies_fractions(dendra, trained, root, tmp_path):
    dendra("export", trained("iris"), "--as", "c", "-o", tmp_path)
    (tmp_path / "user.c").write_text(
        example(root, "microcontrollers.md", "c")
        + """#include <stdio.h>
        int main(void) {
          float rows[][4] = {{5.1, 3.5, 1.4, 0.2}, {6.7, 3.1, 5.6, 2.4}, {5.1, 3.5, 1e9, 0.2}};
          for (int r = 0; r < 3; r++) puts(classify(rows[r]) ? classify(rows[r]) : "none");
        }"""
    )
    subprocess.run(
        ["gcc", "-Wall", "-Werror", "user.c", "dendra_model.c"], cwd=tmp_path, check=True
    )
    assert subprocess.check_output(tmp_path / "a.out") == b"setosa\nvirginica\nnone\n"
