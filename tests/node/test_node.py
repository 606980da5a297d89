"""The example as a sensor node: from power-up, through its pins, against `dendra predict`."""

import csv
import io
import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = sorted({path.parent for path in (ROOT / "rtl").rglob("*.v")})
IMAGE_ADDRESS, SMOOTH = 0x20000, 3
BYTE, WAIT_US, PRESS, SHOW = range(4)  # the steps of tests/rtl/node_tb.v
BYTE_US, LOADING_US, COMPUTING_US = 5, 8000, 6000
LOSS = 0xFFFFFFFF


def run(*command, **keywords):
    return subprocess.check_output(list(map(str, command)), text=True, **keywords)


def dendra(*arguments, **keywords):
    return run(ROOT / "build/dendra", *arguments, **keywords)


def logger(*options):
    return run(sys.executable, ROOT / "scripts/example_recordings.py", *options)


class Node:
    """A model, exported and built into a simulator of the board."""

    def __init__(self, model, folder, smooth):
        self.model, self.folder, self.smooth = model, folder, smooth
        dendra("export", model, "-o", folder, "--cells", 1)
        self.channels = json.loads(model.read_text())["front"]["channels"]
        self.classes = [
            c["name"] for c in json.loads((folder / "names.json").read_text())["classes"]
        ]
        image = bytes.fromhex((folder / "image.hex").read_text())
        (folder / "flash.bin").write_bytes(bytes(IMAGE_ADDRESS) + image)
        placer = ROOT / "scripts/example_memories.py"
        self.definitions = run(sys.executable, placer, folder / "dendra_model.vh", IMAGE_ADDRESS)
        run(
            *("verilator", "--binary", "--timing", "-Wno-fatal", "-Wno-lint", "-Wno-style"),
            *("--timescale", "1ns/1ps", "--top-module", "node_tb", f"-GSMOOTH={smooth}"),
            *self.definitions.split(),
            *(f"-I{path}" for path in [folder, *FOLDERS]),
            ROOT / "tests/rtl/node_tb.v",
            cwd=folder,
        )

    def sample_bytes(self, row):
        scaled = (
            (float(row[c["name"]]) - c.get("offset", 0)) * c.get("scale", 1) for c in self.channels
        )
        rounded = (int(v + (0.5 if v > 0 else -0.5)) for v in scaled)
        return b"".join(struct.pack("<h", max(-32768, min(v, 32767))) for v in rounded)

    def stream(self, rows, rate_hz):
        rest_us = 1_000_000 // rate_hz - 2 * len(self.channels) * BYTE_US
        for row in rows:
            yield from ((BYTE, byte) for byte in self.sample_bytes(row))
            yield WAIT_US, rest_us
        yield WAIT_US, COMPUTING_US

    def play(self, steps, after_us=LOADING_US):
        """The words that come back, and the pins at each SHOW."""
        steps = [(WAIT_US, after_us), *steps]
        (self.folder / "steps.txt").write_text("".join(f"{k} {n}\n" for k, n in steps))
        lines = [line.split() for line in run("obj_dir/Vnode_tb", cwd=self.folder).splitlines()]
        data = bytes(int(line[1]) for line in lines if line[0] == "byte")
        pins = [tuple(map(int, line[1:])) for line in lines if line[0] == "pins"]
        return [word for (word,) in struct.iter_unpack("<I", data)], pins

    def predict(self, rows):
        names = [c["name"] for c in self.channels]
        text = "".join(",".join(row[n] for n in names) + "\n" for row in rows)
        arguments = ("predict", self.model, "-", "--smooth", self.smooth)
        answers = dendra(*arguments, input=",".join(names) + "\n" + text)
        return [
            self.classes.index(a["nearest"]) | int(a["score"]) % 2**23 << 8 | bool(a["class"]) << 31
            for a in csv.DictReader(io.StringIO(answers))
        ]


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    model = folder / "fan.json"
    dendra(
        "train", "-", "--window", 512, "--hop", 256, "-o", model, input=logger("--recordings", 4)
    )
    return Node(model, folder, SMOOTH)


@pytest.fixture(scope="module")
def rows():
    return list(
        csv.DictReader(io.StringIO(logger("--seed", 2, "--recordings", 1, "--samples", 900)))
    )


def test_it_loads_from_the_flash_and_keeps_up_with_three_channels_at_25_khz(node, rows):
    assert "IMAGE_ADDRESS" in node.definitions
    unplugged = [{"x": "0", "y": "0", "z": "0"}] * 900
    words, pins = node.play([*node.stream(rows + unplugged, 25_000), (SHOW, 0)])
    assert words == node.predict(rows + unplugged)
    assert len({word & 0xFF for word in words if word >> 31}) >= 4
    assert pins == [(words[-1] & 31, 0, 1, 0)]


def test_half_a_sample_is_reported_and_the_button_clears_the_report(node, rows):
    first, second = rows[:600], rows[2000:2800]
    steps = [*node.stream(first, 25_000), (BYTE, 7), (WAIT_US, 8000), (SHOW, 0)]
    steps += [*node.stream(second, 25_000), (PRESS, 0), (SHOW, 0)]
    words, pins = node.play(steps)
    assert words == [*node.predict(first), LOSS, *node.predict(second)]
    assert [lost for *_, lost in pins] == [1, 0]


def test_samples_that_come_too_soon_are_reported_and_spoil_no_answer(node, rows):
    # These end before the front end has its program; from then on its ring would keep them.
    steps = [(BYTE, byte) for row in rows[:3] for byte in node.sample_bytes(row)]
    steps = [*steps, (WAIT_US, LOADING_US), (SHOW, 0), *node.stream(rows[:800], 25_000)]
    words, pins = node.play(steps, after_us=30)
    assert words == [LOSS, *node.predict(rows[1:800])]  # it resumes as a sample ends
    assert pins[0][-1] == 1
