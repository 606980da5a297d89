"""A LiteX SoC for the ULX3S, with a VexRiscv, a UART and an exported core; built and simulated."""

import logging
import subprocess
from pathlib import Path

from dendra.litex import add_dendra
from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.lattice import LatticeECP5Platform
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore

HERE = Path(__file__).resolve().parent
FIRMWARE = HERE / "firmware"
CLOCK_HZ = 25_000_000
CLOCKS_A_BIT = 4
ROM_BYTES = 0x10000
PINS = [
    ("clk", 0, Pins("G2")),
    ("serial", 0, Subsignal("tx", Pins("L4")), Subsignal("rx", Pins("M1"))),
]


def run(*command, **keywords):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def words_of(printed):
    """What firmware printed before its full stop."""
    assert "\n.\n" in printed, printed[-300:]
    return [int(word, 16) for word in printed.split("\n.\n")[0].split()]


class Soc:
    """Writes the SoC's Verilog, its pins and its C headers into a folder."""

    def __init__(self, core_folder, folder):
        logging.disable(logging.INFO)
        self.folder = folder
        platform = LatticeECP5Platform("LFE5U-25F-6BG381C", PINS, toolchain="trellis")
        soc = SoCCore(
            platform,
            CLOCK_HZ,
            cpu_variant="lite",
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=[0] * (ROM_BYTES // 4),
            integrated_sram_size=0x4000,
            uart_baudrate=CLOCK_HZ // CLOCKS_A_BIT,
            with_timer=False,
        )
        soc.crg = CRG(platform.request("clk"))
        add_dendra(soc, core_folder)
        soc.build(build_dir=str(folder), build_name="soc", run=False)
        self.sources = [source[0] for source in platform.sources]
        (folder / "mem.h").write_text(export.get_mem_header(soc.mem_regions))
        (folder / "csr.h").write_text(
            export.get_csr_header(soc.csr_regions, soc.constants, with_access_functions=False)
        )
        (folder / "soc.h").write_text(export.get_soc_header(soc.constants, False))

    def flash(self, sources, includes):
        """Compiles firmware into the file that the ROM reads."""
        elf, binary = self.folder / "firmware.elf", self.folder / "firmware.bin"
        run(
            "riscv64-unknown-elf-gcc",
            *("-march=rv32im_zicsr", "-mabi=ilp32", "-O2", "-Wall", "-Wextra", "-Werror"),
            *("-ffreestanding", "-nostdlib", "-T", FIRMWARE / "firmware.ld", "-o", elf),
            *(f"-I{folder}" for folder in (self.folder, FIRMWARE, *includes)),
            *(FIRMWARE / "start.S", *sources),
        )
        run("riscv64-unknown-elf-objcopy", "-O", "binary", elf, binary)
        image = binary.read_bytes().ljust(ROM_BYTES, b"\0")
        words = (image[i : i + 4][::-1].hex() for i in range(0, ROM_BYTES, 4))
        (self.folder / "soc_rom.init").write_text("\n".join(words) + "\n")

    def simulate(self):
        """Runs the firmware from power-up, and gives the words that it prints."""
        if not (self.folder / "obj_dir").exists():
            run(
                *("verilator", "--binary", "-j", 2, "-Wno-fatal", "-Wno-lint", "-Wno-style"),
                *("--timescale", "1ns/1ns", "--top-module", "soc_tb"),
                f"-GCLOCKS_A_BIT={CLOCKS_A_BIT}",
                *(HERE / "soc_tb.v", *self.sources),
                cwd=self.folder,
            )
        return words_of(run(self.folder / "obj_dir/Vsoc_tb", cwd=self.folder, timeout=300))

    def route(self, nextpnr):
        """Places and routes the SoC, and gives the path of the report."""
        script = f"read_verilog {' '.join(self.sources)}; synth_ecp5 -top soc -json soc.json"
        run("yosys", "-q", "-p", script, cwd=self.folder)
        run(
            *(nextpnr, "--25k", "--package", "CABGA381", "--json", "soc.json", "--lpf", "soc.lpf"),
            *("--freq", CLOCK_HZ / 1e6, "--report", "report.json", "--textcfg", "routed.txt"),
            cwd=self.folder,
        )
        return self.folder / "report.json"
