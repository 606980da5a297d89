"""Each board gives the reference's bytes at the pace of its line, and is found on the bus."""

import json
import re
import sys

import pytest
from virtual import (
    CHIPS,
    DENDRA,
    FT231X,
    FT2232H,
    ROOT,
    chosen,
    expect_c_tests,
    on_board,
    run,
    shared_bus,
)

BOARDS = chosen("BOARDS", "hx8k")
SCRIPT = ROOT / "scripts/virtual-board"


def model_for(design):
    board = design.removesuffix("-tree")
    method = "vote" if board == design else "tree"
    return ("--board", board, "--method", method, "--epochs", 2)


@pytest.mark.parametrize("design", BOARDS)
def test_each_board_is_listed_and_gives_the_bytes_of_the_reference(design, job):
    brief = job(300, model=model_for(design))
    full = job(9, "--scores", model=model_for(design))
    board = design.removesuffix("-tree")
    with shared_bus(design) as environment:
        listing = run(DENDRA, "devices", env=environment).stdout
        line = re.search(rf"^(\S+) +{board}: \d+ (pairs|tree nodes), \d+ features", listing, re.M)
        assert line, listing
        for work, device in ((brief, "ftdi"), (full, line[1])):
            result = run(*work.command(device), env=environment)
            assert (result.stdout, result.stderr) == (work.expected, "")


@pytest.mark.parametrize("design", [each for each in BOARDS if not each.endswith("-tree")])
def test_each_board_keeps_its_line_full(design, job, tmp_path):
    """Simulated time does not depend on the machine, so this is no timed test."""
    least, rows = (1.5e6, 4000) if "fifo" in design else (16e3 if "ulx3s" in design else 32e3, 1000)
    work = job(rows, model=model_for(design))
    command = [DENDRA, "bench", work.model, work.table, "--device", "ftdi", "--json"]
    outcome = on_board(tmp_path, design, (), *command)
    figures = json.loads(outcome.stdout)
    rate = figures["rows_per_second"]
    print(f"{design}: {rate:,.0f} rows/s in simulated time")
    assert least <= rate < 1.5 * least
    assert figures["row_seconds"] < 1.5e-3, "a lone row must not wait for the 2 ms latency timer"


@pytest.mark.parametrize("board", CHIPS)
def test_a_service_gets_lone_rows_quickly_and_swaps_models(board, tmp_path):
    expect_c_tests(tmp_path, board, "service/*")


def test_an_unsupported_device_is_listed_but_left_alone(job, tmp_path):
    beside = ("--beside", "stranger")
    listing = on_board(tmp_path, FT2232H, beside, DENDRA, "devices")
    assert '"Single RS232-HS" (0403:6014) is no supported board' in listing.stdout
    assert listing.report["stranger_requests"] == 0
    work = job(3)
    work.expect_clean(FT2232H, *beside)
    named = work.expect_failure(FT2232H, *beside, device="ftdi:i:0x0403:0x6014")
    assert "ftdi_eeprom" in named.stderr
    assert named.report["eeprom_writes"] == 0


def test_the_documented_eeprom_command_fills_a_blank_module(tmp_path, monkeypatch):
    """The strings lie in the upper half of its 128 words."""
    [command] = re.findall(r"^ftdi_eeprom .*", (ROOT / "docs/usb.md").read_text(), re.M)
    monkeypatch.chdir(ROOT)
    outcome = on_board(tmp_path, FT2232H, ("--beside", "stranger"), *command.split())
    assert outcome.status == 0, outcome.stderr
    assert outcome.report["eeprom_writes"] == 128


@pytest.mark.parametrize("board", CHIPS)
def test_a_blank_board_asks_for_its_bitstream_within_the_deadline(board, job):
    outcome = job(3).expect_failure(board, "--blank")
    assert "make flash BOARD=" in outcome.stderr
    assert 2 <= outcome.report["seconds"] < 3


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ("", "not a device string"),
        ("x:1", "not a device string"),
        ("d:1", "not a device string"),
        ("d:1/2x", "not a device string"),
        ("s:0x0403:0x6015", "not a device string"),
        ("i:0x0403:0x16015", "not a device string"),
        ("d:1/99", "no such device"),
        ("i:0403:6015", "no such device"),
        ("i:0x0403:0x6015:1", "no such device"),
        ("s:0x0403:0x6015:OTHER", "no such device"),
    ],
)
def test_a_wrong_device_string_is_explained(spec, problem, job):
    outcome = job(3).run(FT231X, device=f"ftdi:{spec}")
    assert outcome.status == (1 if problem == "no such device" else 2)
    assert problem in outcome.stderr


def test_the_script_serves_a_python_program_from_any_folder(tmp_path):
    program = f"""
import ctypes
library = ctypes.CDLL("{ROOT}/build/libdendra.so")
device = ctypes.c_void_p()
raise SystemExit(40 + library.dendra_device_open(b"ftdi", None, ctypes.byref(device), None))
"""
    result = run(SCRIPT, FT231X, "--", sys.executable, "-Sc", program, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (40, "")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ((), 2, "usage"),
        (("arty", "--", "true"), 2, "the boards are hx8k"),
        ((FT231X, "true"), 2, "-- COMMAND"),
        ((FT231X, "--error-rate", "2", "--", "true"), 2, "--error-rate"),
        ((FT231X, "--", "./absent"), 127, "absent"),
    ],
)
def test_the_script_refuses_bad_usage(arguments, status, words):
    result = run(SCRIPT, *arguments)
    assert result.returncode == status
    assert words in result.stderr
