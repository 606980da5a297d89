"""Prints what a routed design uses, and fails unless each clock meets its true frequency,
with a margin."""

import argparse
import json
import math
import sys
from pathlib import Path

RESOURCES = {
    "ICESTORM_LC": "logic cells",
    "ICESTORM_RAM": "block RAMs",
    "ICESTORM_SPRAM": "large RAMs",
    "ICESTORM_DSP": "multipliers",
    "TRELLIS_COMB": "LUTs",
    "TRELLIS_FF": "flip-flops",
    "DP16KD": "block RAMs",
    "MULT18X18D": "multipliers",
}
ROUNDING = 3e-3  # nextpnr keeps each period, a PLL's VCO's too, in whole picoseconds
MARGIN_NS = 0.3  # for jitter and skew, which nextpnr does not count


def same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=ROUNDING)


def slack_ns(mhz: float, achieved_mhz: float) -> float:
    return 1e3 / mhz - 1e3 / achieved_mhz


def problems(clocks: dict[str, dict[str, float]], true_mhz: list[float]) -> list[str]:
    found = []
    for name, clock in clocks.items():
        wanted, achieved = clock["constraint"], clock["achieved"]
        matches = [mhz for mhz in true_mhz if same(wanted, mhz)]
        if not matches:
            found.append(f"{name} is constrained at {wanted:.2f} MHz, which no clock runs at")
        elif (slack := slack_ns(max(wanted, *matches), achieved)) < MARGIN_NS:
            found.append(
                f"{name} has {slack:.2f} ns to spare at {wanted:.2f} MHz, and needs {MARGIN_NS}"
            )
    for mhz in true_mhz:
        if not any(same(clock["constraint"], mhz) for clock in clocks.values()):
            found.append(f"no clock is constrained at {mhz:.2f} MHz")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="nextpnr's --report file")
    parser.add_argument("hz", type=int, nargs="+", help="the frequency of each clock")
    arguments = parser.parse_args()
    report = json.loads(arguments.report.read_text())

    for cell, name in RESOURCES.items():
        use = report["utilization"].get(cell)
        if use and use["used"]:
            print(f"  {use['used']} of {use['available']} {name}")
    for name, clock in report["fmax"].items():
        wanted, achieved = clock["constraint"], clock["achieved"]
        slack = slack_ns(wanted, achieved)
        print(f"  {wanted:.2f} MHz, good to {achieved:.2f}, {slack:.2f} ns to spare: {name}")

    found = problems(report["fmax"], [hz / 1e6 for hz in arguments.hz])
    for problem in found:
        print(f"{arguments.report}: {problem}", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
