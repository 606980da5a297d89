"""Runs commands on virtual boards."""

import contextlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DENDRA, SANITIZED = ROOT / "build/dendra", ROOT / "build/dendra-san"
# One board for each chip, with an engine that is cheap to simulate.
FT2232H, FT231X, FT232H = "small-hx8k", "small-ulx3s", "small-fifo"
CHIPS = [FT2232H, FT231X, FT232H]
SMALL_MODEL = ("--pairs", 256, "--epochs", 2)


def run(*command, **keywords):
    command = list(map(str, command))
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **keywords)


def bus_command(board, *options):
    """What scripts/virtual-board runs, once it has asked make for it."""
    return [ROOT / "build/virtual" / board / "virtual-board", board, *map(str, options), "--"]


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    report: dict


def on_board(folder, board, options, *command):
    report = folder / "report.json"
    result = run(*bus_command(board, *options, "--report", report), *command)
    return Outcome(result.returncode, result.stdout, result.stderr, json.loads(report.read_text()))


class Job:
    """Letter rows, with the reference's output for them."""

    def __init__(self, folder, model, rows, *flags):
        header, *lines = (ROOT / "tests/data/letter_test.csv").read_text().splitlines(True)
        self.folder, self.model, self.flags = folder, model, flags
        self.table = folder / f"letter{rows}.csv"
        self.table.write_text(header + "".join(lines[i % len(lines)] for i in range(rows)))
        self.expected = run(*self.command("ref"), check=True).stdout
        assert self.expected.count("\n") == rows + 1

    def command(self, device="ftdi", program=DENDRA, table=None):
        table = table or self.table
        return [program, "predict", self.model, table, "--device", device, *self.flags]

    def run(self, board, *options, **keywords):
        return on_board(self.folder, board, options, *self.command(**keywords))

    def expect_exact(self, board, *options, **keywords):
        outcome = self.run(board, *options, **keywords)
        assert outcome.status == 0, outcome.stderr
        assert outcome.stdout == self.expected
        return outcome

    def expect_clean(self, board, *options, **keywords):
        """Exact, and not thanks to the protocol's repairs, of which there would be a note."""
        outcome = self.expect_exact(board, *options, **keywords)
        assert outcome.stderr == ""
        for harm in ("overruns", "pin_errors", "eeprom_writes", "stranger_requests", "bit_mode"):
            assert outcome.report[harm] == 0, harm
        return outcome

    def expect_failure(self, board, *options, **keywords):
        """One line and status 1, after nothing but right answers."""
        outcome = self.run(board, *options, **keywords)
        assert outcome.status == 1, outcome.stderr
        assert "Sanitizer" not in outcome.stderr
        assert outcome.stderr.splitlines()[-1].startswith("dendra: ")
        assert self.expected.startswith(outcome.stdout)
        return outcome


@contextlib.contextmanager
def shared_bus(board, *options):
    """Gives the environment in which any number of processes share one board."""
    script = (
        "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"
    )
    command = [*bus_command(board, *options), sys.executable, "-Sc", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bus:
        yield json.loads(bus.stdout.readline())


def meddle(environment, product, interface, statements):
    """Another program, which opens a port as `port` with the library `ftdi` and leaves it dirty."""
    script = f"""
import ctypes
ftdi = ctypes.CDLL("libftdi1.so.2")
ftdi.ftdi_new.restype = ctypes.c_void_p
port = ctypes.c_void_p(ftdi.ftdi_new())
assert ftdi.ftdi_set_interface(port, {interface}) == 0
assert ftdi.ftdi_usb_open(port, 0x0403, {product}) == 0
{statements}
"""
    result = run(sys.executable, "-Sc", script, env=environment)
    assert result.returncode == 0, result.stderr


@contextlib.contextmanager
def busy_owner(job, environment):
    """A predict on standard input that has answered one row, and has then been given the rest."""
    header, first, *rest = job.table.read_text().splitlines(True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(job.command(table="-"), env=environment, **pipes) as owner:
        owner.stdin.write(header + first)
        owner.stdin.flush()
        owner.early = owner.stdout.readline() + owner.stdout.readline()
        owner.stdin.write("".join(rest))
        owner.stdin.flush()
        yield owner


def expect_c_tests(folder, board, pattern, *options):
    """Runs the C tests of this folder, which call the library under ASan."""
    command = [ROOT / "build/usb-tests", "--jobs", 1, "--filter", pattern, "--verbose"]
    outcome = on_board(folder, board, options, *command)
    assert outcome.status == 0, outcome.stderr
    assert outcome.report["bytes_from_board"] > 0
    return outcome


def chosen(variable, default):
    """The make targets choose boards and sizes through the environment."""
    return os.environ.get(variable, default).split()
