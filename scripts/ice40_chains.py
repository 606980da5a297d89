"""Adapts the cells of rtl/vendor/ice40 to nextpnr-ice40: give it as --pre-pack and --pre-place."""

import re
from typing import Any

context: Any = globals()["ctx"]


def is_constant(cell: Any, port: str) -> bool:
    net = cell.ports[port].net
    return net is None or net.driver.cell is None or net.driver.cell.type in ("GND", "VCC")


def prepare(name: str, cell: Any) -> None:
    """The packer wants every port to exist, and those without a use to be open."""
    cell.addOutput("LO")
    unused = [port for port in ("CEN", "SR", "CIN") if is_constant(cell, port)]
    if not int(cell.params["DFF_ENABLE"], 2):
        unused.append("CLK")
    if not int(cell.params["CARRY_ENABLE"], 2):
        unused += ["CIN", "COUT"]
    for port in unused:
        context.disconnectPort(name, port)


def cut_false_path(name: str, cell: Any) -> None:
    """With both of its addends 0, a cell carries 0 whatever comes in."""
    if is_constant(cell, "I1") and is_constant(cell, "I2"):
        context.disconnectPort(name, "CIN")


def is_crowded(name: str) -> bool:
    """The packer counts a net once for each pin, and so finds too many in a tile of dendra_best.

    The first cell of such a tile hides its input 0, which it shares with the next, until placement.
    """
    return re.search(r"\.best\..*\.cells\[[08]\]", name) is not None


def main() -> None:
    cells = dict(sorted((name, cell) for name, cell in context.cells))
    packed = any(cell.type == "ICESTORM_RAM" for cell in cells.values())
    for name, cell in cells.items():
        if not re.search(r"\.chain\.cells\[\d+\]\.lc$", name):
            continue
        (cut_false_path if packed else prepare)(name, cell)
        if is_crowded(name) and packed:
            sibling = cells[re.sub(r"cells\[\d\]", "cells[1]", name)]
            context.connectPort(sibling.ports["I0"].net.name, name, "I0")
        elif is_crowded(name):
            context.disconnectPort(name, "I0")


main()
