"""cocotb tests of an exported core behind its bus; tests/soc/test_buses.py runs them.

The file named by $JOBS lists models, each with its image, rows and expected answers.
"""

import json
import logging
import os
import random
import re
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, with_timeout
from cocotbext.axi import AxiLiteBus, AxiLiteMaster
from cocotbext.wishbone.driver import WBOp, WishboneMaster
from core_bench import CLOCK_NS, pauses

JOBS = json.loads(Path(os.environ["JOBS"]).read_text())
MAP_FILE = Path(__file__).resolve().parents[2] / "rtl/bus/dendra_registers.vh"
MAP = {name: int(value) for name, value in re.findall(r"DENDRA_(\w+) (\d+)", MAP_FILE.read_text())}
ANSWER, ROOM, FAULT = (1 << MAP[f"STATUS_{bit}"] for bit in ("ANSWER", "ROOM", "FAULT"))
ACCESS_CLOCKS = 100  # the master's own pauses included


class Wishbone:
    def __init__(self, dut):
        names = {name: f"{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")}
        names |= {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o"}
        self.master = WishboneMaster(dut, "wb", dut.clk_i, signals_dict=names)

    async def access(self, register, value=None, size=4):
        operation = WBOp(register, value, idle=random.choice([0, 0, 1, 7]), sel=(1 << size) - 1)
        [result] = await self.master.send_cycle([operation])
        return int(result.datrd) if value is None else None


class AxiLite:
    def __init__(self, dut):
        self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk_i, dut.rst_i)
        writes, reads = self.master.write_if, self.master.read_if
        channels = writes.aw_channel, writes.w_channel, writes.b_channel
        for channel in (*channels, reads.ar_channel, reads.r_channel):
            channel.set_pause_generator(pauses(12))

    async def access(self, register, value=None, size=4):
        if value is None:
            return await self.master.read_dword(4 * register)
        await self.master.write(4 * register, value.to_bytes(4, "little")[:size])
        return None


class Bench:
    async def start(self, dut):
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut = dut
        dut.rst_i.value = 1
        Clock(dut.clk_i, CLOCK_NS, "ns").start(start_high=False)
        await ClockCycles(dut.clk_i, 2)
        self.bus = Wishbone(dut) if hasattr(dut, "wb_cyc_i") else AxiLite(dut)
        await ClockCycles(dut.clk_i, 2)
        dut.rst_i.value = 0
        return self

    async def access(self, register, value=None, size=4):
        number = MAP[f"REG_{register}"] if isinstance(register, str) else register
        access = self.bus.access(number, value, size)
        return await with_timeout(access, ACCESS_CLOCKS * CLOCK_NS, "ns")

    async def wait(self, bit):
        while not (status := await self.access("STATUS")) & bit:
            assert not status & FAULT

    async def send(self, register, beats):
        for i, beat in enumerate(beats):
            await self.wait(ROOM)
            await self.access(register, beat & 0xFFFF | (i + 1 == len(beats)) << MAP["LAST_BIT"])

    async def check_rows(self, job):
        """Takes each answer when the interrupt says so."""
        await self.access("INTERRUPTS", ANSWER)
        for row, expected in zip(job["rows"], job["answers"], strict=True):
            await self.send("VALUE", row)
            while not self.dut.irq_o.value:
                await ClockCycles(self.dut.clk_i, 1)
            assert await self.access("ANSWER") == expected
            await ClockCycles(self.dut.clk_i, 2)
            assert not self.dut.irq_o.value


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def models_in_turn_between_wrong_accesses(dut):
    bench = await Bench().start(dut)
    assert await bench.access("IDENTITY") == MAP["IDENTITY"]
    for job in JOBS:
        for _ in range(150):
            value = random.choice([None, random.getrandbits(32), random.getrandbits(8)])
            await bench.access(random.randrange(16), value, random.choice([4] * 30 + [1, 2]))
        await bench.access("RESET", 1)
        await bench.send("IMAGE", job["image"])
        await bench.check_rows(job)

    assert await bench.access("ANSWER") == 0
    assert await bench.access("STATUS") == FAULT
    await bench.access("RESET", 1)
    await bench.check_rows(JOBS[-1])
