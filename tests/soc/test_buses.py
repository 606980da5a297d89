"""Both bus shells, under other people's bus models and their own test benches."""

import json
from pathlib import Path

import pytest
from cocotb_tools.runner import get_results, get_runner
from soc import run

ROOT = Path(__file__).resolve().parents[2]
BUSES = ["wishbone", "axi-lite"]


@pytest.mark.parametrize("bus", BUSES)
def test_the_export_lints_and_passes_its_own_bench(models, letter, bus):
    folder, _ = models.export(letter[0], f"own-{bus}", "--bus", bus, "--name", "reader")
    run("verilator", "--lint-only", "-Wall", "reader.v", cwd=folder)
    run("iverilog", "reader.v", "reader_tb.v", cwd=folder)
    assert "PASS" in run("vvp", "-n", "a.out", cwd=folder)


@pytest.mark.parametrize("bus", BUSES)
def test_models_load_in_turn_between_wrong_accesses(models, bus, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/rtl")
    rows = [[x, y] for x in (-1, 2, 5, 8) for y in (0, 3, 7)]
    table = models.write("grid.csv", [{"x": x, "y": y} for x, y in rows])
    jobs = []
    for corner in (0, 4):
        boxes = {"near": [corner, corner + 4], "far": [5 - corner, 9]}
        neurons = [{"name": n, "dendrites": [{"bounds": {"x": b}}]} for n, b in boxes.items()]
        model = models.folder / "boxes.json"
        model.write_text(json.dumps({"dendra": 2, "features": ["x", "y"], "neurons": neurons}))
        folder, names = models.export(model, bus, "--bus", bus, "--encoder", 512)
        scales = [(each.get("scale", 1), each.get("offset", 0)) for each in names["row"]]
        sent = [[round((v - o) * s) for v, (s, o) in zip(r, scales, strict=True)] for r in rows]
        image = [int(byte, 16) for byte in (folder / "image.hex").read_text().split()]
        answers = models.answer_words(model, table, names)
        jobs.append({"image": image, "rows": sent, "answers": answers})
    assert jobs[0]["answers"] != jobs[1]["answers"]

    (folder / "jobs.json").write_text(json.dumps(jobs))
    runner = get_runner("icarus")
    runner.build(
        sources=[folder / "dendra_model.v"],
        hdl_toplevel="dendra_model",
        build_dir=folder,
        timescale=("1ns", "1ns"),
    )
    environment = {"JOBS": str(folder / "jobs.json")}
    results = runner.test("bus_bench", "dendra_model", seed=1, extra_env=environment)
    assert get_results(results) == (1, 0)
