"""The `sim` device as a user meets it: its plug-ins, its waveform and its choice of engine."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="module")
def iris(trained, data):
    return trained("iris"), data / "iris_test.csv"


def test_the_waveform_holds_the_link_and_the_engine(dendra, iris, tmp_path):
    waveform = tmp_path / "run.vcd"
    result = dendra("predict", *iris, "--device", "sim", "--waveform", waveform)
    assert result.stdout == dendra("predict", *iris, "--device", "ref").stdout
    header, changes = waveform.read_text().split("$enddefinitions")
    assert "rx_data_i" in header and "answers_valid_o" in header
    assert changes.count("\n#") > 1000


@pytest.mark.parametrize("path", ["/dev/full", "no/such/folder.vcd"])
def test_a_waveform_that_cannot_be_written_is_one_line(dendra, iris, path):
    result = dendra("predict", *iris, "--device", "sim", "--waveform", path, status=1)
    assert len(result.stderr.splitlines()) == 1


def test_the_design_follows_the_models_engine(dendra, trained, data):
    job = trained("iris", "--method", "tree"), data / "iris_test.csv"
    expected = dendra("predict", *job, "--device", "ref").stdout
    assert dendra("predict", *job, "--device", "sim").stdout == expected
    assert "no tree engine" in dendra("predict", *job, "--device", "sim:hx8k", status=1).stderr


@pytest.mark.parametrize("name", ["sim:icebroker", "sim:../sim/sim", "sim:"])
def test_an_unknown_board_lists_the_boards(dendra, iris, name):
    assert "icebreaker" in dendra("predict", *iris, "--device", name, status=2).stderr


def test_a_missing_or_broken_plugin_says_what_to_do(dendra, iris, tmp_path):
    env = {**os.environ, "DENDRA_SIM_PATH": str(tmp_path)}
    assert "`make`" in dendra("predict", *iris, "--device", "sim", status=1, env=env).stderr
    (tmp_path / "sim.so").write_text("no library")
    assert "sim.so" in dendra("predict", *iris, "--device", "sim", status=1, env=env).stderr


@pytest.mark.parametrize("folder", ["bin/sim", "bin/dendra", "lib/dendra"])
def test_plugins_move_with_the_program(root, iris, tmp_path, folder):
    (tmp_path / "bin").mkdir()
    (tmp_path / folder).mkdir(parents=True)
    program = shutil.copy(root / "build/dendra", tmp_path / "bin/program")
    shutil.copy(root / "build/sim/sim.so", tmp_path / folder / "moved.so")
    command = [program, "predict", *iris, "--device", "sim:moved"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 0


def test_a_stuck_bit_in_one_lane_is_caught_at_load(dendra, iris):
    result = dendra("predict", *iris, "--device", "sim:stuck", status=1)
    assert result.stdout == ""
    assert "lane 2" in result.stderr and "CORE_HZ" in result.stderr


def test_the_selftest_names_the_faulty_lane(dendra):
    report = dendra("selftest", "--device", "sim:stuck", status=1).stdout
    assert "LANES=3" in report and "WRONG, in lane 2;" in report
    assert report.split()[-1] == "FAILED"


@pytest.mark.parametrize("device", ["sim:hx8k", "cpu"])
def test_the_selftest_passes_a_sound_device(dendra, device):
    report = dendra("selftest", "--device", device).stdout
    assert report.count("1024 rows right") == 4 and report.split()[-1] == "passed"
