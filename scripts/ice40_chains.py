"""Prepares the cells of rtl/vendor/ice40 for nextpnr-ice40, which runs this before packing."""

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


for cell_name, logic_cell in context.cells:
    if logic_cell.type == "ICESTORM_LC":
        prepare(cell_name, logic_cell)
