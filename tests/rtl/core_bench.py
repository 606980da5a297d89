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
from cocotb.triggers import ClockCycles, with_timeout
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
        mask = (1 << len(self.dut.s_axis_rows_tdata)) - 1
        while rows:
            count = random.choice([1, 1, 2, 3, 7, 20])
            self.rows.send_nowait([value & mask for row in rows[:count] for value in row])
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


@cocotb.test()
async def gaps_stalls_and_resets(dut):
    bench = Bench(dut)
    weights = bench.attach(AxiStreamSource, "s_axis_weights")
    await bench.reset()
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
        if not has_encoder:
            await weights.wait()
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


@cocotb.test()
async def model_from_the_bitstream(dut):
    bench = Bench(dut)
    await bench.reset()
    await ClockCycles(dut.clk_i, 100)
    await bench.reset()
    await bench.classify_through_resets(JOBS[0]["rows"], JOBS[0]["answers"])
