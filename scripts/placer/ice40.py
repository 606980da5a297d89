"""Places an array design on an HX8K or a UP5K. Give it to nextpnr-ice40 as --pre-place.

nextpnr's own placer takes many minutes over a chip so full of long carry chains, if it ends at all.
The environment gives CORE_HZ and LINK_HZ.
"""

import os
import sys
from collections.abc import Iterator
from typing import Any

sys.path.insert(0, "scripts/placer")

from annealing import anneal
from ice40_floorplan import pinned_tile
from netlist import FIXED, LOGIC, MEMORY, Cell, carry_chains
from packing import Packing
from timing import REGISTER, Edge, Graph, Node

context: Any = globals()["ctx"]
input_type: Any = globals()["PortType"].PORT_IN

KINDS = {"ICESTORM_LC": LOGIC, "ICESTORM_RAM": MEMORY}
LUT_PORTS = ("I0", "I1", "I2", "I3")
CLOCK_PORTS = ("CLK", "RCLK", "WCLK", "CLOCK")
CONSTANT = ("", "")

# Times are nanoseconds on an HX8K.
UP5K_SLOWNESS = 2.7  # its delays are close to this multiple of those
LUT_NS = {"I0": 0.45, "I1": 0.4, "I2": 0.38, "I3": 0.32}
ADDEND_NS = {"I1": 0.26, "I2": 0.23}
CARRY_TO_LUT_NS = 0.3
SETUP_NS = 0.35  # of an enable, a reset or a memory's input, with its longer way in
REGISTER_NS = 0.54
GLOBAL_NS = 2.9
HX8K_CARRY_NS, UP5K_CARRY_NS = 0.145, 0.125  # a cell's share of the step between tiles included
HX8K_RAM_NS, UP5K_RAM_NS = 2.15, 0.55


def wire_ns(dx: int, dy: int) -> float:
    """A fit to nextpnr's routes: a neighbour is reached directly, and all else over span wires."""
    return 0.08 * (dx + dy) + (0.51 if max(dx, dy) <= 1 else 1.0 if dx and dy else 0.75)


def drivers(packed: Any) -> dict[str, Node]:
    found = {}
    for port, info in packed.ports:
        driver = info.net.driver if info.net and info.type == input_type else None
        if driver and info.net.name.startswith("$PACKER"):
            found[port] = CONSTANT
        elif driver and driver.cell:
            found[port] = (driver.cell.name, driver.port)
    return found


def is_global(driver: Node) -> bool:
    return "GLOBAL" in driver[1]


def ports_that_matter(table: int) -> list[str]:
    return [
        port
        for bit, port in enumerate(LUT_PORTS)
        if any(table >> row & 1 != table >> (row ^ 1 << bit) & 1 for row in range(16))
    ]


def read_cell(name: str, packed: Any) -> Cell:
    cell, inputs = Cell(name, KINDS.get(packed.type, FIXED)), drivers(packed)
    if cell.kind != LOGIC:
        return cell
    cell.carry_from = next((source for source, port in inputs.values() if port == "COUT"), None)
    cell.tracks = sum(port in inputs for port in LUT_PORTS)
    if int(packed.params["DFF_ENABLE"], 2):
        shared = [inputs.get(port) for port in ("CLK", "CEN", "SR")]
        cell.control = tuple(shared)
        cell.control_tracks = sum(not is_global(driver) for driver in shared if driver)
    return cell


def edges_into(cell: Cell, packed: dict[str, Any], carry_ns: float) -> Iterator[Edge]:
    table = int(packed[cell.name].params["LUT_INIT"], 2) if cell.kind == LOGIC else 0
    lut_ports = ports_that_matter(table)
    for port, source in drivers(packed[cell.name]).items():
        if port in CLOCK_PORTS or source == CONSTANT:
            continue
        routed, wire = source[1] != "COUT", 0.0
        if is_global(source):
            source = drivers(packed[source[0]])["USER_SIGNAL_TO_GLOBAL_BUFFER"]
            routed, wire = False, GLOBAL_NS
        if port in lut_ports:
            delay = LUT_NS[port] + (0 if routed else CARRY_TO_LUT_NS)
            yield source, (cell.name, REGISTER if cell.control else "O"), routed, delay
        elif port not in (*LUT_PORTS, "CIN"):
            yield source, (cell.name, REGISTER), routed, wire + SETUP_NS
        if cell.kind == LOGIC and port in (*ADDEND_NS, "CIN"):
            yield source, (cell.name, "COUT"), routed, ADDEND_NS.get(port, carry_ns)


def timing_graph(cells: dict[str, Cell], packed: dict[str, Any], is_up5k: bool) -> Graph:
    graph = Graph()
    for name, cell in cells.items():
        graph.edges += edges_into(cell, packed, UP5K_CARRY_NS if is_up5k else HX8K_CARRY_NS)
        if clocks := [
            each[0] for port, each in drivers(packed[name]).items() if port in CLOCK_PORTS
        ]:
            hz = os.environ["LINK_HZ" if all("link_clk" in each for each in clocks) else "CORE_HZ"]
            graph.periods[name] = 1e9 / int(hz) / (UP5K_SLOWNESS if is_up5k else 1)
    for source, *_ in graph.edges:
        if cells[source[0]].control and source[1] == "O":
            graph.launches[source] = REGISTER_NS
        elif "RAM" in packed[source[0]].type:
            graph.launches[source] = UP5K_RAM_NS if is_up5k else HX8K_RAM_NS
    return graph


def main() -> None:
    locations = {bel: context.getBelLocation(bel) for bel in context.getBels()}
    sites = {bel: (at.x, at.y, at.z) for bel, at in locations.items()}
    bels = {site: bel for bel, site in sites.items()}
    types = {bel: context.getBelType(bel) for bel in sites}
    kinds = {sites[bel][:2]: KINDS[each] for bel, each in types.items() if each in KINDS}
    large_rams = [sites[bel] for bel, each in types.items() if each == "ICESTORM_SPRAM"]
    is_up5k = bool(large_rams)

    packed = dict(sorted((name, cell) for name, cell in context.cells))
    cells = {name: read_cell(name, cell) for name, cell in packed.items()}
    for name, cell in packed.items():
        if cell.type == "ICESTORM_SPRAM":
            cells[name].site = large_rams.pop()
        elif cell.type in ("ICESTORM_LC", "SB_IO"):
            cells[name].site = next((sites[bel] for key, bel in cell.attrs if key == "BEL"), None)

    pins = {c[0]: pinned_tile([cell.name for cell in c], is_up5k) for c in carry_chains(cells)}
    packing = Packing(cells, kinds, {cell: tile for cell, tile in pins.items() if tile})
    anneal(cells, packing, timing_graph(cells, packed, is_up5k), wire_ns)
    for name, each in cells.items():
        if each.site:
            packed[name].setAttr("BEL", bels[each.site])


main()
