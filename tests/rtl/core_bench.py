"""cocotb tests that drive dendra_core through cocotbext-axi; tests/cli/test_core.py runs them.

The file named by $JOBS lists models, each with its image, rows and expected answers.
"""

import itertools
import json
import logging
import os
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

JOBS = json.loads(Path(os.environ["JOBS"]).read_text())
CLOCK_NS = 10
PATIENCE_CLOCKS = 30_000  # for one answer, which may have to wait for a whole image


def pauses(longest):
    """Runs of traffic and of silence, mostly short."""
    while True:
        yield from itertools.repeat(False, random.choice([1, 1, 2, 5, 60]))
        yield from itertools.repeat(True, random.choice([1, 1, 1, 2, 3, 8, longest]))


def decode(answer):
    """Nearest class, score and whether the row is accepted."""
    bits = 8 * (len(answer) - 1) - 1
    number = int.from_bytes(answer[1:], "little")
    score = number % (1 << (bits - 1)) - (number & (1 << (bits - 1)))
    return [answer[0], score, bool(number >> bits)]


class Bench:
    def __init__(self, dut):
        self.dut = dut
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        dut.rst_i.value = 1
        Clock(dut.clk_i, CLOCK_NS, "ns").start(start_high=False)
        self.mask = (1 << len(dut.s_axis_rows_tdata)) - 1
        self.rows = self.attach(AxiStreamSource, "s_axis_rows")
        self.answers = self.attach(AxiStreamSink, "m_axis_answers")

    def attach(self, kind, prefix):
        bus = AxiStreamBus.from_prefix(self.dut, prefix)
        return kind(bus, self.dut.clk_i, self.dut.rst_i, byte_lanes=1)

    async def reset(self):
        self.dut.rst_i.value = 1
        self.rows.clear()
        await ClockCycles(self.dut.clk_i, random.randint(1, 3))
        self.dut.rst_i.value = 0

    def send(self, rows):
        """Queues the rows in packets of random lengths."""
        while rows:
            count = random.choice([1, 1, 2, 3, 7, 20])
            self.rows.send_nowait([value & self.mask for row in rows[:count] for value in row])
            rows = rows[count:]

    async def receive(self):
        answer = await with_timeout(self.answers.recv(), PATIENCE_CLOCKS * CLOCK_NS, "ns")
        return decode(bytes(answer.tdata))

    async def classify_through_resets(self, rows, expected):
        """After each reset, starts again from the first row that has no answer."""
        got = []
        while len(got) < len(rows):
            self.send(rows[len(got) :])
            for _ in range(min(random.randint(0, 16), len(rows) - len(got))):
                got.append(await self.receive())
            await ClockCycles(self.dut.clk_i, random.choice([1, 2, 3, 50, 200]))
            await self.reset()
            while not self.answers.empty():
                got.append(await self.receive())
            assert got == expected[: len(got)]


async def start_with_images(dut):
    bench = Bench(dut)
    weights = bench.attach(AxiStreamSource, "s_axis_weights")
    await bench.reset()
    return bench, weights


@cocotb.test()
async def gaps_stalls_and_resets(dut):
    bench, weights = await start_with_images(dut)
    weights.set_pause_generator(pauses(4))
    bench.rows.set_pause_generator(pauses(100))
    bench.answers.set_pause_generator(pauses(1500))
    has_encoder = len(dut.s_axis_rows_tdata) > 8

    for job in JOBS:
        # A reset cuts the first attempt short.
        await weights.send(job["image"])
        await ClockCycles(dut.clk_i, random.randrange(20, min(1000, len(job["image"]))))
        await bench.reset()
        await weights.send(job["image"])
        bench.send(job["rows"][:1])
        assert await bench.receive() == job["answers"][0]

        await bench.classify_through_resets(job["rows"], job["answers"])

        if has_encoder:
            accepted = next(i for i, answer in enumerate(job["answers"]) if answer[2])
            row = job["rows"][accepted]
            bench.send([row[:-1]])
            bench.send([row])
            assert not (await bench.receive())[2], "a short row is rejected"
            assert await bench.receive() == job["answers"][accepted]


async def count_beats(dut, counts):
    """Counts the rows' beats, and how many had been taken when the first byte of an image was."""
    while True:
        await RisingEdge(dut.clk_i)
        counts["beats"] += dut.s_axis_rows_tvalid.value == 1 and dut.s_axis_rows_tready.value == 1
        if dut.s_axis_weights_tvalid.value == 1 and dut.s_axis_weights_tready.value == 1:
            counts.setdefault("before_image", counts["beats"])


@cocotb.test()
async def images_take_turns_with_rows(dut):
    """The two jobs share their rows. Rows before an image get the old model, the rest the new."""
    bench, weights = await start_with_images(dut)
    bench.answers.set_pause_generator(pauses(60))
    await weights.send(JOBS[0]["image"])
    await weights.wait()
    rows = JOBS[0]["rows"][:12]
    for turn in range(6):
        old, new = JOBS[turn % 2], JOBS[1 - turn % 2]
        counts = {"beats": 0}
        counter = cocotb.start_soon(count_beats(dut, counts))
        # One packet, so the image meets a batch that is still being gathered.
        bench.rows.send_nowait([value & bench.mask for row in rows for value in row])
        while counts["beats"] < 1 + 3 * turn:
            await RisingEdge(dut.clk_i)
        await weights.send(new["image"])
        got = [await bench.receive() for _ in rows]
        counter.cancel()
        before, rest = divmod(counts["before_image"], len(rows[0]))
        assert rest == 0 and 0 < before < len(rows)
        assert got == old["answers"][:before] + new["answers"][before : len(rows)]


@cocotb.test()
async def an_image_ends_early(dut):
    bench, weights = await start_with_images(dut)
    size = min(len(job["image"]) for job in JOBS)
    for turn, cut in enumerate([1, 4, size // 2, -1, -9, -12]):
        job = JOBS[turn % 2]
        await weights.send(job["image"][:cut])
        await weights.wait()
        bench.send(job["rows"][:3])
        for _ in range(40):
            await RisingEdge(dut.clk_i)
            assert dut.s_axis_rows_tready.value == 0, "no row meets a part of a model"
        await weights.send(job["image"])
        assert [await bench.receive() for _ in range(3)] == job["answers"][:3]


@cocotb.test()
async def model_from_the_bitstream(dut):
    bench = Bench(dut)
    await bench.reset()
    await ClockCycles(dut.clk_i, 100)
    await bench.reset()
    await bench.classify_through_resets(JOBS[0]["rows"], JOBS[0]["answers"])
