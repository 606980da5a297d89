"""What `make load` and `make flash` run, with scripts in place of the makers' loaders."""

import os

import pytest
from virtual import FT231X, FT2232H, ROOT, on_board

HX8K = ("dendra.bin", "0x6010", "Lattice FTUSB", "hx8k")
ULX3S = ("dendra.bit", "0x6015", "ULX3S", "ulx3s-25f")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Gives the outcome, and the arguments of each call of a loader."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    calls = tmp_path / "calls"
    calls.touch()

    def run(board, mode, target, options=(), loader="true"):
        for name, body in (("iceprog", loader), ("openFPGALoader", loader), ("sleep", "")):
            record = f'echo "$*" >> {calls}' if body else ""
            (tmp_path / name).write_text(f"#!/bin/sh\n{record}\n{body}\n")
            (tmp_path / name).chmod(0o755)
        command = ["scripts/program-board", mode, tmp_path / target[0], *target[1:]]
        return on_board(tmp_path, board, options, *command), calls.read_text().splitlines()

    return run


@pytest.mark.parametrize(("board", "target"), [(FT2232H, HX8K), (FT231X, ULX3S)])
def test_a_load_leaves_the_flash_alone_and_ends_with_a_handshake(program, board, target):
    outcome, [call] = program(board, "load", target)
    assert outcome.status == 0, outcome.stderr
    assert "flash" not in call.rsplit(" ", 1)[0] and ("-S " in call) == (board == FT2232H)
    assert f"{target[-1]}: " in outcome.stdout


@pytest.mark.parametrize(
    ("options", "words", "problem"),
    [
        (("--beside", "twin"), "Lattice", "two devices"),
        (("--no-permission",), "Lattice", "no permission"),
        ((), "iCEBreaker", "calls itself"),
    ],
)
def test_nothing_is_written_to_an_uncertain_chip(program, options, words, problem):
    outcome, calls = program(FT2232H, "flash", (*HX8K[:2], words), options)
    assert (outcome.status, calls) == (1, [])
    assert problem in outcome.stderr


@pytest.mark.parametrize(
    ("board", "target", "loader"),
    [(FT2232H, HX8K, "exit 3"), (FT231X, ULX3S, "exit 1"), (FT231X, ULX3S, "echo FAIL")],
)
def test_a_failed_write_fails(program, board, target, loader):
    outcome, calls = program(board, "flash", target, loader=loader)
    assert (outcome.status, len(calls)) == (1, 1)


def test_a_board_that_stays_silent_fails(program):
    outcome, _ = program(FT2232H, "flash", HX8K, ("--blank",))
    assert outcome.status == 1 and "does not answer" in outcome.stderr


def test_the_design_goes_above_a_bootloader(program):
    loader = 'case "$*" in *--offset*) ;; *) echo "Error: block protection is set" ;; esac'
    outcome, (first, second) = program(FT231X, "flash", ULX3S, loader=loader)
    assert outcome.status == 0, outcome.stderr
    assert "--offset 0x200000" in second and "--unprotect-flash" not in first + second
