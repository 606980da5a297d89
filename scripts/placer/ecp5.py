"""Places an array design on an ECP5, between nextpnr's packing and its routing.

nextpnr's own placer takes half an hour over an 85F that is two thirds full, and loses speed beyond.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from annealing import anneal
from ecp5_design import Design, wire_ns
from ecp5_floorplan import CHIPS, floorplan
from packing import Packing


def global_clocks(module: dict[str, Any], packing_log: str) -> dict[str, float]:
    """The MHz of each, as nextpnr worked it out. A packed netlist does not keep them."""
    given = re.findall(r"clock net '(\S+)' to (\S+) MHz", packing_log)
    derived = re.findall(r"constraint of (\S+) MHz for net (\S+)", packing_log)
    known = dict(given) | {net: mhz for mhz, net in derived}
    nets = [name for name in module["netnames"] if name.startswith("$glbnet$")]
    return {net: float(known[net.split("$")[2]]) for net in nets}


def keep_open_inputs(module: dict[str, Any]) -> None:
    """nextpnr ties off a memory's open inputs, but would not see those that have an empty list."""
    for cell in module["cells"].values():
        if cell["type"] == "DP16KD":
            cell["connections"] = {port: net or ["x"] for port, net in cell["connections"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with packed.json and packing.log")
    folder = parser.parse_args().folder
    netlist = json.loads((folder / "packed.json").read_text())
    (module,) = netlist["modules"].values()
    clocks = global_clocks(module, (folder / "packing.log").read_text())
    chip, design = CHIPS[module["settings"]["arch.type"]], Design(module, clocks)
    packing = Packing(design.cells, chip.kinds, floorplan(chip, design.cells))
    anneal(design.cells, packing, design.timing_graph(), wire_ns)
    design.write_sites(chip)
    keep_open_inputs(module)
    (folder / "placed.json").write_text(json.dumps(netlist))
    rules = (f'FREQUENCY NET "{net}" {mhz} MHZ;\n' for net, mhz in clocks.items())
    (folder / "clocks.txt").write_text("".join(rules))


if __name__ == "__main__":
    main()
