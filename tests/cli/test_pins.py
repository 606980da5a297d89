"""Verilog benches at the pins: the example design, the UART and the 245 bus."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = sorted({path.parent for path in (ROOT / "rtl").rglob("*.v")})


def run_bench(name, folder, *arguments):
    search = [f"{option}{path}" for path in FOLDERS for option in ("-I", "-y")]
    bench = ROOT / "tests/rtl" / f"{name}.v"
    command = ["iverilog", "-g2012", "-s", name, "-o", "bench", "-I.", *search, *arguments, bench]
    subprocess.run(command, cwd=folder, check=True)
    result = subprocess.run(["vvp", "bench"], cwd=folder, capture_output=True, text=True)
    assert "PASSED" in result.stdout, result.stdout


def test_the_example_answers_from_power_up(dendra, trained, tmp_path):
    dendra(
        "export", trained("shuttle", "--pairs", 512, "--epochs", 5), "-o", tmp_path, "--cells", 2
    )
    run_bench("example_tb", tmp_path)


@pytest.mark.parametrize(
    ("clock_hz", "baud"),
    [
        (24_000_000, 6_000_000),
        (28_500_000, 6_000_000),
        (33_000_000, 6_000_000),
        (25_000_000, 3_000_000),
    ],
)
def test_the_uart_at_few_clocks_a_bit(tmp_path, clock_hz, baud):
    run_bench("uart_tb", tmp_path, f"-Puart_tb.CLK_HZ={clock_hz}", f"-Puart_tb.BAUD={baud}")


def test_the_245_bus_loses_no_byte(tmp_path):
    run_bench("ft245_tb", tmp_path)
