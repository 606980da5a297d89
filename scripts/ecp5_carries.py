"""Copies a netlist for nextpnr-ecp5, with each carry-out that nothing reads left open.

nextpnr spends a slice on bringing any connected carry-out into the fabric, and Yosys connects all.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any


def open_unread_carries(module: dict[str, Any]) -> None:
    pins = Counter(bit for port in module["ports"].values() for bit in port["bits"])
    for cell in module["cells"].values():
        pins.update(bit for bits in cell["connections"].values() for bit in bits)
    for cell in module["cells"].values():
        if cell["type"] == "CCU2C" and pins[cell["connections"]["COUT"][0]] == 1:
            cell["connections"]["COUT"] = ["x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="Yosys's JSON")
    parser.add_argument("target", type=Path)
    arguments = parser.parse_args()
    netlist = json.loads(arguments.source.read_text())
    for module in netlist["modules"].values():
        open_unread_carries(module)
    arguments.target.write_text(json.dumps(netlist))


if __name__ == "__main__":
    main()
