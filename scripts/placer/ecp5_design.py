"""A netlist that nextpnr-ecp5 has packed, as the placer's cells and timing graph."""

import re
from collections.abc import Iterator
from typing import Any

from ecp5_floorplan import Chip
from netlist import FIXED, LOGIC, MEMORY, TILE_LUTS, Cell
from timing import NEVER, REGISTER, Edge, Graph

LUT, FLIP_FLOP, WRITE_PORT = "TRELLIS_COMB", "TRELLIS_FF", "TRELLIS_RAMW"
KINDS = {LUT: LOGIC, FLIP_FLOP: LOGIC, "DP16KD": MEMORY}
# A memory of LUTs takes a tile's first six in this order, as a carry chain would.
LUT_MEMORY = (*(f"DPRAM_COMB{n}" for n in range(4)), "RAMW_BLOCK0", "RAMW_BLOCK1")

# Nanoseconds at speed grade 6.
LUT_NS, ADDEND_NS, CARRY_NS, CARRY_TO_LUT_NS = 0.24, 0.45, 0.036, 0.44
REGISTER_NS = 0.53
MEMORY_NS = 6.2  # 5.83, and the detours that its crowded outputs take
SETUP_NS = 0.4  # of an enable, a reset or a memory's input


def wire_ns(dx: int, dy: int) -> float:
    """A fit to nextpnr's routes: short wires cover the first tiles, and long ones the rest."""
    return 0.6 + 0.05 * (dx + dy) + 0.1 * min(dx + dy, 4)


class Design:
    """The packed netlist. A flip-flop that a LUT feeds directly is part of that LUT's cell."""

    def __init__(self, module: dict[str, Any], clocks: dict[str, float]) -> None:
        self.packed: dict[str, Any] = dict(sorted(module["cells"].items()))
        self.periods = {
            module["netnames"][net]["bits"][0]: 1e3 / mhz for net, mhz in clocks.items()
        }
        self.drivers = {
            net: (name, port)
            for name in self.packed
            for port, net in self.pins(name, "output").items()
        }
        self.hosts = {name: self.host_of(name) for name in self.packed}
        self.cells = {
            name: self.read_cell(name) for name in self.packed if self.hosts[name] == name
        }
        for name, packed in self.packed.items():
            if packed["type"] == FLIP_FLOP:
                self.read_controls(name, self.cells[self.hosts[name]])

    def pins(self, name: str, direction: str = "input") -> dict[str, int]:
        packed = self.packed[name]
        wanted = [port for port, each in packed["port_directions"].items() if each == direction]
        return {port: net for port in wanted for net in packed["connections"][port]}

    def host_of(self, name: str) -> str:
        if self.packed[name]["type"] == WRITE_PORT:
            return name.replace("$RAMW_SLICE", "$RAMW_BLOCK0")
        direct = self.pins(name).get("DI") if self.packed[name]["type"] == FLIP_FLOP else None
        return self.drivers[direct][0] if direct else name

    def read_cell(self, name: str) -> Cell:
        packed = self.packed[name]
        cell = Cell(name, KINDS.get(packed["type"], FIXED), lone=packed["type"] == FLIP_FLOP)
        if carry := self.pins(name).get("FCI"):
            cell.carry_from = self.drivers[carry][0]
        memory, _, part = name.rpartition("$")
        if part in LUT_MEMORY[1:]:
            cell.carry_from = f"{memory}${LUT_MEMORY[LUT_MEMORY.index(part) - 1]}"
        if at := re.match(r"X(\d+)/Y(\d+)", packed["attributes"].get("BEL", "")):
            cell.site = int(at[2]), int(at[1]), 0
        return cell

    def read_controls(self, name: str, cell: Cell) -> None:
        pins, settings = self.pins(name), self.packed[name]["parameters"]
        modes = settings["CLKMUX"], settings["LSRMUX"], settings.get("SRMODE") == "ASYNC"
        cell.control = pins["CLK"], pins.get("LSR"), *modes
        cell.enable = pins.get("CE"), settings["CEMUX"], settings["GSR"]

    def edges_into(self, name: str) -> Iterator[Edge]:
        host, is_lut = self.hosts[name], self.packed[name]["type"] == LUT
        for port, net in self.pins(name).items():
            driver, output = self.drivers.get(net, ("$PACKER", ""))
            if net in self.periods or driver.startswith("$PACKER"):
                continue
            source, is_carry = (self.hosts[driver], output), port == "FCI"
            if is_lut and not port.startswith("W"):
                yield source, (host, "F"), not is_carry, CARRY_TO_LUT_NS if is_carry else LUT_NS
                yield source, (host, "FCO"), not is_carry, CARRY_NS if is_carry else ADDEND_NS
            else:
                yield source, (host, REGISTER), True, 0 if port in ("DI", "M") else SETUP_NS

    def timing_graph(self) -> Graph:
        graph = Graph()
        for name, packed in self.packed.items():
            host, pins = self.hosts[name], self.pins(name)
            graph.edges += [
                (source, sink, routed and source[0] != sink[0], delay)
                for source, sink, routed, delay in self.edges_into(name)
            ]
            if periods := [self.periods[net] for net in pins.values() if net in self.periods]:
                graph.periods[host] = min(*periods, graph.periods.get(host, NEVER))
                launch = MEMORY_NS if packed["type"] == "DP16KD" else REGISTER_NS
                graph.launches.update({(host, port): launch for port in self.pins(name, "output")})
        return graph

    def write_sites(self, chip: Chip) -> None:
        memories = chip.memories
        for name, packed in self.packed.items():
            cell = self.cells[self.hosts[name]]
            if cell.site and cell.kind != FIXED:
                row, column, place = cell.site
                letter, half = "ABCD"[place % TILE_LUTS // 2], place % 2
                parts = {LUT: f"K{half}", FLIP_FLOP: f"FF{half}", WRITE_PORT: "RAMW"}
                bel = memories.get((row, column)) or f"SLICE{letter}.{parts[packed['type']]}"
                packed["attributes"]["BEL"] = f"X{column}/Y{row}/{bel}"
