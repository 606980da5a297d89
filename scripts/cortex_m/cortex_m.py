"""Runs a model that was exported as C on a Cortex-M processor in QEMU."""

import struct
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MACHINES = {"cortex-m0": "microbit", "cortex-m4": "mps2-an386"}


@dataclass
class Run:
    answers: list[int]
    instructions: float  # the mean for an answer, with about ten for the call and the timer
    flash: int  # the bytes of code and tables in the model's object file


def build(folder: Path, cpu: str, *flags: str) -> int:
    """Links the folder's dendra_model.c with no C library, and returns its bytes of flash."""
    gcc = ["arm-none-eabi-gcc", f"-mcpu={cpu}", "-mthumb", "-Os", "-ffreestanding", "-I."]
    subprocess.run([*gcc, *flags, "-c", "dendra_model.c"], cwd=folder, check=True)
    link = ["-nostdlib", f"-T{HERE / 'board.ld'}", "-Wl,--entry=0", "-o", "firmware.elf"]
    sources = [str(HERE / "firmware.c"), "dendra_model.o", "-lgcc"]
    subprocess.run([*gcc, *link, *sources], cwd=folder, check=True)
    sizes = subprocess.check_output(["arm-none-eabi-size", "dendra_model.o"], cwd=folder, text=True)
    return int(sizes.splitlines()[1].split()[0])


def run(folder: Path, cpu: str, rows: Iterable[Sequence[int]], *flags: str) -> Run:
    """Builds with these further flags, and classifies rows, or samples, of signed integers."""
    flash = build(folder, cpu, *flags)
    (folder / "input").write_bytes(b"".join(struct.pack(f"<{len(row)}h", *row) for row in rows))
    # With -icount the timer counts instructions, whatever the speed of this machine.
    qemu = ["qemu-system-arm", "-M", MACHINES[cpu], "-icount", "shift=6", "-semihosting"]
    silent = ["-display", "none", "-serial", "none", "-monitor", "none", "-nic", "none"]
    command = [*qemu, *silent, "-kernel", "firmware.elf"]
    subprocess.run(command, cwd=folder, check=True, timeout=240, capture_output=True)
    (known, known_ticks), *results = struct.iter_unpack("<II", (folder / "output").read_bytes())
    ticks = sum(taken for _, taken in results) / len(results)
    return Run([answer for answer, _ in results], ticks * known / known_ticks, flash)
