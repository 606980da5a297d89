"""Prints the cells, the clock and the latency of a routed model in logic."""

import argparse
import json
import re
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="nextpnr's --report file")
    parser.add_argument("header", type=Path, help="the export's .vh file")
    arguments = parser.parse_args()
    report = json.loads(arguments.report.read_text())
    [stages] = map(int, re.findall(r"_STAGES (\d+)", arguments.header.read_text()))

    cells = report["utilization"].get("ICESTORM_LC") or report["utilization"]["TRELLIS_COMB"]
    print(f"{cells['used']} of {cells['available']} logic cells, with the UART")
    [clock] = report["fmax"].values()
    for key, meaning in ("constraint", "as built"), ("achieved", "at most, by post-route timing"):
        mhz = clock[key]
        latency = f"{stages} clocks, {1000 * stages / mhz:.1f} ns"
        print(f"{mhz:.1f} MHz {meaning}: an answer takes {latency}")


if __name__ == "__main__":
    main()
